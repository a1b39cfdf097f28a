"""The quick reading of a picture that holds only writing on evenly coloured paper."""

import cv2
import numpy as np

from digitcaps.imaging.arrays import Box, Picture, Plane, above, count_above, quantiles, shrink, square, u8
from digitcaps.imaging.colour import grey, opaque
from digitcaps.imaging.contrast import BOLD, Contrast
from digitcaps.imaging.marks import Mark, find_marks, gather, is_speck, isolate
from digitcaps.imaging.normalize import FAINT, Ink, full_strength, stretch
from digitcaps.imaging.ruling import find_lines

_LARGEST_SIDE = 600
_THUMBNAIL = 32  # too small to hold anything but the digit
_SHOWING = 0.16  # of the ink's strength: just below what could join a mark
_NOISE = 0.1  # of the ink's strength, on paper that is not exactly even


def read_plain(picture: Picture) -> Ink | None:
    """The ink, or None if the picture holds anything else and must be searched."""
    box = _content(picture)
    if not box.width:
        return _solid_one(picture)
    exact = not box.edges_touched(picture)
    # Ink at the picture's edge needs some paper beside it, or it would pass for a tight crop.
    small, factor = shrink(
        opaque(box.grown(1 if exact else box.extent // 2 + 1, picture).cut(picture)), _LARGEST_SIDE
    )
    side = max(picture.shape[:2]) / factor
    if exact and factor == 1:
        return _read(_distance(small, small[0, 0]), 0, side, 0)
    least_extent = 48 if factor > 1 else 0  # a smaller digit deserves a closer look
    for paper in _paper_colours(small):
        if (ink := _read(_distance(small, paper), _NOISE, side, least_extent)) is not None:
            return ink
    return None


def _content(picture: Picture) -> Box:
    """The picture less any margin of exactly one colour."""
    height, width = picture.shape[:2]
    corners = [picture[y, x].tobytes() for y in (0, -1) for x in (0, -1)]
    colour = sorted(corners)[1]
    if corners.count(colour) < 3:
        return Box(0, 0, width, height)
    channels = 3 if len(colour) == 3 else 1  # RGBA pixels are compared whole, as 32-bit numbers
    number = np.uint32 if len(colour) == 4 else np.uint8
    differs = picture.reshape(height, -1).view(number) != np.frombuffer(colour * width, number)
    used_rows = differs.any(axis=1).nonzero()[0]
    if not used_rows.size:
        return Box(0, 0, 0, 0)
    top, bottom = int(used_rows[0]), int(used_rows[-1]) + 1
    used_columns = differs[top:bottom].any(axis=0).nonzero()[0]
    return Box(int(used_columns[0]) // channels, top, int(used_columns[-1]) // channels + 1, bottom)


def _solid_one(picture: Picture) -> Ink | None:
    """A picture of one colour is blank, unless it is dark and has the shape of a 1 cropped to its ink."""
    height, width = picture.shape[:2]
    visible = picture.shape[2:] != (4,) or picture[0, 0, 3]
    if visible and 3 * width <= height <= 40 * width and grey(picture[:1, :1])[0, 0] < 128:
        return np.full((height, width), 255, np.uint8)
    return None


def _paper_colours(picture: Picture) -> list[Picture]:
    """The colour that holds the corners, as paper does even in a tight crop. Both, if they are shared."""
    step = max(picture.shape[:2]) // 48 + 1
    sample = np.ascontiguousarray(picture[::step, ::step])
    corners = picture[np.ix_([0, -1], [0, -1])]
    contrast = _distance(sample, corners[0, 0])
    split = contrast.max() / 2
    unlike = int((_distance(corners, corners[0, 0]) > split).sum())
    tones = [sample[contrast <= split], sample[contrast > split]]
    tones = sorted(tones, key=len, reverse=True) if unlike == 2 else [tones[unlike > 2]]
    return [np.sort(tone, axis=0, kind="stable")[len(tone) // 2] for tone in tones if len(tone)]


def _distance(picture: Picture, colour: Picture) -> Plane:
    if picture.ndim == 3 and colour.tobytes() in (b"\0\0\0", b"\xff\xff\xff"):
        picture, colour = grey(picture), colour[0]  # the same result, for a third of the work
    paper = np.frombuffer(colour.tobytes() * (picture.size // colour.size), np.uint8).reshape(picture.shape)
    return grey(u8(cv2.absdiff(picture, paper)))


def _read(contrast: Plane, noise: float, side: float, least_extent: int) -> Ink | None:
    level = full_strength(contrast)
    solid = count_above(contrast, 0.35 * level)
    if level < (40 if noise else 4) or count_above(contrast, _SHOWING * level) > 2 * solid:
        return None
    ink = stretch(contrast, noise * level, level)
    if not (marks := find_marks(above(ink, FAINT))):
        return None
    main = marks[0]
    group, box = gather(main, marks)
    if box.extent < least_extent or is_speck(group, box, side) or _stands_on_line(ink, main):
        return None
    tangled = sum(mark.length for mark in group) > 7 * box.extent
    if tangled or sum(mark.area for mark in group) < 0.8 * sum(mark.area for mark in marks):
        return None
    if not _is_tight_crop(ink, main):
        if main.is_panel or (noise and (_is_patch(ink, main) or not _is_even(contrast, level, solid))):
            return None
        if side > _THUMBNAIL and box.edges_touched(ink) and not _is_cropped_writing(ink, group, box, level):
            return None
    return ink if len(group) == len(marks) and not noise else isolate(ink, group)


def _inked_corners(ink: Ink) -> int:
    return int(np.count_nonzero(ink[np.ix_([0, -1], [0, -1])] > 127))


def _is_tight_crop(ink: Ink, main: Mark) -> bool:
    """Whether one bold mark reaches all four edges and no corner, as nothing but a digit does."""
    if main.box.edges_touched(ink) < 4 or main.pen < main.box.extent / 14 or main.is_circle:
        return False
    return not _inked_corners(ink) and main.area < 0.8 * ink.size and main.mean(ink) > 150


def _is_patch(ink: Ink, main: Mark) -> bool:
    """Whether a broad mark is more likely a sheet or a shadow than a marker's stroke."""
    if main.pen > 12 and main.box.edges_touched(ink):
        interior = u8(cv2.erode(above(ink, FAINT), square(7)))
        if quantiles(ink, 0.35, mask=interior)[0] < 170:  # something darker lies on it
            return True
    height, width = ink.shape
    if 2 * width < height or (main.box.edges_touched(ink) == 4 and not main.is_convex):
        return False  # a cropped 1, or a square-cornered digit
    return main.is_lump or (main.is_stout and main.pen > main.box.extent / 4)


def _stands_on_line(ink: Ink, main: Mark) -> bool:
    if main.box.width < 1.15 * main.box.height:
        return False
    # Nearly every column of a mark on a line holds the line, and many hold nothing else.
    depths = np.count_nonzero(main.box.cut(ink), axis=0)
    return bool(np.count_nonzero(depths < min(main.pen, main.box.width / 25)) > main.box.width / 5)


def _is_even(contrast: Plane, level: int, solid: float) -> bool:
    """Whether next to nothing shows on the paper, away from the strokes."""
    if max(contrast.shape) <= _THUMBNAIL:
        return True
    near = cv2.dilate(above(contrast, 0.35 * level), square(7))
    stray = cv2.countNonZero(cv2.subtract(above(contrast, _SHOWING * level), near))
    return stray <= min(0.12 * solid, 0.03 * (contrast.size - solid))


def _is_cropped_writing(ink: Ink, group: list[Mark], box: Box, level: int) -> bool:
    """Whether marks that reach the picture's edge are writing, and not shadows, borders or ruled lines."""
    height, width = ink.shape
    main = group[0]
    corners = _inked_corners(ink)
    if box.height < 0.9 * height:
        return box.width < width and not corners and not main.is_blob and (level > BOLD or not main.is_convex)
    if any(not mark.box.edges_touched(ink) and mark.box.height > box.height / 5 for mark in group[1:]):
        return False
    if box.width < 0.9 * width:
        return (
            level > 128 and len(group) == 1 and box.left > 0 and box.right < width and main.pen > height / 25
        )
    if main.pen > box.extent / 20:
        return (
            level > (128 if corners else 60)
            and main.box.height > 0.6 * height
            and width < 2 * height
            and (not corners or not main.is_blob)
        )
    if main.box.height < 0.6 * height:
        return False
    return (
        main.length < 3.2 * box.extent
        or sum(line.spans for line in find_lines(Contrast(ink, ink, FAINT))) < 2
    )
