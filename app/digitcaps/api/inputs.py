"""The dependencies through which every route takes a digit, in any form."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Any, TypeVar

from fastapi import Depends, Query, Request

from digitcaps import imaging
from digitcaps.api import bodies
from digitcaps.api.schemas import MAX_BATCH, BatchBody, DigitBody
from digitcaps.api.service import Service, ServiceDep, Upload
from digitcaps.imaging import MAX_POINTS, SIZE, Digit, InputError, TooLargeError, UnsupportedImageError

Given = TypeVar("Given", bound=DigitBody)

Normalize = Annotated[
    bool, Query(description=f"False feeds a {SIZE}×{SIZE} input, light on dark, to the model untouched.")
]

# Inputs past these take over a few milliseconds, and go to the slow lane.
_LIGHT_PIXELS = 640 * 640
_LIGHT_BYTES = 2**18
_LIGHT_POINTS = 2000


def file_upload(data: bytes, normalize: bool) -> Upload:
    heavy = len(data) > _LIGHT_BYTES or imaging.pixel_count(data) > _LIGHT_PIXELS
    return Upload(partial(imaging.from_file, data, normalize=normalize), heavy)


def json_upload(body: DigitBody, normalize: bool) -> Upload:
    if body.image is not None:
        return Upload(partial(imaging.from_base64, body.image, normalize=normalize), heavy=True)
    if body.pixels is not None:
        # Read at once, as a list of Python floats is ten times the size of the text it came from.
        if (
            len(body.pixels) != SIZE * SIZE
            and sum(len(row) for row in body.pixels if isinstance(row, list)) > 2**15
        ):
            digit = imaging.from_pixels(body.pixels, normalize=normalize)
            return Upload(lambda: digit)
        return Upload(partial(imaging.from_pixels, body.pixels, normalize=normalize))
    assert body.strokes is not None
    if not normalize:
        raise InputError(f"Strokes have no size in pixels. Leave normalize on, or send {SIZE}×{SIZE} pixels.")
    heavy = sum(map(len, body.strokes)) > _LIGHT_POINTS
    return Upload(partial(imaging.from_strokes, body.strokes, body.pen_width), heavy)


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
    if data.startswith(b"{"):
        raise UnsupportedImageError(
            "The body is not a picture. For JSON, set Content-Type: application/json."
        )
    return data


async def _upload(request: Request, normalize: Normalize = True) -> Upload:
    if bodies.is_json(request):
        service: Service = request.app.state.service
        return await bodies.parse(
            request, service, lambda body: json_upload(parse_digit(DigitBody, body), normalize)
        )
    return file_upload(await given_file(request), normalize)


UploadDep = Annotated[Upload, Depends(_upload)]


async def _digit(upload: UploadDep, service: ServiceDep) -> Digit:
    return await service.read(upload)


DigitDep = Annotated[Digit, Depends(_digit)]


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
) -> list[Upload | InputError]:
    if bodies.is_json(request):
        return await bodies.parse(request, service, lambda body: _json_batch(body, normalize))
    if not bodies.is_multipart(request):
        raise InputError(
            'Send JSON {"inputs": [...]} with Content-Type: application/json, or repeated `file` parts.'
        )
    files = await bodies.file_parts(request)
    return await service.run(lambda: [file_upload(data, normalize) for data in files], bulk=True)


BatchDep = Annotated[list[Upload | InputError], Depends(_batch)]
