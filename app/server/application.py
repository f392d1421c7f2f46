"""Assembles the application."""

import gc
import mimetypes
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from importlib import resources
from importlib.metadata import version

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles
from jinja2 import FileSystemBytecodeCache

from ..figures.printing.templating import TEMPLATES
from . import pages
from .admission import Admission, stop_on_shutdown
from .api import diagnosis, diagram, evaluation, exercises, files, learning, logic, networks
from .capacity import Capacity
from .headers import DefaultHeaders
from .replies import install_error_handlers

_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml", ".woff2": "font/woff2"}


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    # Compiling the templates is most of the wait for the first page.
    TEMPLATES.bytecode_cache = FileSystemBytecodeCache(pattern=f"thetalab-{app.version}-%s")
    # Libraries are never garbage. Searching them again would now and then hold up every edit for a tenth of a second.
    gc.freeze()
    gc.set_threshold(20_000)
    stop_on_shutdown(app.state.jobs)
    yield


def create_app() -> FastAPI:
    app = FastAPI(
        title="Theta Lab",
        version=version("thetalab"),
        summary="Neural networks in the notation of Andrew Ng's machine learning course.",
        lifespan=_lifespan,
        docs_url=None,
        redoc_url=None,
    )
    app.state.capacity = Capacity()
    app.state.jobs = set()
    app.add_middleware(Admission, capacity=app.state.capacity, jobs=app.state.jobs)
    app.add_middleware(DefaultHeaders)
    install_error_handlers(app)
    # Every edit comes this way, so it is the first route, and has none of FastAPI's parameter handling.
    app.add_route("/page/messages", pages.messages, methods=["POST"], include_in_schema=False)
    app.include_router(pages.router)
    for group in (networks, evaluation, diagram, logic, learning, files, diagnosis, exercises):
        app.include_router(group.router, prefix="/api")
    # Windows' registry may say that .js is text/plain, which a browser refuses to run.
    for suffix, media_type in _MEDIA_TYPES.items():
        mimetypes.add_type(media_type, suffix)
    app.mount("/static", StaticFiles(packages=[("thetalab.static", ".")]))
    app.mount("/swagger", StaticFiles(directory=str(resources.files("fastapi_offline") / "static")))

    @app.get("/healthz", tags=["Server"])
    async def health() -> dict[str, str]:
        """200 while the server is up."""
        return {"status": "ok"}

    return app


def serve_on(listener: socket.socket) -> None:
    """Serve from this process until Ctrl+C."""
    from uvicorn import Config, Server

    config = Config(create_app(), ws="none", log_level="warning", access_log=False, timeout_graceful_shutdown=3)
    with suppress(KeyboardInterrupt):
        Server(config).run([listener])
