"""Labelled digits from disk, read through the product's own preprocessing."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import numpy as np
import torch
from pydantic import BaseModel, Field, ValidationError
from torch import Tensor

from digitcaps.errors import SetupError
from digitcaps.files import find_pictures
from digitcaps.imaging import Digit, InputError, from_strokes


class PenDigit(BaseModel):
    """A line of a strokes file."""

    label: Annotated[int, Field(ge=0, le=9)]
    strokes: list[list[tuple[float, float]]]
    writer: str | int | None = None


@dataclass(frozen=True)
class Picture:
    path: Path
    label: int

    @property
    def writer(self) -> str:
        return self.path.stem.partition("-")[0]


def as_bytes(digits: Sequence[Digit]) -> Tensor:
    """Normalised digits as [N, 28, 28] bytes, the form in which whole data sets are held."""
    return torch.from_numpy(np.rint(np.stack(digits) * 255).astype(np.uint8))


def read_mnist(folder: Path, *, train: bool) -> tuple[Tensor, Tensor]:
    from torchvision.datasets import MNIST  # slow to import

    try:
        mnist = MNIST(str(folder), train=train, download=True)
    except (RuntimeError, OSError) as error:
        raise SetupError(f"MNIST is not in {folder} and could not be downloaded to it: {error}") from error
    return mnist.data, mnist.targets


def read_strokes(path: Path) -> dict[int, PenDigit]:
    """The digits of a JSON Lines file, by line number."""
    try:
        lines = path.read_text(encoding="utf-8-sig").split("\n")
    except UnicodeDecodeError as error:
        raise SetupError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
    digits = {}
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            digits[number] = PenDigit.model_validate_json(line)
        except ValidationError as error:
            first = error.errors()[0]
            field = ".".join(map(str, first["loc"]))
            raise SetupError(
                f"{path}, line {number}: {field + ': ' if field else ''}{first['msg']}. "
                'Each line must be {"label": 7, "strokes": [[[x, y], ...], ...]}.'
            ) from error
    if not digits:
        raise SetupError(f"{path} holds no digits.")
    return digits


def list_pictures(folder: Path) -> list[Picture]:
    """The pictures under `folder/0` to `folder/9`. The folder's name is the label."""
    pictures = [Picture(path, label) for label in range(10) for path in find_pictures(folder / str(label))]
    if not pictures:
        raise SetupError(f"{folder} holds no pictures in folders named 0 to 9.")
    return pictures


def pen_digit_pixels(path: Path, number: int, digit: PenDigit) -> Digit:
    try:
        return from_strokes(digit.strokes)
    except InputError as error:
        raise SetupError(f"{path}, line {number}: {error}") from error
