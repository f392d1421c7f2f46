"""Weights kept apart from their biases: W1 and b1, a state dict, or Keras's get_weights()."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise, permutations, product

import numpy as np

from ... import limits
from ...core.arrays import as_numbers, is_vector
from ...core.maths import Matrix
from ...core.notation import listing, quote
from ...errors import InputError
from ..contents import UNREADABLE, Array, Variables
from ..options import LAYOUTS, NetworkOptions
from ..questions import Findings, OpenQuestion, as_list

_ROLES = {"weight": r"w|weights?|kernel|coefs?", "bias": r"b|bias|biases|intercepts?"}
_NAMES = {
    role: re.compile(rf"(?P<before>.*[./_])?(?:{words})(?P<after>_*\{{?\d+\}}?(?:_\w+)?|_\w*)?(?::0)?", re.I)
    for role, words in _ROLES.items()
}
_UNIT = re.compile(r"w(\d{1,3})_(\d{1,6})")
_NORMALIZATION = re.compile(r"running_|moving_|(?:gamma|beta)_?\d|\.(?:gamma|beta)", re.I)
_LIBRARY_LAYOUTS = {"weight": "out-in", "kernel": "in-out"}
_MOST_TO_PERMUTE = 7


@dataclass(frozen=True)
class Layer:
    name: str
    weight: str
    bias: str | None


def numeric(name: str, array: Array) -> Matrix:
    if array is UNREADABLE:
        raise InputError(
            f"{quote(name or 'The array')} is sparse, complex or a pickled object, and is not read. Save plain arrays: "
            'full(A) in Octave; in Python, np.savez("file.npz", **by_name), with text labels as np.array(y, dtype=str)',
            "file",
        )
    with np.errstate(invalid="ignore"):  # A signalling NaN is reported later, with its place.
        return as_numbers(array, quote(name or "The array"), "file")


def joined_units(variables: Variables) -> Variables:
    """w1_1, b1_1, w1_2, …, as the lectures write one unit at a time, joined into layers. Others as they are."""
    units = sorted((int(match[1]), int(match[2])) for name in variables if (match := _UNIT.fullmatch(name)))
    joined: Variables = {}
    for layer, group in groupby(units, key=lambda unit: unit[0]):
        places = [f"{layer}_{number}" for number, _ in enumerate(group, 1)]
        for letter, role in (("w", "weight"), ("b", "bias")):
            rows = [variables.get(letter + place, UNREADABLE) for place in places]
            if not all(row.size and is_vector(row) and row.size == rows[0].size for row in rows):
                return variables
            joined[f"layer{layer}.{role}"] = np.vstack([row.ravel() for row in rows])
    return joined or variables


def find_layers(variables: Variables) -> list[Layer]:
    """Each weight matrix with its bias, in natural order of their names."""
    names = list(variables)
    if len(names) > 1 and names == [f"arr_{index}" for index in range(len(names))]:
        return _positional(variables)
    found: dict[str, dict[str, str]] = {role: {} for role in _NAMES}
    for name in names:
        for role, pattern in _NAMES.items():
            if match := pattern.fullmatch(name[:200]):
                key = ((match["before"] or "") + (match["after"] or "")).strip("./_{}")
                # A second array for one layer stays in, so that it is noticed.
                found[role][name if key in found[role] else key] = name
    weights, biases = found["weight"], found["bias"]
    # A lone W may as well have its bias in column 0.
    if not (weights and biases) and len(weights) < 2 and not any(map(_is_from_a_library, weights.values())):
        return []
    layers = [Layer(key or name, name, biases.pop(key, None)) for key, name in weights.items()]
    layers += [Layer(key, "", name) for key, name in biases.items() if re.search(r"\d|\.", name)]
    return sorted(layers, key=lambda layer: re.sub(r"\d+", lambda digits: digits[0].zfill(9), layer.name))


def stack_layers(
    layers: list[Layer], variables: Variables, options: NetworkOptions, findings: Findings
) -> tuple[list[Matrix], list[bool]]:
    """Θ of each layer and whether it has a bias, asking where the shapes allow several layouts or orders."""
    limits.LAYERS.check(len(layers) + 1, "The network", "file")
    limits.WEIGHTS.check(sum(variables[layer.weight].size for layer in layers if layer.weight), "The network", "file")
    _require_dense(layers, variables)
    stated = {_LIBRARY_LAYOUTS.get(_role(layer.weight)) for layer in layers}
    layout = options.layout or (stated.pop() if len(stated) == 1 else None)
    layouts = [layout] if layout else list(LAYOUTS)
    orders = _possible_orders(layers, options.order)
    fits: dict[str, list[Sequence[Layer]]] = {}
    theta = {candidate: {layer: _theta(layer, variables, candidate) for layer in layers} for candidate in layouts}
    for candidate, sequence in product(layouts, orders):
        if _chains([theta[candidate][layer] for layer in sequence]):
            fits.setdefault(candidate, []).append(sequence)

    if options.layout or (len(fits) > 1 and any(variables[layer.weight].size > 1 for layer in layers)):
        question = "The matrices fit both ways round. Is each outputs × inputs (PyTorch), or inputs × outputs (Keras)?"
        findings.require(OpenQuestion("layout", question, LAYOUTS), options.layout)
    if options.order or any(len(sequences) > 1 for sequences in fits.values()):
        findings.require(_order_question(next(iter(fits.values()), [layers])[0]), options.order)
    if not fits:
        used = [name for layer in layers[:6] for name in (layer.weight, layer.bias) if name]
        shapes = ", ".join(f"{name[:40]} {variables[name].shape}" for name in used)
        raise InputError(f"These arrays do not chain into one network as {' or '.join(layouts)}: {shapes}", "file")
    layout, (first, *_) = next(iter(fits.items()))
    return [theta[layout][layer] for layer in first], [layer.bias is not None for layer in first]


def _chains(theta: Sequence[Matrix]) -> bool:
    return all(matrix.size for matrix in theta) and all(len(a) + 1 == b.shape[1] for a, b in pairwise(theta))


def _role(name: str) -> str:
    return re.split(r"[./]", name.removesuffix(":0"))[-1]


def _is_from_a_library(weight: str) -> bool:
    """Whether PyTorch or Keras named it, and so saved all that the model has, and nothing else."""
    return _role(weight) in _LIBRARY_LAYOUTS


def _positional(variables: Variables) -> list[Layer]:
    """np.savez(file, *arrays): each W before its b as Keras lists them, or every W and then every b as scikit-learn."""
    names, half = list(variables), len(variables) // 2
    for weights, biases in ((names[::2], names[1::2]), (names[:half], names[half:])):
        if len(weights) == len(biases) and all(
            variables[weight].ndim > 1
            and variables[bias].size in variables[weight].shape
            and is_vector(variables[bias])
            for weight, bias in zip(weights, biases, strict=True)
        ):
            return [Layer(weight, weight, bias) for weight, bias in zip(weights, biases, strict=True)]
    return _without_some_biases(variables)


def _without_some_biases(variables: Variables) -> list[Layer]:
    """Keras's get_weights() where use_bias is false. Matrices that chain as Θ's are Θ's."""
    dimensions = "".join(str(array.ndim) for array in variables.values())
    matrices = [array for array in variables.values() if array.ndim == 2]
    if not re.fullmatch("(?:21?)+", dimensions) or ("1" not in dimensions and _chains(matrices)):
        return []
    if any(before.shape[1] != len(after) for before, after in pairwise(matrices)) or len(matrices) < 2:
        return []
    names = list(variables)
    found = ((match.start(), match[0] == "21") for match in re.finditer("21?", dimensions))
    return [Layer(names[at], names[at], names[at + 1] if has_bias else None) for at, has_bias in found]


