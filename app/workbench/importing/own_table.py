"""The table that the examples came from. The browser keeps its file, and sends it along when it is needed."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...core.columns import Column
from ...core.labels import Targets
from ...core.maths import Matrix
from ...core.network import Network
from ...errors import InputError
from ...formats import results_csv
from ...formats.options import DataOptions
from ...formats.questions import Findings
from ...formats.tables.data import Reader
from ...formats.tables.results import ResultColumns, beside_table, results_of
from ...formats.tables.table import Table, table_of
from ...formats.tables.values import Indices, read_labels, text_of
from ..state.workspace import Workspace
from .pairing import input_columns_of, labels_of


def is_own_table(workspace: Workspace) -> bool:
    """Whether every input and target on the page is a cell of the table, edited or not."""
    examples, file = workspace.examples, workspace.examples.table
    if file is None or examples.features or len(_labels(workspace)) != len(file.targets):
        return False
    has_cells = {column.name: cells is not None for column, _, cells in _on_page(workspace)}
    return has_cells == dict.fromkeys(file.inputs, True)


class OwnTable:
    """The page's examples, each in its row of the table. Those that were added follow the table's last row."""

    def __init__(self, workspace: Workspace, table: Table) -> None:
        file = workspace.examples.table
        assert file
        self._workspace, self._table = workspace, table
        self._options = DataOptions(network=workspace.network, case=file.options.get("case"))
        self._inputs = {
            c: table.columns[file.inputs[c.name]] for c in input_columns_of(workspace) if c.name in file.inputs
        }
        self._targets = [table.columns[place] for place in file.targets]
        self._rows = rows = workspace.examples.own_places[:, 0].astype(int)
        if len(np.unique(rows)) < len(rows) or rows.min(initial=0) < 0:
            raise InputError("The examples need a place of their own each", "document")
        self._is_added = rows >= len(table)
        rows[self._is_added] = len(table) + rows[self._is_added].argsort().argsort()
        lacks_target = np.any([target.is_missing(target.is_worded) for target in self._targets], axis=0)
        self._unlabelled = np.setdiff1d(np.flatnonzero(lacks_target), rows)
        """These rows are no examples, but the user has not removed them."""

    def as_edited(self) -> tuple[Table, Indices]:
        """The table with the page's edits, and its rows but for those that were removed."""
        table = self._table
        if edits := self._edits():
            table = table_of(table.names, [*zip(*self._cells(edits), strict=True)], table.columns[0].decimal)
        return table, np.union1d(self._rows, self._unlabelled)

    def with_results(self, network: Network) -> str:
        """As CSV. An input that is in no column of the table is among the results."""
        examples, added = self._workspace.examples, ResultColumns()
        for column, block, cells in _on_page(self._workspace):
            if column not in self._inputs or cells is None:
                added |= zip(column.inputs, block.T.tolist(), strict=True)
        has_own_y = len(_labels(self._workspace)) == len(self._targets)
        results = results_of(network, *_examples(self._workspace, network, np.arange(len(examples))), not has_own_y)
        parts = [(self._rows, added | results)]
        if len(self._unlabelled) and sum(len(column.inputs) for column in self._inputs) == examples.inputs:
            x = self._reader(self._unlabelled).x({values: column for column, values in self._inputs.items()})
            parts.append((self._unlabelled, results_of(network, examples.derived(x), None, None, with_y=False)))
        return beside_table(self._table, [*self._inputs.values()], self._targets, self._cells(self._edits()), parts)

    def _reader(self, rows: Indices) -> Reader:
        return Reader(self._table, self._options, Findings(), rows)

    def _edits(self) -> dict[int, dict[int, object]]:
        """By row and place, the page's cells that differ from what the table is read as."""
        is_own, labels = ~self._is_added, _labels(self._workspace)
        reader, changes = self._reader(self._rows[is_own]), []
        read_labels(values for column, values in self._inputs.items() if column.categories)
        for column, block, cells in _on_page(self._workspace):
            if (values := self._inputs.get(column)) and cells is not None:
                changes.append((values, cells, (reader.x({values: column}) != block[is_own]).any(axis=1)))
        if len(labels) == len(self._targets):
            changes += [(t, y, reader.y([t]) != y[is_own]) for t, y in zip(self._targets, labels, strict=True)]
        edits: dict[int, dict[int, object]] = defaultdict(dict)
        for values, cells, differs in changes:
            for at in np.union1d(np.flatnonzero(is_own)[differs], np.flatnonzero(self._is_added)).tolist():
                edits[self._rows[at]][values.position - self._table.columns[0].position] = cells[at]
        return edits

    def _cells(self, edits: dict[int, dict[int, object]]) -> Iterator[list[Any]]:
        new_rows = repeat([""] * len(self._table.columns), int(self._is_added.sum()))
        for row, cells in enumerate(chain(self._table.cells(), new_rows)):
            edited = map(edits[row].get, range(len(cells)), cells) if row in edits else cells
            yield [cell if isinstance(cell, float) else text_of(cell) for cell in edited]


def own_results(workspace: Workspace, network: Network, table: Table | None) -> str:
    """The user's table, as edited on the page, with the results of a `network` for the raw x. Or else the examples."""
    if not network.is_regression:
        network = network.replace(classes=workspace.class_names)
    if table is None:
        return results_csv(network, *_examples(workspace, network, workspace.examples.own_order))
    return OwnTable(workspace, table).with_results(network)


def _examples(
    workspace: Workspace, network: Network, rows: Indices
) -> tuple[Matrix, Targets | None, list[bool] | None]:
    """Their inputs, their targets, and whether each is held out."""
    examples = workspace.examples
    y = Targets.of(network, examples.y[rows]) if examples.has_targets else None
    is_test = (rows >= len(rows) - examples.held_out).tolist() if examples.held_out else None
    return examples.derived(examples.x[rows]), y, is_test


def _on_page(workspace: Workspace) -> Iterator[tuple[Column, Matrix, NDArray[Any] | None]]:
    """Each input column, its part of the raw x, and that as cells: None for a category edited into something else."""
    x, end = workspace.examples.derived(workspace.examples.x), 0
    for column in input_columns_of(workspace):
        block = x[:, end : end + len(column.inputs)]
        end += len(column.inputs)
        if column.role == "input":
            yield column, block, block[:, 0]
        elif np.isin(block, (0, 1)).all() and block.sum(axis=1).max(initial=0) <= 1:
            places = np.where(block.any(axis=1), block.argmax(axis=1), -1)
            yield column, block, np.array([*column.categories, ""], dtype=object)[places]
        else:
            yield column, block, None


def _labels(workspace: Workspace) -> list[NDArray[Any]]:
    """The page's targets, as the columns of a table."""
    return [*labels_of(workspace).reshape(len(workspace.examples), -1).T] if workspace.examples.has_targets else []
