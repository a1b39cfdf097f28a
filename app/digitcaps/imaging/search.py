"""Finding the writing in a photo or a screenshot: locate it in an overview, then read it close up."""

from collections.abc import Iterator
from typing import NamedTuple

import cv2

from digitcaps.imaging.arrays import Box, Picture, Plane, count_above, quantiles, resize, shrink, square, u8
from digitcaps.imaging.colour import Hue, opaque, project, telling_hue
from digitcaps.imaging.contrast import BOLD, Contrast, darkness, edges, smooth, standing_out
from digitcaps.imaging.judge import Evidence, Find, best_writing, visible_marks
from digitcaps.imaging.marks import Mark, footprint, is_speck, isolate
from digitcaps.imaging.normalize import Ink, full_strength, stretch
from digitcaps.imaging.ruling import Line, erase, find_lines, printed

_OVERVIEW_SIDE = 320
_CLOSE_UP_EXTENT = 100
_LEAST_CONTRAST = 10
_LEAST_TRUSTED_CONTRAST = 3
# For each kind of pen: the broadest mark to look for, as a share of the picture, and how high to cut it.
# A fine pen is told from shadows by its width, and a marker by its solid colour.
_PENS = ((1 / 26, 0.25), (1 / 10, 0.45), (1 / 4, 0.6))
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
    convincing: bool = False
    """Whether it is so plainly the digit that the search can stop."""


