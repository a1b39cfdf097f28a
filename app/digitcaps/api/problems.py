"""Errors as RFC 9457 problem documents."""

from collections.abc import Mapping, Sequence
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException
from starlette.types import Scope

from digitcaps.api.replies import JsonReply
from digitcaps.imaging import InputError, NoInkError, TooLargeError, UnsupportedImageError

MEDIA_TYPE = "application/problem+json"


class Problem(BaseModel):
    type: str = "about:blank"
    title: str
    status: int
    detail: str = Field(description="The cause and the remedy, in English.")
    code: str = Field(description="The kind of problem, for programs.", examples=["no_ink"])


class RefusalError(Exception):
    """A refusal that is not about the input's content."""

    def __init__(self, status: int, code: str, detail: str, headers: Mapping[str, str] | None = None) -> None:
        super().__init__(detail)
        self.status, self.code, self.headers = status, code, headers


class BusyError(RefusalError):
    def __init__(self) -> None:
        super().__init__(503, "busy", "The server is busy. Try again in a second.", {"Retry-After": "1"})


_INPUT_ERRORS: dict[type[InputError], tuple[int, str]] = {
    NoInkError: (422, "no_ink"),
    UnsupportedImageError: (415, "unsupported_image"),
    TooLargeError: (413, "too_large"),
    InputError: (422, "invalid_input"),
}


def describe_invalid(errors: Sequence[Mapping[str, Any]]) -> InputError:
    """Names the first few faults. Values are never echoed, and names are cut short."""
    faults = []
    for error in errors[:3]:
        place = ".".join(str(part)[:40] for part in error["loc"] if "[" not in str(part))
        message = "Unknown field; remove it" if error["type"] == "extra_forbidden" else error["msg"]
        faults.append(f"{place or 'body'}: {message.removeprefix('Value error, ')}.")
    return InputError(" ".join(faults))


def problem(error: Exception) -> Problem:
    if isinstance(error, RequestValidationError):
        error = describe_invalid(error.errors())
    if isinstance(error, InputError):
        status, code = next(kind for base, kind in _INPUT_ERRORS.items() if isinstance(error, base))
        detail = str(error)
    elif isinstance(error, RefusalError):
        status, code, detail = error.status, error.code, str(error)
    elif isinstance(error, HTTPException):
        status, code = error.status_code, HTTPStatus(error.status_code).name.lower()
        detail = f"{error.detail}. The routes and their methods are listed at /docs."
    else:
        status, code, detail = 500, "internal", "The server failed on this request. Its log has the details."
    return Problem(title=HTTPStatus(status).phrase, status=status, detail=detail, code=code)


def section(scope: Scope) -> str:
    """The first part of a request's path, such as `api` or `v2`, after any proxy's prefix."""
    path: str = scope["path"].removeprefix(scope.get("root_path", ""))
    return path.removeprefix("/").partition("/")[0]


def problem_reply(scope: Scope, error: Exception) -> Response:
    document, headers = problem(error), getattr(error, "headers", None)
    if section(scope) == "v2":
        return JsonReply({"error": document.detail}, document.status, headers)  # as that protocol asks
    return JsonReply(document.model_dump(), document.status, headers, MEDIA_TYPE)


def install_handlers(app: FastAPI) -> None:
    async def handle(request: Request, error: Exception) -> Response:
        return problem_reply(request.scope, error)

    for kind in (InputError, RefusalError, RequestValidationError, HTTPException, Exception):
        app.add_exception_handler(kind, handle)
