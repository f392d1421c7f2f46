"""The table that the examples came from. The browser keeps its file, and sends it along when it is needed."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...core.columns import Column, input_names
from ...core.labels import Targets
from ...core.maths import Matrix
from ...core.network import Network
from ...errors import InputError
from ...formats import results_csv
from ...formats.cells import Cell
from ...formats.options import DataOptions
from ...formats.questions import Findings
from ...formats.tables.data import Reader
from ...formats.tables.results import ResultColumns, beside_table, results_of
from ...formats.tables.table import Table, table_of
from ...formats.tables.values import Indices, Values, read_labels, text_of
from ..state.workspace import Workspace
from .pairing import input_columns_of, labels_of


class OwnTable:
    """The page's examples in the user's order, each in its row of the table. Added ones follow the table's last."""

    def __init__(self, workspace: Workspace, table: Table) -> None:
        examples, file, order = workspace.examples, workspace.examples.table, workspace.examples.own_order
        assert file
        places = examples.own_places[order, 0].astype(int)
        if (np.diff(places, prepend=-1) < 1).any():
            raise InputError("The examples need a place of their own each", "document")
        self._examples, self._table = examples, table
        self._options = DataOptions(network=workspace.network, case=file.options.get("case"))
        self._own_rows = places[places < len(table)]
        self._rows = np.append(self._own_rows, len(table) + np.arange(len(places) - len(self._own_rows)))

        columns, x = input_columns_of(workspace), examples.derived(examples.x[order])
        blocks = np.hsplit(x, np.cumsum([len(column.inputs) for column in columns[:-1]], dtype=int))
        self._x = dict(zip(columns, blocks, strict=True))
        self._inputs = {table.columns[file.inputs[c.name]]: c for c in columns if c.name in file.inputs}
        self._cells = {c: cells for c in self._inputs.values() if (cells := _as_cells(c, self._x[c])) is not None}
        """The page's inputs that the table has a cell for."""

        self._targets = [table.columns[place] for place in file.targets]
        labels = [*labels_of(workspace)[order].reshape(len(order), -1).T] if examples.has_targets else []
        self._labels = dict(zip(self._targets, labels, strict=True)) if len(labels) == len(self._targets) else None
        lacks_target = np.any([target.is_missing(target.is_worded) for target in self._targets], axis=0)
        self._unlabelled = np.setdiff1d(np.flatnonzero(lacks_target), places)
        """These rows are no examples, but the user has not removed them."""
        self.is_whole = self._labels is not None and len(self._cells) == len(columns) == len(file.inputs)
        """Whether every input and target on the page is a cell of the table, edited or not."""

    def as_edited(self) -> tuple[Table, Indices]:
        """The table with the page's edits, and its rows but for those that were removed."""
        table = self._table
        if edits := self._edits():
            table = table_of(table.names, [*zip(*self._edited(edits), strict=True)], table.columns[0].decimal)
        return table, np.union1d(self._rows, self._unlabelled)

    def beside(self, network: Network, x: Matrix, y: Targets | None, is_test: list[bool] | None) -> str:
        """As CSV, with the results for these examples. An input that is no cell of the table is among those."""
        added = ResultColumns()
        for column in (column for column in self._x if column not in self._cells):
            added |= zip(column.inputs, self._x[column].T.tolist(), strict=True)
        parts = [(self._rows, added | results_of(network, x, y, is_test, with_y=self._labels is None))]
        if len(self._unlabelled) and len(input_names([*self._inputs.values()])) == self._examples.inputs:
            x = self._examples.derived(self._reader(self._unlabelled).x(self._inputs))
            parts.append((self._unlabelled, results_of(network, x, None, None, with_y=False)))
        return beside_table(self._table, self._inputs, self._targets, self._edited(self._edits()), parts)

    def _reader(self, rows: Indices) -> Reader:
        return Reader(self._table, self._options, Findings(), rows)

    def _edits(self) -> dict[int, dict[Values, object]]:
        """By row and column, the page's cells that are added, or differ from what the table is read as."""
        reader, own = self._reader(self._own_rows), len(self._own_rows)
        read_labels(values for values, column in self._inputs.items() if column.categories)
        changes = [(values, y, reader.y([values]) != y[:own]) for values, y in (self._labels or {}).items()]
        for values, column in self._inputs.items():
            if column in self._cells:
                differs = (reader.x({values: column}) != self._x[column][:own]).any(axis=1)
                changes.append((values, self._cells[column], differs))
        edits: dict[int, dict[Values, object]] = defaultdict(dict)
        for values, cells, differs in changes:
            for example in (*np.flatnonzero(differs), *range(own, len(cells))):
                edits[self._rows[example]][values] = cells[example]
        return edits

    def _edited(self, edits: dict[int, dict[Values, object]]) -> Iterator[Sequence[Cell]]:
        new_rows = repeat([""] * len(self._table.columns), len(self._rows) - len(self._own_rows))
        for row, cells in enumerate(chain(self._table.cells(), new_rows)):
            edited = map(edits.get(row, {}).get, self._table.columns, cells)
            yield [cell if isinstance(cell, float) else text_of(cell) for cell in edited]


def own_results(workspace: Workspace, network: Network, table: Table | None) -> str:
    """The user's table, as edited on the page, with the results of a `network` for the raw x. Or else the examples."""
    examples, order = workspace.examples, workspace.examples.own_order
    if not network.is_regression:
        network = network.replace(classes=workspace.class_names)
    x = examples.derived(examples.x[order])
    y = Targets.of(network, examples.y[order]) if examples.has_targets else None
    is_test = (order >= len(order) - examples.held_out).tolist() if examples.held_out else None
    write = results_csv if table is None else OwnTable(workspace, table).beside
    return write(network, x, y, is_test)


def _as_cells(column: Column, x: Matrix) -> NDArray[Any] | None:
    """None for a category whose inputs were edited into something else."""
    if column.role == "input":
        return x[:, 0]
    if not np.isin(x, (0, 1)).all() or x.sum(axis=1).max(initial=0) > 1:
        return None
    return np.array([*column.categories, ""], dtype=object)[np.where(x.any(axis=1), x.argmax(axis=1), -1)]
