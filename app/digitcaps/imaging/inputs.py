"""Each way of giving a picture, to a digit."""

import base64
from collections.abc import Iterable, Sequence
from typing import Any
from urllib.parse import unquote

import cv2
import numpy as np
from numpy.typing import NDArray

from digitcaps.imaging.arrays import Box, Picture, shrink, u8
from digitcaps.imaging.colour import grey, over_backdrop
from digitcaps.imaging.decode import MAX_PIXELS, WORKING_SIDE, check_sides, decode, previews
from digitcaps.imaging.errors import InputError, NoInkError, TooLargeError
from digitcaps.imaging.normalize import SINGLE, Digit, Frame, Ink
from digitcaps.imaging.normalize import normalize as normalize_ink
from digitcaps.imaging.plain import read_plain
from digitcaps.imaging.search import search

Pixels = Sequence[Sequence[float]] | Sequence[float] | NDArray[Any]

_LARGE_ENOUGH = 30  # pixels
_FROM_URL_SAFE = bytes.maketrans(b"-_", b"+/")
_SHAPE = "Pixels must be rows of numbers, all of one length, or {} numbers in one flat list."


def from_file(data: bytes, *, normalize: bool = True, frame: Frame = SINGLE) -> Digit:
    """Read an image file. Without `normalize` it must fit the frame, and is taken as it shows on black."""
    if normalize:
        return _read(previews(data), frame)
    return _untouched(grey(over_backdrop(decode(data), 0)), 255, frame.size)


def decode_base64(text: str) -> bytes:
    """Read a data URL or bare base64, in either alphabet, with or without padding and line breaks."""
    text = text.strip()
    if text[:5].lower() == "data:":
        text = unquote(text.partition(",")[2])
    try:
        letters = text.encode("ascii").translate(_FROM_URL_SAFE, b" \t\r\n").rstrip(b"=")
        return base64.b64decode(letters + b"=" * (-len(letters) % 4), validate=True)
    except ValueError:
        raise InputError(
            "The image is not valid base64. Send the file's bytes as base64 or a data URL."
        ) from None


def from_pixels(pixels: Pixels, *, normalize: bool = True, frame: Frame = SINGLE) -> Digit:
    """Read rows of numbers, or 784 flat: from 0 to 1 if none exceeds 1, else from 0 to 255."""
    values = _rows(pixels, frame.size)
    lowest, highest = values.min(), values.max()
    if not 0 <= lowest <= highest <= 255:  # false for NaN too
        raise InputError("Pixels must be numbers from 0 to 1 or from 0 to 255, with no NaN or infinity.")
    white = 1 if highest <= 1 else 255
    if not normalize:
        return _untouched(values, white, frame.size)
    if values.dtype not in (np.uint8, np.float32, np.float64):
        values = values.astype(np.float32)
    return _read([shrink(u8(cv2.convertScaleAbs(values, alpha=255 / white)), WORKING_SIDE)[0]], frame)


def _read(sizes: Iterable[Picture], frame: Frame) -> Digit:
    """Read the first size of a picture that shows the digit large enough, or else the last that shows it."""
    ink = None
    for picture in sizes:
        if (found := _find_ink(picture)) is not None:
            ink = found
            if Box.around(ink).extent >= _LARGE_ENOUGH:
                break
    if ink is None:
        raise NoInkError
    return normalize_ink(ink, frame)


def _find_ink(picture: Picture) -> Ink | None:
    ink = read_plain(picture)
    return search(picture) if ink is None else ink


def _rows(pixels: Pixels, size: int) -> NDArray[Any]:
    try:
        values = np.asarray(pixels)
    except (TypeError, ValueError):
        raise InputError(_SHAPE.format(size * size)) from None
    if values.shape == (size * size,):
        values = values.reshape(size, size)
    if values.ndim != 2 or not values.size or values.dtype.kind not in "buif":
        raise InputError(_SHAPE.format(size * size))
    if values.size > MAX_PIXELS:
        raise TooLargeError(f"There are {values.size:,} pixels. Send at most {MAX_PIXELS:,}.")
    check_sides(*values.shape[::-1])
    return values


def _untouched(values: NDArray[Any], white: int, size: int) -> Digit:
    if values.shape != (size, size):
        raise InputError(
            f"With normalize=false the input must be {size}×{size}. Resize it, or leave normalize on."
        )
    if not values.any():
        raise NoInkError
    return np.asarray(values.astype(np.float32) / white, np.float32)
