import json
import pickle

import numpy as np
import pytest

from thetalab import InputError, Network

UNIT = [[[0, 1]]]


def zeros(*shapes):
    return [np.zeros(shape) for shape in shapes]


def test_sizes_and_defaults():
    network = Network(zeros((4, 4), (1, 5)), name="Mine")
    assert (network.sizes, network.activations) == ((3, 4, 1), ("sigmoid", "sigmoid"))
    assert repr(network) == "<Network 'Mine' 3-4-1 sigmoid, sigmoid>"


def test_nothing_changes_a_network():
    matrix = np.array([[1.0, 2.0]])
    network = Network([matrix])
    matrix[0, 0] = 9
    with pytest.raises(ValueError, match="read-only"):
        network.theta[0][0, 0] = 9
    with pytest.raises(AttributeError, match="immutable"):
        network.name = "Other"
    assert network.replace(name="Other").name == "Other"
    assert network == Network([[[1, 2]]])


def test_round_trips_are_exact():
    network = Network([[[0.1, 1 / 3], [5e-324, -1e308]]], ["softmax"], classes=[2.5, "b"], inputs=["é"], name="N")
    assert Network.from_dict(json.loads(json.dumps(network.to_dict()))) == network
    assert pickle.loads(pickle.dumps(network)) == network
    assert network.to_dict()["version"] == 1


def test_networks_differ_by_weights_depth_or_options():
    network = Network(UNIT)
    assert network not in (Network([[[0, 2]]]), Network(UNIT * 2), Network(UNIT, ["tanh"]), UNIT)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"theta": []}, "at least one matrix"),
        ({"theta": [[-30, 20, 20]]}, "Θ⁽¹⁾ must be a matrix"),
        ({"theta": [[[1, 2], [3]]]}, "Θ⁽¹⁾ is ragged"),
        ({"theta": [[[1, np.nan]]]}, "nan in row 1, column 2"),
        ({"theta": [[[-30], [20], [20]]]}, "looks transposed"),
        ({"theta": zeros((2, 3), (1, 2))}, r"Θ⁽²⁾ needs 3 columns \(2 units \+ bias\) but has 2$"),
        ({"theta": zeros((2, 3), (3, 1))}, "Θ⁽²⁾ fits only transposed"),
        ({"theta": zeros((3, 4), (1, 5))}, "fit with Θ⁽¹⁾ transposed"),
        ({"theta": zeros((3, 4), (5, 1))}, "Θ⁽¹⁾ and Θ⁽²⁾ fit only transposed"),
        ({"theta": UNIT, "activations": ["relu", "relu"]}, "needs 1 name"),
        ({"theta": UNIT, "activations": ["gelu"]}, "Unknown activation 'gelu'"),
        ({"theta": UNIT, "activations": ["softmax"]}, "at least 2 output units"),
        ({"theta": UNIT * 2, "activations": ["softmax", "relu"]}, "only be the last"),
        ({"theta": UNIT, "classes": ["a"]}, "needs 2 labels"),
        ({"theta": UNIT, "classes": [1, 1.0]}, "must all differ"),
        ({"theta": UNIT, "classes": [1, "1"]}, "must all differ"),
        ({"theta": UNIT, "classes": [1, None]}, "A label must be"),
        ({"theta": UNIT, "inputs": ["a", "b"]}, "inputs needs 1 name"),
        ({"theta": UNIT, "name": 3}, "name must be text"),
        ({"theta": UNIT, "version": 2}, "format version 1"),
        ({"theta": UNIT, "activation": ["relu"]}, "no field 'activation'"),
    ],
)
def test_bad_networks(fields, message):
    with pytest.raises(InputError, match=message):
        Network.from_dict(fields)
