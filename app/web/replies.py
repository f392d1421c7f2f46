"""JSON replies and errors."""

from typing import Any

import orjson
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from ..core.errors import InputError
from ..core.expressions import ExpressionError
from ..core.notation import quote
from ..formats import OpenQuestion

_MOST_ERRORS = 5
_LONGEST_NAME = 60
# What Python's JSON reader raises besides a syntax error.
_UNREADABLE: dict[type, str] = {
    UnicodeDecodeError: "The body is not UTF-8",
    RecursionError: "The body is nested too deeply",
    ValueError: "The body holds a number with too many digits",
}


def json_reply(content: object, status_code: int = 200) -> Response:
    """Send JSON that we built ourselves, without validating it a second time."""
    return Response(orjson.dumps(content), status_code, media_type="application/json")


def install_error_handlers(app: FastAPI) -> None:
    @app.exception_handler(InputError)
    async def input_error(request: Request, error: InputError) -> Response:
        detail = _detail(["body", *filter(None, [error.field])], str(error), "value_error")
        if isinstance(error, ExpressionError):
            detail["ctx"] = {"position": error.position, "length": error.length}
        elif isinstance(error, OpenQuestion):
            detail["ctx"] = error.to_dict()
        return _refusal([detail])

    # FastAPI's own handler echoes the input, and fails when that is NaN.
    @app.exception_handler(RequestValidationError)
    async def validation_error(request: Request, error: RequestValidationError) -> Response:
        return _refusal([_describe(problem) for problem in error.errors()[:_MOST_ERRORS]])

    @app.exception_handler(400)
    async def unreadable_body(request: Request, error: HTTPException) -> Response:
        return _refusal([_detail(["body"], _UNREADABLE.get(type(error.__cause__), error.detail), "body_invalid")])


def _describe(problem: dict[str, Any]) -> dict[str, Any]:
    loc = [part for part in problem["loc"] if not _is_union_branch(part)]
    kind, message, given = problem["type"], problem["msg"], problem.get("input")
    if kind == "extra_forbidden":
        message = f"Unknown field {quote(problem['loc'][-1])}"
    elif loc == ["body"] and kind in ("missing", "model_attributes_type") and not isinstance(given, bytes):
        message = "The body needs a JSON object"
    elif loc[-1] == "network" and kind == "model_attributes_type":
        message = 'network needs an object, {"theta": […]}, or the id of a built-in network'
    elif kind == "missing":
        message = f"Field {quote(loc[-1])} is required"
    elif kind == "value_error":
        message = message.removeprefix("Value error, ")
    elif kind == "json_invalid":
        message = f"The body is not valid JSON: {problem['ctx']['error']}"
    elif isinstance(given, bytes):
        message = "Send JSON, with the header Content-Type: application/json"
    elif isinstance(given, str | int | float | None):
        message += f", not {quote(given)}"
    return _detail(loc, message, kind)


def _is_union_branch(part: object) -> bool:
    return part in ("<text>", "<other>", "<rows>", "<flat>", "<whole>")


def _detail(loc: list[Any], message: str, kind: str) -> dict[str, Any]:
    return {
        "loc": [part[:_LONGEST_NAME] if isinstance(part, str) else part for part in loc],
        "msg": message,
        "type": kind,
    }


def _refusal(details: list[dict[str, Any]]) -> Response:
    return json_reply({"detail": details}, 422)
