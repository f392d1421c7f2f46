"""The truth table, or the table of examples that takes its place."""

from math import ceil
from typing import Any

from ...figures.tables import table_rows, unit_columns
from ..state.examples import MOST_TRUTH_TABLE_INPUTS
from ..state.input_columns import InputColumn, input_columns
from ..state.workspace import Workspace
from .confusion import mistakes_of
from .frame import Frame
from .pictures import canvas_of

EXAMPLES_PER_PAGE = 10
_TRUTH_ROWS_PER_PAGE = 64
_MOST_COLUMNS = 16
_MOST_NAMED_COLUMNS = 64
_MOST_HIDDEN_COLUMNS = 10
_COLUMNS_IN_SIGHT = 8


def table_panel(workspace: Workspace, frame: Frame) -> dict[str, Any]:
    network, examples, selection = workspace.network, workspace.examples, workspace.selection
    per_page = _TRUTH_ROWS_PER_PAGE if examples.is_truth_table else EXAMPLES_PER_PAGE
    pages = max(ceil(len(examples) / per_page), 1)
    page = min(workspace.view.page, pages - 1)
    numbers = range(len(examples))[page * per_page : (page + 1) * per_page]

    by_class, outputs, row = _answers_by_class(workspace), workspace.results.outputs, workspace.view.row
    blanks = workspace.unrevealed
    columns = unit_columns(network, outputs, _shown_units(workspace, by_class), workspace.gate_inputs)
    # Pictures have their own panel for mistakes, and a truth table or a lone example shows them at a glance.
    is_picture = canvas_of(workspace) is not None
    counts_mistakes = not (is_picture or examples.is_truth_table or blanks.places) and len(examples) > 1
    inputs = _shown_inputs(workspace, is_picture)
    return {
        "inputs": inputs,
        "filled": _filled_cells(workspace, inputs, numbers),
        "places": examples.own_places[numbers.start : numbers.stop, 0].astype(int).tolist() if examples.table else None,
        "mistakes": mistakes_of(workspace) if counts_mistakes else None,
        "columns": columns,
        "rows": table_rows(network, outputs, examples.x, examples.y, columns, numbers, blanks),
        "point": table_rows(network, selection.trace, selection.point, examples.y[:0], columns, range(1), blanks)[0],
        "fed_row": row if (examples.x[row:][:1] == selection.point).all() and row < len(examples) else None,
        "answers": not blanks.in_layer(len(network.sizes)),
        "by_class": by_class,
        "has_menus": by_class and not examples.is_truth_table and bool(network.classes or network.sizes[-1] > 4),
        "classes": workspace.class_names,
        "page": page,
        "pages": pages,
        "can_be_truth_table": examples.inputs <= MOST_TRUTH_TABLE_INPUTS,
    }


def _shown_inputs(workspace: Workspace, is_picture: bool) -> list[InputColumn]:
    """Many pixels or nameless numbers say little in a row, so a few stand for them."""
    columns = input_columns(workspace)
    if columns[0].name and not is_picture:
        return columns[:_MOST_NAMED_COLUMNS]
    return columns if len(columns) <= _MOST_COLUMNS else columns[:3]


def _filled_cells(workspace: Workspace, inputs: list[InputColumn], numbers: range) -> set[tuple[int, int]]:
    """Each example and input whose cell is blank in the user's table, and still holds what it was filled with."""
    examples, file = workspace.examples, workspace.examples.table
    if not (file and file.gaps):
        return set()
    fills, filled = {column.name: column.fill for column in workspace.network.columns or ()}, set()
    for name, first, _ in inputs:
        if name and name in file.gaps:
            rows = file.gaps[name] or range(file.rows)
            blank = (number for number in numbers if examples.x[number, first] == fills.get(name))
            filled |= {(number, first) for number in blank if int(examples.own_places[number, 0]) in rows}
    return filled


def _answers_by_class(workspace: Workspace) -> bool:
    """Whether an example's answer is the name of one class, rather than a number for each output."""
    network = workspace.network
    return network.picks_one_class and (network.sizes[-1] > 1 or network.classes not in (None, (0, 1)))


def _shown_units(workspace: Workspace, by_class: bool) -> list[tuple[int, int]]:
    sizes = workspace.network.sizes
    outputs = 0 if by_class and sizes[-1] > 4 else min(sizes[-1], _MOST_COLUMNS)
    hidden = _hidden_units(workspace) if workspace.examples.is_truth_table else []
    return hidden + [(len(sizes), unit) for unit in range(1, outputs + 1)]


def _hidden_units(workspace: Workspace) -> list[tuple[int, int]]:
    """All, or else the selected layer's. A lone output is pinned in sight; several need the room, and leave one."""
    sizes, (selected, unit) = workspace.network.sizes, workspace.selection.unit
    if sizes[-1] > 1 and sum(sizes) + sizes[-1] > _COLUMNS_IN_SIGHT:
        return [(selected, unit)] if 1 < selected < len(sizes) and unit else []
    selected, few = min(max(selected, 2), len(sizes) - 1), sum(sizes[1:-1]) <= _MOST_HIDDEN_COLUMNS
    layers = [layer for layer in range(2, len(sizes)) if few or layer == selected]
    return [(layer, unit) for layer in layers for unit in range(1, min(sizes[layer - 1], _MOST_COLUMNS) + 1)]
