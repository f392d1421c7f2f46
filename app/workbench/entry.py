"""The workbench's one entry point. A host passes `answer` a request, and carries each reply back to the page."""

from collections.abc import Generator, Mapping, Sequence
from contextlib import closing, suppress
from typing import Any, TypeVar

import msgspec
from pydantic import BaseModel, ValidationError

from .. import limits
from ..core.notation import Notation, printing_in
from ..errors import InputError
from ..jobs import Interrupted
from ..refusals import OUT_OF_MEMORY, error_detail, input_detail, validation_details
from .actions.base import Action, Context, Glimpse, Upload
from .messages import Message, Request
from .panels import render_glimpse, render_panels
from .queries import Query, Subject
from .state.conversion import document_of
from .state.store import MissingMatrixError
from .state.workspace import Workspace

Replies = Generator[Message | None, None, None]
Kind = TypeVar("Kind", bound=BaseModel)

_MISSING_MATRIX = error_detail(
    "This address needs data that is kept only in the browser that made it.", "missing_matrix"
)


def answer(message: Message) -> Replies:
    """The replies to a request, each worked out when it is asked for. A refusal is a reply too, and the last.

    Long work yields None now and then, so that the host can serve others. The host may close the generator at any time.
    """
    try:
        limits.TEXT_BYTES.check(len(message.body), "The page's document")
        request = Request.model_validate_json(message.body)
        yield from _stepping_in(request.notation, _replies(request, message.parts))
    except InputError as error:
        yield refusal(error)
    except ValidationError as error:
        yield Message.of({"refusal": validation_details(error.errors())[0]})
    except MissingMatrixError:
        yield Message.of({"refusal": _MISSING_MATRIX})
    except MemoryError:
        yield Message.of({"refusal": OUT_OF_MEMORY})


class _Named(msgspec.Struct):
    type: str


class _Outline(msgspec.Struct):
    action: _Named


def action_of(message: Message) -> type[Action]:
    """The kind of action that a request names, or else plain `Action`, without reading the rest of it."""
    try:
        return Action.kinds.get(msgspec.json.decode(message.body, type=_Outline).action.type, Action)
    except (ValueError, RecursionError):
        return Action


def last_reply(request: Mapping[str, object]) -> Any:
    """The JSON that a request ends in, for a host that asks on its own behalf."""
    *_, reply = filter(None, answer(Message.of(request)))
    return reply.json()


def page_html(query: Mapping[str, object], document: object = None) -> str:
    reply = last_reply({"document": document, "query": query})
    if "refusal" in reply:
        raise InputError(reply["refusal"]["msg"])
    return str(reply["result"])


def refusal(error: InputError) -> Message:
    """One of the type "busy" finds no fault with the request, which the page may send again."""
    detail = error_detail(str(error), "busy") if isinstance(error, Interrupted) else input_detail(error)
    return Message.of({"refusal": detail})


def _stepping_in(notation: Notation | None, replies: Replies) -> Replies:
    """Between two steps the host serves other pages, so each step sets the notation anew."""
    with closing(replies), suppress(StopIteration):
        while True:
            with printing_in(notation):
                reply = next(replies)
            yield reply


def _replies(request: Request, parts: Sequence[bytes]) -> Replies:
    context = Context(files=list(map(Upload, request.files, parts)))
    for matrix in parts[len(request.files) :]:
        context.cache.receive(matrix)
    subject = Subject(request.document, context)
    if request.query is not None:
        result = _parse(Query.kinds, request.query).answer(subject)
        yield Message.of({"result": result}, subject.attachments)
    elif request.action is not None:
        glimpses = []
        for step in _parse(Action.kinds, request.action).stream(subject.workspace, context):
            if isinstance(step, Glimpse) and request.frame.moving:
                glimpses.append(render_glimpse(step.workspace, request.panels, request.frame))
            yield _changed(step, glimpses, request, context) if isinstance(step, Workspace) else None
    else:
        yield Message.of({"panels": render_panels(subject.workspace, request.panels, request.frame)})


def _changed(workspace: Workspace, glimpses: Sequence[object], request: Request, context: Context) -> Message:
    """A new document. The large matrices that are new to the page go with it as parts."""
    if request.notation and not workspace.view.notation:
        workspace = workspace.looking_at(notation=request.notation)
    with printing_in(workspace.view.notation):
        panels = render_panels(workspace, request.panels, request.frame)
    document = document_of(workspace, context.cache).model_dump(by_alias=True)
    matrices = context.cache.hand_over()
    content = {
        "panels": panels,
        "glimpses": glimpses,
        "document": document,
        "matrices": list(matrices),
        "notice": context.notice,
        "result": context.result,
    }
    return Message.of(content, list(matrices.values()))


def _parse(kinds: Mapping[str, type[Kind]], fields: dict[str, Any]) -> Kind:
    kind = kinds.get(str(fields.get("type")))
    if kind is None:
        raise InputError("The page asked for something this version of Theta Lab cannot do; reload it", "type")
    return kind.model_validate({name: value for name, value in fields.items() if name != "type"})
