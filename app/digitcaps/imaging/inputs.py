"""Each way of giving a picture, to a digit."""

import base64

import numpy as np
from numpy.typing import ArrayLike, NDArray

from digitcaps.imaging.decode import decode
from digitcaps.imaging.errors import InputError
from digitcaps.imaging.ink import find_ink
from digitcaps.imaging.normalize import SIZE, Digit
from digitcaps.imaging.normalize import normalize as normalize_ink


def from_file(data: bytes, *, normalize: bool = True) -> Digit:
    return _read(decode(data), normalize)


def from_base64(text: str, *, normalize: bool = True) -> Digit:
    try:
        data = base64.b64decode(text.rpartition(",")[2] + "==")
    except ValueError:
        raise InputError("The image is not valid base64.") from None
    return from_file(data, normalize=normalize)


def from_pixels(pixels: ArrayLike, *, normalize: bool = True) -> Digit:
    try:
        values = np.asarray(pixels, np.float32)
    except (ValueError, TypeError):
        raise InputError("Pixels must be rows of numbers, all of one length.") from None
    if values.shape == (SIZE * SIZE,):
        values = values.reshape(SIZE, SIZE)
    if values.ndim != 2 or not values.size or not 0 <= values.min() <= values.max() <= 255:
        raise InputError("Pixels must be rows of numbers from 0 to 255.")
    return _read(np.rint(values * (255 if values.max() <= 1 else 1)).astype(np.uint8), normalize)


def _read(grey: NDArray[np.uint8], normalize: bool) -> Digit:
    if normalize:
        return normalize_ink(find_ink(grey))
    if grey.shape != (SIZE, SIZE):
        raise InputError("Without normalisation the input must be 28×28.")
    return grey / np.float32(255)
