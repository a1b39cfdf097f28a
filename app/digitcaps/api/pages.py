"""The page, the interactive API docs and their static files."""

import hashlib
from importlib.resources import files
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.staticfiles import StaticFiles
from fastapi.templating import Jinja2Templates

from digitcaps.settings import bundled


def _mount(app: FastAPI, prefix: str, folder: Path) -> str:
    """Serve `folder` at an address made from its content, which browsers may therefore keep for good."""
    digest = hashlib.sha256()
    for path in sorted(path for path in folder.rglob("*") if path.is_file()):
        digest.update(path.relative_to(folder).as_posix().encode() + path.read_bytes())
    address = f"{prefix}/{digest.hexdigest()[:12]}"
    app.mount(f"/{address}", StaticFiles(directory=folder))
    return address


def add_pages(app: FastAPI) -> None:
    templates = Jinja2Templates(bundled("templates"))
    # Addresses are relative, so that the pages work under any path prefix.
    context = {
        "static": _mount(app, "static", bundled("static")),
        "swagger": _mount(app, "static/swagger", Path(str(files("fastapi_offline") / "static"))),
        "version": app.version,
    }

    @app.get("/", include_in_schema=False)
    async def page(request: Request) -> Response:
        return templates.TemplateResponse(request, "index.html", dict(context))

    @app.get("/docs", include_in_schema=False)
    async def docs(request: Request) -> Response:
        return templates.TemplateResponse(request, "api-docs.html", dict(context))
