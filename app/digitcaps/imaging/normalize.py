"""Ink of any size to MNIST's conventions: fitted to 20×20 and centred by mass in 28×28."""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from digitcaps.imaging.arrays import Box, Plane, above, count_above, pad, quantiles, resize, u8
from digitcaps.imaging.errors import NoInkError

Ink = NDArray[np.uint8]
"""How much ink each pixel holds: 0 for paper, 255 for a full stroke."""

Digit = NDArray[np.float32]
"""What the models read: 28×28, light on dark, from 0 to 1."""


class Frame(NamedTuple):
    size: int
    """The side of the picture that a model reads."""
    box: int
    """The side of the square that the ink is fitted to."""


SINGLE = Frame(28, 20)
PAIR = Frame(36, 24)  # two 20 px digits, each shifted up to 4 px, usually span about this much
SIZE = SINGLE.size
THINNEST_STROKE = 2.1  # in output pixels; most of MNIST's strokes are wider
_OVERSAMPLING = 4
_CORE = 0.65  # the quantile of the inked pixels that counts as full strength
FAINT = 24  # fainter ink is the halo of a stroke and does not count towards the digit's extent


def full_strength(contrast: Plane) -> int:
    """The contrast of a full stroke: that of the strokes' cores, and not of their darkest spot."""
    peak = int(contrast.max())
    cores = above(contrast, 0.4 * peak)
    if count_above(contrast, peak - 1) > (1 - _CORE) * cv2.countNonZero(cores):
        return peak  # as in any drawing, and quicker than a histogram
    return quantiles(contrast, _CORE, mask=cores)[0]


def stretch(contrast: Plane, floor: float, level: float) -> Ink:
    """Contrast with the paper to ink: none up to `floor`, full from `level`."""
    if (floor, level) == (0, 255):
        return contrast
    gain = 255 / (level - floor)
    return u8(cv2.addWeighted(contrast, gain, contrast, 0, -floor * gain))


def normalize(ink: Ink, frame: Frame = SINGLE) -> Digit:
    """Crop, thicken a thin pen, fit and centre. Grey levels are kept, as blurred photos need them."""
    box = Box.around(above(ink, FAINT))
    if not box.width:
        raise NoInkError
    ink = box.cut(ink)
    # Resampling would only blur a digit that already fits, give or take a faint last row.
    fitted = ink if frame.box - 1 <= box.extent <= frame.box else _fit(_thicken(ink, frame.box), frame.box)
    return _centre(fitted, frame.size)


def _fit(ink: Ink, side: int) -> Ink:
    return resize(ink, side / max(ink.shape))


def _stroke_width(ink: Ink) -> float:
    """A stroke's area is its width times half its outline."""
    padded = pad(ink, 1)
    across = cv2.norm(padded[:, 1:], padded[:, :-1], cv2.NORM_L1)
    down = cv2.norm(padded[1:], padded[:-1], cv2.NORM_L1)
    outline = (across + down) * np.pi / 4  # steps along the axes overstate a curve by 4/π
    return float(2 * cv2.sumElems(ink)[0] / outline)


def _thicken(ink: Ink, box: int) -> Ink:
    side = box * _OVERSAMPLING
    width = _stroke_width(ink) * side / max(ink.shape)
    # Growing the stroke grows the digit too: (width + growth) / (side + growth) is the share wanted.
    share = THINNEST_STROKE / box
    radius = round((share * side - width) / (1 - share) / 2)
    if radius < 1:
        return ink
    small = _fit(ink, side)
    # Shrinking fades a line narrower than a pixel, so its strength is restored before it grows.
    small = u8(cv2.convertScaleAbs(small, alpha=max(1.0, 1.5 / width)))
    offsets = np.arange(-radius, radius + 1) ** 2
    disc = (offsets[:, None] + offsets <= radius * (radius + 0.8)).astype(np.uint8)
    return u8(cv2.dilate(pad(small, radius), disc))


def _centre(fitted: Ink, size: int) -> Digit:
    """Shift by whole pixels, as MNIST did, so that the centre of mass lands on the middle pixel."""
    height, width = fitted.shape
    moments = cv2.moments(fitted)
    if not moments["m00"]:
        raise NoInkError
    top = min(max(round(size / 2 - moments["m01"] / moments["m00"]), 0), size - height)
    left = min(max(round(size / 2 - moments["m10"] / moments["m00"]), 0), size - width)
    digit = np.zeros((size, size), np.float32)
    digit[top : top + height, left : left + width] = fitted / np.float32(fitted.max())
    return digit
