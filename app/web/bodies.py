"""Reading request bodies: large examples go straight into an array, and too large a body is refused by name."""

import json
from collections import deque
from collections.abc import Callable, Coroutine
from typing import Any

import numpy as np
import orjson
import simdjson
from fastapi import HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.routing import APIRoute
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from .. import limits
from ..core.arrays import Matrix, raggedness
from ..core.errors import InputError
from .replies import json_reply

_SMALL_BYTES = 16_000
# Fresh memory costs a parser as much as the parsing, so one of moderate size is kept for the next request.
_LARGEST_KEPT_BYTES = 64 * 2**20
_spare_parsers: deque[simdjson.Parser] = deque(maxlen=1)


class JsonRoute(APIRoute):
    """A route whose JSON body is read by `read_json`."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_with_our_reader(request: Request) -> Response:
            return await handle(_JsonRequest(request.scope, request.receive))

        return handle_with_our_reader


class _JsonRequest(Request):
    async def json(self) -> Any:
        body = await self.body()
        try:
            return json.loads(body) if len(body) <= _SMALL_BYTES else await run_in_threadpool(read_json, body)
        except InputError as error:
            # FastAPI lets only this kind of error out of its body parsing.
            raise HTTPException(422, [_detail(str(error), "value_error", error.field)]) from None


def read_json(body: bytes) -> Any:
    """As `json.loads`, but a field `x` that is a plain matrix becomes an array without a Python object per number."""
    _require_at_most(limits.JSON_VALUES, body)
    try:
        parser = _spare_parsers.pop()
    except IndexError:
        parser = simdjson.Parser()
    if (fields := _with_x_as_array(body, parser)) is not None:
        if len(body) <= _LARGEST_KEPT_BYTES:
            _spare_parsers.append(parser)
        return fields
    _require_at_most(limits.OTHER_JSON_VALUES, body)
    return json.loads(body)


def _with_x_as_array(body: bytes, parser: simdjson.Parser) -> dict[str, Any] | None:
    """None for anything out of the ordinary, whose fault the general reader and the schemas then name."""
    try:
        document: Any = parser.parse(body)
        if not isinstance(document, simdjson.Object) or "x" not in document:
            return None
        x = _matrix(document["x"])
        _require_at_most(limits.OTHER_JSON_VALUES, body, besides=x.size)
        fields = {name: _plain(document[name]) for name in document if name != "x"}
        # simdjson flattens deeper nesting without a word; only the count of brackets shows it.
        brackets = 1 + len(x) + orjson.dumps(fields).count(b"[")
    except InputError:
        raise
    except (ValueError, TypeError, RuntimeError, KeyError, AttributeError):
        return None
    return None if _occurs_more_often(b"[", body, brackets) else {**fields, "x": x}


def _matrix(rows: Any) -> Matrix:
    """Raises TypeError unless `rows` is an array of arrays of numbers."""
    lengths = list(map(simdjson.Array.__len__, rows))
    if len(set(lengths)) > 1:
        raise InputError(raggedness(lengths, "x"), "x")
    return np.frombuffer(rows.as_buffer(of_type="d")).reshape(len(lengths), max(lengths))


def _plain(value: object) -> object:
    if isinstance(value, simdjson.Object):
        return value.as_dict()
    return value.as_list() if isinstance(value, simdjson.Array) else value


def _occurs_more_often(mark: bytes, body: bytes, expected: int) -> bool:
    # For a rare byte, `find` is ten times as fast as `count`.
    position = -1
    return all((position := body.find(mark, position + 1)) >= 0 for _ in range(expected + 1))


def _require_at_most(limit: limits.Limit, body: bytes, besides: int = 0) -> None:
    # A value takes at least two bytes, so most bodies need no counting.
    if len(body) // 2 - besides > limit.value:
        blocks = np.array_split(np.frombuffer(body, np.uint8), len(body) // 2**18 + 1)
        commas = sum(int(np.count_nonzero(block == ord(","))) for block in blocks)
        limit.check(commas + 1 - besides, "The body")


class BodyLimit:
    """Starlette's limit on a body's size, with a refusal that states it in the API's error shape."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = RequestBodyLimitMiddleware(app, limits.BODY_BYTES.value)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refused = False

        async def send_unless_refused(message: Message) -> None:
            nonlocal refused
            refused = refused or message.get("status") == 413
            if not refused:
                await send(message)

        await self.app(scope, receive, send_unless_refused)
        if refused:
            text = (
                f"The body is larger than the limit of {self.app.max_body_size:,} bytes ({limits.BODY_BYTES.variable})"
            )
            await json_reply({"detail": [_detail(text, "body_too_large")]}, 413)(scope, receive, send)


def _detail(message: str, kind: str, field: str | None = None) -> dict[str, Any]:
    return {"loc": ["body", *filter(None, [field])], "msg": message, "type": kind}
