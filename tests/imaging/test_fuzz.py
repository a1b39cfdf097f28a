"""Whatever comes in, a valid digit or an InputError comes out."""

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from tests.imaging.scenes import DIGITS, paint, place, save

from digitcaps.imaging import (
    InputError,
    NoInkError,
    decode_base64,
    from_file,
    from_pixels,
    from_strokes,
    pixel_count,
)

FINITE = st.floats(allow_nan=False, allow_infinity=False)


def check(read, *given):
    try:
        digit = read(*given)
    except InputError:
        return
    assert digit.shape == (28, 28)
    assert digit.dtype == np.float32
    assert digit.min() == 0
    assert digit.max() == 1


def jumble(rng):
    """Shapes, stripes and noise, in a picture that is often tiny or very narrow."""
    height, width = rng.choice([1, 2, 3, 4, 5, 9, 28, 33, 50, 130, 400, 700], 2).tolist()
    picture = np.full((height, width, 4), rng.choice([0, 255, rng.integers(256)], 4), np.uint8)
    for _ in range(rng.integers(6)):
        start, end = rng.integers(-1, [width + 1, height + 1], (2, 2)).tolist()
        colour = rng.choice([0, 255, rng.integers(256)], 4).tolist()
        [cv2.line, cv2.rectangle][rng.integers(2)](
            picture, start, end, colour, int(rng.choice([1, 2, 9, 60]))
        )
    if rng.random() < 0.2:
        picture[:: rng.integers(2, 30)] = rng.integers(256)
    noise = rng.choice([0, 0, 3, 80]) * rng.standard_normal(picture.shape, np.float32)
    return (picture + noise)[..., [0, slice(2), slice(3), slice(4)][rng.integers(4)]]


@pytest.mark.parametrize("seed", range(4))
def test_odd_pictures(seed):
    rng = np.random.default_rng(seed)
    for _ in range(100):
        check(from_file, save(jumble(rng)))


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "GIF", "BMP", "WEBP", "TIFF", "AVIF"])
def test_damaged_files(kind):
    rng = np.random.default_rng(0)
    whole = np.frombuffer(save(paint(place(DIGITS["4"], (40, 40), 28, 3)), kind), np.uint8)
    for _ in range(100):
        file = whole.copy()
        file[rng.integers(min(len(file), rng.choice([40, 200, 9999])), size=3)] = rng.integers(256, size=3)
        assert pixel_count(file.tobytes()) >= 0
        check(from_file, file.tobytes())


@given(st.text())
def test_any_text(text):
    check(lambda text: from_file(decode_base64(text)), text)
    check(lambda text: from_file(decode_base64(text)), "data:image/png;base64," + text)


@given(st.lists(st.lists(st.floats(0, 255), min_size=3, max_size=3), max_size=6))
def test_any_pixels(pixels):
    check(from_pixels, pixels)


@given(st.lists(st.lists(st.tuples(FINITE, FINITE), max_size=5), max_size=4), st.none() | st.floats())
def test_any_strokes(strokes, pen_width):
    check(from_strokes, strokes, pen_width)


def test_pattern_full_of_holes_has_no_ink():
    with pytest.raises(NoInkError):
        from_pixels(np.indices((600, 600)).sum(axis=0) % 2)
