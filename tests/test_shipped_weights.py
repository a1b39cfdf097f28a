"""The files in `models/` read well, and have something to show."""

import numpy as np
import pytest
import torch
from tests.imaging.scenes import DIGITS, likeness
from tests.samples import digit_images

from digitcaps.analysis.robustness_file import load_curves
from digitcaps.engine.weights import load_weights, weights_path
from digitcaps.imaging import from_strokes
from digitcaps.networks.capsnet import lengths
from digitcaps.predictions import MODEL_NAMES
from digitcaps.training.evaluate import evaluate, mnist_set

# Frozen: what links of 0.1.0 hold in `draw.pin` for these test digits. New weights must keep the axes.
PINS = [
    "0_-0.23_-0.45_0.11_0.11_-0.04_0.12_-0.07_-0.01_0.15_0.07_0.01_-0.31_-0.12_-0.29_-0.45_-0.34",
    "4_0.21_0.31_-0.18_0.4_-0.34_-0.13_-0.22_-0.36_0.08_0.23_0.09_-0.31_0.06_0.12_0.19_-0.28",
    "5_0.22_0.11_-0.12_0.15_-0.01_-0.26_-0.17_0.39_0.42_0.01_0.11_0.52_-0.11_-0.11_0.19_-0.27",
    "7_0.34_-0.18_-0.04_-0.36_-0.25_-0.34_-0.15_-0.26_0.31_-0.02_-0.26_-0.29_-0.18_0.09_0.29_-0.22",
]


def test_all_the_files_stay_under_50_mb(engine):
    assert sum(path.stat().st_size for path in engine.settings.models.iterdir()) < 50e6


@pytest.mark.parametrize(
    ("model", "least"), [("linear", 0.92), ("mlp", 0.98), ("cnn", 0.994), ("capsnet", 0.995)]
)
def test_a_file_is_as_accurate_as_promised_and_as_it_says(engine, data_dir, model, least):
    result = evaluate(engine, model, mnist_set(data_dir, normalize=False))
    assert result.correct / result.total >= least
    assert result.correct == pytest.approx(engine.weights[model].card.accuracy["mnist"] * 10_000, abs=2.01)
    if model == "capsnet":
        assert result.reconstruction_error <= 0.011
        assert result.uncertain < 0.02


def test_capsnet_separates_pairs_as_well_as_promised(engine):
    card = load_weights(weights_path(engine.settings.models, "capsnet-pairs")).card
    assert card.accuracy["mnist"] >= 0.92


def test_the_test_set_curves_belong_to_these_weights(engine):
    curves = load_curves(engine.settings.models, engine)
    assert (curves.count, tuple(curves.models)) == (10_000, MODEL_NAMES)


def test_a_few_parts_light_up_and_routing_moves_them(reference):
    network = reference.capsnet
    u = network.primary(network.features(torch.tensor(digit_images(30)).unsqueeze(1)))
    active = (lengths(u) > 0.2).sum(dim=1)
    assert 5 <= active.min() <= active.max() <= 200
    first, _, last = network.digits.route(u)
    assert last.couplings.amax(dim=(1, 2)).median() > 0.25
    assert (lengths(last.capsules).amax(dim=1) - lengths(first.capsules).amax(dim=1)).median() > 0.15


@pytest.mark.parametrize("pin", PINS, ids=lambda pin: pin[0])
def test_a_pinned_capsule_still_draws_its_digit(reference, pin):
    digit, *vector = pin.split("_")
    drawn = reference.decode(np.array([vector], np.float32), [int(digit)])[0]
    assert likeness(drawn, from_strokes(DIGITS[digit])) > 0.9


def test_no_part_is_long_for_every_picture(reference):
    network = reference.capsnet
    u = network.primary(network.features(torch.tensor(digit_images(30)).unsqueeze(1)))
    assert lengths(u).amin(dim=0).max() < 0.5


@pytest.mark.parametrize("model", ["cnn", "capsnet"])
def test_blank_paper_is_no_digit(reference, model):
    assert reference.predict(model, np.zeros((1, 28, 28), np.float32))[0].uncertain
