"""Generated training pictures: strokes in varied hands, regional forms, and things that are not a digit."""

from collections.abc import Sequence

import numpy as np
import torch
from PIL import Image, ImageDraw, ImageFont
from torch import Tensor

from digitcaps.imaging import SIZE, Digit, from_strokes, normalize
from digitcaps.training.datasets import as_bytes
from digitcaps.training.glyphs import LETTERS, REGIONAL_FORMS, Stroke, scribble, write

_FONT = ImageFont.load_default(48)
_PRINTED_LETTERS = "ABCEFGHKLMNPRTUVWXYacdefhkmnprtuvwxy"


def in_another_hand(strokes: Sequence[Stroke], random: np.random.Generator) -> Digit:
    """The strokes with other proportions, another width, slant and pen."""
    low, high = np.vstack(strokes).min(axis=0), np.vstack(strokes).max(axis=0)
    bend = random.normal(0, 0.06, (3, 2))

    def bent(stroke: Stroke) -> Stroke:
        points: Stroke = (2 * stroke - low - high) / ((high - low).max() or 1)
        x, y = points.T
        return np.asarray(points + np.column_stack([x * x, 2 * x * y, y * y]) @ bend)

    width, slant = np.exp(random.normal(0, 0.14)), random.normal(0, 0.12)
    moved = [bent(stroke) @ np.array([[width, 0], [-slant, 1]]) for stroke in strokes]
    span = float(np.ptp(np.vstack(moved), axis=0).max())
    pen = span * float(np.clip(np.exp(random.normal(np.log(0.14), 0.3)), 0.05, 0.3))
    return from_strokes([stroke.tolist() for stroke in moved], pen or None)


def _printed(text: str, random: np.random.Generator) -> Digit:
    page = Image.new("L", (240, 80))
    ImageDraw.Draw(page).text((10, 5), text, fill=255, font=_FONT, stroke_width=int(random.integers(3)))
    return normalize(np.asarray(page))


def regional_forms(count: int, random: np.random.Generator) -> tuple[Tensor, Tensor]:
    """Printed digits are among them, or print itself would be the mark of a letter."""
    forms = [(label, glyph) for label, glyphs in REGIONAL_FORMS.items() for glyph in (*glyphs, None)]
    chosen = [forms[index % len(forms)] for index in range(count)]
    images = [
        in_another_hand(write(glyph, random), random) if glyph else _printed(str(label), random)
        for label, glyph in chosen
    ]
    return as_bytes(images), torch.tensor([label for label, _ in chosen])


def number(digits: Tensor, random: np.random.Generator) -> Digit:
    """Two to four of `digits` side by side."""
    columns = []
    for index in random.integers(len(digits), size=random.choice([2, 2, 2, 3, 4])):
        digit = np.roll(digits[index].numpy(), random.integers(-1, 2), axis=0)
        inked = np.flatnonzero(digit.any(axis=0))
        columns += [digit[:, inked[0] : inked[-1] + 1], np.zeros((SIZE, random.integers(0, 8)), np.uint8)]
    return normalize(np.hstack(columns))


def non_digits(count: int, digits: Tensor, random: np.random.Generator) -> Tensor:
    """Scribbles, letters, numbers and noise, which teach a network to give no digit a high score."""
    letters = [glyph for glyphs in LETTERS.values() for glyph in glyphs]

    def printed() -> Digit:
        return _printed(
            "".join(random.choice(list(_PRINTED_LETTERS), random.choice([1, 1, 1, 1, 2, 3]))), random
        )

    def noise() -> Digit:
        specks = random.random((SIZE, SIZE)) ** np.exp(random.uniform(-4, 3))
        return np.asarray(specks, np.float32)

    makers = [
        (0.24, lambda: in_another_hand(scribble(random), random)),
        (0.40, lambda: in_another_hand(write(letters[random.integers(len(letters))], random), random)),
        (0.08, printed),
        (0.26, lambda: number(digits, random)),
        (0.02, noise),
    ]
    choices = random.choice(len(makers), count, p=[share for share, _ in makers])
    return as_bytes([makers[choice][1]() for choice in choices])
