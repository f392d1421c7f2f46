"""The diagram, with its legend, the controls for each layer, and the one that walks an example through it."""

from dataclasses import replace
from functools import partial
from typing import Any

from ...core.forward import Trace
from ...core.maths import G
from ...core.notation import spell
from ...datasets.presets import PRESETS
from ...figures import colours
from ...figures.diagram import PAGE_MARGIN, Style, build_diagram, diagram_without_units
from ...figures.layout import LEAST_SCALE
from ...figures.paths import Paths
from ...figures.printing.templating import render_macro
from ..state.walk import Stop, current_stop, stops, walked
from ..state.workspace import Workspace
from .frame import Frame
from .surfaces import painter_of, units_can_hold_surfaces, units_hold_surfaces

_PARTS = "figures/diagram-parts.svg"
_FIRST_NETWORK = PRESETS["xnor"].network
_MEANINGS = {colours.POSITIVE: "positive", colours.NEGATIVE: "negative"} | {c: g for g, c in colours.GATES.items()}


def diagram_panel(workspace: Workspace, frame: Frame) -> dict[str, Any]:
    network, view = workspace.network, workspace.view
    style, trace = on_show(workspace, _style_of(frame))
    diagram = build_diagram(network, trace, style)
    has_slopes = workspace.slopes.are_shown and not current_stop(workspace)
    if style.blanks.places or view.composing:
        hint = "" if frame.controls else "Click a ? to reveal it."
    elif style.gradient:
        hint = f"{slopes_caption(workspace)} Click an edge."
    elif has_slopes:
        choice = "a weight or an input" if workspace.slopes.output else "a weight"
        hint = f"Click {choice} to light its paths. On a lit edge, ∂z/∂a is the weight."
    elif _is_first_screen(workspace, frame):
        hint = "Try it: click −30 and type −10. What happens to the truth table?"
    elif sum(map(len, diagram.labels)) == sum(map(len, diagram.edges)):
        hint = "Click a weight to type, or drag it."
    else:
        hint = "Click a unit to see its weights."
    used = {edge.colour for edges in diagram.edges for edge in edges}
    bias = [(colours.NEUTRAL, "bias")] if any(network.bias) else []
    columns, width = diagram.layout.columns, diagram.layout.width
    margins = columns[0][0][0], width - columns[-1][0][0]
    return {
        "indents": [f"{(margin - PAGE_MARGIN) / width:.1%}" for margin in margins],
        "diagram": diagram,
        "shrinks": width * LEAST_SCALE <= frame.width,
        "hint": hint,
        "has_switch": units_can_hold_surfaces(workspace) and (view.mode == "train" or view.surfaces is not None),
        "has_slopes": has_slopes and not frame.prefix,
        "legend": [(colour, meaning) for colour, meaning in _MEANINGS.items() if colour in used] + bias,
        "activations": list(G),
    }


def _is_first_screen(workspace: Workspace, frame: Frame) -> bool:
    is_exploring = workspace.view.mode == "explore" and frame.controls and not frame.prefix
    return is_exploring and workspace.examples.is_truth_table and workspace.network.computes_as(_FIRST_NETWORK)


def moving_diagram(workspace: Workspace, frame: Frame) -> list[str]:
    style, _ = on_show(workspace, _style_of(frame))
    diagram = diagram_without_units(workspace.network, style)
    images = [render_macro(_PARTS, "layer_image", *image) for image in diagram.layer_images]
    return [render_macro(_PARTS, "edges", diagram.edges), *images]


def _style_of(frame: Frame) -> Style:
    return Style(frame.labels, width=frame.width, height=frame.height, moving=frame.moving)


def on_show(workspace: Workspace, style: Style) -> tuple[Style, Trace]:
    """The style with what the mode or a walk adds to it, and the example that is drawn. An export has them too."""
    style = replace(style, focus=workspace.selection.unit, blanks=workspace.unrevealed)
    stop, slopes = current_stop(workspace), workspace.slopes
    if slopes.are_shown and not stop:
        work, style = slopes.example, replace(style, gates=False)
        if workspace.view.edge_slopes:
            return replace(style, gradient=slopes.gradient, delta=work.backprop.delta), work.trace
        # A local derivative would give a blank away.
        return replace(style, paths=None if style.blanks.places else Paths(work, slopes.place)), work.trace
    style = replace(style, gates=workspace.examples.is_truth_table)
    if stop:
        style = _at(stop, workspace, style)
    elif units_hold_surfaces(workspace):
        style = replace(style, images=partial(painter_of(workspace).unit_images, workspace.selection.plane.trace))
    return style, workspace.selection.trace


def slopes_caption(workspace: Workspace) -> str:
    return spell("Edges show ∂{h}/∂{Θ}" if workspace.slopes.output else "Edges show {gradient}") + ", and units δ."


def _at(stop: Stop, workspace: Workspace, style: Style) -> Style:
    """What a walk has computed so far. A crowded span labels the edges of one unit of the layer that it has reached."""
    layer, unit = workspace.selection.unit
    style = replace(style, crossing=stop.crossing, focus=(stop.layer, unit if layer == stop.layer and unit else 1))
    if not stop.backward:
        return replace(style, reached=stop.layer)
    delta = walked(workspace).backprop.delta
    return replace(style, delta={layer: values for layer, values in delta.items() if layer >= stop.layer})


def walk_panel(workspace: Workspace, frame: Frame) -> dict[str, Any] | None:
    here = current_stop(workspace)
    # Train has a Play of its own.
    if here is None and workspace.view.mode == "train":
        return None
    return {"here": here, "stops": stops(workspace)}
