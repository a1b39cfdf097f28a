"""Generated training pictures: regional forms of digits, and things that are not a digit."""

import numpy as np
import torch
from PIL import Image, ImageDraw, ImageFont
from torch import Tensor

from digitcaps.imaging import SIZE, Digit, normalize
from digitcaps.training.datasets import as_bytes
from digitcaps.training.glyphs import LETTERS, REGIONAL_FORMS, scribble, write
from digitcaps.training.hands import in_another_hand
from digitcaps.training.recipes import Hands

_FONT = ImageFont.load_default(48)
_PRINTED_LETTERS = "ABCEFGHKLMNPRTUVWXYacdefhkmnprtuvwxy"


def _printed(text: str, random: np.random.Generator) -> Digit:
    page = Image.new("L", (240, 80))
    ImageDraw.Draw(page).text((10, 5), text, fill=255, font=_FONT, stroke_width=int(random.integers(3)))
    return normalize(np.asarray(page))


def regional_forms(count: int, hands: Hands, random: np.random.Generator) -> tuple[Tensor, Tensor]:
    """Printed digits are among them, or print itself would be the mark of a letter."""
    forms = [(label, glyph) for label, glyphs in REGIONAL_FORMS.items() for glyph in (*glyphs, None)]
    chosen = [forms[index % len(forms)] for index in range(count)]
    images = [
        in_another_hand(write(glyph, random, wobble=0.28), hands, random)
        if glyph
        else _printed(str(label), random)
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


def non_digits(count: int, digits: Tensor, hands: Hands, random: np.random.Generator) -> Tensor:
    """Scribbles, letters, numbers, noise and blanks, which teach a network to give no digit a high score."""
    letters = [glyph for glyphs in LETTERS.values() for glyph in glyphs]

    def printed() -> Digit:
        return _printed(
            "".join(random.choice(list(_PRINTED_LETTERS), random.choice([1, 1, 1, 1, 2, 3]))), random
        )

    def noise() -> Digit:
        specks = random.random((SIZE, SIZE)) ** np.exp(random.uniform(-4, 3))
        return np.asarray(specks, np.float32)

    def nearly_blank() -> Digit:
        return np.asarray(noise() * max(0, random.uniform(-0.1, 0.1)), np.float32)

    makers = [
        (0.26, lambda: in_another_hand(scribble(random), hands, random)),
        (0.38, lambda: in_another_hand(write(letters[random.integers(len(letters))], random), hands, random)),
        (0.08, printed),
        (0.24, lambda: number(digits, random)),
        (0.02, noise),
        (0.02, nearly_blank),
    ]
    choices = random.choice(len(makers), count, p=[share for share, _ in makers])
    return as_bytes([makers[choice][1]() for choice in choices])
