"""Pixels and strokes."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from tests.imaging.scenes import DIGITS, likeness, place

from digitcaps.imaging import MAX_POINTS, InputError, NoInkError, TooLargeError, from_pixels, from_strokes

PIXELS = np.rint(255 * from_strokes(DIGITS["7"])).astype(int)


@pytest.mark.parametrize(
    "form", [np.asarray, np.ndarray.tolist, lambda rows: rows.ravel().tolist(), np.asfortranarray]
)
@pytest.mark.parametrize(
    "pixels", [PIXELS, 255 - PIXELS, PIXELS / 255, 1 - PIXELS / 255, PIXELS.astype(np.uint8)]
)
def test_pixels_on_either_scale_and_in_either_polarity(pixels, form):
    assert np.abs(from_pixels(form(pixels)) - PIXELS / 255).max() < 0.02


def test_many_pixels():
    assert likeness(from_pixels(place(DIGITS["7"], (2500, 3000), 900, 50)), from_pixels(PIXELS)) > 0.95


def test_without_normalising_pixels_are_untouched():
    pixels = np.random.default_rng(0).random((28, 28), np.float32)
    assert np.array_equal(from_pixels(pixels.tolist(), normalize=False), pixels)
    with pytest.raises(NoInkError):
        from_pixels([0] * 784, normalize=False)
    with pytest.raises(InputError, match="28×28"):
        from_pixels(pixels[1:], normalize=False)


@pytest.mark.parametrize(
    "pixels", [[], [[]], [1] * 783, [[0, 1], [1]], [[[0, 1]]], [["1"]], [[None]], [[10**30]], 7]
)
def test_pixels_of_the_wrong_shape(pixels):
    with pytest.raises(InputError, match="rows of numbers"):
        from_pixels(pixels)


@pytest.mark.parametrize("value", [-1, 256, math.nan, math.inf, 1e300])
def test_pixels_out_of_range(value):
    with pytest.raises(InputError, match="from 0 to 255"):
        from_pixels([[0, value], [1, 1]])


@given(st.sampled_from(list(DIGITS.values())), st.integers(-300, 300), st.floats(-1000, 1000))
def test_strokes_in_any_units(strokes, exponent, shift):
    moved = [((np.array(stroke) + shift) * 10.0**exponent).tolist() for stroke in strokes]
    assert likeness(from_strokes(moved), from_strokes(strokes)) > 0.995


def test_single_points_are_dots():
    assert from_strokes([[[3, 4]]])[10:18, 10:18].min() > 0.9
    dots = from_strokes([[[0, 0]], [], [[0, 9]]]).max(axis=1)
    assert dots[6] > 0.8
    assert dots[23] > 0.8
    assert not dots[10:18].any()


def test_wider_pen_leaves_more_ink():
    thin, normal, fat = (from_strokes(DIGITS["3"], width).sum() for width in (1, 16, 30))
    assert thin < normal < fat


@pytest.mark.parametrize("width", [0, -1, math.nan, math.inf])
def test_impossible_pen(width):
    with pytest.raises(InputError, match="width"):
        from_strokes(DIGITS["3"], width)


@pytest.mark.parametrize("strokes", [[[[1]]], [[[1, 2, 3]]], [[1, 2]], [1], [[["a", 2]]], [[[10**400, 1]]]])
def test_strokes_of_the_wrong_shape(strokes):
    with pytest.raises(InputError, match=r"\[x, y\]"):
        from_strokes(strokes)


def test_strokes_must_be_finite():
    with pytest.raises(InputError, match="NaN"):
        from_strokes([[[0, math.nan]]])


@pytest.mark.parametrize("strokes", [[], [[], []]])
def test_no_strokes_is_no_ink(strokes):
    with pytest.raises(NoInkError):
        from_strokes(strokes)


def test_point_limit():
    stroke = [[n, n] for n in range(MAX_POINTS)]
    assert from_strokes([stroke]).max() == 1
    with pytest.raises(TooLargeError):
        from_strokes([stroke, [[0, 0]]])
