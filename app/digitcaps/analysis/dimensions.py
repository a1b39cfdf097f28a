"""What each dimension of a digit capsule does, measured from the pictures that the decoder draws."""

from typing import Literal, NamedTuple

import numpy as np

from digitcaps.analysis.pose import Pose, sweep
from digitcaps.engine.encoders import Array
from digitcaps.engine.engine import Engine
from digitcaps.networks.capsnet import CLASSES, DIGIT_DIMS

Change = Literal[
    "thinner", "thicker", "leans_left", "leans_right", "narrower", "wider", "shorter", "taller",
    "moves_left", "moves_right", "moves_up", "moves_down", "wider_top", "wider_base",
    "bows_left", "bows_right", "reshapes_top", "reshapes_middle", "reshapes_base",
]  # fmt: skip

# What less and more of each measure of `_measure` look like.
_OPPOSITES: list[tuple[Change, Change]] = [
    ("thinner", "thicker"),
    ("leans_left", "leans_right"),
    ("narrower", "wider"),
    ("shorter", "taller"),
    ("moves_left", "moves_right"),
    ("moves_up", "moves_down"),
    ("wider_top", "wider_base"),
    ("bows_left", "bows_right"),
]
# How much a pixel of each measure stands out. A whole digit moving hardly does; a bolder stroke does.
_WEIGHTS = np.array([1.7, 1, 1.3, 1.3, 0.35, 0.35, 1.3, 0.8])
_BANDS: list[Change] = ["reshapes_top", "reshapes_middle", "reshapes_base"]

_EXTENT = 0.25  # the paper's sweep
_CLEAR_CHANGE = 0.85  # in weighted pixels: a smaller one is hard to see in a filmstrip
_VISIBLE_SHARE = 0.2  # the share of the ink that must change before a dimension has any effect
_LOCAL_SHARE = 0.4  # the share of the change that one band must hold for it to be named
_LEAST_INK = 8.0  # in whole pixels: with less, there is no shape to measure
_TINY = 1e-6


class Effect(NamedTuple):
    """How the digit differs at each end of a dimension's range. A local change has no opposite."""

    low: Change
    high: Change


def effects_of(engine: Engine, pose: Pose) -> list[Effect | None]:
    """What each of the 16 dimensions does to this digit."""
    pictures = sweep(engine, pose, [-_EXTENT, _EXTENT])
    return describe(pictures[:, 0], pictures[:, 1])


def morph(engine: Engine, start: Pose, end: Pose, steps: int) -> Array:
    """[steps + 1, 28, 28]. Between two different digits, one capsule fades as the other grows."""
    shares = np.linspace(0, 1, steps + 1, dtype=np.float32)[:, None]
    capsules = np.zeros((steps + 1, CLASSES, DIGIT_DIMS), np.float32)
    capsules[:, start.digit] += (1 - shares) * start.vector
    capsules[:, end.digit] += shares * end.vector
    # Past the decoder's mask, which would keep only one of the two.
    decoder = engine.capsnet.decoder
    pictures: Array = decoder.layers(engine.tensor(capsules).flatten(1)).sigmoid().cpu().numpy()
    return pictures.reshape(-1, decoder.size, decoder.size)


def describe(low: Array, high: Array) -> list[Effect | None]:
    """Name the largest difference within each pair of pictures, or give None where there is no clear one.

    Both are [N, rows, columns], light ink on dark, from 0 to 1.
    """
    changes = _measure(high) - _measure(low)
    differences = np.abs(high - low).sum(axis=2)  # [N, rows]
    inks = np.stack([low.sum(axis=2), high.sum(axis=2)], axis=1)  # [N, 2, rows]
    return [_name(*pair) for pair in zip(changes, differences, inks, strict=True)]


def _name(change: Array, difference: Array, ink: Array) -> Effect | None:
    totals = ink.sum(axis=1)
    if totals.min() < _LEAST_INK or difference.sum() < _VISIBLE_SHARE * totals.mean():
        return None
    largest = int(np.abs(change).argmax())
    if abs(change[largest]) >= _CLEAR_CHANGE:
        less, more = _OPPOSITES[largest]
        return Effect(less, more) if change[largest] > 0 else Effect(more, less)
    inked = np.flatnonzero(ink.sum(axis=0) >= 0.1 * ink.sum(axis=0).max())
    bands = np.array_split(difference[inked[0] : inked[-1] + 1], len(_BANDS))
    shares = np.array([rows.sum() for rows in bands]) / difference.sum()
    band = _BANDS[int(shares.argmax())]
    return Effect(band, band) if shares.max() >= _LOCAL_SHARE else None


def _measure(pictures: Array) -> Array:
    """[N, 8]. Each measure is in pixels of typical ink movement, so that changes in them can be compared."""

    def mean(values: Array, weights: Array = pictures) -> Array:
        total: Array = (weights * values).sum(axis=(1, 2), keepdims=True)
        total /= weights.sum(axis=(1, 2), keepdims=True) + _TINY
        return total

    def spread(values: Array, weights: Array = pictures) -> Array:
        deviation: Array = np.sqrt(mean((values - mean(values, weights)) ** 2, weights))
        return deviation

    y = np.arange(pictures.shape[1], dtype=np.float32)[:, None]
    x = np.arange(pictures.shape[2], dtype=np.float32)
    centre_x, centre_y = mean(x), mean(y)
    down = (y - centre_y) / (spread(y) + _TINY)
    # Every inked row counts the same, however much ink it has.
    height = spread(y, pictures.max(axis=2, keepdims=True))
    lean = -mean((x - centre_x) * down)
    across = x - centre_x + lean * down  # with the lean taken out, which would otherwise pass for width
    # A stroke's area is its length times its thickness, and its outline is twice its length.
    # The median over three bands ignores ink that piles up in one place.
    outline = np.hypot(*np.gradient(pictures, axis=(1, 2)))
    bands = [np.exp(-4 * (down - level) ** 2) for level in (-1.2, 0, 1.2)]
    thickness = np.median(
        [2 * mean(pictures, band) / (mean(outline, band) + _TINY) for band in bands], axis=0
    )
    taper = mean(np.abs(across) * down)
    bow = -mean(across * down**2) / (spread(down**2) + _TINY)
    measures = [thickness, lean, spread(across), height, centre_x, centre_y, taper, bow]
    weighted: Array = np.concatenate(measures, axis=1)[..., 0] * _WEIGHTS
    return weighted
