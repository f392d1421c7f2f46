"""A network's outputs as CSV, beside the examples or beside the user's own table."""

import csv
from collections.abc import Iterable, Mapping, Sequence
from io import StringIO
from itertools import chain

import numpy as np
from numpy.typing import ArrayLike

from ...core.columns import Column
from ...core.forward import as_examples, forward_outputs
from ...core.labels import Targets, class_indices, encode, is_one_hot
from ...core.network import Network
from ...core.scores import correct_rows, predict
from ...jobs import checkpoint
from ..codecs.numerals import is_number
from .data import Data, numbered_inputs
from .roles import are_placeholders
from .table import Table
from .values import Indices, Values, text_of

ResultColumns = dict[str, Sequence[object]]


def results_csv(
    network: Network, x: ArrayLike, y: ArrayLike | Targets | None = None, is_test: Sequence[bool] | None = None
) -> str:
    """One row per example: its inputs, h and the prediction; with `y`, also the target and whether it was met."""
    rows = as_examples(network, x)
    results = results_of(network, rows, y, is_test, with_y=True)
    lines = ([*inputs.tolist(), *found] for inputs, *found in zip(rows, *results.values(), strict=True))
    return as_csv(chain([[*(network.inputs or numbered_inputs(network.sizes[0])), *results]], lines))


def table_with_results(network: Network, data: Data) -> str:
    """The table that `data` came from, in its order and with all its columns and rows, and the results beside it."""
    data = data.read_for(network)
    if (roles := data.roles) is None or data.rows is None:
        return results_csv(network, data.x, data.y)
    results = results_of(network, data.x, data.y, None, with_y=not roles.targets)
    inputs = dict(zip(roles.inputs, (column for column in data.columns if column.inputs), strict=True))
    return beside_table(roles.table, inputs, roles.targets, roles.table.cells(), [(data.rows, results)])


def results_of(
    network: Network, x: ArrayLike, y: ArrayLike | Targets | None, is_test: Sequence[bool] | None, with_y: bool
) -> ResultColumns:
    trace = forward_outputs(network, x)
    targets = None if y is None else encode(network, y, len(trace.h))
    if targets:
        network = network.replace(classes=targets.classes)

    def by_output(names: list[str], rows: ArrayLike) -> ResultColumns:
        return dict(zip(names, np.transpose(rows).tolist(), strict=True))

    results = by_output(output_names(network, "h"), trace.h)
    if network.multilabel and not network.is_regression:
        results |= by_output(output_names(network, "prediction"), np.array(predict(network, trace)))
    elif not network.is_regression:
        results["prediction"] = predict(network, trace)
    if targets and with_y:
        if targets.classes and not network.multilabel and is_one_hot(targets.y):
            results["y"] = [targets.classes[index] for index in class_indices(targets.y)]
        else:
            results |= by_output(_numbered("y", network.sizes[-1]), targets.y)
    if targets and targets.classes:
        results["correct"] = correct_rows(trace, targets).astype(int).tolist()
    if is_test is not None:
        results["set"] = ["test" if held_out else "train" for held_out in is_test]
    return results


def output_names(network: Network, symbol: str) -> list[str]:
    """Such as "h for setosa", if the network says what its outputs stand for. A lone output is for the second class."""
    outputs = network.sizes[-1]
    meanings = network.classes or [column.name for column in network.columns or () if column.role == "target"]
    is_named = len(meanings) == max(outputs, 2) and network.classes != (0, 1)
    return [f"{symbol} for {name}" for name in meanings[-outputs:]] if is_named else _numbered(symbol, outputs)


def beside_table(
    table: Table,
    inputs: Mapping[Values, Column],
    targets: Sequence[Values],
    cells: Iterable[Sequence[object]],
    parts: Sequence[tuple[Indices, ResultColumns]],
) -> str:
    """The table's rows of `cells`, and the results of some rows in each of the `parts`. The first has every column.

    A table without a header gets the names that the network has for its `inputs`, or else x1, x2, … and y.
    """
    given = dict(zip(targets, _numbered("y", len(targets)), strict=False))
    for number, (values, known) in enumerate(inputs.items(), 1):
        given[values] = f"x{number}" if are_placeholders([known.name]) else known.name
    names, added = table.names or [given.get(column, column.name) for column in table.columns], [*parts[0][1]]
    # Where the target's column says TRUE for 1, so does a prediction.
    words: dict[object, str] = {t.numbers[t.first_row_with(w)]: w for t in targets if t.has_few_values for w in t.words}
    found = np.full((max(len(table), parts[0][0].max() + 1), len(added)), "", object)
    for rows, results in parts:
        for name, column in results.items():
            is_prediction = name.startswith("prediction")
            found[rows, added.index(name)] = [words.get(cell, cell) for cell in column] if is_prediction else column
    heading = [*names, *(f"{name} (network)" if name in names else name for name in added)]
    lines = ([*row, *results] for row, results in zip(cells, found, strict=False))
    return as_csv(chain([heading], lines), table.columns[0].decimal)


def as_csv(rows: Iterable[Sequence[object]], decimal: str = "point") -> str:
    def written(cell: object) -> str:
        text = text_of(cell)
        if isinstance(cell, float):
            return text.replace(".", ",") if decimal == "comma" else text
        # A spreadsheet would run these. Signs alone, as in a blood group or a grade, are no formula.
        is_formula = text.startswith(("=", "+", "-", "@")) and text.strip("+-") and not is_number(text)
        return f"'{text}" if is_formula else text

    file = StringIO()
    writer = csv.writer(file, delimiter=";" if decimal == "comma" else ",")
    for row in rows:
        checkpoint()
        writer.writerow(map(written, row))
    return file.getvalue()


def _numbered(symbol: str, size: int) -> list[str]:
    return [f"{symbol}{unit}" for unit in range(1, size + 1)] if size > 1 else [symbol]
