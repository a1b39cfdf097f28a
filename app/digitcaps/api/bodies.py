"""A request's body to files or a checked JSON object."""

import codecs
import logging
from collections.abc import Callable
from typing import Any, TypeVar

import orjson
from fastapi import Request
from pydantic import BaseModel, ValidationError
from starlette.datastructures import UploadFile
from starlette.formparsers import MultiPartException, MultiPartParser

from digitcaps.api.gate import MAX_BODY
from digitcaps.api.problems import describe_invalid
from digitcaps.api.schemas import MAX_BATCH, MOST_FIELDS
from digitcaps.api.service import Service
from digitcaps.imaging import InputError, TooLargeError

Schema = TypeVar("Schema", bound=BaseModel)
Result = TypeVar("Result")

TOO_MANY_ITEMS = f"A batch holds at most {MAX_BATCH:,} items. Split it."
QUICK_TO_PARSE = 2**16  # bytes
_MOST_CONTAINERS = 1_000_000  # parsed, each takes some forty times its three bytes of JSON

logging.getLogger("python_multipart").setLevel(logging.ERROR)  # its warnings quote the body


class _InMemoryParser(MultiPartParser):
    spool_max_size = MAX_BODY  # nothing that a user sends reaches the disk
    ended = False

    def on_end(self) -> None:
        self.ended = True


def media_type(request: Request) -> str:
    return request.headers.get("content-type", "").partition(";")[0].strip().lower()


def is_json(request: Request) -> bool:
    kind = media_type(request)
    return kind == "application/json" or kind.endswith("+json")


def is_multipart(request: Request) -> bool:
    return media_type(request) == "multipart/form-data"


async def file_parts(request: Request) -> list[bytes]:
    parser = _InMemoryParser(request.headers, request.stream(), max_files=MAX_BATCH, max_fields=MOST_FIELDS)
    try:
        form = await parser.parse()
    except MultiPartException as error:
        if error.message.startswith("Too many files"):
            raise TooLargeError(TOO_MANY_ITEMS) from error
        raise InputError(
            f"The multipart body is damaged: {error.message} Try curl -F file=@seven.png"
        ) from error
    try:
        parts = form.multi_items()
        files = [await part.read() for name, part in parts if name == "file" and isinstance(part, UploadFile)]
    finally:
        await form.close()
    if not parser.ended:  # the parser would leave the last file out without a word
        raise InputError("The multipart body is cut short. Send it again, with its closing boundary.")
    if not files or len(files) != len(parts):
        raise InputError(
            "Each multipart part must be a file named `file`, as in curl -F file=@seven.png. "
            "Options go in the query string."
        )
    return files


def load_json(body: bytes) -> Any:
    if len(body) > _MOST_CONTAINERS and body.count(b"[") + body.count(b"{") > _MOST_CONTAINERS:
        raise TooLargeError(
            f"The JSON holds over {_MOST_CONTAINERS:,} arrays and objects, such as points. Send fewer."
        )
    try:
        return orjson.loads(body.removeprefix(codecs.BOM_UTF8))
    except orjson.JSONDecodeError as error:
        raise InputError(
            f"The body is not valid JSON at line {error.lineno}, column {error.colno}: {error.msg}. "
            "Send UTF-8 JSON with finite numbers (no NaN)."
        ) from None


def check(schema: type[Schema], value: Any) -> Schema:
    if not isinstance(value, dict):
        raise InputError(f"Send a JSON object, with fields from: {', '.join(schema.model_fields)}.")
    try:
        return schema.model_validate(value)
    except ValidationError as error:
        raise describe_invalid(error.errors(include_input=False, include_url=False)) from None


async def parse(request: Request, service: Service, parser: Callable[[bytes], Result]) -> Result:
    """Apply `parser` to the body, off the event loop if that is large."""
    body = await request.body()
    return parser(body) if len(body) <= QUICK_TO_PARSE else await service.slow_lane.run(lambda: parser(body))


async def json_body(request: Request, service: Service, schema: type[Schema]) -> Schema:
    """For a route that takes only JSON. FastAPI's own parsing is unbounded, and runs on the event loop."""
    return await parse(request, service, lambda body: check(schema, load_json(body)))
