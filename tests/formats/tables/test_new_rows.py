"""Tables read for a network, in every interface."""

import json
from importlib import import_module
from io import StringIO

import numpy as np
import pandas as pd
import pytest

import thetalab
from thetalab import InputError, Network, OpenQuestion
from thetalab.cli import main
from thetalab.formats import read_data, table_with_results

TABLE = "id,fate,kind,price\n007,lived,cat,$2\n008,died,dog,\n009,,dog,$9\n010,lived,Dog,$4\n"
NEW_ROWS = "Price,Kind,note\n$1,DOG,=1+1\n,cat,b\n$5,emu,c\n"
NEW_X = [[0, 1, 1], [1, 0, 3], [0, 0, 5]]
NEW_H = 1 / (1 + np.exp(-np.array([[0.0], [3.5], [2.5]])))
NETWORK = read_data(TABLE, target="fate").remembered_by(Network([[[0, 2, -0.5, 0.5]]], classes=["died", "lived"]))
BY_NAME = Network([[[0, 1, -1]]], inputs=["age", "income"])


@pytest.fixture(params=["pandas", pytest.param("polars", marks=pytest.mark.full)])
def library(request):
    return import_module(request.param)


@pytest.mark.parametrize(
    "text",
    [NEW_ROWS, "dog,1\ncat,?\nemu,5", "1,dog,1\n2,cat,?\n3,emu,5", "1,,dog,1\n2,,cat,?\n3,,emu,5"],
    ids=["by name", "only inputs", "without the target", "empty target"],
)
def test_new_rows_are_read_as_the_network_remembers(text):
    data = read_data(text, network=NETWORK)
    assert (data.x.tolist(), data.y, data.inputs) == (NEW_X, None, NETWORK.inputs)
    assert any("never seen" in note and "'emu' in 1 row" in note for note in data.notes)


def test_rows_without_names_that_fit_two_ways_are_asked_about():
    network = read_data("id,a,y\n1,0.5,0\n2,1.5,1").remembered_by(Network([[[0, 1]]]))
    with pytest.raises(OpenQuestion, match="Which columns are its inputs"):
        read_data("3,1\n4,0", network=network)
    data = read_data("3,1\n4,0", network=network, inputs=1)
    assert (data.x.tolist(), data.y.tolist()) == ([[3], [4]], [1, 0])


def test_rows_that_are_prepared_already_are_taken_as_they_are():
    assert read_data("price,kind = cat,kind = dog\n3,1,0", network=NETWORK).x.tolist() == [[1, 0, 3]]


def test_one_row_is_enough_and_the_target_is_remembered():
    data = read_data("kind,fate,price,age\ncat,LIVED,NA,3", network=NETWORK)
    assert (data.x.tolist(), data.y.tolist()) == ([[1, 0, 3]], ["lived"])


def test_data_read_on_its_own_is_read_again_for_a_network():
    assert read_data(NEW_ROWS, target="none").read_for(NETWORK).x.tolist() == NEW_X


def test_a_column_that_the_network_needs_is_named():
    with pytest.raises(InputError, match="the table has no 'price'"):
        read_data("kind\ncat\n", network=NETWORK)


def test_inputs_meet_by_name_and_a_conflict_is_asked_about():
    assert read_data("income,who,Age,y\n1,Ada,2,0", network=BY_NAME).x.tolist() == [[2, 1]]
    for text in ("income,age_years,y\n1,2,0", "income_k,age_years,y\n1,2,0"):
        for read in (lambda text: read_data(text, network=BY_NAME), lambda text: read_data(text).read_for(BY_NAME)):
            with pytest.raises(OpenQuestion, match="has no 'age'") as asked:
                read(text)
            assert (asked.value.option, asked.value.count) == ("inputs", 2)
        assert read_data(text, network=BY_NAME, inputs="2,1").read_for(BY_NAME).x.tolist() == [[2, 1]]
    assert read_data("age_years,income_k,y\n1,2,0", network=BY_NAME).x.tolist() == [[1, 2]]
    unrelated = read_data("a,b,y\n1,2,0", network=BY_NAME)
    assert (unrelated.x.tolist(), unrelated.notes[0][-16:]) == ([[1, 2]], "'age', 'income'.")


