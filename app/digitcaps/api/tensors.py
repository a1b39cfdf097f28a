"""The Open Inference Protocol's bodies: JSON, optionally followed by raw little-endian tensors."""

from typing import Annotated, Any, Literal

import numpy as np
from fastapi import Response
from pydantic import BaseModel, ConfigDict, Field

from digitcaps.api import bodies
from digitcaps.api.replies import JsonReply
from digitcaps.api.schemas import MAX_BATCH, MOST_FIELDS, Body
from digitcaps.engine.encoders import Array
from digitcaps.imaging import SIZE, InputError, TooLargeError

JSON_LENGTH_HEADER = "Inference-Header-Content-Length"


class _WithParameters(Body):
    parameters: dict[str, Any] = Field({}, max_length=MOST_FIELDS)


class InputTensor(_WithParameters):
    name: Literal["pixels"]
    datatype: Literal["FP32"]
    shape: Annotated[list[int], Field(min_length=4, max_length=4)]
    data: list[Any] | None = Field(default=None, description="Flat or nested, from 0 to 1.")


class WantedOutput(_WithParameters):
    name: Literal["scores", "vectors"]


_RING = [float(5 < np.hypot(x - 14, (y - 14) * 0.8) < 8) for y in range(SIZE) for x in range(SIZE)]
_EXAMPLE: dict[str, Any] = {"name": "pixels", "datatype": "FP32", "shape": [1, 1, SIZE, SIZE], "data": _RING}


class InferBody(_WithParameters):
    model_config = ConfigDict(json_schema_extra={"examples": [{"inputs": [_EXAMPLE]}]})

    id: Annotated[str, Field(max_length=256)] | None = None
    inputs: Annotated[list[InputTensor], Field(min_length=1, max_length=1)]
    outputs: list[WantedOutput] = Field([], max_length=2)


class TensorFacts(BaseModel):
    name: str
    datatype: str = "FP32"
    shape: list[int]


class OutputTensor(TensorFacts):
    data: list[float]


class InferReply(BaseModel):
    model_name: str
    model_version: str
    id: str | None = None
    outputs: list[OutputTensor]


def read_request(body: bytes, json_length: str | None) -> tuple[InferBody, Array]:
    """The request, and its pictures as [B, 28, 28]."""
    split = len(body)
    if json_length is not None:
        if not (json_length.isdecimal() and len(json_length) < 10 and int(json_length) <= len(body)):
            raise InputError(f"{JSON_LENGTH_HEADER} must be the length in bytes of the body's JSON part.")
        split = int(json_length)
    request = bodies.check(InferBody, bodies.load_json(body[:split]))
    tensor = request.inputs[0]
    count, *picture = tensor.shape
    if count > MAX_BATCH:
        raise TooLargeError(bodies.TOO_MANY_ITEMS)
    if count < 1 or picture != [1, SIZE, SIZE]:
        raise InputError(f"The shape of `pixels` must be [batch, 1, {SIZE}, {SIZE}].")
    values = _values(tensor, body[split:])
    if values.size != count * SIZE * SIZE:
        raise InputError(f"The shape needs {count * SIZE * SIZE:,} values, and {values.size:,} were sent.")
    if not 0 <= values.min() <= values.max() <= 1:  # false for NaN too
        raise InputError("`pixels` must be from 0 to 1, with no NaN. Divide bytes by 255.")
    return request, values.astype(np.float32).reshape(count, SIZE, SIZE)


def _values(tensor: InputTensor, raw: bytes) -> np.ndarray:
    if tensor.data is None:
        if tensor.parameters.get("binary_data_size") != len(raw) or len(raw) % 4:
            raise InputError("Give `data`, or a `binary_data_size` equal to the FP32 bytes after the JSON.")
        return np.frombuffer(raw, "<f4")
    if raw:
        raise InputError("Give `data` or binary data, not both.")
    try:
        # As objects first: numpy would size every element to fit the longest string among them.
        values = np.array(tensor.data, object)
        if values.ndim <= len(tensor.shape) and set(map(type, values.flat)) <= {int, float}:
            return values.astype(np.float64)
    except ValueError:
        pass
    raise InputError("`data` must hold only numbers, flat or nested evenly.")


def write_reply(request: InferBody, model: str, version: str, results: dict[str, Array]) -> Response:
    all_binary = request.parameters.get("binary_data_output")
    wanted: dict[str, Any] = {
        output.name: output.parameters.get("binary_data", all_binary) for output in request.outputs
    }
    outputs, raw = [], []
    for name, binary in (wanted or dict.fromkeys(results, all_binary)).items():
        if name not in results:
            raise InputError(f"The model {model} has no output `{name}`. Ask for `scores`.")
        values = results[name].astype("<f4")
        data = {"parameters": {"binary_data_size": values.nbytes}} if binary else {"data": values.ravel()}
        outputs.append({"name": name, "datatype": "FP32", "shape": values.shape, **data})
        raw += [values.tobytes()] if binary else []
    echo = {} if request.id is None else {"id": request.id}
    reply = JsonReply({"model_name": model, "model_version": version, **echo, "outputs": outputs})
    if not raw:
        return reply
    headers = {JSON_LENGTH_HEADER: str(len(reply.body))}
    return Response(b"".join([reply.body, *raw]), headers=headers, media_type="application/octet-stream")
