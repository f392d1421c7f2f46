"""Whatever a Python user holds in place of a file. A library is imported only by an object that is already its own."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ...core.network import Network
from ...errors import InputError
from ..contents import Array, Contents
from ..options import NetworkOptions
from ..questions import Findings
from ..weights.answers import answered, settled
from ..weights.variables import network_from
from . import keras_live, scikit_learn


def network_of(model: Any, options: NetworkOptions) -> Network:
    if isinstance(model, Network):
        return answered(model, options)
    if isinstance(model, Mapping):  # A state dict, or the course's `parameters`.
        return network_from({str(name): _array(values) for name, values in model.items()}, options, Findings())
    return settled(_read(model), options, Findings())


def _read(model: Any) -> Contents:
    libraries = {kind.__module__.partition(".")[0] for kind in type(model).__mro__}
    if libraries & {"keras", "tf_keras"}:  # On its PyTorch backend, a Keras model is a PyTorch module too.
        return keras_live.read(model)
    if "torch" in libraries and hasattr(model, "modules"):
        from . import pytorch

        return pytorch.read(model)
    if "sklearn" in libraries:
        return scikit_learn.read(model)
    advice = "Give a file's path, a Keras, PyTorch or scikit-learn model, or a dictionary of arrays such as W1 and b1"
    raise InputError(f"Cannot read a network from a {type(model).__name__}", "file", advice=advice)


def _array(values: Any) -> Array:
    return np.asarray(values.detach().cpu().double() if hasattr(values, "detach") else values)