def test_a_frame_reads_as_its_file_does(library):
    data, from_file = thetalab.load_data(library.read_csv(StringIO(TABLE)), target="fate"), read_data(TABLE, target=2)
    assert (data.x.tolist(), data.y.tolist()) == (from_file.x.tolist(), from_file.y.tolist())
    assert data.columns == from_file.columns


def test_a_frame_is_an_x(library):
    with pytest.warns(UserWarning, match="'emu'"):
        np.testing.assert_allclose(NETWORK.predict_proba(library.read_csv(StringIO(NEW_ROWS))), NEW_H)
    frame = library.DataFrame({"income": [1.0], "age": [3.0], "y": [1]})
    assert BY_NAME.cost(frame, frame["y"]) == pytest.approx(np.log1p(np.exp(-2)))
    with pytest.raises(OpenQuestion, match="has no 'age'"):
        BY_NAME.predict(library.DataFrame({"income": [1.0], "age_years": [3.0]}))
    with pytest.raises(InputError, match="Row 2, column 'age' is empty"):
        BY_NAME.predict(library.DataFrame({"income": [1.0, 2.0], "age": [3.0, None]}))


def test_results_are_the_users_own_table():
    text = table_with_results(NETWORK, read_data(TABLE, network=NETWORK, predicting=True))
    rows = [line.split(",") for line in text.splitlines()]
    assert [row[:4] for row in rows] == [line.split(",") for line in TABLE.splitlines()]
    assert [row[5:] for row in rows] == [["prediction"], *[["lived"]] * 4]
    assert float(rows[1][4]) == pytest.approx(1 / (1 + np.exp(-3)))


def test_results_keep_a_decimal_comma_and_a_column_called_h():
    network = Network([[[0, 1]]], ["linear"])
    assert table_with_results(network, read_data("h;y\n-1,5;2", network=network)).split("\r\n")[:2] == [
        "h;y;h (network)",
        "-1,5;2;-1,5",
    ]


