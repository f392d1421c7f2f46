"""A network as its file or model gives it, with the user's answers to what that leaves open."""

from collections.abc import Sequence
from typing import get_args

import numpy as np

from ... import limits
from ...core.maths import Loss
from ...core.network import Network
from ...core.notation import quote
from ...errors import InputError
from ..contents import Contents
from ..options import ENDINGS, NetworkOptions
from ..questions import Findings, OpenQuestion, as_list

_FLAGS = {"yes": True, "true": True, "1": True, "no": False, "false": False, "0": False}


def answered(network: Network, options: NetworkOptions) -> Network:
    """The network with the activations, loss and biases that were given. Whatever the user gives overrides the file."""
    limits.check_size(network.sizes)
    activations = as_list(network.activations if options.activations is None else options.activations)
    if options.ending:
        activations[-1:] = [options.ending]
    # The file's loss went with the file's output.
    loss = options.loss or (network.loss if activations[-1:] == [network.activations[-1]] else None)
    bias = network.bias if options.bias is None else _flags(options.bias)
    if (tuple(activations), loss, bias) == (network.activations, network.loss, network.bias):
        return network
    return network.replace(activations=activations, loss=loss, bias=bias)


def _flags(said: str | Sequence[bool]) -> tuple[bool, ...]:
    words = said.strip("[]").split(",") if isinstance(said, str) else np.ravel(said).tolist()
    try:
        return tuple(_FLAGS[str(word).strip().lower()] for word in words)
    except KeyError:
        raise InputError(f"bias needs yes or no for each matrix, like yes,no, not {quote(said)}", "bias") from None


def settled(contents: Contents, options: NetworkOptions, findings: Findings) -> Network:
    """The network of a file or model that gives its activations, once nothing about it is in doubt."""
    network = contents.network
    assert network is not None
    if contents.foreign_loss:
        question = f"The model's loss is {contents.foreign_loss[:120]}, which Theta Lab lacks. Which should J use?"
        findings.require(OpenQuestion("loss", question, get_args(Loss)), options.loss)
    if contents.may_be_logits and options.activations is None:
        ending = _ending(network.sizes[-1], options, findings)
        network = network.replace(activations=[*network.activations[:-1], ending])
    return answered(network, options)


def _ending(units: int, options: NetworkOptions, findings: Findings) -> str:
    if (loss := options.loss) not in (None, "cross_entropy"):
        return "linear"
    choices = [name for name in ENDINGS if (name != "softmax" or units > 1) and (name != "linear" or not loss)]
    if len(choices) == 1:
        return choices[0]
    meanings = {
        "softmax": "softmax for a classifier's logits (CrossEntropyLoss)",
        "sigmoid": "sigmoid for the logits of yes or no (BCEWithLogitsLoss)",
        "linear": "linear for a regression",
    }
    listed = "; ".join(meanings[name] for name in choices)
    question = f"The model ends without an activation. Which should follow: {listed}?"
    return findings.require(OpenQuestion("ending", question, choices), options.ending)
