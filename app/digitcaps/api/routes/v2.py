"""The Open Inference Protocol, as Triton, KServe and their clients speak it."""

from typing import Annotated

import numpy as np
from fastapi import APIRouter, Depends, Path, Request, Response
from pydantic import BaseModel

from digitcaps.api import bodies
from digitcaps.api.openapi import takes
from digitcaps.api.problems import RefusalError
from digitcaps.api.service import ServiceDep
from digitcaps.api.tensors import (
    JSON_LENGTH_HEADER,
    InferBody,
    InferReply,
    TensorFacts,
    read_request,
    write_reply,
)
from digitcaps.engine.engine import capsule_lengths
from digitcaps.imaging import SIZE
from digitcaps.networks.capsnet import CLASSES, DIGIT_DIMS
from digitcaps.predictions import MODEL_NAMES, ModelName

router = APIRouter(prefix="/v2", tags=["open inference protocol"])

_VERSION = "1"
_MODEL = "/models/{model}"
_VERSIONED = f"{_MODEL}/versions/{_VERSION}"


class ServerFacts(BaseModel):
    name: str
    version: str
    extensions: list[str]


class ModelMetadata(BaseModel):
    name: str
    versions: list[str]
    platform: str
    inputs: list[TensorFacts]
    outputs: list[TensorFacts]


async def _model(model: Annotated[str, Path(json_schema_extra={"enum": list(MODEL_NAMES)})]) -> ModelName:
    for name in MODEL_NAMES:
        if name == model:
            return name
    raise RefusalError(404, "not_found", f"There is no such model. Use one of {', '.join(MODEL_NAMES)}.")


Model = Annotated[ModelName, Depends(_model)]


@router.get("")
async def server_metadata(request: Request) -> ServerFacts:
    return ServerFacts(name="digitcaps", version=request.app.version, extensions=["binary_tensor_data"])


@router.get("/health/live")
async def server_live() -> dict[str, bool]:
    return {"live": True}


@router.get("/health/ready", responses={503: {}})
async def server_ready(service: ServiceDep) -> dict[str, bool]:
    service.check_ready()
    return {"ready": True}


@router.get(_MODEL, responses={404: {}})
@router.get(_VERSIONED, include_in_schema=False)
async def model_metadata(model: Model) -> ModelMetadata:
    outputs = [TensorFacts(name="scores", shape=[-1, CLASSES])]
    if model == "capsnet":
        outputs.append(TensorFacts(name="vectors", shape=[-1, CLASSES, DIGIT_DIMS]))
    inputs = [TensorFacts(name="pixels", shape=[-1, 1, SIZE, SIZE])]
    return ModelMetadata(name=model, versions=[_VERSION], platform="pytorch", inputs=inputs, outputs=outputs)


@router.get(f"{_MODEL}/ready", responses={404: {}, 503: {}})
@router.get(f"{_VERSIONED}/ready", include_in_schema=False)
async def model_ready(model: Model, service: ServiceDep) -> dict[str, str | bool]:
    service.check_ready()
    return {"name": model, "ready": True}


@router.post(
    f"{_MODEL}/infer", response_model=InferReply, responses={404: {}}, openapi_extra=takes(InferBody, None)
)
@router.post(f"{_VERSIONED}/infer", include_in_schema=False)
async def infer(model: Model, request: Request, service: ServiceDep) -> Response:
    """Run a model on pixels as they are. Tensors may be JSON or binary, in both directions."""
    json_length = request.headers.get(JSON_LENGTH_HEADER)
    body, images = await bodies.parse(request, service, lambda raw: read_request(raw, json_length))
    outputs = np.array(await service.outputs(model, images))
    results = (
        {"scores": capsule_lengths(outputs), "vectors": outputs}
        if model == "capsnet"
        else {"scores": outputs}
    )
    return write_reply(body, model, _VERSION, results)