def test_the_command_line_trains_on_a_raw_table_and_reads_new_rows(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for name, text in {"old.csv": TABLE, "new.csv": NEW_ROWS, "odd.csv": "price,sort\n1,cat"}.items():
        (tmp_path / name).write_text(text)
    assert main(["train", "old.csv", "--target", "fate", "--sizes", "3,1", "-o", "net.mat"]) == 0
    capsys.readouterr()
    assert main(["forward", "net.mat", "new.csv", "--json"]) == 0
    out, err = capsys.readouterr()
    assert json.loads(out)["h"] == thetalab.load("net.mat").predict_proba(NEW_X).tolist()
    assert "never seen" in err
    assert main(["forward", "net.mat", "old.csv", "--json"]) == 0
    assert len(json.loads(capsys.readouterr().out)["h"]) == 4
    assert main(["cost", "net.mat", "old.csv"]) == 0
    assert main(["forward", "net.mat", "odd.csv"]) == 1
    assert "Give --inputs: 2 of 'price', 'sort'" in capsys.readouterr().err


@pytest.mark.anyio
async def test_the_api_reads_new_rows_and_returns_their_table(client):
    reply = await client.post("/api/import/data", files={"file": TABLE.encode()}, data={"target": "fate"})
    assert reply.json()["preparation"] == NETWORK.to_dict()["columns"]
    network = json.dumps(NETWORK.to_dict())
    reply = await client.post("/api/import/data", files={"file": NEW_ROWS.encode()}, data={"network": network})
    assert reply.json()["x"] == NEW_X
    reply = await client.post("/api/export/table", files={"file": NEW_ROWS.encode(), "network": network.encode()})
    assert reply.content.decode("utf-8-sig").splitlines()[:2] == [
        "Price,Kind,note,h for lived,prediction",
        "$1,DOG,'=1+1,0.5,lived",
    ]
    reply = await client.post("/api/export/table", files={"file": NEW_ROWS.encode()})
    assert (reply.status_code, reply.json()["detail"][0]["loc"]) == (422, ["body", "network"])


def test_one_row_of_a_frame_goes_by_name():
    row = pd.DataFrame({"income": [3.0], "age": [5.0]}).iloc[0]
    assert BY_NAME.forward(row).z[2].tolist() == [[2]]
    assert NETWORK.predict_proba(pd.read_csv(StringIO(NEW_ROWS)).iloc[1]) == pytest.approx(NEW_H[1:2])
    assert BY_NAME.forward(pd.Series([5.0, 3.0])).z[2].tolist() == [[2]]


def test_training_on_a_raw_frame_remembers_its_columns(library):
    frame = library.DataFrame({"kind": ["cat", "dog", "dog", "cat"], "age": [2, None, 4, 6]})
    labels = ["calm", "loud", "loud", "calm"]
    with pytest.warns(UserWarning, match="'kind' .*Filled"):
        network = thetalab.train([3, 1], frame, labels).network
    assert network.inputs == ("kind = cat", "kind = dog", "age")
    assert network.predict(library.DataFrame({"age": [3], "kind": ["Dog"]})) == ["loud"]
    with pytest.raises(InputError, match="gives 3 inputs, but the network takes 2"):
        thetalab.train([2, 1], frame, labels)


@pytest.mark.anyio
@pytest.mark.parametrize("network", ["{", '{"W1": [[1, 2]], "b1": [0]}'])
async def test_a_bad_network_is_not_blamed_on_the_table(client, network):
    reply = await client.post("/api/import/data", files={"file": NEW_ROWS.encode()}, data={"network": network})
    assert (reply.status_code, reply.json()["detail"][0]["loc"]) == (422, ["body", "network"])


WEATHER = "a,b,hot,wet\n" + "".join(f"{a},{b},{int(a > 0)},{int(b > 0)}\n" for a in (-2, -1, 1, 2) for b in (-2, 1, 2))


@pytest.mark.parametrize("sizes", [[], ["--sizes", "2,2"]], ids=["chosen", "given"])
def test_separate_targets_are_predicted_separately_and_by_name(tmp_path, sizes):
    (table := tmp_path / "weather.csv").write_text(WEATHER + WEATHER.partition("\n")[2] * 3)
    assert main(["train", str(table), "--target", "wet,hot", *sizes, "-o", str(tmp_path / "net.onnx")]) == 0
    network, frame = thetalab.load(tmp_path / "net.onnx"), pd.read_csv(table)
    assert network.classes == ("wet", "hot")
    assert network.predict([[2, 2], [2, -2], [-2, -2]]) == [[1, 1], [0, 1], [0, 0]]
    right = frame[["wet", "hot"]].to_numpy()
    for target in (None, "hot,wet"):
        assert (thetalab.load_data(table, network=network, target=target).y == right).all()
    assert network.cost(frame, frame[["hot", "wet"]]) == network.cost(frame, right)


def test_training_on_frames_of_separate_targets():
    frame = pd.read_csv(StringIO(WEATHER))
    network = thetalab.train([2, 2], frame[["a", "b"]], frame[["hot", "wet"]]).network
    assert (network.classes, network.predict([[2, 2], [-2, 2]])) == (("hot", "wet"), [[1, 1], [0, 1]])


def test_reordered_columns_without_names_are_read_again_in_that_order():
    text = "1.5,20,300,4000\n2.5,30,400,5000\n"
    data = read_data(text, inputs="2,1", target="4,3")
    again = read_data(text, network=data.remembered_by(Network([np.ones((2, 3))], ["linear"])))
    assert again.x.tolist() == data.x.tolist() == [[20, 1.5], [30, 2.5]]
    assert again.y.tolist() == data.y.tolist() == [[4000, 300], [5000, 400]]
