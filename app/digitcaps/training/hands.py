"""A digit's strokes as other hands might have written them.

Warping a picture moves everything that lies together. Hands also vary along the pen's path: a longer flag, a
smaller loop, a bar set off to one side, a hook where the pen lands.
"""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from digitcaps.imaging import Digit, from_strokes
from digitcaps.training.glyphs import Stroke
from digitcaps.training.recipes import Hands

# Lengths are shares of the digit's longer side, and amounts are standard deviations.
_STEP = 0.04
_GESTURE = 0.45  # the pen keeps its speed and heading for about this far
_SPEED, _TURN = 0.24, 0.12  # a log ratio and radians
_MISPLACEMENT = 0.06  # of each stroke after the first
_OVERRUN = 0.08
_HOOK, _HOOKED_SHARE = 0.09, 0.12
_UNLIFTED_SHARE = 0.03  # more would turn many 5s into 6s
_MOST_STROKES = 6  # more are the pieces of a sampled line, which must stay together


def in_another_hand(strokes: Sequence[Stroke], hands: Hands, random: Generator) -> Digit:
    if hands.retraced and len(strokes) <= _MOST_STROKES:
        strokes = _retraced(strokes, random)
    paths = _reshaped(strokes, hands, random)
    span = float(np.ptp(np.vstack(paths), axis=0).max())
    pen = span * float(np.clip(np.exp(random.normal(np.log(hands.pen), 0.3)), 0.05, 0.3))
    return from_strokes([path.tolist() for path in paths], pen or None)


def _reshaped(paths: Sequence[Stroke], hands: Hands, random: Generator) -> list[Stroke]:
    """Other proportions, and another width and slant."""
    low, high = np.vstack(paths).min(axis=0), np.vstack(paths).max(axis=0)
    bend = random.normal(0, 0.06, (3, 2))
    width, slant = np.exp(random.normal(0, hands.width)), random.normal(0, hands.slant)

    def bent(path: Stroke) -> Stroke:
        points: Stroke = (2 * path - low - high) / ((high - low).max() or 1)
        x, y = points.T
        return np.asarray(points + np.column_stack([x * x, 2 * x * y, y * y]) @ bend)

    return [bent(path) @ np.array([[width, 0], [-slant, 1]]) for path in paths]


def _retraced(strokes: Sequence[Stroke], random: Generator) -> list[Stroke]:
    span = np.ptp(np.vstack(strokes), axis=0).max() or 1
    paths = [_with_other_ends(_wandering(_evenly(stroke / span), random), random) for stroke in strokes]
    paths[1:] = [path + random.normal(0, _MISPLACEMENT, 2) for path in paths[1:]]
    return [np.vstack(paths)] if random.random() < _UNLIFTED_SHARE else paths


def _evenly(stroke: Stroke) -> Stroke:
    travelled = np.append(0, np.hypot(*np.diff(stroke, axis=0).T).cumsum())
    stops = np.linspace(0, travelled[-1], int(travelled[-1] / _STEP) + 2)
    return np.column_stack([np.interp(stops, travelled, axis) for axis in stroke.T])


def _wandering(path: Stroke, random: Generator) -> Stroke:
    """The pen goes a little faster or slower, and a little off its heading, from one gesture to the next."""
    steps = np.diff(path @ [1, 1j])  # as complex numbers, one product both stretches and turns a step
    gestures = np.arange(len(steps)) * (_STEP / _GESTURE) + random.random()
    changes = random.normal(size=(int(gestures[-1]) + 2, 2)) @ [_SPEED, _TURN * 1j]
    points = np.append(0, (steps * np.exp(np.interp(gestures, np.arange(len(changes)), changes))).cumsum())
    moved = np.column_stack([points.real, points.imag])
    return np.asarray(moved + path.mean(axis=0) - moved.mean(axis=0))


def _with_other_ends(path: Stroke, random: Generator) -> Stroke:
    """Each end stops short or runs on, and may have a hook."""
    for _ in range(2):
        steps = round(random.normal(0, _OVERRUN) / _STEP)
        if steps < 0:
            path = path[: len(path) - min(-steps, len(path) // 5)]
        else:
            heading = (path[-1] - path[-3:][0]) / 2
            path = np.vstack([path, path[-1] + heading * steps])
        if random.random() < _HOOKED_SHARE:
            path = np.vstack([path, path[-1] + random.normal(0, _HOOK, 2)])
        path = path[::-1]
    return path
