"""The panels. Each is a template in templates/panels, and a function that gathers what it prints."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from markupsafe import Markup

from ...figures.printing.parts import CUT, part
from ...figures.printing.templating import render
from ..state.conversion import document_of
from ..state.store import MatrixCache
from ..state.workspace import Workspace
from .backprop import backprop_panel, history_panel, slope_panel
from .blanks import blanks_panel, gives_away
from .challenge import challenge_panel
from .cost import cost_panel
from .diagram import diagram_panel, moving_diagram, walk_panel
from .frame import Frame
from .heading import check_panel, modes_panel, presets_panel, title_panel
from .inspector import inspector_panel
from .matrices import matrices_panel
from .pictures import pictures_panel
from .surfaces import surfaces_panel
from .table import table_panel
from .training import data_panel, moving_curves, progress_panel, settings_panel

__all__ = ["EMBEDDABLE", "Frame", "Mount", "render_glimpse", "render_panels"]

# A function returns None when its panel has nothing to show.
PANELS: dict[str, Callable[[Workspace, Frame], dict[str, Any] | None]] = {
    "presets": presets_panel,
    "modes": modes_panel,
    "title": title_panel,
    "blanks": blanks_panel,
    "diagram": diagram_panel,
    "walk": walk_panel,
    "matrices": matrices_panel,
    "inspector": inspector_panel,
    "table": table_panel,
    "surfaces": surfaces_panel,
    "cost": cost_panel,
    "pictures": pictures_panel,
    "backprop": backprop_panel,
    "history": history_panel,
    "slope": slope_panel,
    "settings": settings_panel,
    "progress": progress_panel,
    "data": data_panel,
    "check": check_panel,
    "challenge": challenge_panel,
}
# These have pictures that follow every frame of Play. A function draws those alone, faster than the whole panel would.
MOVING: dict[str, Callable[[Workspace, Frame], list[str]] | None] = {
    "diagram": moving_diagram,
    "progress": moving_curves,
    "surfaces": None,
    "pictures": None,
}
EMBEDDABLE = {
    "diagram": "Diagram",
    "table": "Table",
    "surfaces": "Surfaces",
    "matrices": "Matrices",
    "inspector": "Inspector",
    "cost": "Cost",
    "backprop": "Backprop’s step",
    "train": "Train’s controls",
}


def render_panels(workspace: Workspace, names: Iterable[str], frame: Frame) -> dict[str, str]:
    return {name: _render_panel(name, workspace, frame) for name in dict.fromkeys(names) if name in PANELS}


def render_glimpse(workspace: Workspace, names: Iterable[str], frame: Frame) -> dict[str, list[str]]:
    """Of each panel that has moving pictures, the pieces that its template puts between two cuts."""
    glimpse = {}
    for name in MOVING.keys() & names:
        draw = MOVING[name]
        pieces = draw(workspace, frame) if draw else _render_panel(name, workspace, frame).split(CUT)[1::2]
        glimpse[name] = list(map(_tight, pieces))
    return glimpse


@dataclass(frozen=True)
class Mount:
    """A workspace as a page first prints it: the templates call `mount.panel("diagram")` where they want one."""

    workspace: Workspace
    frame: Frame

    @property
    def state(self) -> dict[str, Any]:
        return {
            "document": document_of(self.workspace, MatrixCache()).model_dump(by_alias=True),
            "frame": dict(self.frame),
        }

    def panel(self, name: str) -> Markup:
        content = Markup(_render_panel(name, self.workspace, self.frame))
        return Markup('<div class="panel {0}" data-panel="{0}">{1}</div>').format(name, content)


def _render_panel(name: str, workspace: Workspace, frame: Frame) -> str:
    context = PANELS[name](workspace, frame)
    if context is None:
        return ""
    shared = {"ws": workspace, "network": workspace.network, "frame": frame, "part": part, "cut": CUT * frame.moving}
    if gives_away(name, workspace, workspace.unrevealed):
        name, context = "withheld", {"name": name}
    return _tight(render(f"panels/{name}.html", **shared, **context))


def _tight(html: str) -> str:
    """Each line break between tags would be one more node for the browser to parse and compare."""
    return html.replace(">\n<", "><")
