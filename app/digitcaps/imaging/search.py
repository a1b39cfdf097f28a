"""Finding the writing in a photo or a screenshot: locate it in an overview, then read it close up."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import cv2

from digitcaps.imaging.arrays import Box, Histogram, Picture, Plane, above, resize, shrink, square, u8
from digitcaps.imaging.colour import Hue, opaque, project, telling_hue
from digitcaps.imaging.contrast import Contrast, darkness, edges, smooth, standing_out
from digitcaps.imaging.errors import NoInkError
from digitcaps.imaging.marks import Mark, find_marks, gather, is_speck, isolate
from digitcaps.imaging.normalize import Ink, full_strength, stretch
from digitcaps.imaging.ruling import Line, erase, find_lines, printed

_OVERVIEW_SIDE = 512
_CLOSE_UP_EXTENT = 100
_LEAST_CONTRAST = 10
_TRIES = 3
_RIVALS = 24  # how many of the largest marks may be the digit


class View(NamedTuple):
    """A way to look at a picture so that the ink is the darker."""

    hue: Hue | None
    inverted: bool

    def of(self, picture: Picture) -> Plane:
        plane = project(picture, self.hue)
        return u8(cv2.bitwise_not(plane)) if self.inverted else plane


class Evidence(NamedTuple):
    standing_out: Plane
    edges: Plane


class Find(NamedTuple):
    score: float
    group: list[Mark]
    box: Box


class Candidate(NamedTuple):
    find: Find
    view: View
    ruling: list[Line]


def search(picture: Picture) -> Ink:
    picture = opaque(picture)
    overview, factor = shrink(picture, _OVERVIEW_SIDE)
    ranked = sorted(_candidates(overview), key=lambda candidate: -candidate.find.score)
    for candidate in ranked[:_TRIES]:
        if (ink := _close_up(picture, candidate, factor)) is not None:
            return ink
    raise NoInkError


def _candidates(overview: Picture) -> Iterator[Candidate]:
    side = max(overview.shape[:2])
    hue = telling_hue(overview)
    for weights in [None] if hue is None else [None, hue]:
        for inverted in (False, True):
            view = View(weights, inverted)
            plane = smooth(view.of(overview))
            evidence = Evidence(standing_out(plane), edges(plane))
            lines = None
            # A narrow reach ignores shadows; a wide one sees a fat marker.
            for reach in (max(side // 28, 7), max(side // 5, 11)):
                contrast = darkness(plane, reach, shaded=not inverted)
                if cv2.min(contrast.plane, evidence.standing_out).max() < 1.5 * contrast.floor:
                    continue
                if lines is None:
                    lines = printed(find_lines(contrast))
                if candidate := _candidate(contrast, lines, evidence, view):
                    yield candidate


def _candidate(contrast: Contrast, lines: list[Line], evidence: Evidence, view: View) -> Candidate | None:
    find = _best(_marks(erase(contrast, lines)), evidence, contrast.floor)
    # One or two lines may be the digit's own: a tall 1, or the straight strokes of a tight crop.
    if 0 < len(lines) < 3 and (whole := _best(_marks(contrast), evidence, contrast.floor)):
        if find is None or find.score < whole.score / 4:
            own = len(lines) == 1 and lines[0].upright
        else:
            as_bold = min(line.strength for line in lines) > 0.7 * find.group[0].strength
            own = as_bold and find.box.height > 0.9 * len(contrast.plane)
        if own:
            return Candidate(whole, view, [])
    return find and Candidate(find, view, lines)


def _marks(contrast: Contrast) -> list[Mark]:
    """What rises clearly above the noise, less the halo around anything stronger."""
    plane, floor = contrast
    nearby_peak = cv2.dilate(plane, square(max(max(plane.shape) // 16, 7)))
    mask = cv2.bitwise_and(above(plane, floor), cv2.compare(plane, nearby_peak >> 2, cv2.CMP_GT))
    marks = find_marks(u8(mask))
    for mark in marks:
        mark.strength = mark.mean(plane)
    return [mark for mark in marks if mark.strength > 1.25 * floor]


def _best(marks: list[Mark], evidence: Evidence, floor: float) -> Find | None:
    """The group of marks that looks most like writing."""
    scored = ((_score(mark, evidence, floor), mark) for mark in marks[:_RIVALS])
    score, main = max(scored, key=lambda pair: pair[0], default=(0, None))
    if main is None or score <= 0:
        return None
    allowed = main.box.edges_touched(evidence.edges) + 1
    inside = [mark for mark in marks if mark.box.edges_touched(evidence.edges) + mark.is_blob <= allowed]
    return Find(score, *gather(main, inside))


def _score(mark: Mark, evidence: Evidence, floor: float) -> float:
    height, width = evidence.edges.shape
    box = mark.box
    clear = min(mark.strength, 1.5 * mark.mean(evidence.standing_out), 1.5 * mark.outline_level(evidence.edges))
    if clear < 0.6 * floor or mark.is_panel:
        return 0
    size = min(mark.length, 3 * box.extent) * math.pow(mark.pen, 0.3)
    off_centre = max(abs((box.left + box.right) / width - 1), abs((box.top + box.bottom) / height - 1))
    doubts = (
        (mark.is_blob, 0.3),
        (mark.is_lump, 0.1),
        (mark.is_tangle, 0.1),
        (mark.is_straight, 0.15),
        (box.width > 3 * box.height, 0.15),
        (box.edges_touched(evidence.edges) > 0, 0.15),
    )
    trust = (clear / mark.strength) * math.prod(weight for doubt, weight in doubts if doubt)
    return (clear - 0.6 * floor) * size * trust * (1 - 0.6 * off_centre**2)


def _close_up(picture: Picture, candidate: Candidate, factor: int) -> Ink | None:
    """Read a candidate again from the full picture, with settings that suit its size and pen."""
    (_, group, box), view, ruling = candidate
    size = factor * max(box.height, group[0].box.extent, box.width // 4)
    region = Box(*(edge * factor for edge in box)).grown(size // 2 + 8 * factor, picture)
    scale = min(_CLOSE_UP_EXTENT / size, 1)
    plane = resize(view.of(region.cut(picture)), scale)
    size = round(size * scale)
    if size > 24:
        plane = smooth(plane)
    pen = group[0].pen * factor * scale
    contrast = darkness(plane, round(max(3.5 * pen, size / 8, 7)), shaded=not view.inverted)
    # What is longer than the digit is not part of it.
    lines = [line for line in find_lines(contrast) if line.length > 1.2 * size or (line.spans and ruling)]
    contrast = erase(contrast, lines)

    def cuts(mark: Mark) -> int:
        """On how many sides a mark runs on beyond the close-up."""
        touched = zip(mark.box.sides_touched(plane), region.sides_touched(picture), strict=True)
        return sum(here and not outermost for here, outermost in touched)

    marks = [mark for mark in _marks(contrast) if cuts(mark) < 1 + (mark.length > size and not mark.is_straight)]
    evidence = Evidence(contrast.plane, edges(plane))
    find = _best(marks, evidence, contrast.floor)
    if find is None:
        return None
    group, box = gather(find.group[0], [mark for mark in find.group if not cuts(mark)])
    level = full_strength(Histogram(isolate(contrast.plane, group)))
    if level < max(_LEAST_CONTRAST, 2 * contrast.floor) or is_speck(group, box, max(picture.shape[:2]) * scale):
        return None
    if not _is_writing(group, box, evidence):
        return None
    return isolate(stretch(contrast.plane, max(0.12 * level, 0.6 * contrast.floor), level), group)


def _is_writing(group: list[Mark], box: Box, evidence: Evidence) -> bool:
    main = group[0]
    if main.is_lump or (box.width > 4 * box.height and len(group) < 3):
        return False
    return main.outline_level(evidence.edges) > 0.3 * main.strength
