import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from digitcaps.analysis.dimensions import describe

TURNS = np.linspace(0, 2 * np.pi, 60)
SHAPES = {
    "0": np.stack([4.5 * np.sin(TURNS), 8 * np.cos(TURNS)], axis=1),
    "8": np.stack([4.5 * np.sin(2 * TURNS), 8 * np.cos(TURNS)], axis=1),
}


def drawn(points, pen=2.5, warp=lambda x, y: (x, y)):
    zoom = 10
    canvas = np.zeros((28 * zoom, 28 * zoom), np.uint8)
    corners = (np.stack(warp(*np.transpose(points)), axis=1) + 14) * zoom
    cv2.polylines(canvas, [corners.astype(np.int32)], False, 255, round(pen * zoom))
    return cv2.resize(canvas, (28, 28), interpolation=cv2.INTER_AREA)[None] / np.float32(255)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"pen": 4}, ("thinner", "thicker")),
        ({"warp": lambda x, y: (x - 0.3 * y, y)}, ("leans_left", "leans_right")),
        ({"warp": lambda x, y: (1.5 * x, y)}, ("narrower", "wider")),
        ({"warp": lambda x, y: (x, 1.3 * y)}, ("shorter", "taller")),
        ({"warp": lambda x, y: (x + 3, y)}, ("moves_left", "moves_right")),
        ({"warp": lambda x, y: (x, y + 3)}, ("moves_up", "moves_down")),
        ({"warp": lambda x, y: (x * (1 + y / 8), y)}, ("wider_top", "wider_base")),
        ({"warp": lambda x, y: (x + 2.5 - y**2 / 13, y)}, ("bows_left", "bows_right")),
    ],
)
def test_a_known_change_gets_its_name_in_either_direction(shape, change, words):
    plain, changed = drawn(SHAPES[shape]), drawn(SHAPES[shape], **change)
    assert describe(plain, changed) == [words]
    assert describe(changed, plain) == [words[::-1]]


def test_a_change_in_one_place_is_located():
    plain = drawn(SHAPES["0"])
    crossed = np.maximum.reduce([plain, drawn([(-4, -2.5), (4, -2.5)]), drawn([(-4, 2.5), (4, 2.5)])])
    assert describe(plain, crossed) == [("reshapes_middle", "reshapes_middle")]


def test_slight_changes_and_blank_pictures_have_no_effect():
    plain = drawn(SHAPES["8"])
    low = np.concatenate([plain, plain, 0 * plain, 0 * plain])
    high = np.concatenate([plain, drawn(SHAPES["8"], pen=2.6), 0 * plain, 0.02 * plain])
    assert describe(low, high) == [None] * 4


@given(arrays(np.float32, (2, 3, 28, 28), elements=st.floats(0, 1, width=32)))
def test_swapping_any_two_ends_swaps_the_words(pictures):
    low, high = pictures
    assert describe(high, low) == [effect and effect[::-1] for effect in describe(low, high)]
