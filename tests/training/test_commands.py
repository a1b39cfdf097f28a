import math
import re
from dataclasses import replace
from functools import partial
from unittest.mock import Mock

import pytest
import torch
from PIL import Image

from digitcaps.engine.weights import load_weights, save_weights
from digitcaps.networks import ARCHITECTURES, CapsNet
from digitcaps.training import loop
from digitcaps.training.recipes import RECIPES, CapsuleRecipe


@pytest.fixture
def train(run, tiny_data):
    return lambda model, out, *more: run(
        "train", model, "--data", tiny_data, "--device", "cpu", "--out", out, *more
    )


def interrupt_after(monkeypatch, steps):
    take_step, left = loop.take_step, iter(range(steps))

    def limited(*arguments):
        if next(left, None) is None:
            monkeypatch.setattr(loop, "take_step", take_step)
            raise KeyboardInterrupt
        return take_step(*arguments)

    monkeypatch.setattr(loop, "take_step", limited)


def test_training_learns_and_records_what_it_did(train, tiny_data, tmp_path):
    own = ["--strokes", tiny_data / "strokes.jsonl", "--images", tiny_data / "pictures"]
    assert train("linear", tmp_path, *own).code == 0
    card = load_weights(tmp_path / "linear.safetensors").card
    assert card.accuracy["mnist"] > 0.7
    assert card.recipe["samples"] == {"strokes": 40, "images": 40, "mnist": 290}
    assert [path.name for path in tmp_path.iterdir()] == ["linear.safetensors"]


def test_all_writers_leaves_only_mnist_for_validation(train, tiny_data, tmp_path):
    own = ["--strokes", tiny_data / "strokes.jsonl", "--images", tiny_data / "pictures"]
    train("linear", tmp_path, *own, "--all-writers", "--epochs", 1)
    card = load_weights(tmp_path / "linear.safetensors").card
    assert card.recipe["samples"] == {"strokes": 50, "images": 50, "mnist": 290}
    assert set(card.accuracy) == {"mnist", "mnist validation"}


@pytest.mark.parametrize("model", ["mlp", "cnn-pairs", "capsnet"])
def test_a_continued_run_starts_where_the_earlier_one_ended(train, tmp_path, monkeypatch, engine, model):
    brief = replace(RECIPES[model], generated=False, capsules=CapsuleRecipe(decoder_epochs=0))
    monkeypatch.setitem(RECIPES, model, brief)
    monkeypatch.setattr("digitcaps.training.train.restore_axes", restore_axes := Mock())
    shipped = engine.settings.models / f"{model}.safetensors"
    assert train(model, tmp_path, "--from", shipped, "--epochs", 1, "--learning-rate", 1e-9).code == 0
    earlier, continued = load_weights(shipped), load_weights(tmp_path / shipped.name)
    assert continued.card.recipe["continues"] == earlier.card.recipe
    assert restore_axes.called == (model == "capsnet")
    own, learned = (dict(weights.network.named_parameters()) for weights in (continued, earlier))
    own.pop("primary.conv.bias", None)  # it follows the mean of the pictures seen
    torch.testing.assert_close(own, {name: learned[name] for name in own}, atol=1e-3, rtol=0)


def test_accuracy_first_shapes_lightly_from_the_start(train, tmp_path, monkeypatch):
    monkeypatch.setitem(ARCHITECTURES, "capsnet", partial(CapsNet, channels=4, types=2))
    brief = replace(RECIPES["capsnet"], generated=False, capsules=CapsuleRecipe(rank=3, decoder_epochs=0))
    monkeypatch.setitem(RECIPES, "capsnet", brief)

    def first_loss(*options):
        out = train("capsnet", tmp_path, "--epochs", 2, "--overwrite", *options).out
        return float(re.search(r"1/2: loss ([\d.]+)", out).group(1))

    assert first_loss("--accuracy-first") < first_loss() - 0.5


def test_settling_is_a_short_run_with_more_mnist_on_trained_weights(train, tmp_path, engine, monkeypatch):
    assert "--from" in train("mlp", tmp_path, "--settle").err
    monkeypatch.setattr(loop, "take_step", take_step := Mock(wraps=loop.take_step))
    train("mlp", tmp_path, "--settle", "--from", engine.settings.models / "mlp.safetensors")
    assert take_step.call_count == 3 * math.ceil(3 * 290 / 128)


def test_a_run_does_not_continue_another_kind_of_model(train, tmp_path, engine):
    other = engine.settings.models / "cnn-pairs.safetensors"
    assert "not a cnn for 28 px" in train("cnn", tmp_path, "--from", other).err


