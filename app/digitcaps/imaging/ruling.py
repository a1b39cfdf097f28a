"""Ruled lines, grids and frames: finding them, and taking them out from under the ink."""

from statistics import median
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from digitcaps.imaging.arrays import Picture, Plane, above, square, u8
from digitcaps.imaging.contrast import BOLD, Contrast

_MOST_TILT = np.radians(20)
_MOST_SKEW = 0.12  # between two lines of one page, seen in perspective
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
    tilt: float
    """Clockwise from level or upright, as a slope."""
    ends_at_edge: int

    @property
    def spans(self) -> bool:
        return self.ends_at_edge == 2


def find_lines(contrast: Contrast, cover: Plane | None = None) -> list[Line]:
    """The long, thin, straight lines that are roughly level or upright.

    `cover` shows ink too broad to appear in `contrast`, under which a line may carry on.
    """
    plane, _, floor = contrast
    both = u8(cv2.merge([plane, plane if cover is None else cover]))
    return _level_lines(both, floor, False) + _level_lines(u8(cv2.transpose(both)), floor, True)


def printed(lines: list[Line]) -> list[Line]:
    """Those that no digit would hold: lines across the whole picture, and a ruling's or a frame's many."""
    level = [line for line in lines if not line.upright]
    upright = [line for line in lines if line.upright]
    if len(level) < 4 and len(upright) < 5 and not (_encloses(level, upright) and _encloses(upright, level)):
        return [line for line in lines if line.spans]
    strength = median(line.strength for line in lines)
    tilt = median(line.tilt for line in lines)

    def is_printed(line: Line) -> bool:
        """A digit has straight strokes too, but they are shorter, bolder or askew."""
        family, across = (upright, level) if line.upright else (level, upright)
        usual = max(median(other.length for other in family) if len(family) > 1 else 0, _spread(across))
        if abs(line.tilt - tilt) > _MOST_SKEW:
            return False
        if line.strength < 1.25 * strength:
            return line.ends_at_edge > 0 or line.length > 0.6 * usual or line.strength < 0.9 * strength
        return line.length > 0.85 * usual and (line.upright or _has_twin(line, family))

    return [line for line in lines if line.spans or is_printed(line)]


def _has_twin(line: Line, family: list[Line]) -> bool:
    return any(other is not line and other.strength > line.strength / 2 for other in family)


def _spread(family: list[Line]) -> float:
    positions = [line.start[not line.upright] for line in family]
    return max(positions, default=0) - min(positions, default=0)


def _encloses(family: list[Line], across: list[Line]) -> bool:
    return bool(family and across) and _spread(family) > 0.8 * median(line.length for line in across)


def erase(contrast: Contrast, lines: list[Line]) -> Contrast:
    """Take the lines out, keeping whatever on them is darker or thicker than they are."""
    if not lines:
        return contrast
    families = [[line for line in lines if line.upright == upright] for upright in (False, True)]
    bands = [_band(family, contrast) for family in families]
    darker = cv2.bitwise_and(
        contrast.plane, cv2.compare(contrast.plane, cv2.add(bands[0], bands[1]), cv2.CMP_GT)
    )
    kept = contrast.plane
    for family, band in zip(families, bands, strict=True):
        if family:
            depth = round(1.3 * max(line.thickness for line in family) + 2) | 1
            across = np.ones((1, depth) if family[0].upright else (depth, 1), np.uint8)
            thicker = cv2.morphologyEx(kept, cv2.MORPH_OPEN, across, borderValue=0)
            kept = u8(cv2.min(kept, cv2.max(cv2.max(darker, thicker), cv2.bitwise_not(above(band, 0)))))
    gap = round(median(line.thickness for line in lines)) + 3
    mended = cv2.morphologyEx(kept, cv2.MORPH_CLOSE, square(gap))
    return contrast._replace(plane=u8(cv2.min(contrast.plane, mended)))


