"""Activation functions g, applied to z with one row per example."""

from collections.abc import Callable
from typing import Literal

import numpy as np

from .arrays import Matrix

Activation = Literal["sigmoid", "tanh", "relu", "linear", "softmax"]


# e⁻ᶻ overflows to infinity below z = −709, where 1/∞ = 0 is the right answer.
@np.errstate(over="ignore")
def sigmoid(z: Matrix) -> Matrix:
    a = np.negative(z)
    np.exp(a, out=a)
    a += 1
    np.divide(1, a, out=a)
    return a


def softmax(z: Matrix) -> Matrix:
    a: Matrix = np.exp(z - z.max(axis=1, keepdims=True))
    a /= a.sum(axis=1, keepdims=True)
    return a


ACTIVATIONS: dict[Activation, Callable[[Matrix], Matrix]] = {
    "sigmoid": sigmoid,
    "tanh": np.tanh,
    "relu": lambda z: np.maximum(z, 0.0),
    "linear": lambda z: z,
    "softmax": softmax,
}

# g′(z), written in terms of a = g(z). Softmax has none: its δ comes with its cost.
SLOPES: dict[Activation, Callable[[Matrix], Matrix]] = {
    "sigmoid": lambda a: a * (1 - a),
    "tanh": lambda a: 1 - a * a,
    "relu": np.sign,
    "linear": np.ones_like,
}
