"""Weights and examples held as named arrays."""

from io import BytesIO

import numpy as np
import pytest
import safetensors.numpy
import scipy.io
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

import thetalab
from thetalab import InputError, OpenQuestion
from thetalab.formats import OpenedFile, read_data, read_network
from thetalab.formats.codecs import matlab

THETA1 = np.sin(np.arange(12) * 0.5).reshape(4, 3, order="F")
THETA2 = np.sin(np.arange(20) * 0.3).reshape(4, 5, order="F")
X = np.sin(np.arange(1, 17)).reshape(8, 2, order="F")
PUBLISHED_PREDICTIONS = [4, 1, 1, 4, 4, 4, 4, 2]
W1, B1, W2, B2 = THETA1[:, 1:], THETA1[:, 0], THETA2[:, 1:], THETA2[:, 0]


def npz(*unnamed, **named):
    file = BytesIO()
    np.savez(file, *unnamed, **named)
    return file.getvalue()


def state_dict(**layers):
    tensors = {f"{name}.{role}": layer[at].copy() for name, layer in layers.items() for at, role in enumerate(ROLES)}
    return safetensors.numpy.save(tensors)


ROLES = ("weight", "bias")


@pytest.mark.parametrize(
    "name",
    [
        "workspace-text",
        "workspace-v6",
        "workspace-v7",
        "workspace-zip",
        "cell-text",
        "cell-v7",
        "struct-text",
        "struct-v7",
        "params",
    ],
)
def test_octave_files_give_the_published_predictions(files, name):
    network = thetalab.load(files / f"octave-{name}.mat")
    assert network.replace(classes=[1, 2, 3, 4]).predict(X) == PUBLISHED_PREDICTIONS
    np.testing.assert_allclose(network.theta[1], THETA2, atol=1e-14)


@pytest.mark.parametrize("form", ["text", "v7"])
def test_octave_workspaces_hold_examples_too(files, form):
    opened = OpenedFile((files / f"octave-workspace-{form}.mat").read_bytes())
    assert opened.holds == {"network", "data"}
    np.testing.assert_allclose(opened.data().x, X, atol=1e-15)
    assert opened.data().y.tolist() == PUBLISHED_PREDICTIONS
    assert thetalab.load_data(files / f"octave-labels-{form}.mat").y[:3].tolist() == ["a", "b", "größe"]


@given(arrays(st.sampled_from(["f8", "f4", "u1", "i2", "i8"]), array_shapes(min_dims=2, max_dims=3)), st.booleans())
def test_mat_reader_agrees_with_scipy(array, compressed):
    file = BytesIO()
    scipy.io.savemat(file, {"A": array, "after": 1.0}, do_compression=compressed)
    np.testing.assert_array_equal(matlab.read(file.getvalue()).variables["A"], array)


@given(arrays(float, st.tuples(st.integers(1, 5), st.integers(2, 5)), elements=st.floats(-1e300, 1e300)))
def test_octave_text_is_read_exactly(theta):
    rows = "".join("".join(f" {value:.17g}" for value in row) + "\n" for row in theta)
    text = f"# name: Theta1\n# type: matrix\n# rows: {len(theta)}\n# columns: {theta.shape[1]}\n{rows}\n\n"
    assert np.array_equal(read_network(text).theta[0], theta)


@pytest.mark.parametrize(
    "content",
    [
        npz(W1=W1, b1=B1[:, None], W2=W2, b2=B2[:, None], X=X),
        npz(W1=W1.T, b1=B1[None], W2=W2.T, b2=B2[None]),
        npz(W1.T, B1, W2.T, B2),
        npz(W1.T, W2.T, B1, B2),
        npz(THETA1, THETA2),
        state_dict(fc2=(W1, B1), fc10=(W2, B2)),
        state_dict(hidden=(W1, B1), answer=(W2, B2)),
    ],
    ids=["out-in", "in-out", "keras", "scikit-learn", "unnamed", "numbered", "ordered by shape"],
)
def test_other_layouts_need_only_their_activations(content):
    with pytest.raises(OpenQuestion, match="activations") as asked:
        read_network(content)
    assert (asked.value.count, "relu" in asked.value.choices) == (2, True)
    assert "`activations`" in str(asked.value)
    assert read_network(content, activations="relu, softmax") == thetalab.Network([THETA1, THETA2], ["relu", "softmax"])


def test_the_order_of_square_layers_is_asked():
    content = state_dict(hidden=(W2, B1), answer=(W2, B2))
    with pytest.raises(OpenQuestion, match="order"):
        read_network(content, activations="relu,relu")
    network = read_network(content, activations="relu,relu", order="hidden,answer")
    assert [matrix[:, 0].tolist() for matrix in network.theta] == [B1.tolist(), B2.tolist()]


