"""Varied inputs, the same for every contestant."""

import io
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from digitcaps.engine.encoders import Array
from digitcaps.training.datasets import read_mnist, read_strokes
from digitcaps.training.glyphs import REGIONAL_FORMS, Stroke, write


def mnist_digits(data: Path) -> Array:
    return np.asarray(read_mnist(data, train=False)[0].numpy() / 255, np.float32)


def drawings(strokes: Path | None, count: int = 500) -> list[list[Stroke]]:
    """People's strokes if a file is given, or else generated ones."""
    if strokes:
        digits = list(read_strokes(strokes).values())
        return [
            [np.array(stroke) for stroke in digit.strokes]
            for digit in digits[:: max(1, len(digits) // count)]
        ]
    random = np.random.default_rng(0)
    return [write(random.choice(REGIONAL_FORMS[index % 10]), random) for index in range(count)]


def ink(drawing: list[Stroke], side: int, pen: float = 0.06, fill: float = 0.7) -> Image.Image:
    """A smooth-edged mask of the drawing, as a canvas would show it."""
    fine = side * (3 if side < 1000 else 1)
    points = np.vstack(drawing)
    centre, span = (points.min(axis=0) + points.max(axis=0)) / 2, np.ptp(points, axis=0).max()
    mask = Image.new("L", (fine, fine))
    draw, radius = ImageDraw.Draw(mask), pen * fine / 2
    for stroke in drawing:
        line = [(x, y) for x, y in (stroke - centre) / span * fill * fine + fine / 2]
        draw.line(line, fill=255, width=round(2 * radius))
        for point in line:
            draw.circle(point, radius, fill=255)
    return mask.reduce(fine // side)


def encode(image: Image.Image, kind: str) -> bytes:
    file = io.BytesIO()
    image.save(file, kind, quality=90)
    return file.getvalue()


def canvas_png(drawing: list[Stroke], side: int = 280) -> bytes:
    image = Image.new("RGBA", (side, side), "white")
    image.paste("black", mask=ink(drawing, side))
    return encode(image, "PNG")


def photo_jpeg(drawing: list[Stroke], width: int, height: int) -> bytes:
    """Blue pen on unevenly lit paper, with a sensor's noise."""
    light = np.linspace(215, 165, width, dtype=np.float32)[None, :, None] * np.float32([1, 0.98, 0.93])
    grain = np.random.default_rng(0).standard_normal((height, width, 1), np.float32) * 3
    image = Image.fromarray((light + grain).astype(np.uint8))
    mask = ink(drawing, height, pen=0.012, fill=0.4).filter(ImageFilter.BoxBlur(2))
    image.paste((40, 50, 110), ((width - height) // 2, 0), mask)
    return encode(image, "JPEG")
