"""Finding the writing in a photo or a screenshot: locate it in an overview, then read it close up."""

from collections.abc import Iterator
from typing import NamedTuple

import cv2

from digitcaps.imaging.arrays import Box, Histogram, Picture, Plane, resize, shrink, square, u8
from digitcaps.imaging.colour import Hue, opaque, project, telling_hue
from digitcaps.imaging.contrast import Contrast, darkness, edges, smooth, standing_out
from digitcaps.imaging.errors import NoInkError
from digitcaps.imaging.judge import Evidence, Find, best_writing, visible_marks
from digitcaps.imaging.marks import Mark, footprint, is_speck, isolate
from digitcaps.imaging.normalize import Ink, full_strength, stretch
from digitcaps.imaging.ruling import Line, erase, find_lines, printed

_OVERVIEW_SIDE = 512
_CLOSE_UP_EXTENT = 100
_LEAST_CONTRAST = 10
_TRIES = 3
_WELL_SEEN = 50  # pixels of the overview


class View(NamedTuple):
    """A way to look at a picture so that the ink is the darker."""

    hue: Hue | None
    inverted: bool

    def of(self, picture: Picture) -> Plane:
        plane = project(picture, self.hue)
        return u8(cv2.bitwise_not(plane)) if self.inverted else plane


class Candidate(NamedTuple):
    find: Find
    view: View
    ruled: bool
    """Whether lines were erased to find it."""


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
                if cv2.min(contrast.seen, evidence.standing_out).max() < 1.5 * contrast.floor:
                    continue
                if lines is None:
                    lines = printed(find_lines(contrast))
                if candidate := _candidate(contrast, lines, evidence, view):
                    yield candidate


def _candidate(contrast: Contrast, lines: list[Line], evidence: Evidence, view: View) -> Candidate | None:
    marks = visible_marks(erase(contrast, lines))
    if len(lines) > 2:
        # Lines that only cross a corner are too short to be found.
        faint = 1.5 * max(line.strength for line in lines[:5])
        marks = [mark for mark in marks if mark.strength > faint or not mark.box.edges_touched(contrast.plane)]
    find = best_writing(marks, contrast, evidence)
    # One or two lines may be the digit's own: a tall 1, or the straight strokes of a tight crop.
    if 0 < len(lines) < 3 and (whole := best_writing(visible_marks(contrast), contrast, evidence)):
        if find is None or find.score < whole.score / 4:
            own = len(lines) == 1 and lines[0].upright
        else:
            as_bold = min(line.strength for line in lines) > 0.7 * find.group[0].strength
            own = as_bold and find.box.height > 0.9 * len(contrast.plane)
        if own:
            return Candidate(whole, view, ruled=False)
    return None if find is None else Candidate(find, view, ruled=bool(lines))


def _close_up(picture: Picture, candidate: Candidate, factor: int) -> Ink | None:
    """Read a candidate again from the full picture, with settings that suit its size and pen."""
    (_, group, box), view, ruled = candidate
    main = group[0]
    located = Box(*(edge * factor for edge in box))
    size = max(located.height, main.box.extent * factor, located.width // 4)
    region = located.grown(size // 2 + 8 * factor, picture)
    scale = min(_CLOSE_UP_EXTENT / size, 1)
    located = Box(*(round((edge - start) * scale) for edge, start in zip(located, region[:2] * 2, strict=True)))
    size = round(size * scale)

    plane = resize(view.of(region.cut(picture)), scale)
    plane = smooth(plane) if size > 24 else plane
    reach = round(max(3.5 * main.pen * factor * scale, size / 8, 7))
    contrast = darkness(plane, reach, shaded=not view.inverted)
    lines = [line for line in find_lines(contrast) if line.length > 1.45 * size or (line.spans and ruled)]
    contrast = erase(contrast, lines)
    if box.extent > _WELL_SEEN:  # the overview saw its lines whole, and has already told them from the ink
        known = footprint(group, plane, size // 30 + 1, factor * scale, (-region.left * scale, -region.top * scale))
        inked = contrast._replace(plane=u8(cv2.bitwise_and(contrast.plane, known)))
    else:
        inked = contrast

    def runs_off(mark: Mark) -> bool:
        touched = zip(mark.box.sides_touched(plane), region.sides_touched(picture), strict=True)
        ends = sum(here and not outermost for here, outermost in touched)
        return ends > (mark.box.gap(located) < -size / 3 and not mark.is_straight)  # a digit may trail a line

    marks = [mark for mark in visible_marks(inked) if mark.box.gap(located) < size / 5 and not runs_off(mark)]
    find = best_writing(marks, contrast, Evidence(contrast.seen, edges(plane)))
    if find is None or find.box.extent < size / 2 or is_speck(find.group, find.box, max(picture.shape[:2]) * scale):
        return None
    writing = isolate(contrast.plane, find.group)
    level = full_strength(Histogram(writing))
    around = Histogram(contrast.plane, u8(cv2.dilate(writing, square(5)) == 0)).quantile(0.85)
    if level < max(_LEAST_CONTRAST, 2 * contrast.floor, 0.35 * main.strength, 2.5 * around) or not _is_writing(find, plane):
        return None
    return stretch(writing, max(0.12 * level, 0.6 * contrast.floor), level)


def _is_writing(find: Find, plane: Plane) -> bool:
    _, group, box = find
    if group[0].is_lump or box.extent < min(10, len(plane) / 3):
        return False
    streaks = sum(mark.area for mark in group if mark.box.width > 2.5 * mark.box.height)
    return streaks < 0.6 * sum(mark.area for mark in group) and sum(mark.length for mark in group) < 7 * box.extent