@pytest.mark.parametrize("separator", ["\n", " ", ", "])
def test_an_unrolled_vector_gives_the_published_cost(separator):
    text = separator.join(str(number / 10) for number in range(1, 19))
    assert OpenedFile(text).holds == {"network"}
    with pytest.raises(OpenQuestion, match="sizes"):
        read_network(text)
    with pytest.raises(InputError, match="has 25 weights"):
        read_network(text, sizes="2,3,4")
    cost = read_network(text, sizes="2-2-4").cost(np.cos([[1, 2], [3, 4], [5, 6]]), [4, 2, 3], lam=4)
    assert cost == pytest.approx(19.4736, abs=5e-5)


def test_pasted_assignments_and_logistic_theta():
    assert read_network("Theta1 = [-30 20 20; 10 -20 -20]; Theta2 = [-10 20 20];").sizes == (2, 2, 1)
    assert read_network("theta =\n\n  -24\n  0.2\n  0.2\n").theta[0].tolist() == [[-24, 0.2, 0.2]]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (npz(Theta1=THETA1, Theta3=THETA2), "numbered"),
        (npz(Theta1=THETA1, Theta2=THETA2 * 1j), "Theta2.*complex"),
        (npz(Theta1=np.array([{}], dtype=object)), "pickled"),
        (npz(W1=W1, b1=B1, W2=W2), "'W2' has no bias"),
        (npz(W1=W1, b1=B1, b2=B2), "no weight"),
        (npz(W1=W1, b1=B1, gamma1=B1), "gamma1"),
        (npz(W1=W1, b1=B1[:3]), "do not chain"),
        (state_dict(conv=(np.ones((4, 1, 3, 3)), B1)), "convolution"),
        (npz(A=X, B=X), "Found no weights"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_the_cause(content, cause):
    with pytest.raises(InputError, match=cause):
        read_network(content, activations="relu")


def test_examples_in_other_arrangements():
    y = np.array(PUBLISHED_PREDICTIONS)
    for data in (
        read_data(npz(X=X.T, Y=y[None])),
        read_data(npz(X=np.column_stack([np.ones(8), X]), y=y), n_inputs=2),
        read_data(npz(np.column_stack([X, y]))),
        read_data(npz(x_train=X[:2], y_train=y[:2], x_test=X, y_test=y), variables="x_test,y_test"),
        read_data(f'{{"x": {X.tolist()}, "y": {y.tolist()}}}'),
        read_data(f"X = {X.tolist()}\ny = {y.tolist()}"),
    ):
        assert (data.x.tolist(), data.y.tolist()) == (X.tolist(), PUBLISHED_PREDICTIONS)
    with pytest.raises(OpenQuestion, match="x_test,y_test"):
        read_data(npz(x_train=X, y_train=y, x_test=X, y_test=y))
    with pytest.raises(InputError, match="8 rows but y has 7"):
        read_data(npz(X=X, y=y[1:]))


def test_activations_saved_beside_the_matrices_are_used():
    for activations in (["relu", "softmax"], "relu,softmax"):
        assert read_network(npz(Theta1=THETA1, Theta2=THETA2, activations=activations)).activations == (
            "relu",
            "softmax",
        )
    assert read_network(npz(Theta1=THETA1, activations=X)).activations == ("sigmoid",)


def test_a_bias_beside_theta_is_not_passed_over():
    with pytest.raises(InputError, match="name the two W1 and b1"):
        read_network(npz(theta=W1[0], b=0.5))


@pytest.mark.parametrize(
    ("content", "answer"),
    [(npz(X=X, labels=PUBLISHED_PREDICTIONS), "X,labels"), (npz(X, PUBLISHED_PREDICTIONS), "arr_0,arr_1")],
    ids=["unpaired", "unnamed"],
)
def test_labels_under_another_name_are_asked_about(content, answer):
    with pytest.raises(OpenQuestion, match=answer.partition(",")[2]):
        read_data(content)
    assert read_data(content, variables=answer).y.tolist() == PUBLISHED_PREDICTIONS


def test_a_layer_without_a_number_is_not_taken_for_the_first(files):
    path, activations = files / "fc1-fc2-fc.safetensors", "tanh,tanh,tanh"
    with pytest.raises(OpenQuestion, match="order") as asked:
        thetalab.load(path, activations=activations)
    assert thetalab.load(path, activations=activations, order=asked.value.example).sizes == (4, 8, 8, 4)
    numbered = state_dict(out=(W2[:3], B2[:3]), fc1=(W1, B1), fc2=(W2, B1), fc3=(W2, B2))
    assert read_network(numbered, activations="relu,relu,relu,softmax").theta[2].tolist() == THETA2.tolist()


def test_octave_text_keeps_its_accents(files):
    assert thetalab.load_data(files / "accents.mat").y.tolist() == ["café", "thé", "thé"]
    file = BytesIO()
    scipy.io.savemat(file, {"y": ["café", "thé "]})
    assert matlab.read(file.getvalue()).variables["y"].tolist() == ["café", "thé"]


@pytest.mark.parametrize(
    "content",
    [npz(W1=W1, W2=W2), npz(W1.T, W2.T), safetensors.numpy.save({"0.weight": W1.copy(), "2.weight": W2.copy()})],
    ids=["named", "keras", "pytorch"],
)
def test_layers_without_biases_stay_without(content):
    network = read_network(content, activations="linear,linear")
    assert network.bias == (False, False)
    np.testing.assert_allclose(network.predict_proba(X), X @ W1.T @ W2.T)


def test_the_loss_is_an_option_wherever_activations_are(files):
    for content in (
        npz(Theta1=THETA1),
        '{"theta": [[[1, 2]]], "loss": "squared"}',
        (files / "torch.onnx").read_bytes(),
    ):
        assert read_network(content, loss="half_squared").loss == "half_squared"
    with pytest.raises(InputError, match="Unknown loss"):
        read_network(npz(Theta1=THETA1), loss="hinge")
    assert read_network('{"theta": [[[1, 2]]], "loss": "cross_entropy"}', activations="linear").is_regression


LAB = """# Weights from an earlier run.
W1{0} = np.array( [
    [-2.5,  0.25, 12 ],
    [-0.5, -7.75, 10.5]] )
b1{0} = np.array([-9.5, -1,  1.25])
W2{0} = np.array([[-3], [-2], [4]])
b2{0} = np.array( [15.5] )
"""
PRINTED = """W1{}:
 [[-2.5   0.25 12.  ]
 [-0.5  -7.75 10.5 ]]
b1{}: [-9.5  -1.    1.25]
W2:
 [[-3.]
 [-2.]
 [ 4.]]
b2: [15.5]"""


@pytest.mark.parametrize(
    "text",
    [
        LAB.format(""),
        LAB.format("_tmp"),
        LAB.format("") + 'model.get_layer("layer1").set_weights([W1,b1])\nprint("W1:\\n", W1)\n',
        PRINTED.format("", ""),
        PRINTED.format("(2, 3)", "(3,)"),
        "W1 = np.array([[-2.5, -0.5], [0.25, -7.75], [12, 10.5]])\nb1 = np.array([[-9.5], [-1], [1.25]])\n"
        "W2 = np.array([[-3, -2, 4]])\nb2 = 15.5",
        "{'W1': array([[-2.5 , -0.5 ],\n       [ 0.25, -7.75],\n       [12.  , 10.5 ]]), 'b1': array([[-9.5 ],\n"
        "       [-1.  ],\n       [ 1.25]]), 'W2': array([[-3., -2.,  4.]]), 'b2': array([[15.5]])}",
        "w1_1 = np.array([-2.5, -0.5])\nb1_1 = np.array([-9.5])\n"
        "w1_2 = np.array([0.25, -7.75])\nb1_2 = np.array([-1])\n"
        "w1_3 = np.array([12, 10.5])\nb1_3 = np.array([1.25])\nw2_1 = np.array([-3, -2, 4])\nb2_1 = np.array([15.5])",
    ],
    ids=["cell", "suffixed", "with calls", "printed", "with shapes", "row per unit", "dictionary", "unit by unit"],
)
def test_lines_from_the_newer_course_open(text):
    assert OpenedFile(text).holds == {"network"}
    expected = [[[-9.5, -2.5, -0.5], [-1, 0.25, -7.75], [1.25, 12, 10.5]], [[15.5, -3, -2, 4]]]
    assert read_network(text, activations="sigmoid,sigmoid") == thetalab.Network(expected)


def test_pasted_layers_that_fit_both_ways_are_asked_about():
    text = "W = np.array([[1, 2], [3, 4]])\nb = np.array([5, 6])"
    with pytest.raises(OpenQuestion, match="layout"):
        read_network(text, activations="relu")
    assert read_network(text, activations="relu", layout="in-out").theta[0].tolist() == [[5, 1, 3], [6, 2, 4]]


@pytest.mark.parametrize("line", ["W1 = W1.T", "W1 *= 2", "W1[0, 0] = 7"])
def test_pasted_code_that_changes_a_matrix_is_not_passed_over(line):
    with pytest.raises(InputError, match=r"must be written out as numbers|not a number"):
        read_network(LAB.format("") + line, activations="sigmoid,sigmoid")
