"""Decision surfaces: the output's, each hidden unit's, and the examples as the last hidden layer sees them."""

from dataclasses import replace
from typing import Any

import numpy as np

from ... import limits
from ...core.forward import propagate
from ...core.labels import THRESHOLD, classes_of
from ...core.maths import SWITCHES, Matrix
from ...figures.diagram import MOST_UNITS_SHOWN
from ...figures.plots.axes import Axis, Plot
from ...figures.plots.curves import response_curves
from ...figures.plots.surfaces import GRID, Painter, Surface, grid_points, unit_thumbnails
from ...figures.printing.symbols import Symbol
from ..state.plane import UNIT_INTERVAL
from ..state.workspace import Workspace
from .frame import Frame
from .pictures import canvas_of

_LARGE_SIDE = 340


def surfaces_panel(workspace: Workspace, frame: Frame) -> dict[str, Any] | None:
    network = workspace.network
    if canvas_of(workspace) or not workspace.selection.plane.is_affordable:
        return None
    painter = painter_of(workspace)
    context = _curve(workspace, painter) if workspace.examples.inputs == 1 else _surface(workspace, painter, frame)
    context["axis_titles"] = [network.inputs[i] if network.inputs else Symbol("x", str(i + 1)) for i in context["axes"]]
    paints = (
        workspace.view.mode == "train"
        and network.is_classifier
        and workspace.examples.inputs > 1
        and painter.output is None
    )
    brushes = min(len(classes_of(network)), 10) if paints else 0
    return {
        **context,
        "hidden": None if workspace.view.mode == "train" else _hidden_space(workspace, painter),
        "brush": workspace.view.brush if workspace.view.brush in range(brushes) else None,
        "brushes": brushes,
        "painter": painter,
        "classes": workspace.class_names,
        "grid": GRID,
    }


def painter_of(workspace: Workspace) -> Painter:
    return Painter(workspace.network, workspace.examples.y, workspace.examples.held_out, _lone_output(workspace))


def units_can_hold_surfaces(workspace: Workspace) -> bool:
    if workspace.unrevealed.units:
        return False
    return (
        workspace.examples.inputs == 2 and workspace.selection.plane.is_affordable and workspace.view.mode != "backprop"
    )


def units_hold_surfaces(workspace: Workspace) -> bool:
    """Whether the diagram draws them. Unless asked, it does in Train, but gates keep their numbers."""
    view = workspace.view
    usual = view.mode == "train" and not workspace.examples.is_truth_table
    return (usual if view.surfaces is None else view.surfaces) and units_can_hold_surfaces(workspace)


def _lone_output(workspace: Workspace) -> int | None:
    """Separate outputs have a surface each, and the selected one's is shown. Curves can share a plot."""
    if workspace.examples.inputs == 1 or workspace.network.sizes[-1] == 1 or workspace.network.picks_one_class:
        return None
    layer, unit = workspace.selection.unit
    return unit - 1 if layer == len(workspace.network.sizes) else 0


def _surface(workspace: Workspace, painter: Painter, frame: Frame) -> dict[str, Any]:
    axes, trace = workspace.selection.plane.inputs, workspace.selection.plane.trace
    side = _LARGE_SIDE if workspace.view.mode == "train" else Plot.width
    plot = replace(workspace.selection.plane.plot, width=side, height=side)
    if workspace.examples.is_truth_table:
        # The rows of other slices would fall on the same four corners, and hide this slice's.
        apart = np.delete(workspace.examples.x != (workspace.selection.point >= THRESHOLD), axes, axis=1).any(axis=1)
        painter = replace(painter, only=np.flatnonzero(~apart))
    surface = painter.surface(plot, trace, workspace.examples.x[:, axes], workspace.selection.point[0, axes])
    in_diagram = units_hold_surfaces(workspace)
    has_them_all = in_diagram and max(workspace.network.sizes[1:-1], default=0) <= MOST_UNITS_SHOWN
    has_hidden_units = len(workspace.network.sizes) > 2
    offers_diagram = has_hidden_units and frame.controls and units_can_hold_surfaces(workspace) and not in_diagram
    # A gate's hidden units are told by their names, so their surfaces can wait.
    can_wait = offers_diagram and workspace.examples.is_truth_table and workspace.view.mode != "train"
    return {
        "axes": axes,
        "surface": surface,
        "thumbnails": None if has_them_all or can_wait else unit_thumbnails(workspace.network, trace),
        "offers_diagram": offers_diagram,
    }


def _curve(workspace: Workspace, painter: Painter) -> dict[str, Any]:
    limits.CELLS.check(workspace.selection.plane.cells, "The surface")
    network, selection = workspace.raw_network, workspace.selection
    curves = response_curves(network, selection.plane.axis(0), workspace.examples.y, network.forward(selection.point))
    heights = (workspace.examples.y if workspace.examples.has_targets else workspace.results.outputs.h).max(
        axis=1, keepdims=True
    )
    return {
        "axes": [0],
        "curves": curves,
        "dots": painter.dots(curves.plot, np.hstack([workspace.examples.x, heights])),
    }


def _hidden_space(workspace: Workspace, painter: Painter) -> Surface | None:
    """The output as a function of the last hidden layer, when that has two units."""
    network, layer = workspace.network, len(workspace.network.sizes) - 1
    if layer == 1 or network.sizes[-2] != 2:
        return None
    a: Matrix = workspace.results.trace.a[layer]
    squashed = network.activations[-2] in SWITCHES
    plot = Plot(UNIT_INTERVAL, UNIT_INTERVAL) if squashed else Plot(Axis.around(a[:, 0]), Axis.around(a[:, 1]))
    trace = propagate(network.theta[-1:], network.activations[-1:], grid_points(plot))
    return painter.surface(plot, trace, a, workspace.selection.trace.a[layer][0])
