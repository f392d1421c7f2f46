"""Forward propagation a few examples at a time, where the hidden layers need not be kept."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from .arrays import require_finite
from .cost import Evaluation, cost_of
from .errors import InputError
from .forward import Trace, as_examples, forward
from .labels import encode

if TYPE_CHECKING:
    from .network import Network

_BLOCK_VALUES = 2_000_000


def forward_blocks(network: Network, x: ArrayLike) -> Iterator[Trace]:
    """The traces of successive blocks of examples."""
    rows = as_examples(network, x)
    step = max(_BLOCK_VALUES // sum(network.sizes[1:]), 1)
    try:
        for start in range(0, len(rows), step):
            yield forward(network, rows[start : start + step])
    except InputError:
        require_finite(rows, "x", "x")  # Counts rows from the start of x, and not of the block.
        raise


def forward_outputs(network: Network, x: ArrayLike) -> Trace:
    """A trace of the first and last layers alone."""
    rows, last = as_examples(network, x), len(network.sizes)
    z, h = zip(*((block.output_z, block.h) for block in forward_blocks(network, rows)), strict=True)
    return Trace(z={last: np.concatenate(z)}, a={1: rows, last: np.concatenate(h)})


def evaluate_outputs(network: Network, x: ArrayLike, y: ArrayLike, lam: float = 0.0) -> Evaluation:
    """As `evaluate`, with a trace of the first and last layers alone."""
    trace = forward_outputs(network, x)
    targets = encode(network, y, len(trace.h))
    return Evaluation(network, trace, targets, cost_of(network, trace, targets.y, lam))
