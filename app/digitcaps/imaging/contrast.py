"""How much darker than its paper each pixel is, under uneven light."""

from typing import NamedTuple

import cv2
import numpy as np

from digitcaps.imaging.arrays import Plane, pad, quantiles, square, u8

BOLD = 90
"""More contrast than most shadows, or the grain of a table."""


class Contrast(NamedTuple):
    plane: Plane
    """As it would be under even light."""
    seen: Plane
    """As it is in the picture."""
    floor: float
    """The level that noise reaches."""


def darkness(plane: Plane, reach: int, *, shaded: bool) -> Contrast:
    """Closing fills in all that is narrower than `reach`, and leaves the edges of shadows and sheets."""
    margin = reach // 2 + 1
    padded = pad(plane, margin, cv2.BORDER_REPLICATE)
    paper = u8(cv2.morphologyEx(padded, cv2.MORPH_CLOSE, square(reach))[margin:-margin, margin:-margin])
    contrast = u8(cv2.subtract(paper, plane))
    low, grain = quantiles(contrast[::2], 0.12, 0.45)
    floor = 3 + 2.7 * (grain - low)
    seen = u8(cv2.subtract(contrast, np.full_like(contrast, grain)))
    if not shaded:
        return Contrast(seen, seen, floor)
    # A shadow dims the ink's contrast as much as it dims the paper.
    lit = quantiles(paper[::4, ::4], 0.7)[0] + 1
    even = cv2.divide(seen, cv2.max(paper, np.full_like(paper, lit // 2 + 1)), scale=lit)
    return Contrast(u8(even), seen, floor)


def standing_out(plane: Plane) -> Plane:
    """How much darker than the commonest shade around. Ink stands out; the gaps between strokes do not."""
    height, width = plane.shape
    step = max(height, width) // 64 + 1
    small = np.ascontiguousarray(plane[step // 2 % height :: step, step // 2 % width :: step])
    reach = max(small.shape) // 5 + 1
    median = cv2.medianBlur(pad(small, reach, cv2.BORDER_REFLECT), 2 * reach + 1)[reach:-reach, reach:-reach]
    return u8(cv2.subtract(cv2.resize(median, (width, height), interpolation=cv2.INTER_LINEAR), plane))


def edges(plane: Plane) -> Plane:
    """How much lighter than the darkest spot nearby. Paper is so on all sides of ink, but not of a shadow."""
    return u8(cv2.subtract(plane, cv2.erode(plane, square(9))))


def smooth(plane: Plane) -> Plane:
    return u8(cv2.GaussianBlur(plane, (3, 3), 0.7)) if max(plane.shape) > 48 else plane
