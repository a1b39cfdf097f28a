"""The app factory."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from importlib.metadata import version

from fastapi import FastAPI
from fastapi.middleware.cors import CORSMiddleware

from digitcaps.api.gate import Gate
from digitcaps.api.headers import AddHeaders
from digitcaps.api.metrics import CountRequests, Metrics
from digitcaps.api.openapi import complete_schema
from digitcaps.api.pages import add_pages
from digitcaps.api.problems import install_handlers
from digitcaps.api.routes import ROUTERS
from digitcaps.api.service import Service
from digitcaps.engine.engine import Engine
from digitcaps.settings import Settings


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    yield
    app.state.service.close()


def create_app(settings: Settings | None = None) -> FastAPI:
    """Load and warm the models, and build the app around them. Settings default to the environment's."""
    settings = settings or Settings()
    engine = Engine(settings)
    metrics = Metrics()
    app = FastAPI(
        title="DigitCaps",
        summary="Read a handwritten digit with four neural networks, and look inside them.",
        version=version("digitcaps"),
        lifespan=_lifespan,
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,  # the redirect would lose a proxy's path prefix
        telemetry={"tracing": False, "metrics": False, "logs": False},  # spans would hold users' queries
        servers=[{"url": "."}],
    )
    app.state.service = Service(engine, metrics)
    for router in ROUTERS:
        app.include_router(router)
    add_pages(app)
    install_handlers(app)
    app.openapi = partial(complete_schema, app)  # type: ignore[method-assign]

    # The last one added sees a request first.
    app.add_middleware(Gate, max_queue=settings.max_queue, upload_timeout=settings.upload_timeout)
    if settings.cors_origins:
        app.add_middleware(
            CORSMiddleware,
            allow_origins=settings.cors_origins,
            allow_methods=["GET", "POST"],
            expose_headers=["Retry-After"],
        )
    app.add_middleware(AddHeaders)
    app.add_middleware(CountRequests, metrics=metrics)
    return app
