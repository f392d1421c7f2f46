"""The columns and rows of a truth table or a table of examples. HTML and LaTeX templates print them."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..core.arrays import Matrix
from ..core.forward import Trace
from ..core.gates import gate_name
from ..core.labels import THRESHOLD, class_indices, correct_rows, predicted_indices
from ..core.network import Network
from .symbols import Symbol, unit_symbol


class Column(NamedTuple):
    layer: int
    unit: int
    symbol: Symbol
    gate: str | None
    is_output: bool


class Row(NamedTuple):
    """`values` follows the columns. `output` is each h as 0 or 1; `predicted` and `label` are class indices."""

    number: int
    x: list[float]
    values: list[float]
    output: list[int]
    y: list[float]
    predicted: int
    label: int
    right: bool


def unit_columns(
    network: Network, trace: Trace, units: Iterable[tuple[int, int]], input_names: Sequence[str] | None
) -> list[Column]:
    """A column for each (layer, unit). With `input_names` the trace is a truth table's, and gates are named."""
    return [
        Column(
            layer,
            unit,
            unit_symbol(network.sizes, layer, unit),
            _gate((trace.a[layer][:, unit - 1] >= THRESHOLD).tobytes(), tuple(input_names)) if input_names else None,
            layer == len(network.sizes),
        )
        for layer, unit in units
    ]


@lru_cache(maxsize=1024)
def _gate(column: bytes, input_names: tuple[str, ...]) -> str | None:
    return gate_name(np.frombuffer(column, bool), input_names)


def table_rows(network: Network, trace: Trace, y: Matrix, columns: Sequence[Column], numbers: range) -> list[Row]:
    if not numbers:
        return []
    which = slice(numbers.start, numbers.stop)
    part = trace.rows(which)
    layers = {layer: part.a[layer].tolist() for layer in {column.layer for column in columns}}
    values = [[layers[column.layer][i][column.unit - 1] for column in columns] for i in range(len(numbers))]
    fields = (
        numbers,
        part.a[1].tolist(),
        values,
        (part.h >= THRESHOLD).astype(int).tolist(),
        y[which].tolist(),
        predicted_indices(part).tolist(),
        class_indices(y[which]).tolist(),
        correct_rows(network, trace, y)[which].tolist(),
    )
    return [Row(*row) for row in zip(*fields, strict=True)]
