"""Named arrays to a network, whichever file they came from."""

import json
import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import msgspec
import numpy as np

from ... import limits
from ...core.arrays import is_vector
from ...core.columns import describe
from ...core.maths import G, Matrix
from ...core.network import Network
from ...core.notation import count, listing, quote, shape_name
from ...core.unrolling import roll
from ...errors import InputError
from ..contents import METADATA, UNREADABLE, Array, Variables, reading
from ..options import NetworkOptions
from ..questions import Findings, OpenQuestion, as_list
from .answers import answered
from .layers import find_layers, joined_units, numeric, stack_layers

_NUMBERED_THETA = re.compile(r"(?:\w+\.)?(?:thetas?|θ)[_{]?(\d{1,4})\}?", re.I)
_LONE_THETA = ("nn_params", "all_theta", "theta", "Theta", "θ", "Θ")
_BIAS = re.compile(r"(?:b|bias|intercept)_?1?")
_COURSE_SIZES = ("input_layer_size", "hidden_layer_size", "num_labels")


def as_variables(network: Network) -> dict[str, Any]:
    """What a saved file holds. The activations come first, so that a file cut between two matrices is noticed."""
    return {METADATA: metadata(network), **{f"Theta{layer}": matrix for layer, matrix in enumerate(network.theta, 1)}}


def metadata(network: Network) -> str:
    # ASCII, which every version of MATLAB and Octave loads and saves unchanged.
    return json.dumps(network.options())


def expected_inputs(network: Network) -> list[str]:
    """Lines that say how to prepare x, for an export that cannot do it."""
    return ["x holds:", *describe(network.columns)] if network.columns else []


def saved_options(text: str) -> dict[str, Any]:
    with reading("Theta Lab", msgspec.DecodeError):
        return msgspec.json.decode(text, type=dict[str, Any])


def has_weights(variables: Variables) -> bool:
    return bool(_theta_names(variables) or find_layers(variables))


def network_from(variables: Variables, options: NetworkOptions, findings: Findings) -> Network:
    with reading("Theta Lab"):
        fields = saved_options(variables[METADATA].item()) if METADATA in variables else {}
    # A workspace may as well call the units' values its activations.
    if (named := variables.get("activations", UNREADABLE)).size and isinstance(named.flat[0], str):
        fields["activations"] = as_list(",".join(map(str, named.ravel()[: limits.LAYERS.value])))
    names = _theta_names(variables)
    if not names and (layers := find_layers(arrays := joined_units(variables))):
        theta, fields["bias"] = stack_layers(layers, arrays, options, findings)
        is_course = False
    else:
        names = names or _unnamed(variables)
        theta = _course_matrices(names, variables, options, findings)
        # The course's notation stands for its sigmoid units; np.savez's arr_0 stands for nothing.
        is_course = not names[0].startswith("arr_")
    limits.LAYERS.check(len(theta) + 1, "The network", "file")
    network = Network.from_dict({**fields, "theta": theta})
    if not is_course and "activations" not in fields:
        findings.require(_activations_question(network), options.activations)
    return answered(network, options)


def _activations_question(network: Network) -> OpenQuestion:
    matrices, output = len(network.theta), "softmax" if network.sizes[-1] > 1 else "sigmoid"
    question = (
        f"The file holds the weights of a {shape_name(network.sizes)} network but not its activations. Which follows "
        f"each matrix? A classifier ends in {output} even if its model gives logits; linear is for a regression."
    )
    example = ",".join(["relu"] * (matrices - 1) + [output])
    return OpenQuestion("activations", question, [*G], count=matrices, example=example)


def _theta_names(variables: Variables) -> list[str]:
    found = sorted((int(match[1]), name) for name in variables if (match := _NUMBERED_THETA.fullmatch(name)))
    if not found:
        return [name for name in _LONE_THETA if name in variables][:1]
    return [name for _, name in found]


def _unnamed(variables: Variables) -> list[str]:
    names = list(variables)
    if len(names) == 1 or (names and names == [f"arr_{index}" for index in range(len(names))]):
        return names
    raise InputError(
        f"Found no weights: the file holds {listing(names) or 'no arrays'}. "
        "Name the matrices Theta1, Theta2, … (bias in the first column) or W1, b1, W2, b2, …",
        "file",
    )


def _course_matrices(
    names: list[str], variables: Variables, options: NetworkOptions, findings: Findings
) -> list[Matrix]:
    numbers = [int(match[1]) for name in names if (match := _NUMBERED_THETA.fullmatch(name))]
    if numbers and (numbers[0] > 1 or numbers != list(range(numbers[0], numbers[0] + len(numbers)))):
        raise InputError(f"The matrices must be numbered 1, 2, … once each, but the file has {listing(names)}", "file")
    # Several matrices without their biases would not chain, but one would pass for a smaller network.
    if len(names) == 1 and (bias := next(filter(_BIAS.fullmatch, variables), None)):
        raise InputError(
            f"The first column of {quote(names[0])} is its bias, yet the file also has {quote(bias)}. "
            "If that is the bias, name the two W1 and b1; if not, save the file without it",
            "file",
        )
    limits.WEIGHTS.check(sum(variables[name].size for name in names), "The network", "file")
    matrices = [np.atleast_2d(numeric(name, variables[name])) for name in names]
    if len(matrices) == 1 and not numbers:
        only = matrices[0]
        if is_vector(only):
            sizes = _stated_sizes(names[0], variables) or findings.require(_sizes_question(only.size), options.sizes)
            return _unrolled(only.ravel(), options.sizes or sizes)
        if options.sizes:
            raise InputError(f"sizes goes with one row or column of weights, not shape {only.shape}", "sizes")
    if options.layout == "in-out":
        return [matrix.T for matrix in matrices]
    return matrices


def _stated_sizes(name: str, variables: Variables) -> list[int] | None:
    if name in _LONE_THETA[1:]:  # Logistic regression's θ.
        return [variables[name].size - 1, 1]
    stated = [variables[key] for key in _COURSE_SIZES if key in variables]
    if len(stated) == len(_COURSE_SIZES) and all(_is_size(size) for size in stated):
        return [int(size.item()) for size in stated]
    return None


def _is_size(array: Array) -> bool:
    return array.size == 1 and array.dtype.kind in "iuf" and 1 <= array.item() < 2**31


def _sizes_question(weights: int) -> OpenQuestion:
    question = f"These {count(weights, 'number')} look like unrolled weights. How many units has each layer?"
    return OpenQuestion("sizes", question, example=f"{max(weights - 1, 1)},1")


def _unrolled(vector: Matrix, sizes: str | Sequence[int]) -> list[Matrix]:
    """[Theta1(:); Theta2(:); …] back into matrices: column by column, as in the course."""
    words = re.split(r"[\s,×x-]+", ",".join(as_list(sizes)).strip("[]() "))
    if len(words) < 2 or not all(re.fullmatch(r"[1-9][0-9]{0,8}", word) for word in words):
        raise InputError(f"sizes must be two or more whole numbers, like 400,25,10, not {quote(sizes)}", "sizes")
    units = [int(word) for word in words]
    limits.check_size(units)
    shaped = [np.empty((outputs, inputs + 1)) for inputs, outputs in pairwise(units)]
    if (size := sum(matrix.size for matrix in shaped)) != len(vector):
        needed = f"A {'-'.join(words)} network has {count(size, 'weight')}, biases included"
        raise InputError(f"{needed}, but the vector has {len(vector):,}", "sizes")
    return roll(vector, shaped)
