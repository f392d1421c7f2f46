"""The pages, and the route that carries their messages to the workbench and back."""

from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing, closing

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import HTMLResponse, StreamingResponse

from ..figures.printing.templating import render
from ..jobs import Interrupted
from ..workbench.entry import action_of, answer, page_html, refusal
from ..workbench.messages import Message
from .bodies import read_body
from .capacity import Capacity
from .headers import POLICY
from .wire import pack, unpack

_END = Message(b"")
_QUICK_TO_UNPACK_BYTES = 2**19

router = APIRouter(include_in_schema=False)


@router.get("/")
def workbench(request: Request) -> HTMLResponse:
    return _page(request, "workbench_page")


@router.get("/embed")
def embed(request: Request) -> HTMLResponse:
    return _page(request, "embed_page", may_be_framed=True)


@router.get("/lesson")
def lesson(request: Request) -> HTMLResponse:
    return _page(request, "lesson_page")


@router.get("/practice")
def practice(request: Request) -> HTMLResponse:
    return _page(request, "practice_page", may_be_framed=True)


@router.get("/teach")
def teach(request: Request) -> HTMLResponse:
    return _page(request, "teach_page")


@router.get("/docs")
def reference(request: Request) -> HTMLResponse:
    """Swagger UI, served from here so that it works offline and under our policy."""
    return HTMLResponse(render("pages/reference.html", root=request.scope.get("root_path", "")))


async def messages(request: Request) -> Response:
    capacity: Capacity = request.app.state.capacity
    packed = await read_body(request)
    message = unpack(packed) if len(packed) <= _QUICK_TO_UNPACK_BYTES else await run_in_threadpool(unpack, packed)
    del packed  # An upload is not kept twice while it is worked on.
    action = action_of(message)
    replies = _replies(message, capacity, action.trains)
    if action.replies_many_times:
        await capacity.admit_training(request.scope["job"])
        return StreamingResponse(_stream(replies), headers={"X-Accel-Buffering": "no"})
    async with aclosing(replies):
        reply = await anext(replies)
    # A reply without parts is one line of JSON, and a proxy that is told so compresses it.
    return Response(pack(reply), media_type="application/octet-stream" if reply.parts else "application/json")


async def _replies(message: Message, capacity: Capacity, trains: bool) -> AsyncGenerator[Message]:
    with closing(answer(message)) as steps:
        while (reply := await capacity.step(lambda: next(steps, _END), trains=trains)) is not _END:
            if reply:
                yield reply


async def _stream(replies: AsyncGenerator[Message]) -> AsyncIterator[bytes]:
    async with aclosing(replies):
        try:
            async for reply in replies:
                yield pack(reply)
        except Interrupted as interruption:
            yield pack(refusal(interruption))


def _page(request: Request, kind: str, may_be_framed: bool = False) -> HTMLResponse:
    query = {**request.query_params, "type": kind, "root": request.scope.get("root_path", "")}
    return HTMLResponse(page_html(query), headers={"Content-Security-Policy": POLICY} if may_be_framed else None)
