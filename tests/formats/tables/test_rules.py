"""Each rule holds at any number of rows, and no text is lost or merged without a word."""

import csv
import re
from io import BytesIO
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

import thetalab
from thetalab import InputError, Network, OpenQuestion
from thetalab.cli import main
from thetalab.formats import read_data, table_with_results
from thetalab.formats.tables.giveaways import giveaway_note

LENGTHS = pytest.mark.parametrize("rows", [3, 9, 10, 12, 29, 30, 100])


def lines(rows, *columns):
    """Each column is a function of the row, or cells to go round."""

    def cell(column, row):
        return column(row) if callable(column) else column[row % len(column)]

    return "".join(",".join(str(cell(column, row)) for column in columns) + "\n" for row in range(rows))


def counter(row):
    return row + 1


def measured(row):
    return round(row * 7.31 % 5 + 0.123, 3)


@LENGTHS
def test_a_counter_is_an_input_if_it_has_a_name_and_a_row_number_if_not(rows):
    body = lines(rows, counter, measured, measured, [0, 1])
    named = read_data("day,a,b,y\n" + body)
    assert (named.inputs, named.notes[0][:21]) == (("day", "a", "b"), "'day' counts the rows")
    serial_dates = lines(rows, lambda row: 44256 + row, measured, [0, 1])
    assert "counts the rows" in read_data("day,a,y\n" + serial_dates).notes[0]
    assert read_data("No.,a,b,y\n" + body).inputs == ("a", "b")
    assert read_data(body).x.shape == (rows, 2)


@LENGTHS
def test_numbers_may_be_names(rows):
    data = read_data("400,410,420,species\n" + lines(rows, measured, measured, measured, ["oak", "ash"]))
    assert (data.inputs, len(data.x)) == (("400", "410", "420"), rows)


@LENGTHS
def test_a_header_is_not_skipped_for_a_bad_row_under_it(rows):
    body = lines(rows, measured, measured, [0, 1])
    with pytest.raises(InputError, match="Row 2, column 'u' has 'oops'"):
        read_data("u,v,y\noops,2,1\n" + body)
    with pytest.raises(OpenQuestion, match="Rows 1 and 2 both look like a header"):
        read_data("u,v,y\none,two,three\n" + body)
    assert read_data("Survey,spring,term\nu,v,y\n" + body, header=2).inputs == ("u", "v")
    assert read_data("Survey,spring,term\n\nu,v,y\n" + body).inputs == ("u", "v")


@pytest.mark.parametrize("first", [measured, [7, 3, 9, 5, 4, 8]])
def test_a_header_with_too_few_names_binds_none(first):
    with pytest.raises(InputError, match="Row 1 has 3 names but the examples have 4 cells"):
        read_data("water,light,height\n" + lines(6, first, measured, measured, measured), target="height")


@pytest.mark.parametrize(
    "codes", [["3.1", "3.10"], ["038", "38"], ["1234567890123456788", "1234567890123456789"]], ids=str
)
def test_categories_and_labels_keep_their_spelling(codes):
    text = "a,code\n" + lines(8, measured, codes)
    assert read_data(text, categories="code", target="a").columns[1].categories == tuple(codes)
    assert read_data(text, case="keep").y.tolist() == codes * 4
    network = read_data(text, case="keep").remembered_by(Network([[[0, 1]]], classes=codes))
    assert read_data(f"a,code\n1,{codes[1]}", network=network).y.tolist() == codes[1:]
    if len(codes[0]) < 19:
        with pytest.raises(OpenQuestion, match=f"has '{codes[0]}' and '{codes[1]}'"):
            read_data(text)


def test_long_codes_in_a_frame_stay_apart():
    frame = pd.DataFrame({"code": [2**60, 2**60 + 1] * 2, "y": [0, 1, 0, 1]})
    assert thetalab.load_data(frame, categories="code").x.tolist() == [[1, 0], [0, 1]] * 2


