"""Tables of the kinds that learners download, made up here."""

import numpy as np
import pytest

from thetalab import InputError, OpenQuestion
from thetalab.formats import OpenedFile, read_data
from thetalab.formats.options import DataOptions
from thetalab.formats.questions import Findings
from thetalab.formats.tables.data import data_of
from thetalab.formats.tables.roles import Roles

ROWS = 60
RANDOM = np.random.default_rng(0)
COUNTER, NAMES = range(1, ROWS + 1), [f'"Doe, number {row}"' for row in range(ROWS)]
CLASSES, FLAGS = np.repeat([1, 2, 3], ROWS // 3), RANDOM.integers(0, 2, ROWS)
PETS = "id,name,kind,age,y\n7,Ada,cat,2,0\n3,Bo,Dog,,1\n9,Cy,dog,4,1\n4,Di,dog,NA,0\n8,Ed,?,9,1\n5,Flo,cat,5,\n"


def measured():
    return RANDOM.normal(5, 1, ROWS).round(2)


def words(*choices):
    return RANDOM.choice(choices, ROWS)


def table(*unnamed, **named):
    rows = zip(*(unnamed or named.values()), strict=True)
    return "\n".join(",".join(map(str, row)) for row in ([[*named], *rows] if named else rows))


def test_a_raw_table_is_prepared_and_every_change_is_told():
    data = read_data(PETS)
    assert data.inputs == ("kind = cat", "kind = dog", "age")
    assert data.x.tolist() == [[1, 0, 2], [0, 1, 5], [0, 1, 4], [0, 1, 5], [0, 0, 9]]
    assert data.y.tolist() == [0, 1, 1, 0, 1]
    assert data.notes == (
        "Left out 1 row for lack of the target 'y', the first being row 7.",
        "Left out 'id' (an index or id), 'name' (names or free text).",
        "Merged spellings in 'kind' ('Dog' is 'dog').",
        "Made an input of each value of 'kind' (2).",
        "Set the column's inputs to 0 for missing categories of 'kind' (row 6).",
        "Filled missing numbers with the mean of 'age' (row 3 and 1 more).",
    )


def test_rows_with_gaps_may_be_left_out_instead():
    data = read_data(PETS, missing="drop")
    assert (data.x.tolist(), data.rows.tolist()) == ([[1, 0, 2], [0, 1, 4]], [0, 2])
    assert "Left out 4 rows" in data.notes[0]


@pytest.mark.parametrize("labels", [b"5\n6\n7", b'{"y": [5, 6, 7]}'])
def test_labels_from_another_file_follow_the_rows_that_stay(labels):
    assert OpenedFile("1,2\n?,3\n4,5").data(OpenedFile(labels), missing="drop").y.tolist() == [5, 7]


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (['"$1,200"', "$35", "-$4", "($5)"], [1200, 35, -4, -5]),
        (['"1.200,50 €"', '"3,5 €"', "4 €", "€7"], [1200.5, 3.5, 4, 7]),
        (["(1.5)", "2.5-", "3", "($4)"], [-1.5, -2.5, 3, -4]),
        (["45%", "7 %", "0.7%", "100%"], [0.45, 0.07, 0.007, 1]),
        (['"1,200,000"', "1 200", "3", "4"], [1_200_000, 1200, 3, 4]),
        (["1", "None", "-", "3"], [1, 2, 2, 3]),
    ],
)
def test_amounts_are_numbers(cells, numbers):
    assert read_data(table(a=cells, y=[0, 1, 0, 1])).x.ravel().tolist() == numbers


@pytest.mark.parametrize(
    ("cell", "cause"), [("1O", "a number"), ("inf", "a number"), ("€5", r"\$, as above"), ("#REF!", "a value")]
)
def test_a_typo_among_numbers_is_no_category(cell, cause):
    cells = ["$1", "$2"] * 30
    cells[40] = cell
    with pytest.raises(InputError, match=f"Row 42, column 'a' has '{cell}'; expected {cause}"):
        read_data(table(a=cells, y=FLAGS))


