"""Connected marks: which look like writing, and which belong together."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from digitcaps.imaging.arrays import Box, Plane, quantiles, square, u8

_MOST_MARKS = 80
_MOST_EDGES = 16_000
_LONGEST_DIGIT = 5.5  # the pen's path, in heights of the digit


@dataclass(slots=True)
class Mark:
    outlines: list[NDArray[Any]]
    """The outer one, then the holes."""
    box: Box
    area: float
    length: float
    """Of the pen's path: half the outlines."""
    strength: float = 1.0
    encircles: bool = False
    """Whether it is a ring drawn round other writing."""

    @property
    def pen(self) -> float:
        return self.area / self.length

    @property
    def is_blob(self) -> bool:
        return self.box.extent < 3 * self.pen

    @property
    def is_convex(self) -> bool:
        return self.area > 0.92 * cv2.contourArea(self.outlines[0]) and _solidity(self.outlines[0]) > 0.88

    @property
    def is_circle(self) -> bool:
        """Whether it is rounder than a hand could draw."""
        return _roundness(self.outlines[0]) > 0.95

    @property
    def is_stout(self) -> bool:
        return self.pen > self.box.extent / 8 and _solidity(self.outlines[0]) > 0.7

    @property
    def is_lump(self) -> bool:
        """Whether it is solid and convex, and yet too broad for a 1."""
        breadth, length = sorted(cv2.minAreaRect(self.outlines[0])[1])
        return breadth > 0.36 * length and self.is_convex

    @property
    def is_tangle(self) -> bool:
        return self.length > _LONGEST_DIGIT * self.box.extent

    @property
    def is_straight(self) -> bool:
        thickness, length = sorted(cv2.minAreaRect(self.outlines[0])[1])
        return thickness < length / 16

    @property
    def is_rectilinear(self) -> bool:
        """Whether it runs exactly along the pixel grid, as the parts of a window do."""
        corners = self.outlines[0][:, 0]
        sides = np.abs(corners - np.roll(corners, 1, axis=0))
        lengths = sides.max(axis=1)
        along_grid = (sides.min(axis=1) == 0) & (lengths > max(self.box.extent / 10, 20))
        return bool(lengths[along_grid].sum() > 0.85 * lengths.sum())

    @property
    def is_panel(self) -> bool:
        """Whether this is a frame, a sheet or a badge: something that writing goes in."""
        outline, *holes = self.outlines
        if self.encircles:
            return True
        if min(self.box.width, self.box.height) < max(16, self.box.extent / 4):
            return False
        filled = cv2.contourArea(outline)
        if filled < 0.45 * self.box.width * self.box.height or _solidity(outline) < 0.95:
            return False
        hole = max(holes, key=cv2.contourArea, default=None)
        hollow = 0 if hole is None else cv2.contourArea(hole) / filled
        if hole is not None and hollow > 0.02 and self.is_circle and _roundness(hole) < 0.75:
            return True
        corners = cv2.approxPolyDP(outline, 0.07 * self.box.extent, True)
        width, height = cv2.minAreaRect(outline)[1]
        four_sided = len(corners) == 4 and cv2.contourArea(corners) > 0.94 * filled
        if not four_sided and filled < 0.94 * width * height:
            return False
        # A square-cornered 0 or 8 is upright and bold, and so is a fat 1.
        upright = self.box.width < 0.8 * self.box.height and self.pen > self.box.extent / 16
        return not (upright and (hollow > 0.15 or (hole is None and self.box.width < self.box.height / 2)))

    def mean(self, plane: Plane) -> float:
        return float(cv2.mean(self.box.cut(plane), self._mask(self.box))[0])

    def rim_level(self, plane: Plane) -> int:
        """The value that is reached most of the way round, just outside the mark."""
        box = self.box.grown(2, plane)
        near = cv2.dilate(self._mask(box), square(3))
        rim = u8(cv2.subtract(cv2.dilate(near, square(3)), near))
        return quantiles(box.cut(plane), 0.25, mask=rim)[0]

    def _mask(self, box: Box) -> Plane:
        mask = np.zeros((box.height, box.width), np.uint8)
        cv2.fillPoly(mask, self.outlines, 255, offset=(-box.left, -box.top))
        return mask


