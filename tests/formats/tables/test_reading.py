import gzip
import re
from io import BytesIO

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from thetalab import InputError, Network, OpenQuestion
from thetalab.formats import read_data

CLEAN = "größe,score,label\n1.5,-2,0\n3,4.25,1\n1000.5,6,0\n"
X, Y = [[1.5, -2], [3, 4.25], [1000.5, 6]], [0, 1, 0]


def workbook(**sheets):
    book, file = openpyxl.Workbook(), BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        *(CLEAN.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252")),
        *(CLEAN.replace(",", delimiter) for delimiter in ("\t", ";", "|", " ", "   ", ", ", " , ")),
        *(CLEAN.replace("\n", ending) for ending in ("\r\n", "\r", "\n\n", ",\n", ",,\n,,,,\n")),
        gzip.compress(CLEAN.encode(), mtime=0),
        CLEAN.replace("-", "−"),
        *(re.sub(r"[^,\n]+", r'"\g<0>"', CLEAN).replace(",", delimiter) for delimiter in ",;"),
        CLEAN.replace(",0\n", ",FALSE\n").replace(",1\n", ",TRUE\n"),
        CLEAN.replace("1000.5", '"1,000.5"'),
        CLEAN.replace("3,", "# checked twice\n+3.,"),
        "Exam results, spring\nExported,2024\n\n" + CLEAN,
        "# " + CLEAN.replace(",", " "),
        "sep=;\ngröße;score;label\n(cm);(%);\n1,5;-2;0\n3;4,25;1\n1.000,5;6;0",
        '"größe","score","label"\n"1,5","-2","0"\n"3","4,25","1"\n"1000,5","6","0"',
        ",größe,score,label\n7,1.5,-2,0\n2,3,4.25,1\n5,1000.5,6,0",
        "Unnamed: 0,Id,größe,score,label\n0,1,1.5,-2,0\n1,2,3,4.25,1\n2,3,1000.5,6,0",
        '"größe" "score" "label"\n"1" 1.5 -2 0\n"2" 3 4.25 1\n"3" 1000.5 6 0',
        workbook(
            About=[["Collected in spring"], ["by the class"]],
            Data=[
                ["Title"],
                [],
                *([None, *row] for row in [["größe", "score", "label"], [1.5, -2, 0]]),
                [None, "3", "4,25", True],
                [None, 1000.5, 6, 0],
            ],
        ),
    ],
    ids=lambda content: repr(content[:24]) if content[:2] != b"PK" else "workbook",
)
def test_untidy_files_read_like_the_clean_one(content):
    data = read_data(content)
    assert (data.x.tolist(), data.y.tolist(), data.inputs, data.target) == (X, Y, ("größe", "score"), "label")


@given(
    arrays(float, st.tuples(st.integers(1, 8), st.integers(1, 4)), elements=st.floats(-1e20, 1e20)),
    st.sampled_from([(",", "."), ("\t", "."), (" ", "."), (";", "."), (";", ","), ("\t", ",")]),
    st.booleans(),
    st.sampled_from(["7", "cat", '"a, b; c"']),
)
def test_any_table_is_read_back_exactly(x, marks, header, label):
    delimiter, mark = marks
    rows = [[f"{value:.17e}".replace(".", mark) for value in row] + [label] for row in x.tolist()]
    names = [[f"c{column}" for column in range(len(rows[0]))]] if header else []
    data = read_data("\n".join(map(delimiter.join, names + rows)), numbers=1, target=len(rows[0]))
    assert data.x.tolist() == x.tolist()
    assert list(map(str, data.y)) == [label.strip('"')] * len(x)


@given(st.integers(0, 5), st.integers(0, 1), st.sampled_from(["", "oops", "NaN", "1e999", "1]", "1_0", "null"]))
def test_a_bad_cell_anywhere_is_named(row, column, cell):
    rows = [["0.5", "2.5", "1"] for _ in range(6)]
    rows[row][column] = cell
    text, missing = "\n".join(map(",".join, rows)), "refuse" if cell in ("", "NaN", "null") else None
    with pytest.raises(InputError, match=f"Row {row + 1}, column {column + 1} "):
        read_data(text, missing=missing)
    with pytest.raises(InputError, match=f"Row {row + 2}, column '{'ab'[column]}' "):
        read_data("a,b,y\n" + text, missing=missing)


def test_rows_keep_their_numbers_across_blocks():
    x = np.random.default_rng(0).normal(size=(20_000, 2))
    lines = [f"{a!r},{b!r},{row % 3}" for row, (a, b) in enumerate(x.tolist())]
    lines.insert(9_000, "")
    data = read_data("\n".join(lines))
    assert np.array_equal(data.x, x)
    assert np.array_equal(data.y, np.arange(20_000) % 3)
    lines[15_000:15_002] = "1,2", "1,2,3,4"
    with pytest.raises(InputError, match="Row 15001 has 2 cells"):
        read_data("\n".join(lines))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CLEAN + "1,2,\n", "Row 5, column 'label' is empty"),
        (CLEAN + "1,2,l\n", "Row 5, column 'label' has 'l'"),
        (CLEAN + "1,2,0,9\n", "Row 5 has 4 cells"),
        (CLEAN + CLEAN, "Row 5, column 'größe'"),
        (",a,y\n0,1.5,0\n1,2.5,1\nTotal,4,1", "summary row"),
        ("a,y\n1.5,good\n2.5,poor\n2,Average", "summary row"),
        ('a,b,y\n"1","2","0"\n"3","4","1"\n"5","6","1"\n"1,5","0"', "Row 5 has 2 cells"),
        (CLEAN + "Source: me", "Row 5 has only 'Source: me'"),
        pytest.param(workbook(A=[[1, 0], ["#N/A"] * 2, [2, 1]]), "Row 2, column 1 has '#N/A'", id="error cells"),
        ("a;y\n1,5;0.0\n2,5;1.0", "same decimal mark"),
        ("NA,NA,NA\n1,2,0\n3,4,1\n5,6,1", "Row 1, column 1"),
        ("a,b,y\n", "no rows of numbers"),
    ],
)
def test_refusals_name_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read_data(text, missing="refuse")


