"""The inspector: one unit's sum, or one step of the forward pass in matrix form."""

from typing import Any

from ....figures.arithmetic import layer_step, unit_sum
from ....figures.curves import activation_curve
from ..workspace import Workspace
from .frame import Frame


def inspector_panel(workspace: Workspace, frame: Frame) -> dict[str, Any]:
    network, trace = workspace.network, workspace.point_trace
    if workspace.step:
        return {"step": layer_step(network, trace, workspace.step)}
    layer, unit = workspace.focus
    if layer == 1 or unit == 0:
        return {"step": None, "sum": None}
    curve = activation_curve(network.activations[layer - 2], trace.z[layer][0], unit - 1)
    return {"step": None, "sum": unit_sum(network, trace, layer, unit), "curve": curve}
