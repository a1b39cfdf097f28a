"""The linear classifier, the MLP and the CNN, from pixels to answer."""

from dataclasses import dataclass
from typing import Any, Literal

from torch import Tensor, nn

from digitcaps.analysis.explain.dense import Hidden, Sums, sums_of, two_layers
from digitcaps.analysis.explain.maps import Maps, all_layers, strongest_maps
from digitcaps.analysis.explain.values import Explanation, levels, rounded
from digitcaps.networks import CNN, MLP, Linear


@dataclass(frozen=True)
class LinearExplanation(Explanation):
    model: Literal["linear"]
    output: Sums
    """Its totals are the scores before softmax."""


@dataclass(frozen=True)
class MlpExplanation(Explanation):
    model: Literal["mlp"]
    hidden: Hidden
    output: Sums


@dataclass(frozen=True)
class CnnExplanation(Explanation):
    model: Literal["cnn"]
    layers: list[Maps]
    hidden: Hidden
    output: Sums


BaselineExplanation = LinearExplanation | MlpExplanation | CnnExplanation


def _answer(image: Tensor, logits: Tensor) -> dict[str, Any]:
    return {"input": levels(image), "digit": int(logits.argmax()), "scores": rounded(logits.softmax(0), 6)}


def explain_baseline(network: nn.Module, image: Tensor) -> BaselineExplanation:
    pixels = image.flatten()
    if isinstance(network, Linear):
        logits = network.output(pixels)
        output = sums_of(network.output, pixels, logits)
        return LinearExplanation(**_answer(image, logits), model="linear", output=output)
    if isinstance(network, MLP):
        hidden, logits, output = two_layers(network.hidden, network.output, pixels)
        return MlpExplanation(**_answer(image, logits), model="mlp", hidden=hidden, output=output)
    assert isinstance(network, CNN)
    maps = all_layers(network, image)
    first, last = (layer for layer in network.head if isinstance(layer, nn.Linear))
    hidden, logits, output = two_layers(first, last, maps["pool2"].flatten())
    layers = [strongest_maps(name, values) for name, values in maps.items()]
    return CnnExplanation(**_answer(image, logits), model="cnn", layers=layers, hidden=hidden, output=output)
