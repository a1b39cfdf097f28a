import json

import pytest
import torch
from safetensors import safe_open
from safetensors.torch import save_file

from digitcaps.engine.weights import ModelCard, Weights, load_weights, save_weights
from digitcaps.errors import SetupError
from digitcaps.networks import Linear
from digitcaps.settings import bundled

CARD = {"architecture": "linear", "input_size": 28, "recipe": {"epochs": 1}, "accuracy": {"mnist": 0.5}}
TENSORS = {"output.weight": torch.full((10, 784), 0.5).half(), "output.bias": torch.arange(10).half()}


def write(path, tensors=TENSORS, **metadata):
    save_file(tensors, path, {"format_version": "1", "card": json.dumps(CARD)} | metadata)


def test_a_version_1_file_opens(tmp_path):
    """Spells the format out, so that no change to the writer can hide a break."""
    write(tmp_path / "linear.safetensors")
    weights = load_weights(tmp_path / "linear.safetensors", ("linear", 28))
    assert weights.network(torch.ones(1, 1, 28, 28))[0].tolist() == [392 + digit for digit in range(10)]
    assert weights.card.model_dump() == CARD


def test_saving_keeps_the_weights_in_half_precision(tmp_path):
    network, path = Linear(), tmp_path / "linear.safetensors"
    save_weights(path, Weights(network, ModelCard(**CARD)))
    with safe_open(path, "pt") as file:
        assert file.get_tensor("output.weight").dtype == torch.float16
    assert torch.equal(load_weights(path).network.output.weight, network.output.weight.half().float())


def truncate(path):
    write(path)
    path.write_bytes(path.read_bytes()[:-100])


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: None, "is missing"),
        (truncate, "truncated"),
        (lambda path: path.write_text("version https://git-lfs"), "damaged"),
        (lambda path: save_file(TENSORS, path), "not written by DigitCaps"),
        (lambda path: write(path, format_version="2"), "Upgrade"),
        (lambda path: write(path, card="{"), "model card"),
        (lambda path: write(path, card=json.dumps(CARD | {"architecture": "mlp"})), "holds a mlp"),
        (lambda path: write(path, {"output.bias": TENSORS["output.bias"]}), "tensors of a linear"),
        (lambda path: write(path, TENSORS | {"output.bias": torch.full((10,), torch.nan)}), "NaN"),
    ],
)
def test_an_unusable_file_is_refused_by_name(tmp_path, spoil, message):
    spoil(tmp_path / "linear.safetensors")
    with pytest.raises(SetupError, match=f"linear.safetensors .*{message}"):
        load_weights(tmp_path / "linear.safetensors", ("linear", 28))


def test_shipped_weights_stay_under_50_megabytes():
    assert 16e6 < sum(path.stat().st_size for path in bundled("models").iterdir()) < 50e6
