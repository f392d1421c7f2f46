import csv
import re
from dataclasses import replace
from io import BytesIO, StringIO

import numpy as np
import pytest

from thetalab import InputError, Network, OpenQuestion
from thetalab.core.labels import encode
from thetalab.formats import FORMATS, OpenedFile, read_network, write_network
from thetalab.workbench.actions.base import Context, Upload
from thetalab.workbench.actions.files import OpenFiles, ShiftLabels
from thetalab.workbench.actions.opening import Reset
from thetalab.workbench.importing.pairing import labels_of
from thetalab.workbench.state import store
from thetalab.workbench.state.conversion import document_of
from thetalab.workbench.state.examples import Examples
from thetalab.workbench.state.workspace import Workspace

XNOR = Workspace.of_preset("xnor")
RNG = np.random.default_rng(0)
THREE = Network([RNG.normal(size=(4, 3)), RNG.normal(size=(3, 5))])
X = RNG.normal(size=(12, 2))


def npz(**arrays):
    file = BytesIO()
    np.savez(file, **arrays)
    return file.getvalue()


def opened(workspace, *contents, **choices):
    context = Context(files=[Upload("", content) for content in contents])
    action = OpenFiles(files=[{"name": f"file{index}", **choices} for index in range(len(contents))])
    return action.apply(workspace, context), context.notice


def body(workspace, **fields):
    return {"document": document_of(workspace, store.MatrixCache()).model_dump(by_alias=True), **fields}


@pytest.mark.parametrize("labels", [[1, 2, 3], [0, 1, 2], ["c", "a", "b"]])
def test_weights_and_data_give_one_cost_in_any_order(labels):
    y = np.array(labels * 4)
    weights, data = write_network(THREE, "mat"), npz(X=X, y=y)
    both = npz(Theta1=THREE.theta[0], Theta2=THREE.theta[1], X=X, y=y)
    for steps in ([[weights], [data]], [[data], [weights]], [[data, weights]], [[weights, data]], [[both]]):
        workspace = XNOR
        for contents in steps:
            workspace, _ = opened(workspace, *contents)
        assert workspace.results.cost.total == pytest.approx(THREE.cost(X, y), rel=1e-14)
        assert labels_of(workspace).tolist() == y.tolist()


def test_new_weights_put_the_labels_on_their_own_units():
    y = ["a", "b", "c"] * 4
    workspace, _ = opened(XNOR, npz(X=X, y=y))
    other = THREE.replace(classes=["c", "a", "b"])
    workspace, _ = opened(workspace, write_network(other))
    assert workspace.examples.y[:3].tolist() == [[0, 1, 0], [0, 0, 1], [1, 0, 0]]
    workspace, notice = opened(workspace, write_network(THREE.replace(classes=["x", "y", "z"])))
    assert not len(workspace.examples.y)
    assert "not among the network's classes" in notice


def test_named_inputs_meet_by_name():
    weights = write_network(Network([[[0, 1, 5]]], inputs=["b", "a"]))
    data = b"a,b,y\n1,2,0\n3,4,1\n"
    for first, second in ((weights, data), (data, weights)):
        assert opened(opened(XNOR, first)[0], second)[0].examples.x.tolist() == [[2, 1], [4, 3]]


def test_other_labels_keep_the_weights_of_a_network_that_has_none_of_its_own():
    workspace, _ = opened(XNOR, write_network(THREE), npz(X=X, y=[1, 2, 3] * 4))
    workspace, _ = opened(workspace, npz(X=X, y=[0, 1, 2] * 4))
    assert np.array_equal(workspace.network.theta[0], THREE.theta[0])
    assert workspace.network.classes == (0, 1, 2)
    _, notice = opened(opened(XNOR, write_network(THREE.replace(classes=[*"abc"])))[0], npz(X=X, y=[*"xyz"] * 4))
    assert re.search("not among the network's classes.* get a fresh", notice)


def test_a_real_target_gets_a_linear_output_unless_it_is_called_a_class():
    table = b"a,b,price\n1,2,0.25\n3,4,0.5\n5,6,0.75\n"
    workspace, _ = opened(XNOR, table)
    assert (workspace.network.activations[-1], workspace.examples.y.tolist()) == ("linear", [[0.25], [0.5], [0.75]])
    assert opened(XNOR, table, kind="class")[0].network.classes == (0.25, 0.5, 0.75)


def test_data_without_a_target_has_predictions_and_nothing_else():
    workspace, notice = opened(XNOR, write_network(THREE), npz(X=X))
    assert (len(workspace.examples), workspace.examples.has_targets, workspace.results.cost) == (12, False, None)
    assert "no target" in notice
    assert "right" not in notice


