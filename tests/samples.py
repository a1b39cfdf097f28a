"""Digits that the tests draw for themselves."""

import io

import numpy as np
from PIL import Image, ImageDraw

from digitcaps.imaging import from_strokes
from digitcaps.training.glyphs import REGIONAL_FORMS, write

SEVEN = [[[20, 20], [80, 20], [45, 110]]]


def handwriting(count, seed=0):
    """Pairs of a label and its strokes, cycling through the ten digits."""
    random = np.random.default_rng(seed)
    glyphs = [(index % 10, random.choice(REGIONAL_FORMS[index % 10])) for index in range(count)]
    return [(label, [stroke.tolist() for stroke in write(glyph, random, 0.2)]) for label, glyph in glyphs]


def digit_images(count, seed=0):
    return np.array([from_strokes(strokes) for _, strokes in handwriting(count, seed)])


def picture(strokes=SEVEN, side=140, kind="PNG"):
    """A file of the strokes, black on white."""
    points = np.vstack(strokes)
    image = Image.new("L", (side, side), 255)
    for stroke in strokes:
        line = (stroke - points.min(axis=0)) / np.ptp(points, axis=0).max() * side * 0.6 + side * 0.2
        ImageDraw.Draw(image).line(line.ravel().tolist(), fill=0, width=side // 16, joint="curve")
    return saved(image, kind)


def saved(image, kind="PNG"):
    file = io.BytesIO()
    image.save(file, kind)
    return file.getvalue()
