"""What every action shares. An action is an edit that needs the server: the browser itself only sets values."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple

from pydantic import BaseModel, ConfigDict

from ..state.store import MatrixCache
from ..state.workspace import Workspace


class Upload(NamedTuple):
    filename: str
    content: bytes


class Glimpse(NamedTuple):
    """A moment on the way to an action's result. The page gets its moving pictures, and no document."""

    workspace: Workspace


@dataclass
class Context:
    """What came with the request, and what goes back besides the document and the panels."""

    cache: MatrixCache = field(default_factory=MatrixCache)
    files: list[Upload] = field(default_factory=list)
    notice: str = ""
    result: dict[str, Any] = field(default_factory=dict)


class Action(BaseModel):
    """Subclass it as `class AddUnit(Action, name="add_unit")`; the page sends `{"type": "add_unit", …fields}`."""

    # Not strict, since form fields arrive as text.
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)
    kinds: ClassVar[dict[str, type["Action"]]] = {}
    # A busy host lets edits go ahead of a step of training.
    trains: ClassVar[bool] = False
    replies_many_times: ClassVar[bool] = False

    def __init_subclass__(cls, name: str | None = None) -> None:
        super().__init_subclass__()
        if name:
            Action.kinds[name] = cls

    def apply(self, workspace: Workspace, context: Context) -> Workspace:
        raise NotImplementedError

    def stream(self, workspace: Workspace, context: Context) -> Iterator[Workspace | Glimpse | None]:
        """A long action overrides this in place of `apply`, and yields every few milliseconds, if only None."""
        yield self.apply(workspace, context)
