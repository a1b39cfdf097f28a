"""Fully connected layers: what adds to each neuron, and what subtracts from it."""

from dataclasses import dataclass

from torch import Tensor, nn

from digitcaps.analysis.explain.values import Documented, Numbers, Table, rounded


@dataclass(frozen=True)
class Sums(Documented):
    """For each neuron, adds + subtracts + biases = totals."""

    adds: Numbers
    """The sum of the positive products of weight and input."""
    subtracts: Numbers
    """The sum of the negative ones."""
    biases: Numbers
    totals: Numbers


@dataclass(frozen=True)
class Hidden(Documented):
    """The layer of neurons that feeds the ten scores."""

    sums: Sums
    activations: Numbers
    """The totals after ReLU."""
    weights: Table
    """From each neuron to each score, [10][neurons]."""
    contributions: Table
    """Weight × activation, [10][neurons]."""


def sums_of(layer: nn.Linear, inputs: Tensor, totals: Tensor) -> Sums:
    """`inputs` are pixels or follow a ReLU, so a product has its weight's sign."""
    adds = layer.weight.relu() @ inputs
    return Sums(rounded(adds), rounded(totals - layer.bias - adds), rounded(layer.bias), rounded(totals))


def two_layers(first: nn.Linear, last: nn.Linear, inputs: Tensor) -> tuple[Hidden, Tensor, Sums]:
    """first → ReLU → last. Gives the hidden layer, the logits, and their sums."""
    totals = first(inputs)
    activations = totals.relu()
    logits = last(activations)
    hidden = Hidden(
        sums=sums_of(first, inputs, totals),
        activations=rounded(activations),
        weights=rounded(last.weight),
        contributions=rounded(last.weight * activations),
    )
    return hidden, logits, sums_of(last, activations, logits)