def test_a_unit_that_every_cell_has_is_set_aside():
    data = read_data(table(mass=[f"{row / 2} kg" for row in COUNTER], y=["low", "high", "high."] * 20))
    assert (data.x.ravel().tolist(), set(data.y)) == ([row / 2 for row in COUNTER], {"low", "high"})
    assert "'mass' (without 'kg')" in data.notes[0]


def test_grades_with_a_recurring_word_are_categories():
    data = read_data(table(doors=["2", "10", "5more"] * 20, porch=["None", "open"] * 30, y=FLAGS))
    assert data.inputs == ("doors = 2", "doors = 10", "doors = 5more", "porch = None", "porch = open")


def test_case_is_asked_about_where_it_may_be_the_meaning():
    text = table(a=measured(), y=["a", "A", "a"] * 20)
    with pytest.raises(OpenQuestion, match="'a' and 'A'") as asked:
        read_data(text)
    assert [len(set(read_data(text, case=answer).y)) for answer in asked.value.choices] == [1, 2]


@pytest.mark.parametrize(
    ("text", "target", "inputs"),
    [
        (table(COUNTER, measured(), measured(), CLASSES), "column 4", 2),
        (table(RANDOM.integers(10**6, 10**7, ROWS), measured(), 2 + 2 * FLAGS), "column 3", 1),
        (table(age=measured(), sex=words("M", "F"), angina=words("Y", "N"), disease=FLAGS), "disease", 5),
        (table(name=NAMES, PassengerId=COUNTER, a=measured(), kind=words("oak", "ash")), "kind", 1),
        (table(outlook=words("sun", "rain"), wind=words("weak", "strong"), play=words("yes", "no")), "play", 4),
        (table(rooms=words(1, 2, 3), a=measured(), b=measured(), c=measured(), price=measured()), "price", 4),
        (table(x=COUNTER, y=measured()), "y", 1),
        (table(a=measured(), kind=words("Total", "Partial")), "kind", 1),
        ("a,y\n1,Partial\n2,Partial\n7,Total", "y", 1),
    ],
    ids=["counter", "long id", "yes or no", "names", "all text", "rooms", "only input", "Total", "one Total"],
)
def test_the_last_column_is_the_target_if_nothing_speaks_against_it(text, target, inputs):
    data = read_data(text)
    is_told = f"The file does not say which column is the target. '{target}' was taken, since it is last." in data.notes
    assert is_told == ("a guess" in repr(data)) == (target != "y" or "x,y" in text)
    assert not any("does not say" in note for note in read_data(text, target=target).notes)
    assert (data.target, len(data.inputs)) == (target, inputs)


@pytest.mark.parametrize(
    ("text", "answer", "inputs"),
    [
        (table(CLASSES, measured(), measured(), measured(), RANDOM.integers(300, 1500, ROWS)), "1", 4),
        (table(measured(), measured(), NAMES), "1", 1),
        (table(type=words("p", "e"), cap=words("x", "b"), habitat=words("u", "g", "m")), "type", 5),
        (table(words("p", "e"), words("x", "b"), words("u", "g", "m")), "1", 5),
        (table(species=words("oak", "ash"), mass=measured(), sex=words("male", "female")), "species", 3),
    ],
    ids=["label first", "name last", "all text", "no header", "two texts"],
)
def test_otherwise_the_target_is_asked_for(text, answer, inputs):
    with pytest.raises(OpenQuestion) as asked:
        read_data(text)
    assert (asked.value.option, asked.value.example) == ("target", None)
    assert read_data(text, target=answer).x.shape == (ROWS, inputs)


def test_every_role_can_be_set():
    data = read_data(PETS, numbers="id", categories=["name", "y"], ignore="kind", target="age")
    assert [column.role for column in data.columns] == ["input", "category", "left_out", "target", "category"]
    assert data.inputs == ("id", "name = Ada", "name = Cy", "name = Ed", "name = Flo", "y = 0", "y = 1")


