import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from tests.samples import digit_images

from digitcaps.analysis.robustness import (
    CUT,
    GRIDS,
    KINDS,
    SPANS,
    Point,
    Transform,
    cut_corner,
    trained_range,
)
from digitcaps.engine.weights import ModelCard
from digitcaps.imaging import InputError

DIGITS = digit_images(10)
digits = st.sampled_from(range(10)).map(DIGITS.__getitem__)
orders = st.sampled_from(GRIDS).flatmap(lambda grid: st.permutations(range(grid**2))).map(tuple)


def centre_of_ink(image):
    """From the picture's centre: right, then down."""
    down, right = np.mgrid[:28, :28] - 13.5
    return np.array([np.average(right, weights=image), np.average(down, weights=image)])


@pytest.mark.parametrize("kind", KINDS)
def test_every_curve_passes_through_the_untouched_digit(kind):
    span = SPANS[kind]
    assert span.neutral in span.values
    assert (span.values[0], span.values[-1]) == (span.low, span.high)
    [transform] = Transform().varied(kind, span.neutral, 1)
    np.testing.assert_allclose(transform.apply(DIGITS[3]), DIGITS[3], atol=1e-6)


@given(digits, st.integers(-8, 8), st.integers(-8, 8))
def test_a_shift_moves_whole_pixels_and_loses_what_leaves_the_picture(digit, right, down):
    expected = np.pad(digit, 8)[8 - down : 36 - down, 8 - right : 36 - right]
    np.testing.assert_allclose(Transform(right, down).apply(digit), expected, atol=1e-6)


def test_a_quarter_turn_is_clockwise_and_exact():
    np.testing.assert_allclose(Transform(rotate=90).apply(DIGITS[7]), np.rot90(DIGITS[7], -1), atol=1e-4)


@pytest.mark.parametrize(
    ("transform", "expected"),
    [
        (Transform(scale=1.5), (0, -9)),
        (Transform(scale=0.5), (0, -3)),
        (Transform(shear=0.5), (3, -6)),
        (Transform(shear=0.5, scale=0.5, rotate=90, shift_x=2, shift_y=-4), (5, -2.5)),
    ],
)
def test_a_dot_above_the_centre_lands_where_the_geometry_says(transform, expected):
    dot = np.zeros((28, 28), np.float32)
    dot[6:10, 12:16] = 1
    np.testing.assert_allclose(centre_of_ink(transform.apply(dot)), expected, atol=0.1)


@pytest.mark.parametrize("column", range(11, 16))
def test_shrinking_keeps_a_thin_stroke_wherever_it_lies(column):
    line = np.zeros((28, 28), np.float32)
    line[4:24, column] = 1
    assert Transform(scale=0.4).apply(line).sum() == pytest.approx(20 * 0.4**2, rel=0.25)


def test_each_place_gets_the_tile_that_the_order_names():
    def tiled(shades):
        return np.pad(np.kron(np.reshape(shades, (2, 2)), np.ones((12, 12))), 2).astype(np.float32)

    scrambled = Transform(order=(1, 2, 3, 0)).apply(tiled([0.1, 0.2, 0.3, 0.4]))
    np.testing.assert_allclose(scrambled, tiled([0.2, 0.3, 0.4, 0.1]), atol=1e-6)


@given(digits, orders)
def test_scrambling_keeps_every_pixel_and_leaves_no_ink_behind(digit, order):
    before = digit.copy()
    scrambled = Transform(order=order).apply(digit)
    np.testing.assert_array_equal(digit, before)
    np.testing.assert_allclose(np.sort(scrambled, axis=None), np.sort(digit, axis=None), atol=1e-6)
    left, top = cut_corner(digit)
    assert np.count_nonzero(digit[top : top + CUT, left : left + CUT]) == np.count_nonzero(digit)


def test_random_orders_are_seeded_varied_and_never_the_whole_digit():
    first, again = ([each.order for each in Transform().varied("scramble", 2, 300)] for _ in range(2))
    assert first == again
    assert len(set(first)) == 23
    assert (0, 1, 2, 3) not in first


@pytest.mark.parametrize("order", [(0,), (0, 1, 2), (0, 1, 2, 2), (1, 2, 3, 4), tuple(range(25))])
def test_an_order_must_name_each_tile_once(order):
    with pytest.raises(InputError, match="each of 4, 9 or 16 tiles once"):
        Transform(order=order)


def test_the_range_seen_in_training_comes_from_the_card():
    def ranges(augmentation):
        card = ModelCard(
            architecture="cnn", input_size=28, recipe={"augmentation": augmentation}, accuracy={}
        )
        return [trained_range(card, kind) for kind in KINDS]

    limits = {"shift": 3, "rotation": 20, "scale": 0.1, "shear": 0.25}
    assert ranges(limits) == [(-3, 3), (-3, 3), (-20, 20), (0.9, 1.1), (-0.25, 0.25), None]
    assert ranges(None) == [None] * 6


def test_a_point_matches_a_hand_worked_case():
    scores = np.array([[0.9, 0.1], [0.7, 0.2]], np.float32)
    assert Point.of(scores, np.array([0, 1])) == Point(score=0.55, confidence=0.8, accuracy=0.5)
