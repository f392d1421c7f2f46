from typing import Any

from ..workspace import Workspace
from .frame import Frame


def pictures_panel(workspace: Workspace, frame: Frame) -> dict[str, Any] | None:
    return None