@pytest.mark.parametrize(
    ("text", "options", "roles", "cause"),
    [
        ("k,a,y\nu,1,0\nu,2,1\nv,oops,1", {}, ["category", "input", "target"], "oops"),
        ("k,a,b\nu,1,0.5\nu,2,1.5\nv,3,2.5", {}, ["category", "input", "input"], "Which column"),
        ("a,y\n1,0\n2,1\n3,1\n4,1,9\n5,0", {}, ["input", "target"], "Row 5 has 3 cells"),
        ("a;y\n1,234;0\n2,500;1", {}, ["input", "target"], "two ways"),
        ("a,y\n1,0\n2,1", {"ignore": "b"}, ["input", "target"], "no column 'b'"),
    ],
)
def test_a_table_that_cannot_be_used_can_still_be_shown(text, options, roles, cause):
    found = Roles(OpenedFile(text).table_or_data(DataOptions(), Findings()), DataOptions(**options))
    assert [found.of(column) for column in found.table.columns] == roles
    assert next(found.table.cells()) == text.split("\n")[1].split(";" if ";" in text else ",")
    with pytest.raises(InputError, match=cause):
        data_of(found)


@pytest.mark.parametrize(
    ("name", "shape", "inputs"),
    [
        ("numbers-as-header.csv", (40, 3), ("400", "410", "420")),
        ("none-in-first-row.csv", (3, 2), ("a", "b")),
        ("repeated-index.csv", (30, 1), ("a",)),
    ],
)
def test_headers_that_look_like_examples_and_the_reverse(files, name, shape, inputs):
    data = read_data((files / name).read_bytes())
    assert (data.x.shape, data.inputs) == (shape, inputs)


def test_arff_is_read_and_libsvm_is_named():
    arff = "% pets\n@RELATION p\n@attribute 'a b' real\n@attribute class {x, 'y, z'}\n@data\n1, x\n% hm\n?,'y, z'\n3,x"
    data = read_data(arff)
    assert (data.inputs, data.x.tolist(), data.y.tolist()) == (("a b",), [[1], [2], [3]], ["x", "y, z", "x"])
    assert "(row 8)" in data.notes[-1]
    with pytest.raises(InputError, match="libsvm"):
        read_data("+1 1:0.7 3:1\n-1 2:0.5 3:-1\n+1 1:0.1 2:1 4:1")


def test_totals_are_refused_before_they_are_expanded(monkeypatch):
    monkeypatch.setenv("THETALAB_MAX_CELLS", "1000")
    with pytest.raises(InputError, match=r"each category, has 3,600 values.*CELLS"):
        read_data(table(name=NAMES, y=FLAGS), categories="name")
    monkeypatch.setenv("THETALAB_MAX_ITEMS", "100")
    with pytest.raises(InputError, match=r"101 rows.*ITEMS"):
        read_data("0,1\n" * 101)


def table_of_numbers(header, *columns):
    return "\n".join([header, *(",".join(str(column[row % len(column)]) for column in columns) for row in range(20))])


YES_NO, FEW, MANY = [0, 1, 1], [2, 4, 3, 1], [n * 7.5 % 31 for n in range(20)]


@pytest.mark.parametrize(
    ("header", "columns", "doubt"),
    [
        ("accepted,gre,gpa,rank", [YES_NO, MANY, MANY, FEW], "the first looks like classes"),
        ("Price,area,bedrooms", [MANY, MANY, FEW], "Price"),
        ("carat,sale_price,width", [MANY, MANY, MANY], "sale_price"),
        ("Pclass,Survived,Age,Fare", [FEW, YES_NO, MANY, MANY], "Survived"),
        ("a,Class,b", [MANY, MANY, YES_NO], "'Class' is named like the target"),
    ],
)
def test_a_likelier_target_than_the_last_column_is_asked_about(header, columns, doubt):
    with pytest.raises(OpenQuestion) as asked:
        read_data(table_of_numbers(header, *columns))
    assert doubt in asked.value.question
    assert asked.value.example == ("Class" if "Class" in header else None)


@pytest.mark.parametrize(
    ("header", "columns"),
    [
        ("sex,bmi,charges", [YES_NO, MANY, MANY]),
        ("age,salary,bought", [MANY, MANY, YES_NO]),
        ("price,adverts,sales", [MANY, MANY, MANY]),
        ("a,b,sum", [YES_NO, [0, 1], FEW]),
    ],
)
def test_a_last_column_that_suits_a_target_is_not_doubted(header, columns):
    assert read_data(table_of_numbers(header, *columns)).target == header.split(",")[-1]