@pytest.mark.parametrize(("model", "steps"), [("mlp", 4), ("capsnet", 4), ("capsnet", 11)])
def test_a_resumed_run_ends_with_the_weights_of_an_unbroken_one(train, tmp_path, monkeypatch, model, steps):
    monkeypatch.setitem(ARCHITECTURES, "capsnet", partial(CapsNet, channels=4, types=2))
    monkeypatch.setitem(
        RECIPES, "capsnet", replace(RECIPES["capsnet"], capsules=CapsuleRecipe(rank=3, decoder_epochs=2))
    )
    train(model, tmp_path / "whole", "--epochs", 2)
    interrupt_after(monkeypatch, steps)
    assert train(model, tmp_path / "broken", "--epochs", 2).code != 0
    assert "resuming after epoch 1" in train(model, tmp_path / "broken", "--epochs", 2).out
    whole, resumed = (load_weights(tmp_path / name / f"{model}.safetensors") for name in ("whole", "broken"))
    torch.testing.assert_close(whole.network.state_dict(), resumed.network.state_dict(), atol=0, rtol=0)


def test_another_run_does_not_continue_from_the_checkpoint(train, tmp_path, monkeypatch):
    interrupt_after(monkeypatch, 4)
    train("linear", tmp_path)
    assert "other data or options" in train("linear", tmp_path, "--seed", 1).err


def test_a_checkpoint_belongs_to_its_data_and_its_start(train, tiny_data, tmp_path, monkeypatch, engine):
    strokes, start = tmp_path / "own.jsonl", tmp_path / "start.safetensors"
    lines = (tiny_data / "strokes.jsonl").read_text()
    weights = load_weights(engine.settings.models / "linear.safetensors")
    strokes.write_text(lines)
    save_weights(start, weights)
    command = partial(train, "linear", tmp_path, "--strokes", strokes, "--from", start)
    interrupt_after(monkeypatch, 4)
    command()

    strokes.write_text(lines.replace('"label": 0', '"label": 5', 1))
    assert "other data or options" in command().err
    strokes.write_text(lines)
    next(weights.network.parameters()).neg_()
    save_weights(start, weights)
    assert "other data or options" in command().err


def test_weights_are_overwritten_only_when_asked(train, tmp_path):
    (tmp_path / "linear.safetensors").write_text("precious")
    assert "--overwrite" in train("linear", tmp_path).err
    assert (tmp_path / "linear.safetensors").read_text() == "precious"
    assert train("linear", tmp_path, "--overwrite", "--epochs", 1).code == 0


def test_evaluate_counts_mistakes_and_draws_them(run, tiny_data, tmp_path):
    lines = (tiny_data / "strokes.jsonl").read_text().splitlines()[:10]
    lines[0] = lines[0].replace('"label": 0', '"label": 5')
    (tmp_path / "own.jsonl").write_text("\n".join(lines))
    out = run("evaluate", "capsnet", "--strokes", tmp_path / "own.jsonl", "--out", tmp_path).out
    assert "capsnet on strokes: 90.00% (9 of 10)" in out
    assert re.search(r"label 5 +1( +\.){4} +1", out)
    with Image.open(tmp_path / "capsnet-strokes-mistakes.png") as sheet:
        assert 0 < sheet.getbbox()[2] <= 56


def test_evaluate_defaults_to_every_model_on_mnist(run, tiny_data, tmp_path):
    out = run("evaluate", "--data", tiny_data, "--out", tmp_path).out
    assert re.findall(r"(\w+) on mnist: ", out) == ["linear", "mlp", "cnn", "capsnet"]


def test_a_model_for_pairs_starts_from_the_single_digit_one_and_is_measured(
    train, run, tiny_data, tmp_path, engine
):
    assert train("cnn-pairs", tmp_path, "--epochs", 1).code == 0
    trained = load_weights(tmp_path / "cnn-pairs.safetensors", ("cnn", 36)).network
    torch.testing.assert_close(
        trained.block1[0].weight, engine.networks["cnn"].block1[0].weight, atol=0.02, rtol=0
    )
    assert "on 30 mnist pairs" in run("evaluate", "cnn-pairs", "--data", tiny_data, "--models", tmp_path).out
    drawn = run("evaluate", "capsnet-pairs", "--strokes", tiny_data / "strokes.jsonl").out
    assert float(re.search(r"50 drawn pairs: ([\d.]+)% of digits wrong", drawn).group(1)) < 20
