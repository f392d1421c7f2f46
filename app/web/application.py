"""Assembles the application."""

from importlib.metadata import version

from fastapi import FastAPI
from fastapi_offline import FastAPIOffline

from .. import limits
from .api import diagnosis, evaluation, files, learning, logic, networks
from .replies import install_error_handlers


def create_app() -> FastAPI:
    app = FastAPIOffline(
        title="Theta Lab",
        version=version("thetalab"),
        summary="Neural networks in the notation of Andrew Ng's machine learning course.",
        redoc_url=None,
        swagger_ui_parameters={"validatorUrl": None},
        max_body_size=limits.BODY_BYTES.value,
    )
    install_error_handlers(app)
    for group in (networks, evaluation, logic, learning, files, diagnosis):
        app.include_router(group.router, prefix="/api")

    @app.get("/healthz", tags=["Server"])
    async def health() -> dict[str, str]:
        """200 while the server is up."""
        return {"status": "ok"}

    return app