def search(picture: Picture) -> Ink | None:
    picture = opaque(picture)
    overview_side = max(_OVERVIEW_SIDE, max(picture.shape[:2]) // 4)
    overview, _ = shrink(picture, 2 * overview_side)
    if max(overview.shape[:2]) > 1.2 * overview_side:
        overview = resize(overview, overview_side / max(overview.shape[:2]))
    factor = max(picture.shape[:2]) / max(overview.shape[:2])
    doubtful: list[Candidate] = []
    for view in _views(overview):
        for candidate in _candidates(overview, view):
            if not candidate.convincing or any(other.find.score > candidate.find.score for other in doubtful):
                doubtful.append(candidate)
            elif (ink := _close_up(picture, candidate, factor)) is not None:
                return ink
    for candidate in sorted(doubtful, key=lambda candidate: -candidate.find.score)[:_TRIES]:
        if (ink := _close_up(picture, candidate, factor)) is not None:
            return ink
    return None


def _views(overview: Picture) -> Iterator[View]:
    hue = telling_hue(overview)
    for weights in [None] if hue is None else [hue, None]:
        yield View(weights, inverted=False)
        yield View(weights, inverted=True)


def _candidates(overview: Picture, view: View) -> Iterator[Candidate]:
    side = max(overview.shape[:2])
    plane = smooth(view.of(overview))
    evidence = Evidence(standing_out(plane), edges(plane))
    contrasts = [darkness(plane, max(round(side * reach), 7), shaded=not view.inverted) for reach, _ in _PENS]
    narrow, wide = contrasts[0], contrasts[-1]
    if cv2.min(wide.seen, evidence.standing_out).max() < 1.5 * narrow.floor:
        return
    lines = printed(find_lines(narrow, wide.seen))
    known = None
    for contrast, (_, halo) in zip(contrasts, _PENS, strict=True):
        if known is not None and cv2.subtract(contrast.seen, known).max() < max(
            contrast.floor, known.max() / 4
        ):
            continue  # reaching further shows nothing new
        known = contrast.seen
        candidate = _candidate(contrast, halo, lines, evidence, view)
        if candidate is not None and _is_credible(candidate.find, contrast):
            yield _appraised(candidate, contrast, wide)


def _is_credible(find: Find, contrast: Contrast) -> bool:
    """A faint mark must look like writing, and not like a streak that comes in from outside."""
    main = find.group[0]
    if main.strength > BOLD:
        return True
    streak = main.is_convex and find.box.edges_touched(contrast.plane) > 0
    return not streak and find.trust * main.strength > 0.35 * contrast.floor


def _appraised(candidate: Candidate, contrast: Contrast, wide: Contrast) -> Candidate:
    find = candidate.find
    main = find.group[0]
    unseen = u8(cv2.subtract(wide.plane, contrast.plane))
    if (
        count_above(u8(cv2.bitwise_and(unseen, footprint(find.group, unseen, 4))), 0.6 * main.strength)
        > main.area / 100
    ):
        return candidate._replace(
            find=find._replace(score=find.score / 2)
        )  # the thin parts of broader strokes
    large = main.box.height > max(unseen.shape) / 8 and main.length > 1.4 * main.box.extent
    return candidate._replace(
        convincing=large and find.trust > 0.7 and main.strength > max(3 * contrast.floor, 25)
    )


def _candidate(
    contrast: Contrast, halo: float, lines: list[Line], evidence: Evidence, view: View
) -> Candidate | None:
    marks = visible_marks(erase(contrast, lines), halo)
    if len(lines) > 2:
        # Lines that only cross a corner are too short to be found.
        faint = 1.5 * max(line.strength for line in lines[:5])
        marks = [
            mark
            for mark in marks
            if not (
                mark.strength < faint
                and mark.box.edges_touched(contrast.plane)
                and mark.length < 2 * mark.box.extent
            )
        ]
    find = best_writing(marks, contrast, evidence)
    # One or two lines may be the digit's own: a tall 1, or the straight strokes of a tight crop.
    if 0 < len(lines) < 3 and (whole := best_writing(visible_marks(contrast, halo), contrast, evidence)):
        if find is None or find.score < whole.score / 4:
            own = len(lines) == 1 and lines[0].upright
        else:
            as_bold = min(line.strength for line in lines) > 0.7 * find.group[0].strength
            own = as_bold and find.box.height > 0.9 * len(contrast.plane)
        if own:
            return Candidate(whole, view, ruled=False)
    return None if find is None else Candidate(find, view, ruled=bool(lines))


def _close_up(picture: Picture, candidate: Candidate, factor: float) -> Ink | None:
    """Read a candidate again from the full picture, with settings that suit its size and pen."""
    (_, group, box, _), view, _, _ = candidate
    main = group[0]
    located = Box(*(round(edge * factor) for edge in box))
    size = max(located.height, round(main.box.extent * factor), located.width // 4)
    region = located.grown(size // 2 + round(8 * factor), picture)
    scale = min(_CLOSE_UP_EXTENT / size, 1)
    located = Box(
        *(round((edge - start) * scale) for edge, start in zip(located, region[:2] * 2, strict=True))
    )
    size = round(size * scale)

    plane = resize(view.of(region.cut(picture)), scale)
    plane = smooth(plane) if size > 24 else plane
    reach = round(max(3.5 * main.pen * factor * scale, size / 8, 7))
    contrast = inked = _unruled(darkness(plane, reach, shaded=not view.inverted), located, candidate.ruled)
    if box.extent > _WELL_SEEN:  # the overview saw its lines whole, and has already told them from the ink
        known = footprint(
            group, plane, size // 30 + 1, factor * scale, (-region.left * scale, -region.top * scale)
        )
        inked = contrast._replace(plane=u8(cv2.bitwise_and(contrast.plane, known)))

    def runs_off(mark: Mark) -> bool:
        touched = zip(mark.box.sides_touched(plane), region.sides_touched(picture), strict=True)
        ends = sum(here and not outermost for here, outermost in touched)
        return ends > (mark.box.gap(located) < -size / 3 and not mark.is_straight)  # a digit may trail a line

    marker = main.strength > BOLD and main.pen > box.extent / 12
    marks = visible_marks(inked, 0.5 if marker else 0.25)
    marks = [mark for mark in marks if mark.box.gap(located) < size / 5 and not runs_off(mark)]
    find = best_writing(marks, contrast, Evidence(contrast.seen, edges(plane)))
    if find is None or find.box.extent < located.height / 2 or not _is_writing(find, plane):
        return None
    if is_speck(find.group, find.box, max(picture.shape[:2]) * scale):
        return None
    if main.strength < BOLD and find.trust * main.strength < _LEAST_TRUSTED_CONTRAST:
        return None  # faint, and unlike writing when seen close: a fold of shadow or a scrap of ruling
    return _ink(find, contrast, least=0.35 * main.strength)


def _unruled(contrast: Contrast, digit: Box, ruled: bool) -> Contrast:
    """Without the lines that are too long to be strokes of the digit."""
    height = max(digit.height, digit.width / 3)
    faint = 0.7 * digit.cut(contrast.plane).max(initial=0)
    lines = [
        line
        for line in find_lines(contrast)
        if line.length > height * (1.15 if line.strength < faint else 1.6) or (line.spans and ruled)
    ]
    return erase(contrast, lines)


def _ink(find: Find, contrast: Contrast, least: float) -> Ink | None:
    """The find at full strength, unless it is too faint to tell from the texture round it."""
    writing = isolate(contrast.plane, find.group)
    level = full_strength(writing)
    near = find.box.grown(find.box.extent // 2, writing)
    paper = u8(cv2.dilate(near.cut(writing), square(5)) == 0)
    texture = quantiles(near.cut(contrast.plane), 0.85, mask=paper)[0]
    if level < max(least, _LEAST_CONTRAST, 2 * contrast.floor, min(2.5 * texture, BOLD)):
        return None
    return stretch(writing, max(0.12 * level, 0.6 * contrast.floor), level)


def _is_writing(find: Find, plane: Plane) -> bool:
    _, group, box, _ = find
    if group[0].is_lump or box.extent < min(10, len(plane) / 3):
        return False
    streaks = sum(mark.area for mark in group if mark.box.width > 2.5 * mark.box.height)
    return (
        streaks < 0.6 * sum(mark.area for mark in group)
        and sum(mark.length for mark in group) < 7 * box.extent
    )