@pytest.mark.parametrize(
    ("contents", "words"),
    [
        ([write_network(THREE), npz(X=np.ones((3, 5)), y=[0, 1, 2])], "takes 2 inputs but the examples have 5"),
        ([write_network(THREE)] * 2, "both hold weights"),
        ([b"a,b,c,y\n1,2,3,u\n4,5,6,u\n"], "same class"),
        ([b"a" * 300 + b",b,y\n1,2,0\n3,4,1\n"], "too long"),
        ([b"\x80\x04junk"], "pickle"),
    ],
)
def test_refusals(contents, words):
    with pytest.raises(InputError, match=words):
        opened(XNOR, *contents)


def test_an_unrolled_vector_needs_its_sizes():
    with pytest.raises(OpenQuestion):
        opened(XNOR, b"1 2 3 4 5 6")
    assert opened(XNOR, b"1 2 3 4 5 6", options={"sizes": "2,2"})[0].network.theta[0].tolist() == [[1, 3, 5], [2, 4, 6]]


def test_a_file_is_sent_and_parsed_once(send, monkeypatch, crowd_out):
    parsed, parse = [], OpenedFile.table_or_data
    monkeypatch.setattr(
        OpenedFile, "table_or_data", lambda *args, **options: parsed.append(1) or parse(*args, **options)
    )
    preview = {"type": "preview", "files": [{"name": "once.csv"}]}
    [digest] = send(b"a,b,y\n7,8,0\n9,10,1\n", **body(XNOR), query=preview, files=["once.csv"])["result"]["hashes"]
    request = body(XNOR, action={"type": "open_files", "files": [{"name": "once.csv", "hash": digest}]})
    assert (send(**request)["document"]["examples"]["x"], len(parsed)) == ([[7, 8], [9, 10]], 1)
    crowd_out()
    assert send(**request)["refusal"]["loc"] == ["body", "hash"]


@pytest.mark.anyio
async def test_the_api_lists_a_questions_choices(client):
    reply = await client.post("/api/import/network", files={"file": npz(W1=np.eye(2), b1=np.ones(2))})
    assert reply.json()["detail"][0]["ctx"]["choices"] == ["out-in", "in-out"]


DERIVED = Network([[[1, 2, 3, 4]]], classes=[1, 2])
SPLIT = Workspace(DERIVED, Examples(X, (X[:, :1] > 0) * 1.0, held_out=4, features=("x₁x₂",)), DERIVED, lam=0.3)


@pytest.mark.parametrize("workspace", [SPLIT, XNOR, Workspace.of_network(THREE)])
def test_the_saved_work_comes_back_whole(send, workspace):
    saved = send(**body(workspace), query={"type": "file", "format": "work"})
    restored, _ = opened(Workspace.of_preset("not"), saved["parts"][0])
    assert body(restored) == body(replace(workspace, origin=workspace.network))


@pytest.mark.parametrize("format", FORMATS)
def test_an_exported_network_names_its_derived_inputs(send, format):
    reply = send(**body(SPLIT), query={"type": "file", "format": format})
    assert read_network(reply["parts"][0]) == DERIVED.replace(inputs=["x₁", "x₂", "x₁x₂"])


def test_results_hold_derived_inputs_and_labels(send):
    reply = send(**body(SPLIT), query={"type": "file", "format": "results"})
    rows = list(csv.DictReader(StringIO(reply["parts"][0].decode("utf-8-sig"))))
    assert [float(row["x₁x₂"]) for row in rows] == (X[:, 0] * X[:, 1]).tolist()
    assert [row["y"] for row in rows] == ["2" if x > 0 else "1" for x in X[:, 0]]


def test_checking_uses_the_training_rows(send):
    x = np.column_stack([X, X[:, 0] * X[:, 1]])[:8]
    cost = DERIVED.cost(x, np.where(x[:, 0] > 0, 2, 1), 0.3)
    reply = send(**body(SPLIT), query={"type": "check", "cost": f"J = {cost:.6f}"})
    assert re.findall(r'data-correct="(\w+)"', reply["result"]) == ["true"]


def test_checking_accepts_all_the_rows_with_a_remark(send):
    cost = DERIVED.cost(np.column_stack([X, X[:, 0] * X[:, 1]]), np.where(X[:, 0] > 0, 2, 1), 0.3)
    result = send(**body(SPLIT), query={"type": "check", "cost": f"{cost:.6f}"})["result"]
    assert re.findall(r'data-correct="(\w+)"', result) == ["true"]
    assert f"for all {len(X)} examples" in result


@pytest.mark.parametrize("shift", [1, -1])
def test_shifted_examples_keep_their_labels_even_after_a_reset(shift):
    network = THREE.replace(classes=[1, "b", 3])
    labels = [1, "b", 3] * 4
    shifted = ShiftLabels(shift=shift).apply(
        Workspace(network, Examples(X, encode(network, labels, 12).y), network), Context()
    )
    assert shifted.examples.y[0].argmax() == shift % 3
    assert labels_of(shifted).tolist() == labels_of(Reset().apply(shifted, Context())).tolist() == labels


