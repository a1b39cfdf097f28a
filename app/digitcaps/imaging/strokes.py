"""Pen strokes in any units to ink."""

import math
from collections.abc import Sequence
from itertools import accumulate, chain, pairwise

import cv2
import numpy as np
from numpy.typing import NDArray

from digitcaps.imaging.errors import InputError, NoInkError, TooLargeError
from digitcaps.imaging.normalize import SINGLE, THINNEST_STROKE, Digit, Frame, Ink, normalize

Strokes = Sequence[Sequence[Sequence[float]]]

MAX_POINTS = 20_000
_CANVAS = 120
_DEFAULT_PEN = 2.5  # MNIST's typical stroke, in output pixels
_SUBPIXEL_BITS = 4
_SHAPE = "Each stroke must be a list of points, and each point a pair of numbers, [x, y]."


def from_strokes(strokes: Strokes, pen_width: float | None = None, frame: Frame = SINGLE) -> Digit:
    """Read `[[[x, y], ...], ...]`, y pointing down. `pen_width` is in the same units as the points."""
    return normalize(draw_strokes(strokes, pen_width, frame), frame)


def draw_strokes(strokes: Strokes, pen_width: float | None = None, frame: Frame = SINGLE) -> Ink:
    points = _points(strokes)
    if pen_width is not None and not 0 < pen_width < math.inf:
        raise InputError("The pen's width must be a number above 0, in the units of the points.")
    # Halved first, so that the span between two finite numbers cannot overflow.
    points = points / 2 - points.min(axis=0) / 2
    half_span = float(points.max())
    if pen_width is None or not half_span:
        pen = _DEFAULT_PEN / frame.box
    else:
        pen = max(1 / (1 + 2 * (half_span / pen_width)), THINNEST_STROKE / frame.box)
    if half_span:
        points /= half_span
    points = points * _CANVAS * (1 - pen) + _CANVAS * pen / 2 + 2
    fixed = np.rint(points * (1 << _SUBPIXEL_BITS)).astype(np.int32)
    bounds = pairwise(accumulate((len(stroke) for stroke in strokes), initial=0))
    # OpenCV draws nothing for a lone point, so that is doubled.
    lines = [
        fixed[start:end] if end - start > 1 else fixed[[start, start]] for start, end in bounds if end > start
    ]
    ink = np.zeros((_CANVAS + 4, _CANVAS + 4), np.uint8)
    cv2.polylines(ink, lines, False, 255, round(_CANVAS * pen) - 1, cv2.LINE_8, _SUBPIXEL_BITS)
    return ink


def _points(strokes: Strokes) -> NDArray[np.float64]:
    try:
        count = sum(len(stroke) for stroke in strokes)
    except TypeError:
        raise InputError(_SHAPE) from None
    if count > MAX_POINTS:
        raise TooLargeError(f"The strokes hold {count:,} points. Send at most {MAX_POINTS:,}.")
    if not count:
        raise NoInkError
    try:
        points = np.array(list(chain.from_iterable(strokes)), np.float64)
    except (TypeError, ValueError, OverflowError):
        raise InputError(_SHAPE) from None
    if points.shape != (count, 2):
        raise InputError(_SHAPE)
    if not np.isfinite(points).all():
        raise InputError("The strokes hold NaN or infinity. Send finite coordinates.")
    return points