def test_a_category_that_a_network_knows_as_a_plain_number_is_still_found():
    network = Network([[[0, 1, 2]]], columns=[{"name": "c", "role": "category", "categories": ["38", "250"]}])
    data = read_data("c,who\n038,a\n250.0,b", network=network)
    assert (data.x.tolist(), "is '38'" in data.notes[1]) == ([[1, 0], [0, 1]], True)


def test_a_name_may_look_like_a_missing_value():
    assert read_data("RI,Na,Type\n1.5,13,1\n1.6,14,2").inputs == ("RI", "Na")


def test_an_empty_last_column_does_not_make_the_one_before_it_the_target():
    text = "a,b,bought\n1.5,2,\n3.5,4,"
    with pytest.raises(OpenQuestion, match="'bought', is in doubt: it is mostly empty"):
        read_data(text)
    assert read_data(text, n_inputs=2).y is None


def test_dates_are_called_dates_and_a_key_is_an_id():
    data = read_data(
        "PID,day,a,y\n" + lines(9, lambda r: f"05{r * 37:04}", lambda r: f"2020-01-0{r + 1}", measured, [0, 1])
    )
    assert data.notes[0] == "Left out 'PID' (an index or id), 'day' (dates)."


def test_a_last_column_of_yes_or_no_is_the_target_as_a_guess(tmp_path, capsys):
    (table := tmp_path / "staff.csv").write_text(
        "colour,paper,Left\n" + lines(8, ["red", "blue"], ["Yes", "No", "No"], ["No", "Yes"])
    )
    assert main(["train", str(table), "--sizes", "4,1", "-o", str(tmp_path / "net.json")]) == 0
    out, err = capsys.readouterr()
    assert re.search(r"^Left +target \(a guess", out, re.M)
    assert "'Left' was taken, since it is last" in err


@pytest.mark.parametrize(
    ("dummies", "row"), [("in-place", [2, 1, 0, 5]), ("last", [2, 5, 1, 0]), ("first", [1, 0, 2, 5])]
)
def test_equal_widths_do_not_say_where_categories_go(dummies, row):
    text, network = "a,kind,b,y\n" + lines(4, [2], ["cat", "dog"], [5], [0, 1]), Network([np.ones((1, 5))])
    with pytest.raises(OpenQuestion, match="dummies"):
        read_data(text, network=network)
    assert read_data(text, network=network, dummies=dummies).x[0].tolist() == row


def test_an_input_that_all_but_gives_the_target_is_named():
    a, b, noise = np.random.default_rng(0).normal(size=(3, 120))
    is_missing, kinds = np.arange(120) % 8 == 0, np.repeat(["oak", "ash", "elm"], 40)

    def note(**columns):
        return giveaway_note(thetalab.load_data(pd.DataFrame(columns)))

    assert note(a=a, b=b, y=a + b) is note(a=a, same=np.ones(120), y=kinds) is None
    assert note(a=a, part=b, y=b + a / 2).startswith("'part' all but")
    assert note(a=a, twin=b + noise / 10, y=b).startswith("'twin' all but")
    assert note(a=a, b=np.where(is_missing, -200, b), y=np.where(is_missing, -200, noise)).startswith("'b' all but")
    assert note(a=a, latin=np.repeat(["q", "f", "u"], 40), y=kinds).startswith("'latin' all but")


def test_results_keep_every_cell_and_read_back():
    book, file = openpyxl.Workbook(), BytesIO()
    rows = [["sign", "=size", "wet", "y"], ["+", 1.5, True, True], ["-", None, False, False], ["-ve", 3, True, True]]
    for row in [*rows, *rows[1:]]:
        book.active.append(row)
    book.active["B1"].data_type = "s"
    book.save(file)
    data = read_data(file.getvalue())
    network = data.remembered_by(Network([[[-1, 0, 0, 0, 0, 2]]]))
    results = table_with_results(network, data)
    assert [row[:4] + row[5:] for row in csv.reader(results.splitlines())][:4] == [
        ["sign", "'=size", "wet", "y", "prediction", "correct"],
        ["+", "1.5", "TRUE", "TRUE", "TRUE", "1"],
        ["-", "", "FALSE", "FALSE", "FALSE", "1"],
        ["'-ve", "3", "TRUE", "TRUE", "TRUE", "1"],
    ]
    for again in (read_data(results), read_data(results, network=network)):
        assert (again.inputs, again.x.tolist(), again.y.tolist()) == (data.inputs, data.x.tolist(), data.y.tolist())