def _band(family: list[Line], contrast: Contrast) -> Plane:
    """The most contrast that these lines could account for at each pixel."""
    band = np.zeros_like(contrast.plane)
    for widening, share in ((4, 0.45), (1.5, 1)):
        for line in sorted(family, key=lambda line: line.strength):
            ends = np.rint(np.array([line.start, line.end]) * 16).astype(np.int32)
            strength = min(1.35 * line.strength + contrast.floor, 255) * share
            cv2.polylines(band, [ends], False, strength, round(line.thickness + widening), cv2.LINE_8, 4)
    return band


def _level_lines(layers: Picture, floor: float, upright: bool) -> list[Line]:
    height, width = layers.shape[:2]
    shortest = max(_SHORTEST * width, _SHORTEST_PIXELS)
    if width < shortest or height < 3:
        return []
    layers = u8(cv2.blur(layers, (5, 1)))
    smooth = u8(cv2.extractChannel(layers, 0))
    crest = (smooth > floor) & (smooth >= cv2.dilate(smooth, np.ones((5, 1), np.uint8)))
    crest[1:] &= smooth[1:] > smooth[:-1]
    found = cv2.HoughLines(
        crest.view(np.uint8),
        1,
        _ANGLE_STEP,
        int(0.5 * shortest),
        min_theta=np.pi / 2 - _MOST_TILT,
        max_theta=np.pi / 2 + _MOST_TILT,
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
        if (line := _trace(layers, path, floor, shortest, upright)) is not None:
            lines.append(line)
            cv2.line(unclaimed, (0, round(path[0])), (width - 1, round(path[-1])), 0, 5)
    return lines


def _trace(
    layers: Picture, path: NDArray[np.float32], floor: float, shortest: float, upright: bool
) -> Line | None:
    """Measure the longest unbroken stretch along a path, if that is a line."""
    height, width = layers.shape[:2]
    slope = float(path[-1] - path[0]) / (width - 1)
    shear = np.array([[1, 0, 0], [slope, 1, path[0] - _REACH]], np.float64)
    strips = cv2.warpAffine(
        layers, shear, (width, 2 * _REACH + 1), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    )
    strip, cover = strips[..., 0], strips[_REACH, :, 1]
    along = strip[_REACH - 1 : _REACH + 2].max(axis=0)
    showing = along > 0.7 * floor
    if np.count_nonzero(showing) < 0.7 * shortest:
        return None
    inked = np.flatnonzero(showing | (cover > max(4 * floor, BOLD)))
    breaks = np.flatnonzero(np.diff(inked) > max(4, width / 25))
    firsts, lasts = inked[np.append(0, breaks + 1)], inked[np.append(breaks, -1)]
    longest = int((lasts - firsts).argmax())
    first, last = int(firsts[longest]), int(lasts[longest])
    length = last - first + 1
    # A low quantile sees the line itself where strokes run along it.
    seen = first + np.flatnonzero(showing[first : last + 1])
    if length < shortest or len(seen) < 0.45 * length:
        return None
    rank = int(0.3 * len(seen))
    across = np.sort(strip[:, seen], axis=1, kind="stable")[:, rank].astype(np.float32)
    strength = float(np.sort(along[seen])[rank])
    if across.max() < 0.6 * floor:
        return None
    core = across * (across > 0.3 * across.max())
    thickness = float(core.sum() / core.max())
    if thickness > min(length / _SLENDERNESS, 1.6 * _REACH):
        return None
    middle = float(core @ np.arange(-_REACH, _REACH + 1) / core.sum())
    ends = [(float(x), float(path[0]) + slope * x + middle) for x in (first - 2, last + 2)]
    # A line that runs along the top or the bottom does not end there.
    leaves = abs(slope) * length > 2
    at_edge = sum(
        min(x, width - 1 - x) < width / 50 or (leaves and min(y, height - 1 - y) < 2) for x, y in ends
    )
    start, end = ((y, x) if upright else (x, y) for x, y in ends)
    return Line(upright, start, end, length, thickness, strength, -slope if upright else slope, at_edge)