def test_work_that_could_not_be_sent_back_is_refused(monkeypatch):
    monkeypatch.setenv("THETALAB_MAX_BODY_BYTES", "5000")
    with pytest.raises(InputError, match="THETALAB_MAX_BODY_BYTES"):
        opened(XNOR, npz(X=np.zeros((500, 2), np.uint8), y=np.arange(500, dtype=np.uint8) % 2))


def opened_by_name(files, **choices):
    context = Context(files=[Upload("", content) for content in files.values()])
    return OpenFiles(files=[{"name": name, **choices} for name in files]).apply(XNOR, context)


def saved(save, array, **options):
    file = BytesIO()
    save(file, array, **options)
    return file.getvalue()


@pytest.mark.parametrize(
    "y",
    [
        b"1\n2\n3\n" * 4,
        b",".join([b"1,2,3"] * 4),
        b"kind\n" + b"a\nb\nc\n" * 4,
        b",0\n" + b"7,1\n8,2\n9,3\n" * 4,
        b"1 0 0\n0 1 0\n0 0 1\n" * 4,
        saved(np.save, [1, 2, 3] * 4),
    ],
    ids=["column", "row", "named", "pandas", "one-hot", "npy"],
)
def test_files_named_for_one_matrix_each_are_joined(y):
    theta1, theta2, x = (saved(np.savetxt, matrix, delimiter=",") for matrix in (*THREE.theta, X))
    workspace = opened_by_name({"y_train.txt": y, "Theta2.csv": theta2, "X_train.csv": x, "Theta1.csv": theta1})
    assert workspace.results.cost.total == pytest.approx(THREE.cost(X, [1, 2, 3] * 4), rel=1e-14)


def test_weights_and_biases_in_files_of_their_own_are_joined():
    files = {"W1.npy": saved(np.save, [[2, 3]]), "b1.txt": b"1"}
    assert opened_by_name(files, options={"activations": "sigmoid"}).network.theta[0].tolist() == [[1, 2, 3]]


def test_labels_are_never_trimmed_to_fit():
    with pytest.raises(InputError, match="X has 2 rows but y has 3"):
        opened_by_name({"X.csv": b"1.5,2\n3,4", "y.csv": b"0\n1\n0"})


@pytest.mark.parametrize(
    ("bias", "gradient", "correct"),
    [
        (0.004, "0.5 0", "true"),
        (0.004, "0.5000 0.0000", "false"),
        (0.004, "0.5010 0.0000", "true"),
        (0.004, "[0.50, 0.0]", "true"),
        (-11, "0.0000 0.0000", "true"),
    ],
)
def test_a_pasted_gradient_keeps_its_trailing_zeros(send, bias, gradient, correct):
    network = Network([[[bias, 0]]])
    workspace = Workspace(network, Examples(np.zeros((1, 1)), np.zeros((1, 1))), network)
    reply = send(**body(workspace), query={"type": "check", "gradient": gradient})
    assert re.findall(r'data-correct="(\w+)"', reply["result"]) == [correct]


def test_a_word_in_a_first_row_of_numbers_may_be_a_name_or_a_slip():
    table = b"1,two,0\n" + b"".join(b"%d.5,%d.25,%d\n" % (n, 7 * n, n % 2) for n in range(12))
    with pytest.raises(OpenQuestion, match="Row 1, column 2 has 'two'"):
        opened(XNOR, table)
    with pytest.raises(InputError, match="has 'two'; expected a number"):
        opened(XNOR, table, options={"header": "no"})
    assert opened(XNOR, table, options={"header": "yes"})[0].network.inputs == ("1", "two")


@pytest.mark.parametrize(
    ("content", "answers"),
    [
        (npz(W1=np.eye(2), b1=np.ones(2)), {"layout": "in-out", "activations": "relu"}),
        (npz(**{"a.weight": np.eye(2), "b.weight": np.eye(2)}), {"order": "b,a", "activations": "relu,sigmoid"}),
        (b"1 2 3 4 5 6", {"sizes": "2,2"}),
        (b"1,234\t2,500\n3,125\t4,000", {"decimal": "comma"}),
        (npz(x_train=X, y_train=[0, 1] * 6, x_test=X, y_test=[1, 0] * 6), {"variables": "x_test,y_test"}),
    ],
    ids=["layout", "order", "sizes", "decimal", "variables"],
)
def test_one_reading_shows_the_answered_questions_and_the_next(send, monkeypatch, content, answers):
    readings = []
    for name in ("read_network", "table_or_data"):
        read = getattr(OpenedFile, name)
        monkeypatch.setattr(OpenedFile, name, lambda *args, read=read: readings.append(args[-2]) or read(*args))
    for given in range(len(answers) + 1):
        preview = {"type": "preview", "files": [{"name": "weights.txt", "options": dict([*answers.items()][:given])}]}
        result = send(content, **body(XNOR), query=preview, files=["file"])["result"]
        assert re.findall(r'id="question-0-(\w+)"', result["html"]) == [*answers][: given + 1]
        on_their_own = [options for options in readings if not getattr(options, "network", None)]
        assert (result["ready"], len(on_their_own)) == (given == len(answers), given + 1)
