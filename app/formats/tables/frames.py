"""pandas and Polars frames as tables. Neither library is imported."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np

from ...core.definition import Definition
from ...core.maths import Matrix
from ...core.network import Network
from ...core.notation import count
from ...errors import InputError
from ..cells import Cell
from ..codecs.numerals import decimal_mark
from ..options import DataOptions
from ..questions import OpenQuestion
from .data import UNSEEN, Data, data_of
from .roles import Roles
from .table import Table, table_of


def data_from_frame(frame: Any, options: DataOptions) -> Data:
    return data_of(Roles(_table(frame, options.decimal), options))


def x_from_frame(network: Definition, frame: Any) -> Matrix:
    """Every row, by the network's names. Only a network that remembers its columns says how to fill a gap."""
    try:
        missing = "fill" if network.columns else "refuse"
        data = data_from_frame(frame, DataOptions(network=network, target=(), missing=missing))
    except OpenQuestion as question:
        question.add_note(f"Pass load_data(frame, network=network, {question.option}=…).x in place of the frame.")
        raise
    for note in data.notes:
        if note.startswith(UNSEEN):
            warnings.warn(note, stacklevel=2)
    return data.x


def network_for_frame(network: Network, frame: Any) -> Network:
    """A network without names remembers how a frame with text or gaps is read. One of numbers is x as it stands."""
    if network.inputs or network.columns:
        return network
    table = _table(frame, None)
    if all(not (column.words or column.gaps) for column in table.columns):
        return network
    data = data_of(Roles(table, DataOptions(target=())))
    if len(data.inputs) != network.sizes[0]:
        cause = f"The frame gives {count(len(data.inputs), 'input')}, but the network takes {network.sizes[0]}"
        raise InputError(cause, "x", advice=" ".join(data.notes))
    warnings.warn(" ".join(data.notes), stacklevel=2)
    return data.remembered_by(network)


def _table(frame: Any, decimal: str | None) -> Table:
    series = frame.get_columns() if hasattr(frame, "get_columns") else [column for _, column in frame.items()]
    if not series or not len(frame):
        raise InputError("The frame is empty", "file")
    labels = list(frame.columns)
    is_numbered = labels in ([*range(len(labels))], [f"column_{number}" for number in range(len(labels))])
    columns = [*map(_cells, series)]
    decimal = decimal or decimal_mark(cell for cells in columns if isinstance(cells, list) for cell in cells)
    return table_of([] if is_numbered else [*map(str, labels)], columns, decimal)


def _cells(series: Any) -> Matrix | Sequence[Cell]:
    """As numbers, unless that would lose TRUE, an infinity or the digits of a long code."""
    array = series.to_numpy()
    if array.dtype.kind in "iuf" and not (np.isinf(array) if array.dtype.kind == "f" else abs(array) >= 2**53).any():
        return np.asarray(array, np.float64)
    return ["" if value is None else str(value) for value in series.to_list()]
