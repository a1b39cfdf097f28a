"""Moving and scrambling a normalised digit, for one drawing and for a whole test set alike."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple, get_args

import cv2
import numpy as np
from numpy.typing import NDArray

from digitcaps.engine.encoders import Array
from digitcaps.engine.weights import ModelCard
from digitcaps.imaging import SIZE, Digit, InputError

Kind = Literal["shift_x", "shift_y", "rotate", "scale", "shear", "scramble"]
KINDS: tuple[Kind, ...] = get_args(Kind)

GRIDS = (2, 3, 4)
CUT = 24
"""The side of the square that is cut into tiles: it holds a 20-pixel digit, and every grid divides it."""


class Span(NamedTuple):
    low: float
    high: float
    step: float
    neutral: float = 0
    augmentation: str = ""
    """What a recipe calls this kind of change."""

    @property
    def values(self) -> list[float]:
        steps = round((self.high - self.low) / self.step)
        return [round(self.low + index * self.step, 6) + 0.0 for index in range(steps + 1)]  # never −0


SPANS: dict[Kind, Span] = {
    "shift_x": Span(-8, 8, 1, augmentation="shift"),
    "shift_y": Span(-8, 8, 1, augmentation="shift"),
    "rotate": Span(-90, 90, 5, augmentation="rotation"),
    "scale": Span(0.4, 1.6, 0.05, neutral=1, augmentation="scale"),
    "shear": Span(-1.2, 1.2, 0.1, augmentation="shear"),
    "scramble": Span(1, GRIDS[-1], 1, neutral=1),  # tiles along a side
}


@dataclass(frozen=True)
class Transform:
    """Tiles are rearranged; then the picture is sheared, scaled and rotated about its centre, and shifted."""

    shift_x: float = 0
    shift_y: float = 0
    rotate: float = 0
    scale: float = 1
    shear: float = 0
    order: tuple[int, ...] = ()
    """For each place, in reading order, the tile that goes there."""

    def __post_init__(self) -> None:
        count = len(self.order)
        if count and (count not in [grid**2 for grid in GRIDS] or set(self.order) != set(range(count))):
            raise InputError("order must name each of 4, 9 or 16 tiles once, from 0. For example: 3,1,2,0.")

    @cached_property
    def _matrix(self) -> NDArray[np.float64]:
        cos, sin = math.cos(math.radians(self.rotate)), math.sin(math.radians(self.rotate))
        linear = self.scale * np.array([[cos, -sin], [sin, cos]]) @ np.array([[1, -self.shear], [0, 1]])
        centre = np.full(2, (SIZE - 1) / 2)
        return np.column_stack([linear, centre - linear @ centre + (self.shift_x, self.shift_y)])

    def apply(self, image: Digit) -> Digit:
        """Nothing is centred again, and ink that leaves the picture is lost."""
        if self.order:
            image = _rearrange(image, self.order)
        if self.scale < 1:  # or a thin stroke could fall between the samples
            blur = 0.4 * math.sqrt(self.scale**-2 - 1)
            image = np.asarray(cv2.GaussianBlur(image, (0, 0), blur), np.float32)
        # Cubic, as in training: linear interpolation would also test the models on blur.
        moved = cv2.warpAffine(image, self._matrix, (SIZE, SIZE), flags=cv2.INTER_CUBIC)
        return np.asarray(moved, np.float32).clip(0, 1)

    def varied(self, kind: Kind, value: float, count: int) -> list["Transform"]:
        """`count` copies with `kind` at `value`. Scrambled copies each get their own seeded order."""
        if kind != "scramble":
            return [replace(self, **{kind: value})] * count  # type: ignore[arg-type]
        grid = int(value)
        if grid == 1:
            return [replace(self, order=())] * count
        random = np.random.default_rng(grid)
        return [replace(self, order=_shuffled(grid**2, random)) for _ in range(count)]


def _shuffled(count: int, random: np.random.Generator) -> tuple[int, ...]:
    order = list(range(count))
    while order == sorted(order):
        random.shuffle(order)
    return tuple(order)


def cut_corner(image: Digit) -> tuple[int, int]:
    """The left and top of the square that is cut up, which lies around the ink so as to leave none behind."""

    def start(inked: NDArray[np.intp]) -> int:
        ends = int(inked[0] + inked[-1]) + 1 if inked.size else SIZE
        return min(max((ends - CUT) // 2, 0), SIZE - CUT)

    return start(np.flatnonzero(image.any(axis=0))), start(np.flatnonzero(image.any(axis=1)))


def _rearrange(image: Digit, order: tuple[int, ...]) -> Digit:
    grid = math.isqrt(len(order))
    side = CUT // grid
    left, top = cut_corner(image)
    scrambled = image.copy()
    square = scrambled[top : top + CUT, left : left + CUT]
    tiles = square.reshape(grid, side, grid, side).swapaxes(1, 2).reshape(-1, side, side)
    square[:] = tiles[list(order)].reshape(grid, grid, side, side).swapaxes(1, 2).reshape(CUT, CUT)
    return scrambled


def trained_range(card: ModelCard, kind: Kind) -> tuple[float, float] | None:
    """How far training moved its digits this way, if it did."""
    span = SPANS[kind]
    limit = (card.recipe.get("augmentation") or {}).get(span.augmentation)
    return (round(span.neutral - limit, 6), round(span.neutral + limit, 6)) if limit else None


class Point(NamedTuple):
    """Means over some pictures."""

    score: float
    """Of the right digit."""
    confidence: float
    """The highest score, whichever digit has it."""
    accuracy: float

    @classmethod
    def of(cls, scores: Array, labels: NDArray[np.int64] | int) -> "Point":
        measures = scores[np.arange(len(scores)), labels], scores.max(axis=1), scores.argmax(axis=1) == labels
        return cls(*(round(float(measure.mean()), 4) for measure in measures))


def by_measure(points: list[Point]) -> dict[str, list[float]]:
    return {measure: [getattr(point, measure) for point in points] for measure in Point._fields}
