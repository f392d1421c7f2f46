"""The vectorized core against a plain implementation: one neuron at a time, in 400-digit arithmetic."""

from itertools import pairwise

import mpmath
import numpy as np
import pytest
from mpmath import exp, log, mpf, tanh

from thetalab import Network

G = {
    "sigmoid": lambda z, layer: 1 / (1 + exp(-z)),
    "tanh": lambda z, layer: tanh(z),
    "relu": lambda z, layer: max(z, 0),
    "linear": lambda z, layer: z,
    "softmax": lambda z, layer: exp(z) / sum(map(exp, layer)),
}
LOSS = {
    "sigmoid": lambda h, y: -(y * log(h) + (1 - y) * log(1 - h)),
    "softmax": lambda h, y: -y * log(h),
}


@pytest.fixture(autouse=True)
def enough_digits():
    # 1 − g(800) is about 1e-348.
    with mpmath.workdps(400):
        yield


def plain_forward(network, example):
    a, layers = [mpf(value) for value in example], []
    for matrix, name in zip(network.theta, network.activations, strict=True):
        z = [sum(mpf(weight) * value for weight, value in zip(row, [1, *a], strict=True)) for row in matrix]
        a = [G[name](value, z) for value in z]
        layers.append((z, a))
    return layers


def plain_cost(network, x, y, lam):
    loss = LOSS.get(network.activations[-1], lambda h, y: (h - y) ** 2 / 2)
    total = 0
    for example, targets in zip(x, y, strict=True):
        _, h = plain_forward(network, example)[-1]
        total += sum(loss(output, mpf(target)) for output, target in zip(h, targets, strict=True))
    squares = sum(mpf(weight) ** 2 for matrix in network.theta for row in matrix for weight in row[1:])
    return float(total / len(x) + lam * squares / (2 * len(x)))


def assert_agrees(actual, expected):
    np.testing.assert_allclose(actual, np.array(expected, dtype=float), rtol=1e-10, atol=0)


@pytest.mark.parametrize("scale", [1e-3, 1, 3])
@pytest.mark.parametrize("output", G)
@pytest.mark.parametrize("hidden", ["sigmoid", "tanh", "relu", "linear"])
def test_every_z_a_and_cost(hidden, output, scale):
    rng = np.random.default_rng(0)
    theta = [scale * rng.normal(size=(units, inputs + 1)) for inputs, units in pairwise([3, 5, 4, 3])]
    network = Network(theta, [hidden, hidden, output])
    x = rng.normal(size=(4, 3))

    trace = network.forward(x)
    for row, example in enumerate(x):
        for layer, (z, a) in enumerate(plain_forward(network, example), 2):
            assert_agrees(trace.z[layer][row], z)
            assert_agrees(trace.a[layer][row], a)
    for y, lam in [(np.eye(3)[[0, 2, 1, 2]], 0), (rng.dirichlet(np.ones(3), 4), 1.5)]:
        assert_agrees(network.cost(x, y, lam), plain_cost(network, x, y, lam))


@pytest.mark.parametrize("z", [-800, -700, -50, -37, -1e-9, 0, 1e-9, 37, 50, 700, 800])
@pytest.mark.parametrize("y", [0, 0.25, 1])
def test_saturated_units_keep_their_digits(z, y):
    sigmoid, softmax = Network([[[0, 1]]]), Network([[[0, 1], [0, 0]]], ["softmax"])
    assert_agrees(sigmoid.cost([[z]], [[y]]), plain_cost(sigmoid, [[z]], [[y]], 0))
    assert_agrees(softmax.cost([[z]], [[y, 1 - y]]), plain_cost(softmax, [[z]], [[y, 1 - y]], 0))
    assert_agrees(sigmoid.predict_proba([z])[0], plain_forward(sigmoid, [z])[-1][1])
