"""How well a model reads a labelled set, through the engine that serves it."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from digitcaps.engine.encoders import Array
from digitcaps.engine.engine import Engine, capsule_lengths
from digitcaps.imaging import Digit, InputError, from_file, from_pixels
from digitcaps.networks.capsnet import CLASSES
from digitcaps.predictions import ModelName, Prediction
from digitcaps.training.datasets import list_pictures, pen_digit_pixels, read_mnist, read_strokes


@dataclass(frozen=True)
class LabelledSet:
    name: str
    images: Array
    labels: NDArray[np.int64]
    unreadable: tuple[str, ...] = ()
    """Why each left-out file could not be read. They count as mistakes."""


@dataclass(frozen=True)
class Evaluation:
    data: LabelledSet
    answers: NDArray[np.int64]
    uncertain: float
    reconstruction_error: float | None

    @property
    def total(self) -> int:
        return len(self.answers) + len(self.data.unreadable)

    @property
    def correct(self) -> int:
        return int((self.answers == self.data.labels).sum())

    @property
    def confusion(self) -> NDArray[np.int64]:
        """Counts by label (row) and answer (column)."""
        return np.bincount(self.data.labels * CLASSES + self.answers, minlength=CLASSES**2).reshape(
            CLASSES, CLASSES
        )


def mnist_set(folder: Path, *, normalize: bool) -> LabelledSet:
    images, labels = read_mnist(folder, train=False)
    digits = [from_pixels(image, normalize=normalize) for image in images.numpy()]
    return LabelledSet("mnist-normalised" if normalize else "mnist", np.array(digits), labels.numpy())


def strokes_set(path: Path) -> LabelledSet:
    lines = read_strokes(path)
    digits = [pen_digit_pixels(path, number, digit) for number, digit in lines.items()]
    return LabelledSet("strokes", np.array(digits), np.array([digit.label for digit in lines.values()]))


def pictures_set(folder: Path) -> LabelledSet:
    digits: list[Digit] = []
    labels, unreadable = [], []
    for picture in list_pictures(folder):
        try:
            digits.append(from_file(picture.path.read_bytes()))
            labels.append(picture.label)
        except InputError as error:
            unreadable.append(f"{picture.path}: {error}")
    if not digits:
        raise InputError(f"No picture could be read. {unreadable[0]}")
    return LabelledSet("images", np.array(digits), np.array(labels), tuple(unreadable))


def evaluate(engine: Engine, model: ModelName, data: LabelledSet) -> Evaluation:
    error = None
    if model == "capsnet":
        capsules = engine.capsules(data.images)
        scores = capsule_lengths(capsules)
        winners = scores.argmax(axis=1)
        redrawn = engine.decode(capsules[np.arange(len(winners)), winners], winners)
        error = float(np.square(redrawn - data.images).mean())
    else:
        scores = engine.scores(model, data.images)
    uncertain = float(np.mean([Prediction.from_scores(model, row).uncertain for row in scores.tolist()]))
    return Evaluation(data, scores.argmax(axis=1), uncertain, error)