def find_marks(mask: Plane, contrast: Plane | None = None) -> list[Mark]:
    """The marks in a mask, largest first, each with its mean `contrast` as its strength."""
    # Tracing takes time quadratic in the number of holes, so grain is smoothed and a mere pattern left alone.
    if _is_busy(mask):
        mask = u8(cv2.medianBlur(mask, 3))
        if _is_busy(mask):
            return []
    contours, tree = cv2.findContours(mask, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    if not contours:
        return []
    outlines: dict[int, list[NDArray[Any]]] = {}
    for index, (contour, parent) in enumerate(zip(contours, tree[0, :, 3].tolist(), strict=True)):
        outlines.setdefault(index if parent < 0 else parent, []).append(contour)
    largest = sorted(outlines.values(), key=lambda found: -cv2.arcLength(found[0], True))[:_MOST_MARKS]
    marks = sorted(map(_measure, largest), key=lambda mark: -mark.area)
    if contrast is not None:
        for mark in marks:
            mark.strength = mark.mean(contrast)
    for mark in marks[:3]:
        mark.encircles = any(_encircles(mark, other) for other in marks[:6] if other is not mark)
    return marks


def _is_busy(mask: Plane) -> bool:
    return mask.shape[1] > 1 and cv2.norm(mask[:, 1:], mask[:, :-1], cv2.NORM_L1) > 255 * _MOST_EDGES


def _encircles(ring: Mark, inner: Mark) -> bool:
    if (
        len(ring.outlines) < 2
        or ring.box.width < 0.8 * ring.box.height
        or ring.box.union(inner.box) != ring.box
    ):
        return False
    if inner.strength < 0.7 * ring.strength:
        return False
    centre = (inner.box.left + inner.box.right) / 2, (inner.box.top + inner.box.bottom) / 2
    within = any(cv2.pointPolygonTest(hole, centre, False) > 0 for hole in ring.outlines[1:])
    return within and inner.box.height > 0.3 * ring.box.height and _roundness(ring.outlines[0]) > 0.7


def _measure(outlines: list[NDArray[Any]]) -> Mark:
    # Outlines run through the middles of pixels, so half a pixel is added all round.
    length = sum(cv2.arcLength(outline, True) for outline in outlines) / 2
    area = cv2.contourArea(outlines[0]) - sum(map(cv2.contourArea, outlines[1:]))
    return Mark(outlines, Box.around(outlines[0]), area + length + 1, length + 2)


def _solidity(outline: NDArray[Any]) -> float:
    return cv2.contourArea(outline) / max(cv2.contourArea(cv2.convexHull(outline)), 1)


def _roundness(outline: NDArray[Any]) -> float:
    return cv2.contourArea(outline) / max(np.pi * cv2.minEnclosingCircle(outline)[1] ** 2, 1)


def gather(main: Mark, marks: Sequence[Mark]) -> tuple[list[Mark], Box]:
    """A mark with its detached strokes and the other digits of its number, and their box."""
    group, box, area = [main], main.box, main.area
    others = [
        mark
        for mark in marks
        if mark is not main and mark.strength > 0.3 * main.strength and mark.box.extent < 4 * main.box.extent
    ]
    while joining := [mark for mark in others if _belongs(mark, main, group, box, area)]:
        for mark in joining:
            group.append(mark)
            box = box.union(mark.box)
        area = min(sum(mark.area for mark in group), 2 * main.area)
        others = [mark for mark in others if not any(mark is joined for joined in joining)]
    return group, box


def _belongs(mark: Mark, main: Mark, group: list[Mark], box: Box, area: float) -> bool:
    size = max(box.height, main.box.extent)
    gap = mark.box.gap(box) / size
    if gap > 1.5:
        return False
    overlap = min(mark.box.bottom, box.bottom) - max(mark.box.top, box.top)
    if overlap > 0.45 * box.height and mark.box.height < 1.8 * size and _is_alike(mark, main):
        return not mark.is_panel  # on the same line of writing
    same_pen = mark.strength > 0.85 * main.strength and 0.6 < mark.pen / main.pen < 1.6
    if mark.is_rectilinear and not (same_pen and len(mark.outlines) == 1):
        return False
    if mark.box.extent > size and (mark.is_rectilinear or mark.box.union(box) == mark.box):
        return False
    if gap > 0.45 or mark.box.extent > 2.2 * size or mark.pen > 2.2 * main.pen + 1:
        return False
    # The smaller a piece, the nearer it must lie; a round one is more likely dirt.
    share = mark.area / area / (3 if mark.is_blob else 1)
    if share < 0.003 + 0.3 * gap or (gap > 0.1 and mark.strength < 0.5 * main.strength):
        return False
    return _distance(mark, group) / size < min(0.05 + 3 * share, 0.5) and not mark.is_panel


def _is_alike(mark: Mark, main: Mark) -> bool:
    if mark.is_blob or (mark.is_rectilinear and mark.box.height > 1.15 * main.box.height):
        return False
    if mark.box.union(main.box) == mark.box:
        return False
    return 0.35 < mark.pen / main.pen < 2.5 and mark.strength > 0.55 * main.strength


def _distance(mark: Mark, group: list[Mark]) -> float:
    own, theirs = (
        np.concatenate([part.outlines[0][:: len(part.outlines[0]) // 60 + 1, 0] for part in parts]).astype(
            np.float32
        )
        for parts in ([mark], group)
    )
    nearest = min(group, key=lambda part: part.box.gap(mark.box))
    # Straight stretches of an outline have no points of their own.
    to_side = max(
        cv2.pointPolygonTest(nearest.outlines[0], point, True) for point in own[:: len(own) // 6 + 1].tolist()
    )
    return min(float(np.sqrt(((own[:, None] - theirs) ** 2).sum(axis=2).min())), abs(to_side))


def footprint(
    group: Sequence[Mark], plane: Plane, margin: int, scale: float = 1, offset: tuple[float, float] = (0, 0)
) -> Plane:
    """A mask of the marks and a margin round them, on a plane that may be a scaled part of their own."""
    mask = np.zeros_like(plane)
    for mark in group:
        cv2.fillPoly(
            mask, [((outline + 0.5) * scale + offset).astype(np.int32) for outline in mark.outlines], 255
        )
    return u8(cv2.dilate(mask, square(2 * margin + 1)))


def isolate(ink: Plane, group: Sequence[Mark]) -> Plane:
    """Only these marks' ink, soft edges included."""
    return u8(cv2.bitwise_and(ink, footprint(group, ink, 1)))


def is_speck(group: Sequence[Mark], box: Box, side: float) -> bool:
    """Whether a group is dirt, in a picture whose longer side is `side`."""
    if box.extent < min(6, side / 4):
        return True
    return box.extent < side / 25 and all(mark.length < 5.5 * mark.pen for mark in group)
