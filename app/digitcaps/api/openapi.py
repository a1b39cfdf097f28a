"""The OpenAPI schema for what FastAPI cannot see: bodies that dependencies parse, and problem documents."""

from typing import Any

from fastapi import FastAPI
from pydantic import BaseModel

from digitcaps.api.problems import MEDIA_TYPE, Problem
from digitcaps.api.schemas import BatchBody, DigitBody, PoseBody

_REFERENCE = "#/components/schemas/{model}"
_FILE = {"type": "string", "format": "binary"}
_PROBLEMS = {
    "404": "No such model.",
    "408": "The upload stalled.",
    "413": "Over a limit.",
    "415": "Not a supported image.",
    "422": "No ink, a damaged file, or an invalid value.",
    "503": "The queue is full. Wait for `Retry-After` seconds.",
}

_body_schemas: set[type[BaseModel]] = {Problem}


def takes(schema: type[BaseModel], file: dict[str, Any] | None = _FILE) -> dict[str, Any]:
    """A route's `openapi_extra`: the JSON `schema`, or a picture as a multipart `file` or as the body."""
    _body_schemas.add(schema)
    content: dict[str, Any] = {
        "application/json": {"schema": {"$ref": _REFERENCE.format(model=schema.__name__)}}
    }
    if file:
        form = {"type": "object", "properties": {"file": file}, "required": ["file"]}
        content["multipart/form-data"] = {"schema": form}
    if file is _FILE:
        content["application/octet-stream"] = {"schema": _FILE}
    return {"requestBody": {"required": True, "content": content}}


TAKES_DIGIT = takes(DigitBody)
TAKES_POSE = takes(PoseBody)
TAKES_BATCH = takes(BatchBody, file={"type": "array", "items": _FILE, "minItems": 1})


def complete_schema(app: FastAPI) -> dict[str, Any]:
    schema = FastAPI.openapi(app)
    components = schema["components"]["schemas"]
    for model in sorted(_body_schemas, key=lambda model: model.__name__):
        described = model.model_json_schema(ref_template=_REFERENCE)
        components |= described.pop("$defs", {}) | {model.__name__: described}
    for unused in ("HTTPValidationError", "ValidationError"):
        components.pop(unused, None)
    for path, operations in schema["paths"].items():
        content = {MEDIA_TYPE: {"schema": {"$ref": _REFERENCE.format(model="Problem")}}}
        if path.startswith("/v2"):
            content = {"application/json": {"schema": {"type": "object", "required": ["error"]}}}  # type: ignore[dict-item]
        for method, operation in operations.items():
            for status, description in _PROBLEMS.items():
                gated = status != "404" if method == "post" else status == "503" and path.startswith("/api")
                if gated or status in operation["responses"]:
                    operation["responses"][status] = {"description": description, "content": content}
    return schema
