"""Telling two overlapping digits apart, with the models that were trained on pairs."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from digitcaps.engine.encoders import Array
from digitcaps.engine.engine import Engine, capsule_lengths


@dataclass(frozen=True)
class Separation:
    digits: list[int]
    lengths: Array
    layers: Array
    """[2, 36, 36]: each of the two capsules, decoded alone."""
    cnn_digits: list[int]
    cnn_scores: Array


def best_two(scores: Array) -> NDArray[np.intp]:
    """[..., 10] to [..., 2], the higher first."""
    return np.argsort(-scores, axis=-1)[..., :2]


def separate(engine: Engine, picture: Array) -> Separation:
    capsules = engine.capsules(picture[None])[0]
    lengths, scores = capsule_lengths(capsules), engine.scores("cnn", picture[None])[0]
    digits = best_two(lengths)
    layers = engine.decode(capsules[digits], digits)
    return Separation(digits.tolist(), lengths, layers, best_two(scores).tolist(), scores)
