"""The files in `models/` read well, and have something to show."""

import numpy as np
import pytest
import torch
from tests.samples import digit_images

from digitcaps.analysis.robustness_file import load_curves
from digitcaps.networks.capsnet import lengths
from digitcaps.predictions import MODEL_NAMES
from digitcaps.training.evaluate import evaluate, mnist_set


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


@pytest.mark.xfail(strict=True, reason="training shows no blank picture, and the shipped CapsNet reads a 1")
def test_blank_paper_is_no_digit(reference):
    assert reference.predict("capsnet", np.zeros((1, 28, 28), np.float32))[0].uncertain
