"""The diagram, with its legend and the controls for each layer."""

from typing import Any

from ....core.activations import ACTIVATIONS
from ....figures import colours
from ....figures.diagram import Style, build_diagram
from ..workspace import Workspace
from .frame import Frame

_MEANINGS = {colours.POSITIVE: "positive", colours.NEGATIVE: "negative"} | {c: g for g, c in colours.GATES.items()}


def diagram_panel(workspace: Workspace, frame: Frame) -> dict[str, Any]:
    style = Style(frame.labels, workspace.is_truth_table, frame.width, workspace.focus, workspace.step)
    diagram = build_diagram(workspace.network, workspace.point_trace, style)
    used = {edge.colour for edges in diagram.edges for edge in edges}
    crowded = not all(span.roomy for span in diagram.layout.spans)
    return {
        "diagram": diagram,
        "hint": "Click a unit to see its weights." if crowded else "Click a weight to type, or drag it.",
        "legend": [(colour, meaning) for colour, meaning in _MEANINGS.items() if colour in used],
        "activations": list(ACTIVATIONS),
    }
