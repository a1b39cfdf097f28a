"""The dependencies through which every route takes a digit, in any form."""

import codecs
from collections.abc import AsyncIterator, Callable
from contextlib import nullcontext
from functools import partial
from typing import Annotated, Any, TypeVar

from fastapi import Depends, Query, Request

from digitcaps import imaging
from digitcaps.api import bodies
from digitcaps.api.schemas import MAX_BATCH, BatchBody, DigitBody
from digitcaps.api.service import Service, ServiceDep, Upload
from digitcaps.imaging import (
    MAX_POINTS,
    PAIR,
    SINGLE,
    Digit,
    Frame,
    InputError,
    TooLargeError,
    UnsupportedImageError,
)

Given = TypeVar("Given", bound=DigitBody)

Normalize = Annotated[
    bool, Query(description="False feeds a picture of the model's own size, light on dark, untouched.")
]

# Inputs past these take over a few milliseconds, and go to the slow lane.
_LIGHT_PIXELS = 640 * 640
_LIGHT_BYTES = 2**18
_LIGHT_POINTS = 2000
_FEW_NUMBERS = bodies.QUICK_TO_PARSE // 2  # a number and its comma take two bytes or more


def file_upload(data: bytes, normalize: bool, frame: Frame = SINGLE) -> Upload:
    heavy = len(data) > _LIGHT_BYTES or imaging.pixel_count(data) > _LIGHT_PIXELS
    return Upload(partial(imaging.from_file, data, normalize=normalize, frame=frame), heavy)


def json_upload(body: DigitBody, normalize: bool, frame: Frame = SINGLE) -> Upload:
    if body.image is not None:
        return file_upload(imaging.decode_base64(body.image), normalize, frame)
    if body.pixels is not None:
        read = partial(imaging.from_pixels, body.pixels, normalize=normalize, frame=frame)
        if sum(len(row) if isinstance(row, list) else 1 for row in body.pixels) <= _FEW_NUMBERS:
            return Upload(read)
        # So many floats are too large to keep in a queue, and their body is already in the slow lane.
        digit = read()
        return Upload(lambda: digit)
    assert body.strokes is not None
    if not normalize:
        raise InputError("Strokes have no size in pixels. Leave normalize on, or send a picture or pixels.")
    heavy = sum(map(len, body.strokes)) > _LIGHT_POINTS
    return Upload(partial(imaging.from_strokes, body.strokes, body.pen_width, frame), heavy)


def parse_digit(schema: type[Given], body: bytes) -> Given:
    # Each point and each stroke opens one bracket, so far too many show without parsing.
    if body.count(b"[") > 2 * MAX_POINTS + 8 and b'"strokes"' in body:
        raise TooLargeError(f"The strokes hold over {MAX_POINTS:,} points. Send at most that many.")
    return bodies.check(schema, bodies.load_json(body))


async def given_file(request: Request) -> bytes:
    if bodies.is_multipart(request):
        files = await bodies.file_parts(request)
        if len(files) > 1:
            raise InputError("This route takes one file. Send several to /api/predict/batch.")
        return files[0]
    data = await request.body()
    if not data:
        raise InputError("The body is empty. Send a picture file, or JSON with image, pixels or strokes.")
    if data[:64].removeprefix(codecs.BOM_UTF8).lstrip().startswith(b"{"):
        raise UnsupportedImageError(
            "The body is not a picture. For JSON, set Content-Type: application/json."
        )
    return data


async def _given(request: Request, normalize: bool, frame: Frame) -> Upload:
    if not bodies.is_json(request):
        return file_upload(await given_file(request), normalize, frame)
    service: Service = request.app.state.service
    return await bodies.parse(
        request, service, lambda body: json_upload(parse_digit(DigitBody, body), normalize, frame)
    )


async def _upload(request: Request, normalize: Normalize = True) -> Upload:
    return await _given(request, normalize, SINGLE)


async def _digit(request: Request, service: ServiceDep, normalize: Normalize = True) -> Digit:
    return await service.read(await _given(request, normalize, SINGLE))


async def _pair(request: Request, service: ServiceDep, normalize: Normalize = True) -> Digit:
    return await service.read(await _given(request, normalize, PAIR))


UploadDep = Annotated[Upload, Depends(_upload)]
DigitDep = Annotated[Digit, Depends(_digit)]
PairDep = Annotated[Digit, Depends(_pair)]


def _item(make: Callable[[], Upload]) -> Upload | InputError:
    try:
        return make()
    except InputError as error:
        return error.with_traceback(None)


def _json_batch(body: bytes, normalize: bool) -> list[Upload | InputError]:
    inputs = bodies.check(BatchBody, bodies.load_json(body)).inputs
    if len(inputs) > MAX_BATCH:
        raise TooLargeError(bodies.TOO_MANY_ITEMS)

    def upload(value: Any) -> Upload:
        return json_upload(bodies.check(DigitBody, value), normalize)

    return [_item(partial(upload, value)) for value in inputs]


async def _batch(
    request: Request, service: ServiceDep, normalize: Normalize = True
) -> AsyncIterator[list[Upload | InputError]]:
    if bodies.is_json(request):
        large = len(await request.body()) > bodies.QUICK_TO_PARSE
        async with service.large_batch if large else nullcontext():
            yield await bodies.parse(request, service, lambda body: _json_batch(body, normalize))
    elif bodies.is_multipart(request):
        files = await bodies.file_parts(request)
        yield await service.run(lambda: [file_upload(data, normalize) for data in files], bulk=True)
    else:
        raise InputError(
            'Send JSON {"inputs": [...]} with Content-Type: application/json, or repeated `file` parts.'
        )


BatchDep = Annotated[list[Upload | InputError], Depends(_batch, scope="function")]
