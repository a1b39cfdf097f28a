from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from tests.imaging.scenes import DIGITS, likeness

from digitcaps.imaging import from_strokes
from digitcaps.training.hands import in_another_hand
from digitcaps.training.recipes import RECIPES, Hands
from digitcaps.training.synthetic import non_digits

HANDS = RECIPES["capsnet"].hands
points = st.tuples(st.integers(-500, 500), st.integers(-500, 500))


def versions(strokes, hands, count=30):
    random = np.random.default_rng(0)
    return [
        in_another_hand([np.array(stroke, float) for stroke in strokes], hands, random) for _ in range(count)
    ]


@given(st.lists(st.lists(points, min_size=1, max_size=6), min_size=1, max_size=4))
def test_any_strokes_can_be_written_again(strokes):
    for digit in versions(strokes, HANDS, 3):
        assert (digit.shape, digit.min(), digit.max()) == ((28, 28), 0, 1)


def test_units_do_not_matter():
    larger = [np.array(stroke) * 1024 for stroke in DIGITS["4"]]
    np.testing.assert_array_equal(versions(DIGITS["4"], HANDS), versions(larger, HANDS))


SWELLS = pytest.mark.xfail(strict=True, reason="a 6's loop can swell over its stem, and then looks like a 0")


@pytest.mark.parametrize("label", [pytest.param(one, marks=SWELLS if one == "6" else ()) for one in DIGITS])
def test_another_hand_writes_the_same_digit(engine, label):
    read = engine.predict("cnn", np.stack(versions(DIGITS[label], HANDS)))
    assert sum(prediction.digit == int(label) for prediction in read) >= 27


def test_retracing_strays_further_than_reshaping():
    def mean_likeness(hands):
        return np.mean(
            [likeness(other, from_strokes(own)) for own in DIGITS.values() for other in versions(own, hands)]
        )

    assert 0.7 < mean_likeness(HANDS) < mean_likeness(replace(HANDS, retraced=False)) - 0.02


def test_a_line_stored_in_pieces_stays_a_line():
    turns = np.linspace(0, 2 * np.pi, 50)
    ring = np.column_stack([np.sin(turns), 1.5 * np.cos(turns)])
    whole = versions([ring], replace(HANDS, retraced=False))
    assert min(map(likeness, versions(list(pairwise(ring)), HANDS), whole)) > 0.95


def test_some_non_digits_are_blank_and_some_nearly():
    digits = torch.full((1, 28, 28), 255, dtype=torch.uint8)
    peaks = non_digits(400, digits, Hands(), np.random.default_rng(0)).amax(dim=(1, 2))
    assert (peaks == 0).any()
    assert ((peaks > 0) & (peaks < 26)).any()
