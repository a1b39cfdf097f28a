"""One digit capsule, and what the decoder draws as it is bent."""

from dataclasses import dataclass

import numpy as np

from digitcaps.engine.encoders import Array
from digitcaps.engine.engine import Engine, capsule_lengths
from digitcaps.networks.capsnet import DIGIT_DIMS


@dataclass(frozen=True)
class Pose:
    digit: int
    vector: Array

    @classmethod
    def among(cls, capsules: Array, digit: int | None = None) -> "Pose":
        """The capsule of `digit` from all ten, or else the longest."""
        if digit is None:
            digit = int(capsule_lengths(capsules).argmax())
        return cls(digit, capsules[digit])


def redraw(engine: Engine, pose: Pose) -> Array:
    picture: Array = engine.decode(pose.vector[None], pose.digit)[0]
    return picture


def sweep(engine: Engine, pose: Pose, offsets: list[float]) -> Array:
    """[16, offsets, 28, 28]: each dimension moved alone by each offset."""
    moves = np.eye(DIGIT_DIMS, dtype=np.float32)[:, None] * np.array(offsets, np.float32)[:, None]
    pictures = engine.decode((pose.vector + moves).reshape(-1, DIGIT_DIMS), pose.digit)
    return pictures.reshape(DIGIT_DIMS, len(offsets), *pictures.shape[1:])