def _require_dense(layers: list[Layer], variables: Variables) -> None:
    used = {name for layer in layers for name in (layer.weight, layer.bias)}
    is_whole = all(_is_from_a_library(layer.weight) for layer in layers)
    for name in variables:
        if name not in used and (_NORMALIZATION.search(name) or (is_whole and name not in ("X", "x", "y", "Y"))):
            raise InputError(f"{quote(name)} is not a dense layer's weight or bias; only dense layers are read", "file")
    for layer in layers:
        if not layer.weight:
            raise InputError(f"The bias {quote(layer.bias)} has no weight matrix to go with it", "file")
        dimensions = numeric(layer.weight, variables[layer.weight]).ndim
        if dimensions > 2 or (is_whole and dimensions < 2):
            kind = "a convolution (Conv)" if dimensions > 2 else "a normalization or PReLU layer"
            raise InputError(f"{quote(layer.weight)} belongs to {kind}; only dense layers are read", "file")
        # Arrays that were named by hand, with a bias for some layers only, have more likely lost one.
        by_hand = not is_whole and not layer.weight.startswith("arr_")
        if layer.bias is None and by_hand and any(other.bias for other in layers):
            raise InputError(f"{quote(layer.weight)} has no bias; save one beside it, even if it is all zeros", "file")


def _possible_orders(layers: list[Layer], order: str | Sequence[str] | None) -> list[Sequence[Layer]]:
    """Numbers order fc1 and fc2, but do not say where fc or out goes."""
    by_name = {layer.name: layer for layer in layers}
    if order is not None:
        if sorted(as_list(order)) != sorted(by_name):
            raise InputError(f"order must name each of {listing([*by_name], 12)} once, not {quote(order)}", "order")
        return [[by_name[name] for name in as_list(order)]]
    family = {layer: re.sub(r"\d+", "#", layer.name) for layer in layers}
    if len(set(family.values())) == 1:
        return [layers]
    layers = sorted(layers, key=lambda layer: "#" not in family[layer])  # The likelier order, for the example.
    if len(layers) > _MOST_TO_PERMUTE:
        raise _order_question(layers)
    numbered = sorted(layers, key=family.__getitem__)
    return [sequence for sequence in permutations(layers) if sorted(sequence, key=family.__getitem__) == numbered]


def _order_question(layers: Sequence[Layer]) -> OpenQuestion:
    names = [layer.name[:60] for layer in layers]
    question = "The file does not say in which order its layers come. What is it, from input to output?"
    return OpenQuestion("order", question, names, count=len(names), example=",".join(names))


def _theta(layer: Layer, variables: Variables, layout: str) -> Matrix:
    """Empty if the bias does not fit the weights this way round."""
    weight = numeric(layer.weight, variables[layer.weight])
    weight = np.atleast_2d(weight.T if layout == "in-out" else weight)
    bias = numeric(layer.bias, variables[layer.bias]) if layer.bias else np.zeros(len(weight))
    fits = is_vector(bias) and bias.size == len(weight)
    return np.column_stack([bias.ravel(), weight]) if fits else np.empty((0, 0))
