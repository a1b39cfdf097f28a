"""The few array types and operations that every step shares."""

from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

Picture = NDArray[np.uint8]
"""Rows of grey, RGB or RGBA pixels."""

Plane = NDArray[np.uint8]
"""Rows of single values."""


class Box(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def around(cls, mask_or_points: NDArray[Any]) -> "Box":
        left, top, width, height = cv2.boundingRect(mask_or_points)
        return cls(left, top, left + width, top + height)

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def extent(self) -> int:
        return max(self.right - self.left, self.bottom - self.top)

    def cut(self, picture: Picture) -> Picture:
        return picture[self.top : self.bottom, self.left : self.right]

    def grown(self, margin: int, within: Picture) -> "Box":
        height, width = within.shape[:2]
        left, top, right, bottom = self
        return Box(
            max(left - margin, 0),
            max(top - margin, 0),
            min(right + margin, width),
            min(bottom + margin, height),
        )

    def union(self, other: "Box") -> "Box":
        return Box(*map(min, self[:2], other[:2]), *map(max, self[2:], other[2:]))

    def gap(self, other: "Box") -> int:
        """The distance between two boxes; negative where they overlap."""
        return max(
            self.left - other.right, other.left - self.right, self.top - other.bottom, other.top - self.bottom
        )

    def sides_touched(self, picture: Picture) -> tuple[bool, bool, bool, bool]:
        height, width = picture.shape[:2]
        return self.left == 0, self.top == 0, self.right == width, self.bottom == height

    def edges_touched(self, picture: Picture) -> int:
        return sum(self.sides_touched(picture))


def u8(array: NDArray[Any]) -> Plane:
    """OpenCV's annotations forget that it keeps the element type."""
    return np.asarray(array, np.uint8)


def above(plane: Plane, level: float) -> Plane:
    return u8(cv2.threshold(plane, level, 255, cv2.THRESH_BINARY)[1])


def square(side: int) -> Plane:
    return np.ones((side | 1, side | 1), np.uint8)


def pad(plane: Plane, margin: int, border: int = cv2.BORDER_CONSTANT) -> Plane:
    return u8(cv2.copyMakeBorder(plane, margin, margin, margin, margin, border))


def count_above(plane: Plane, level: float) -> int:
    return cv2.countNonZero(above(plane, level))


def resize(picture: Picture, scale: float) -> Picture:
    height, width = (max(1, round(length * scale)) for length in picture.shape[:2])
    if scale > 1 / 4:
        method = cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR
        return u8(cv2.resize(picture, (width, height), interpolation=method))
    # Exact halving is many times quicker than averaging over any other ratio.
    picture, _ = shrink(picture, 8 * max(width, height))
    return _halve(_halve(u8(cv2.resize(picture, (4 * width, 4 * height), interpolation=cv2.INTER_LINEAR))))


def shrink(picture: Picture, side: int) -> tuple[Picture, int]:
    """Halve until no side is longer than `side`. Also gives the factor."""
    factor = 1
    while max(picture.shape[:2]) > side:
        picture = _halve(picture)
        factor *= 2
    return picture, factor


def _halve(picture: Picture) -> Picture:
    height, width = max(picture.shape[0] // 2, 1), max(picture.shape[1] // 2, 1)
    return u8(cv2.resize(picture[: 2 * height, : 2 * width], (width, height), interpolation=cv2.INTER_AREA))


def quantiles(plane: Plane, *shares: float, mask: Plane | None = None) -> list[int]:
    """For each share, the value that so many of the pixels do not exceed."""
    up_to = cv2.calcHist([plane], [0], mask, [256], [0, 256]).ravel().cumsum()
    return [int(up_to.searchsorted(share * up_to[-1])) for share in shares]
