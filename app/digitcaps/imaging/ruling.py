"""Ruled lines, grids and frames: finding them, and taking them out from under the ink."""

from statistics import median
from typing import NamedTuple

import cv2
import numpy as np

from digitcaps.imaging.arrays import Plane, square, u8
from digitcaps.imaging.contrast import Contrast

_MOST_TILT = np.radians(20)
_ANGLE_STEP = np.radians(0.4)
_SHORTEST = 0.3  # of the picture
_SHORTEST_PIXELS = 36
_SLENDERNESS = 22  # length over thickness
_MOST_LINES = 80
_REACH = 6  # pixels examined on each side of a line


class Line(NamedTuple):
    upright: bool
    start: tuple[float, float]
    end: tuple[float, float]
    length: int
    thickness: float
    strength: float
    spans: bool
    """Whether it runs from one edge of the picture to another."""


def find_lines(contrast: Contrast) -> list[Line]:
    """The long, thin, straight lines that are roughly level or upright."""
    plane, _, floor = contrast
    return _level_lines(plane, floor, False) + _level_lines(u8(cv2.transpose(plane)), floor, True)


def printed(lines: list[Line]) -> list[Line]:
    """Those that no digit would hold: lines across the whole picture, and a ruling's or a frame's many."""
    level = [line for line in lines if not line.upright]
    upright = [line for line in lines if line.upright]
    if len(level) < 4 and len(upright) < 5 and not (_encloses(level, upright) and _encloses(upright, level)):
        return [line for line in lines if line.spans]
    # A digit has straight strokes too, but they are shorter and bolder than the page's lines.
    strength = median(line.strength for line in lines)
    length = {way: median(line.length for line in family or lines) for way, family in enumerate((level, upright))}
    if len(upright) < 2 and level:  # a margin line is as long as the page
        length[True] = _spread(level)
    return [
        line
        for line in lines
        if line.spans or line.length > 0.85 * length[line.upright] or line.strength < 1.25 * strength
    ]


def _spread(family: list[Line]) -> float:
    positions = [line.start[not line.upright] for line in family]
    return max(positions) - min(positions)


def _encloses(family: list[Line], across: list[Line]) -> bool:
    return bool(family and across) and _spread(family) > 0.8 * median(line.length for line in across)


def erase(ruled: Contrast, lines: list[Line]) -> Contrast:
    """Remove what is no stronger than the line that it lies on, then mend the strokes that crossed."""
    if not lines:
        return ruled
    contrast, _, floor = ruled
    layers = np.zeros((2, *contrast.shape), np.uint8)
    for line in sorted(lines, key=lambda line: line.strength):
        ends = np.rint(np.array([line.start, line.end]) * 16).astype(np.int32)
        strength = min(1.35 * line.strength + floor, 255)
        for thickness, share in ((line.thickness + 4, 0.45), (line.thickness + 1.5, 1)):
            cv2.polylines(layers[int(line.upright)], [ends], False, strength * share, round(thickness), cv2.LINE_8, 4)
    ruling = cv2.add(layers[0], layers[1])
    kept = cv2.bitwise_and(contrast, cv2.compare(contrast, ruling, cv2.CMP_GT))
    gap = round(median(line.thickness for line in lines)) + 4
    mended = cv2.morphologyEx(kept, cv2.MORPH_CLOSE, square(gap))
    return ruled._replace(plane=u8(cv2.min(contrast, mended)))


def _level_lines(contrast: Plane, floor: float, upright: bool) -> list[Line]:
    height, width = contrast.shape
    shortest = max(_SHORTEST * width, _SHORTEST_PIXELS)
    if width < shortest or height < 3:
        return []
    smooth = u8(cv2.blur(contrast, (5, 1)))
    crest = (smooth > floor) & (smooth >= cv2.dilate(smooth, np.ones((5, 1), np.uint8)))
    crest[1:] &= smooth[1:] > smooth[:-1]
    found = cv2.HoughLines(
        crest.view(np.uint8), 1.5, _ANGLE_STEP, int(0.6 * shortest),
        min_theta=np.pi / 2 - _MOST_TILT, max_theta=np.pi / 2 + _MOST_TILT,
    )
    if found is None:
        return []
    lines = []
    x = np.arange(width, dtype=np.float32)
    unclaimed = cv2.dilate(crest.view(np.uint8), np.ones((3, 1), np.uint8))
    distance, angle = found.reshape(-1, found.shape[-1])[: 20 * _MOST_LINES, :2].T[:, :, None]
    paths = (distance - x * np.cos(angle)) / np.sin(angle)
    # Most peaks are slanted echoes of a stronger line, so each line claims its crest from the rest.
    samples = np.rint(paths[:, ::4]).clip(0, height - 1).astype(np.intp) * width + np.arange(0, width, 4)
    for _ in range(_MOST_LINES):
        alive = unclaimed.take(samples).sum(axis=1) * 4 > 0.6 * shortest
        if not alive.any():
            break
        paths, samples = paths[alive], samples[alive]
        path, paths, samples = paths[0], paths[1:], samples[1:]
        if (line := _trace(smooth, path, floor, shortest, upright)) is not None:
            lines.append(line)
            cv2.line(unclaimed, (0, round(path[0])), (width - 1, round(path[-1])), 0, 5)
    return lines


def _trace(contrast: Plane, path: np.ndarray, floor: float, shortest: float, upright: bool) -> Line | None:
    """Measure the longest unbroken stretch along a path, if that is a line."""
    height, width = contrast.shape
    slope = float(path[-1] - path[0]) / (width - 1)
    shear = np.array([[1, 0, 0], [slope, 1, path[0] - _REACH]], np.float64)
    strip = cv2.warpAffine(contrast, shear, (width, 2 * _REACH + 1), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
    along = strip[_REACH - 1 : _REACH + 2].max(axis=0)
    inked = np.flatnonzero(along > 0.7 * floor)
    if len(inked) < 0.7 * shortest:
        return None
    breaks = np.flatnonzero(np.diff(inked) > max(4, width / 25))
    firsts, lasts = inked[np.append(0, breaks + 1)], inked[np.append(breaks, -1)]
    longest = int((lasts - firsts).argmax())
    first, last = int(firsts[longest]), int(lasts[longest])
    length = last - first + 1
    # A low quantile sees the line itself where strokes run along it.
    rank = int(0.35 * length)
    across = np.sort(strip[:, first : last + 1], axis=1, kind="stable")[:, rank].astype(np.float32)
    strength = float(np.sort(along[first : last + 1])[rank])
    if length < shortest or across.max() < 0.6 * floor:
        return None
    core = across * (across > 0.3 * across.max())
    thickness = float(core.sum() / core.max())
    if thickness > min(length / _SLENDERNESS, 1.6 * _REACH):
        return None
    middle = float(core @ np.arange(-_REACH, _REACH + 1) / core.sum())
    ends = [(float(x), float(path[0]) + slope * x + middle) for x in (first - 2, last + 2)]
    spans = all(min(x, width - 1 - x) < width / 50 or min(y, height - 1 - y) < 2 < abs(slope) * length for x, y in ends)
    start, end = ((y, x) if upright else (x, y) for x, y in ends)
    return Line(upright, start, end, length, thickness, strength, spans)
