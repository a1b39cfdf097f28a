"""File bytes to the picture that a viewer shows."""

import io

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps, UnidentifiedImageError

from digitcaps.imaging.errors import InputError, TooLargeError, UnsupportedImageError

MAX_PIXELS = 64_000_000
IMAGE_SUFFIXES = frozenset(
    [".png", ".jpg", ".jpeg", ".webp", ".gif", ".bmp", ".tif", ".tiff", ".avif", ".heic", ".heif"]
)
_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF", "AVIF")


def pixel_count(data: bytes) -> int:
    try:
        width, height = Image.open(io.BytesIO(data), formats=_FORMATS).size
    except Exception:
        return 0
    return width * height


def decode(data: bytes) -> NDArray[np.uint8]:
    if pixel_count(data) > MAX_PIXELS:
        raise TooLargeError("The picture is over 64 megapixels. Send a smaller one.")
    try:
        image = ImageOps.exif_transpose(Image.open(io.BytesIO(data), formats=_FORMATS))
        white = Image.new("RGBA", image.size, "white")
        return np.asarray(Image.alpha_composite(white, image.convert("RGBA")).convert("L"))
    except UnidentifiedImageError:
        raise UnsupportedImageError("This is not a supported image. Send a PNG or JPEG.") from None
    except Exception:
        raise InputError("The image file is damaged. Save it again.") from None
