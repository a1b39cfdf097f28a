"""How well the models for pairs read two overlapping digits."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from digitcaps.analysis.overlap import best_two
from digitcaps.engine.encoders import Array
from digitcaps.engine.engine import Engine
from digitcaps.errors import SetupError
from digitcaps.imaging import PAIR, from_strokes
from digitcaps.predictions import ModelName
from digitcaps.training.batches import plain_batches
from digitcaps.training.datasets import PenDigit, read_mnist, read_strokes
from digitcaps.training.recipes import RECIPES

_SIZE_SPREAD = 0.15  # how much larger or smaller than usual a digit may be drawn
_OFFSET = 0.2  # of a digit's size, each way: the protocol's 4 px in 20


@dataclass(frozen=True)
class PairSet:
    name: str
    images: Array
    labels: NDArray[np.int64]  # [N, 2]


def mnist_pairs(folder: Path) -> PairSet:
    """Each test digit with a seeded partner, by the paper's protocol."""
    batches = list(plain_batches(*read_mnist(folder, train=False), RECIPES["capsnet-pairs"]))
    images, labels = (
        torch.cat([batch.images for batch in batches]),
        torch.cat([batch.labels for batch in batches]),
    )
    return PairSet("mnist pairs", images[:, 0].numpy(), labels.numpy())


def drawn_pairs(path: Path) -> PairSet:
    """Each digit's strokes with a seeded partner's, read as one drawing as `/api/separate` reads it."""
    digits = [digit for digit in read_strokes(path).values() if any(digit.strokes)]
    labels, random = np.array([digit.label for digit in digits]), np.random.default_rng(0)
    if len(set(labels)) < 2:
        raise SetupError(f"{path} needs digits of at least two classes to make pairs.")

    def placed(digit: PenDigit) -> list[list[list[float]]]:
        strokes = [np.array(stroke) for stroke in digit.strokes if stroke]
        low, high = np.vstack(strokes).min(axis=0), np.vstack(strokes).max(axis=0)
        scale = random.uniform(1 - _SIZE_SPREAD, 1 + _SIZE_SPREAD) / ((high - low).max() or 1)
        offset = random.uniform(-_OFFSET, _OFFSET, 2)
        return [((stroke - (low + high) / 2) * scale + offset).tolist() for stroke in strokes]

    pairs = [(digit, digits[random.choice(np.flatnonzero(labels != digit.label))]) for digit in digits]
    images = [from_strokes(placed(first) + placed(second), frame=PAIR) for first, second in pairs]
    return PairSet("drawn pairs", np.array(images), np.array([[a.label, b.label] for a, b in pairs]))


def digits_found(engine: Engine, model: ModelName, pairs: PairSet) -> NDArray[np.bool_]:
    """[N, 2]: whether each digit is among the model's two answers."""
    answers = best_two(engine.scores(model, pairs.images))
    return np.asarray((pairs.labels[:, :, None] == answers[:, None]).any(axis=2))
