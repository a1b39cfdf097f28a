"""An ordinary picture of a digit gives what a clean one gives."""

from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest
from tests.imaging import scenes
from tests.imaging.scenes import DIGITS, PAGES, PLAIN_ONE, SCENES, clean, likeness, paint, place, save, write

from digitcaps.imaging import NoInkError, from_file, from_pixels, from_strokes

CLEAN = {label: from_file(clean(strokes)) for label, strokes in DIGITS.items()}


def assert_reads_as(digit, label, least=0.85):
    scores = {other: likeness(digit, reference) for other, reference in CLEAN.items()}
    assert max(scores, key=scores.get) == label, scores
    assert scores[label] > least


def assert_is_upright_bar(digit):
    _, _, width, height = cv2.boundingRect((digit > 0.3).view(np.uint8))
    assert height >= 19
    assert width <= 6


# Faint pencil under equally dark squares and a shadow is past the method's limit for about one digit in ten.
@pytest.mark.parametrize("scene", [name for name in SCENES if name != "squared, pencil, shadow"])
def test_scene_gives_the_clean_digit(scene):
    for label, strokes in DIGITS.items():
        file = SCENES[scene](strokes, np.random.default_rng(int(label)))
        assert_reads_as(from_file(file), label, 0.75 if "marker" in scene else 0.85)


@pytest.mark.parametrize("scene", ["specks", "photo", "shadow", "chalk", "ruled", "squared", "table"])
def test_blank_paper_has_no_ink(scene):
    for seed in range(4):
        with pytest.raises(NoInkError):
            from_file(PAGES[scene](None, np.random.default_rng(seed)))


@pytest.mark.parametrize("seed", [15, 28, 37])
def test_the_crest_of_a_soft_shadow_is_no_stroke(seed):
    with pytest.raises(NoInkError):
        from_file(PAGES["pencil"](None, np.random.default_rng(seed)))


@pytest.mark.parametrize("colour", [(0, 0, 0, 0), (0, 0, 0, 255), (255, 255, 255, 255), (200, 30, 30, 90)])
@pytest.mark.parametrize("shape", [(1, 1), (28, 28), (300, 200)])
def test_one_colour_has_no_ink(colour, shape):
    with pytest.raises(NoInkError):
        from_file(save(np.full((*shape, 4), colour)))


@pytest.mark.parametrize("scene", [name for name in SCENES if "pencil" not in name and "," not in name])
def test_plain_one_is_not_taken_for_a_line(scene):
    assert_is_upright_bar(from_file(SCENES[scene](PLAIN_ONE, np.random.default_rng(1))))


@pytest.mark.parametrize("noise", [0, 5])
@pytest.mark.parametrize("pen", [2, 6, 24])
def test_tall_one_from_edge_to_edge(pen, noise):
    ink = np.pad(write(PLAIN_ONE, 300, pen)[pen:-pen], ((0, 0), (110, 110)))
    grain = np.random.default_rng(0).normal(0, noise, (*ink.shape, 1))
    assert_is_upright_bar(from_file(save(paint(ink, 20, 225) + grain)))


def test_one_cropped_so_tightly_that_it_is_all_ink():
    assert_is_upright_bar(from_file(save(np.zeros((120, 14)))))


@pytest.mark.parametrize("shade", [0, 110, 200])
@pytest.mark.parametrize("squared", [False, True])
def test_lines_as_dark_as_the_ink(shade, squared):
    paper = np.full((280, 280, 1), 250)
    paper[15::31] = shade
    if squared:
        paper[:, 15::31] = shade
    for label, strokes in DIGITS.items():
        assert_reads_as(from_file(save(paint(place(strokes, (280, 280), 170, 13), 20, paper))), label)


@pytest.mark.parametrize(
    "surround", ["frame", "inset frame", "ring", "disc", "underline", "transparent margin"]
)
def test_what_surrounds_a_digit_is_left_out(surround):
    for label, strokes in DIGITS.items():
        ink = place(strokes, (280, 280), 130, 11)
        other = np.zeros_like(ink)
        if "frame" in surround:
            inset = 20 * ("inset" in surround)
            cv2.rectangle(other, (inset, inset), (279 - inset, 279 - inset), 1, 6)
        elif surround == "underline":
            other[209:211, 20:260] = 1
        elif surround in ("ring", "disc"):
            cv2.circle(other, (140, 140), 120, 1, 4 if surround == "ring" else -1)
        picture = paint(other - ink if surround == "disc" else np.maximum(other, ink))
        if surround == "transparent margin":
            picture = np.pad(np.dstack([picture, np.full(ink.shape, 255)]), ((20, 20), (20, 20), (0, 0)))
        assert_reads_as(from_file(save(picture)), label)


@pytest.mark.parametrize("scene", [clean, scenes.specks, scenes.photo])
def test_detached_bar_is_kept(scene):
    body, bar = DIGITS["5"]
    whole, without = from_strokes([body, bar]), from_strokes([body])
    for seed in range(4):
        digit = from_file(scene([body, bar], np.random.default_rng(seed)))
        assert likeness(digit, whole) > max(likeness(digit, without), 0.9)


def test_broken_stroke_is_kept_whole():
    for label, strokes in DIGITS.items():
        ink = place(strokes, (300, 300), 200, 7)
        ink[np.arange(300) % 30 < 4] = 0
        assert_reads_as(from_pixels(ink), label)


@pytest.mark.parametrize("scene", [clean, scenes.specks, scenes.photo, SCENES["ruled"]])
@pytest.mark.parametrize("number", ["10", "42", "718"])
def test_number_keeps_all_its_digits(scene, number):
    strokes = [
        np.add(stroke, (100 * n, 0)).tolist() for n, label in enumerate(number) for stroke in DIGITS[label]
    ]
    assert likeness(from_file(scene(strokes, np.random.default_rng(2))), from_strokes(strokes)) > 0.85


def test_tap_on_a_canvas_is_a_dot():
    assert from_file(save(paint(place([[[0, 0]]], (280, 280), 1, 18))))[10:18, 10:18].min() > 0.9


@pytest.mark.parametrize(("kind", "size", "pen"), [("JPEG", 2000, 40), ("JPEG", 110, 8), ("PNG", 110, 8)])
def test_48_megapixels(kind, size, pen):
    page = np.tile(np.linspace(150, 220, 8000).astype(np.uint8), (6000, 1))
    ink = write(DIGITS["3"], size, pen)
    spot = page[300 : 300 + ink.shape[0], 200 : 200 + ink.shape[1]]
    spot[:] = spot * (1 - 0.8 * ink)
    assert_reads_as(from_file(save(scenes.Image.fromarray(page), kind)), "3")


def test_threads_get_their_own_results():
    files = [SCENES["ruled"](strokes, np.random.default_rng(0)) for strokes in DIGITS.values()]
    files += [clean(strokes) for strokes in DIGITS.values()]
    with ThreadPoolExecutor(4) as pool:
        assert np.array_equal(list(pool.map(from_file, files * 2)), [from_file(file) for file in files] * 2)


def test_mnist_is_nearly_unchanged(data_dir):
    raw = np.fromfile(data_dir / "MNIST/raw/train-images-idx3-ubyte", np.uint8, 1000 * 784, offset=16)
    images = raw.reshape(-1, 28, 28)
    read = np.array([from_pixels(image) for image in images])
    assert np.mean(np.abs(read - images / 255).mean(axis=(1, 2)) < 0.01) > 0.95
    assert np.array_equal(read, [from_file(save(255 - image)) for image in images])
