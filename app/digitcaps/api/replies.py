"""Arrays to JSON and PNG replies."""

import io
from typing import Any

import numpy as np
import orjson
from fastapi import Response
from numpy.typing import NDArray
from PIL import Image

PNG_REPLY: dict[int | str, dict[str, Any]] = {200: {"content": {"image/png": {}}}}
"""For the `responses` of a route that can also answer with a picture."""


class JsonReply(Response):
    """Writes dataclasses and numpy arrays directly. A route's `response_model` documents the result."""

    media_type = "application/json"

    def render(self, content: Any) -> bytes:
        return orjson.dumps(content, default=_other_array, option=orjson.OPT_SERIALIZE_NUMPY)


def _other_array(array: NDArray[Any]) -> Any:
    return array.tolist()  # orjson itself takes only contiguous ones


def grey_levels(pictures: NDArray[np.float32]) -> NDArray[np.uint8]:
    """From 0–1 to the integers 0–255 that replies hold."""
    return np.rint(pictures * 255).astype(np.uint8)


def png_reply(picture: NDArray[np.float32]) -> Response:
    file = io.BytesIO()
    Image.fromarray(grey_levels(picture)).save(file, "PNG", compress_level=1)
    return Response(file.getvalue(), media_type="image/png")
