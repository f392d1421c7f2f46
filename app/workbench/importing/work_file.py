"""The whole page as an .npz file: Theta1, …, X and y for any program, and the rest of the document for this one."""

import zlib
from dataclasses import replace
from io import BytesIO
from itertools import chain
from typing import Any

import msgspec
import numpy as np

from ...errors import InputError
from ...formats import OpenedFile
from ...formats.contents import Array, inflate, reading
from ...formats.options import DataOptions
from ...formats.questions import Findings
from ...formats.tables.results import as_csv
from ...formats.tables.table import Table
from ...formats.weights.layers import numeric
from ...formats.weights.variables import as_variables
from ..state.conversion import workspace_of
from ..state.document import Document, TableFile, Weights
from ..state.store import MatrixCache, MissingMatrixError
from ..state.workspace import Workspace
from .pairing import without_borrowed_names

_SETTINGS, _SHOWN, _PLACES, _TABLE = "thetalab_page", "thetalab_shown", "thetalab_places", "thetalab_table"
# Weights for the raw x may need a bias that those on show do without.
_ALL_BUT_BIAS = set(Weights.model_fields) - {"bias"}


def write_work(workspace: Workspace, document: Document, table: Table | None = None) -> bytes:
    """Theta1 is for X as it stands. Where the page shows it for standardized inputs, that matrix is kept too."""
    examples = workspace.examples
    left_out = {"x", "y", "places", *["table"] * (table is None)}
    omitted: dict[str, Any] = {"network": _ALL_BUT_BIAS, "origin": True, "opened_from": True, "examples": left_out}
    settings, raw = document.model_dump(mode="json", by_alias=True, exclude=omitted), workspace.raw_network
    own = without_borrowed_names(workspace, raw).options()
    settings["origin"] = {name: own.get(name) for name, value in raw.options().items() if own.get(name) != value}
    arrays: dict[str, Any] = {
        **as_variables(raw),
        "X": None if examples.is_truth_table else examples.x,
        "y": examples.y,
        _SETTINGS: msgspec.json.encode(settings).decode(),
        _SHOWN: workspace.network.theta[0] if examples.standardization else None,
        _PLACES: examples.places,
        _TABLE: None if table is None else _packed(table),
    }
    file = BytesIO()
    np.savez_compressed(file, **{name: value for name, value in arrays.items() if value is not None})
    return file.getvalue()


def is_work(file: OpenedFile) -> bool:
    return _SETTINGS in file.arrays


def read_work(file: OpenedFile, cache: MatrixCache) -> Workspace:
    arrays = file.arrays
    if arrays.keys() == {_SETTINGS}:
        return _read_rescued(arrays[_SETTINGS], cache)
    network = file.network()
    with reading("Theta Lab"):
        fields = msgspec.json.decode(arrays[_SETTINGS].item())
        origin = network.replace(**fields.get("origin", {}))
        if _SHOWN in arrays:
            columns = network.columns and [replace(column, mean=None, scale=None) for column in network.columns]
            theta = [numeric(_SHOWN, arrays[_SHOWN]), *network.theta[1:]]
            network = network.replace(theta=theta, columns=columns, bias=fields["network"]["bias"])
        for field, each in (("network", network), ("origin", origin)):
            fields[field] = {"theta": [cache.write(matrix) for matrix in each.theta], **each.options()}
        fields["examples"]["x"] = None
        for field, name in (("x", "X"), ("y", "y"), ("places", _PLACES)):
            if name in arrays:
                fields["examples"][field] = cache.write(numeric(name, arrays[name]))
        document = Document.model_validate(fields)
    return workspace_of(document, cache)


def _read_rescued(text: Array, cache: MatrixCache) -> Workspace:
    """The whole document, as a notebook's cell saves it once its kernel has stopped."""
    with reading("Theta Lab"):
        document = Document.model_validate_json(text.item())
    try:
        return workspace_of(document, cache)
    except MissingMatrixError:
        cause = "This file holds edits of a large network or table that was given to show, and not the rest of it"
        raise InputError(cause, "file", advice="Run that cell again, then open the file in its workbench") from None


def table_in(file: OpenedFile, expected: TableFile) -> Table:
    """The table that the examples came from, in its own file or in a work file."""
    options: dict[Any, Any] = expected.options
    if _TABLE in file.arrays:
        settings, _, text = inflate(file.arrays[_TABLE].tobytes()).partition(b"\n")
        file, options = OpenedFile(text.decode()), msgspec.json.decode(settings, type=dict[Any, str])
    table = file.table_or_data(DataOptions(**options), Findings())
    places = [*expected.inputs.values(), *expected.targets]
    if not isinstance(table, Table) or len(table) != expected.rows or max(places, default=0) >= len(table.columns):
        raise InputError("The table that these examples came from no longer reads as it did; open it again")
    return replace(table, findings=Findings())  # Its questions were answered when it was opened.


def _packed(table: Table) -> Array:
    """A line of options, then the table alone as CSV: its file may have had other sheets, not meant to be shared."""
    decimal = table.columns[0].decimal
    options = msgspec.json.encode({"header": "1" if table.named else "no", "decimal": decimal})
    text = as_csv(chain([table.names] * table.named, table.cells()), decimal)
    packed = zlib.compress(options + b"\n" + text.encode(), 1)
    # Eight bytes to a value, since a file's values are limited.
    return np.frombuffer(packed + bytes(-len(packed) % 8), "<u8")