@pytest.mark.parametrize("output", ["sigmoid", "linear"])
def test_results_of_a_table_without_names_read_back(output):
    data = read_data("1.5,2.5,0\n3.5,4.5,1")
    for network in (bare := Network([[[0, 1, 2]]], [output]), data.remembered_by(bare)):
        again = read_data(table_with_results(network, data), network=network)
        assert (again.x.tolist(), again.y.tolist()) == (data.x.tolist(), [0, 1])


def test_train_prints_the_roles_first(tmp_path, capsys):
    (table := tmp_path / "marks.csv").write_text(
        "id,hours,twice,school,mark\n" + lines(40, counter, measured, [2, 4, 6, 8], ["n", "s", "s"], [1, 2, 3, 4])
    )
    assert main(["train", str(table), "--target", "mark", "--seconds", "1", "-o", str(tmp_path / "net.json")]) == 0
    out, err = capsys.readouterr()
    printed = [" ".join(line.split()) for line in out.splitlines()]
    assert "'twice' all but gives the target" in err
    assert printed[:5] == [
        "id left out (an index or id)",
        "hours input",
        "twice input",
        "school category (2 values)",
        "mark target",
    ]
    assert "--ignore" in printed[5]
    assert any("--ending linear" in line for line in printed)


def test_files_of_one_matrix_each_are_joined(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    files = {"Theta1.csv": "1,2,3\n4,5,6", "Theta2.csv": "7,8,-9", "X.csv": "1.5,2\n3,4", "y.csv": "no\nyes"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    network, data = thetalab.load("Theta2.csv", "Theta1.csv"), thetalab.load_data("X.csv", "y.csv")
    assert network == Network([[[1, 2, 3], [4, 5, 6]], [[7, 8, -9]]])
    assert (data.x.tolist(), data.y.tolist()) == ([[1.5, 2], [3, 4]], ["no", "yes"])
    (tmp_path / "row.csv").write_text("no,yes")
    assert thetalab.load_data("X.csv", "row.csv").y.tolist() == ["no", "yes"]
    assert main(["cost", "Theta1.csv,Theta2.csv", "X.csv,y.csv"]) == 0
    assert f"{network.cost(data.x, data.y):.10g}" in capsys.readouterr().out
    assert main(["cost", "Theta1.csv,Theta3.csv", "X.csv,y.csv"]) == 1
    assert "thetalab: Theta3.csv: No such file" in capsys.readouterr().err
    assert main(["train", "X.csv,y.csv", "--sizes", "2,1", "-o", "y.csv", "--format", "json"]) == 1


def test_the_manuals_first_table_prints_what_it_says(tmp_path, monkeypatch, capsys):
    manual = (Path(__file__).parents[3] / "docs/files.md").read_text()
    table, roles = re.findall(r"```text\n(.*?)```", manual, re.S)
    monkeypatch.chdir(tmp_path)
    Path("pets.csv").write_text(table)
    train, forward = re.findall(r"`thetalab (\w+ pets\..*?)`", manual)
    assert main(train.split()) == 0
    assert capsys.readouterr().out.startswith(roles)
    assert main(forward.split()) == 0
    assert capsys.readouterr().out.startswith("id,kind,age,label,h for loud,prediction,correct")


@LENGTHS
def test_an_id_at_the_end_does_not_make_the_column_before_it_the_target(rows):
    body = lines(rows, measured, measured, measured, counter)
    with pytest.raises(OpenQuestion, match="'launch_id', is in doubt: it is an index or id"):
        read_data("faults,heat,pressure,launch_id\n" + body)
    assert read_data("faults,heat,target,launch_id\n" + body).target == "target"
