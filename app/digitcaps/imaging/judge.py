"""Which of the marks in a cluttered picture is the writing."""

import math
from typing import NamedTuple

import cv2

from digitcaps.imaging.arrays import Box, Plane, above, square, u8
from digitcaps.imaging.contrast import BOLD, Contrast
from digitcaps.imaging.marks import Mark, find_marks, gather

_RIVALS = 12  # how many of the largest marks may be the digit
_LEAST_CLARITY = 0.45


class Evidence(NamedTuple):
    """Two checks on contrast, from `contrast.standing_out` and `contrast.edges`."""

    standing_out: Plane
    edges: Plane


class Find(NamedTuple):
    score: float
    group: list[Mark]
    """The best mark, then those that go with it."""
    box: Box
    trust: float
    """From 0 to 1: how little speaks against the best mark."""


def visible_marks(contrast: Contrast, halo: float = 0.25) -> list[Mark]:
    """What rises clearly above the noise, and above a share, `halo`, of the strongest mark nearby."""
    plane, seen, floor = contrast
    nearby_peak = cv2.dilate(plane, square(max(round(max(plane.shape) * halo / 4), 7)))
    mask = cv2.bitwise_and(
        above(u8(cv2.min(plane, seen)), floor),
        cv2.compare(plane, cv2.convertScaleAbs(nearby_peak, alpha=halo), cv2.CMP_GT),
    )
    return [mark for mark in find_marks(u8(mask), plane) if mark.strength > 1.25 * floor]


def best_writing(marks: list[Mark], contrast: Contrast, evidence: Evidence) -> Find | None:
    rivals = [(_trust(mark, contrast, evidence), mark) for mark in marks[:_RIVALS]]
    trust, main = max(rivals, key=lambda rival: rival[0] * _weight(rival[1], contrast), default=(0, None))
    if main is None or not trust:
        return None
    allowed = main.box.edges_touched(contrast.plane) + 1
    group, box = gather(
        main, [m for m in marks if m.box.edges_touched(contrast.plane) + m.is_blob <= allowed]
    )
    clear = [
        mark for mark in group if mark is main or _clarity(mark, contrast, evidence) > _LEAST_CLARITY * 0.7
    ]
    if len(clear) < len(group):
        group, box = gather(main, clear)
    return Find(trust * _weight(main, contrast), group, box, trust)


def _weight(mark: Mark, contrast: Contrast) -> float:
    """Bold and long marks count for most."""
    return (
        (mark.strength - 0.6 * contrast.floor)
        * min(mark.length, 3 * mark.box.extent)
        * math.pow(mark.pen, 0.3)
    )


def _clarity(mark: Mark, contrast: Contrast, evidence: Evidence) -> float:
    """The share of a mark's contrast that its surroundings bear out."""
    borne_out = min(mark.mean(evidence.standing_out), mark.rim_level(evidence.edges))
    return min(1.4 * borne_out / max(mark.mean(contrast.seen), 1), 1)


def _trust(mark: Mark, contrast: Contrast, evidence: Evidence) -> float:
    """Each sign that a mark is something other than writing costs a factor."""
    clarity = _clarity(mark, contrast, evidence)
    if clarity < _LEAST_CLARITY or mark.is_panel:
        return 0
    height, width = contrast.plane.shape
    box = mark.box
    off_centre: float = max(abs((box.left + box.right) / width - 1), abs((box.top + box.bottom) / height - 1))
    doubts = (
        (mark.is_blob, 0.3),
        (mark.is_stout, 0.2),
        (mark.is_lump, 0.2),
        (mark.is_circle, 0.15),
        (mark.is_tangle, 0.1),
        (mark.is_convex, 0.4),
        (mark.is_straight, 0.3),
        (mark.is_rectilinear, 0.05),
        (box.width > 3 * box.height, 0.15),
        (box.edges_touched(contrast.plane) > 0, 0.3 if mark.strength > BOLD else 0.15),
        (box.edges_touched(contrast.plane) > 1, 0.4),
    )
    benefit: float = math.prod(weight for doubt, weight in doubts if doubt)
    return benefit * clarity**2 * (1 - 0.6 * off_centre**2)