@pytest.mark.parametrize(
    ("content", "option", "answer", "x"),
    [
        ("a;y\n1,234;0\n2,500;1", "decimal", "comma", [[1.234], [2.5]]),
        ("a;y\n1.234;0\n2.500;1", "decimal", "comma", [[1234], [2500]]),
        ("kind,a\ncat,1\ndog,2", "target", "kind", [[1], [2]]),
        ("Label,a\n0,1\n1,2", "target", "label", [[1], [2]]),
        ("0,1,2\n0.5,1.5,1", "header", "yes", [[0.5, 1.5]]),
        (workbook(A=[[1, 0], [2, 1]], B=[[3, 0], [4, 1]]), "sheet", "B", [[3], [4]]),
        ("2019,2020,2021,y\n0.5,1,2,u\n1.5,2,3,v", "header", "yes", [[0.5, 1, 2], [1.5, 2, 3]]),
        ("7,3,0\n2,3,0\n" * 5, "target", 1, [[3, 0]] * 10),
    ],
    ids=["comma", "point", "text", "named", "header", "sheet", "years", "label first"],
)
def test_what_is_open_is_asked(content, option, answer, x):
    with pytest.raises(OpenQuestion, match=option) as asked:
        read_data(content)
    assert asked.value.option == option
    assert read_data(content, **{option: answer}).x.tolist() == x


def test_utf_8_is_never_taken_for_a_windows_code_page():
    assert read_data(("ñ€,y\n" + "1.5,0\n" * 50).encode()).inputs == ("ñ€",)


def test_notes_say_what_was_skipped():
    data = read_data("Results\n,a,y\n0,1.5,cat\n# redo\n,,\n1,2.5,Cat")
    assert (data.inputs, data.y.tolist()) == (("a",), ["cat", "cat"])
    words = ["Results", "2 blank rows or comments, the first being row 4", "index", "'Cat' is 'cat'"]
    for note, word in zip(data.notes, words, strict=True):
        assert word in note


def test_a_table_may_have_no_target_or_several():
    assert read_data("1,2\n3,4", n_inputs=2).y is None
    assert read_data("1,2\n3,4", target="none").x.tolist() == [[1, 2], [3, 4]]
    assert read_data("1,2,0\n3,4,1", n_inputs=2).y.tolist() == [0, 1]
    assert read_data(CLEAN, n_inputs=3).y.tolist() == Y
    data = read_data("who,a,carry,sum\nAda,1,0,1\nBo,2,1,0", target="carry,sum", ignore="who")
    assert (data.x.tolist(), data.y.tolist()) == ([[1], [2]], [[0, 1], [1, 0]])


def test_columns_follow_the_names_of_a_network():
    network = Network([[[0, 1, 2]]], inputs=["score", "größe"])
    for text in (CLEAN, CLEAN.title()):
        assert read_data(text).read_for(network).x.tolist() == [row[::-1] for row in X]


@pytest.mark.parametrize("labels", [["good", "average", "poor"], ["class 1", "class 2", "3 stars"]])
@pytest.mark.parametrize("delimiter", ",;\t")
def test_labels_may_look_like_something_else(labels, delimiter):
    rows = [["a", "b", "y"], *(["0.5", "2", label] for label in labels * 2)]
    assert read_data("\n".join(map(delimiter.join, rows))).y.tolist() == labels * 2


@pytest.mark.parametrize("first", [range(12), [1] * 12])
def test_an_index_or_bias_column_that_the_network_does_not_take_is_skipped(first):
    data = read_data("\n".join(f"{cell},0.5,{row % 2}" for row, cell in enumerate(first)), n_inputs=1)
    assert (data.x.tolist(), data.inputs) == ([[0.5]] * 12, ("x1",))
    assert data.notes[-1].startswith("Left out 'column 1'")


@pytest.mark.parametrize("units", ["m²,,$", "kg,km/h,%", "(m),-,[kg]"])
def test_units_under_the_header_are_skipped(units):
    data = read_data(f"size,speed,price\n{units}\n1.5,2,3\n4.5,5,6\n")
    assert (data.inputs, data.target, data.y.tolist()) == (("size", "speed"), "price", [3, 6])
    assert data.notes[0].startswith("Skipped row 2")


@pytest.mark.parametrize(
    ("text", "inputs", "examples"),
    [
        (",kind,y\n0,oak,u\n1,ash,v\n2,oak,u\n3,ash,v", ("kind = ash", "kind = oak"), 4),
        ("who,y,a\n\nAda,u,\nBo,v,2\nCy,u,3\nDi,v,4", ("a",), 4),
        ("a,y\n,kg\n1,u\n2,v\n3,u", ("a",), 3),
    ],
    ids=["index beside text", "gap in the first example", "unit over text"],
)
def test_a_row_without_numbers_may_be_names_units_or_an_example(text, inputs, examples):
    data = read_data(text, target="y")
    assert (data.inputs, len(data.x)) == (inputs, examples)


def test_names_that_could_be_units_are_a_header():
    assert read_data("Results\nm,s,h\n1.5,2,3\n4.5,5,6\n").inputs == ("m", "s")
