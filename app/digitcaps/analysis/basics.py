"""The lessons of the Basics view: scores by hand, activations, decision boundaries and curve fitting."""

import math
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Literal

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from digitcaps.analysis.basics_training import descend, initialise, solve_output
from digitcaps.networks.toy import ACTIVATIONS, Activation, Toy

Dataset = Literal["xor", "rings"]
Matrix = list[list[float]]

MAX_WIDTH, MAX_DEPTH = 8, 4
STAGES = (0, 3, 6, 10, 15, 22, 32, 50, 80, 150, 300)  # the steps that are pictured; most change comes early
CURVE_WIDTHS = (1, 2, 4, 8, 16, 32)

_POINTS = 200
_MAP_SIDE, _NEURON_SIDE = 33, 15
_CURVE_POINTS, _CURVE_STEPS = 129, 100


@dataclass(frozen=True)
class HandScores:
    products: Matrix
    scores: list[float]
    winners: list[int]


@dataclass(frozen=True)
class ActivationCurve:
    values: list[float]
    slopes: list[float]


@dataclass(frozen=True)
class ActivationCurves:
    z: list[float]
    curves: dict[Activation, ActivationCurve]


@dataclass(frozen=True)
class Layer:
    weights: Matrix
    biases: list[float]


@dataclass(frozen=True)
class Stage:
    step: int
    correct: int
    scores: Matrix


@dataclass(frozen=True)
class Boundary:
    """Maps cover −1 to 1 both ways, edges included, top row first. A positive score means label 1."""

    points: Matrix
    labels: list[int]
    parameters: int
    losses: list[float]
    stages: list[Stage]
    layers: list[Layer]
    neurons: list[list[list[list[int]]]]
    merged: Layer | None


@dataclass(frozen=True)
class Fit:
    width: int
    parameters: int
    error: float
    values: list[float]
    parts: Matrix
    centres: list[float]


@dataclass(frozen=True)
class CurveFits:
    x: list[float]
    target: list[float]
    fits: list[Fit]


def _rounded(values: Tensor, digits: int = 4) -> Any:
    """Lists of numbers to a few significant digits: short in JSON, and still precise near zero."""
    flat = [float(f"{value:.{digits}g}") for value in values.flatten().tolist()]
    return np.reshape(flat, values.shape).tolist()


def _count_parameters(network: Toy) -> int:
    return sum(parameter.numel() for parameter in network.parameters())


def hand_scores(W: Matrix, x: list[float], b: list[float]) -> HandScores:
    """Wx + b in decimal arithmetic, as on paper: 0.1 + 0.2 ties with 0.3."""
    products = [[Decimal(str(w)) * Decimal(str(v)) for w, v in zip(row, x, strict=True)] for row in W]
    scores = [sum(row, Decimal(str(bias))) for row, bias in zip(products, b, strict=True)]
    return HandScores(
        products=[[float(product) for product in row] for row in products],
        scores=[float(score) for score in scores],
        winners=[index for index, score in enumerate(scores) if score == max(scores)],
    )


def activation_curves() -> ActivationCurves:
    z = (torch.arange(-80, 81) / 20).requires_grad_()
    curves = {}
    for name, activate in ACTIVATIONS.items():
        values = activate(z)
        (slopes,) = torch.autograd.grad(values.sum(), z)
        curves[name] = ActivationCurve(_rounded(values), _rounded(slopes))
    return ActivationCurves(_rounded(z), curves)


def _labelled_points(dataset: Dataset) -> tuple[Tensor, Tensor]:
    first, second = torch.rand(2, _POINTS, generator=torch.Generator().manual_seed(0))
    index = torch.arange(_POINTS)
    labels = index % 2
    if dataset == "xor":  # label 1 where exactly one coordinate is positive
        side = index // 2 % 2 * 2 - 1
        x1, x2 = side * (0.1 + 0.8 * first), side * (1 - 2 * labels) * (0.1 + 0.8 * second)
    else:
        radius, angle = 0.72 - 0.48 * labels + 0.2 * first, 2 * math.pi * (index + 4 * second) / _POINTS
        x1, x2 = radius * angle.cos(), radius * angle.sin()
    return torch.stack([x1, x2], dim=1), labels


def _plane(side: int) -> Tensor:
    """The points of a square map in reading order, [side², 2]."""
    ticks = torch.linspace(-1, 1, side)
    return torch.cartesian_prod(-ticks, ticks).flip(1)


def _shares(values: Tensor) -> Tensor:
    """From [points, neurons] to [neurons, points], each neuron as a share of its own largest value."""
    return (values / values.abs().amax(0).clamp_min(1e-9)).T


def _neuron_maps(values: Tensor) -> Any:
    return (100 * _shares(values)).round().int().reshape(-1, _NEURON_SIDE, _NEURON_SIDE).tolist()


def train_boundary(dataset: Dataset, activation: Activation, width: int, depth: int) -> Boundary:
    """Train a network to tell two kinds of point apart, and picture it along the way."""
    x, labels = _labelled_points(dataset)
    y, plane = labels.float(), _plane(_MAP_SIDE)
    network = Toy(2, width, depth, activation)
    initialise(network, x, spread=1)
    rate = 0.15 if activation == "sigmoid" else 0.05  # the sigmoid's slope is a quarter of tanh's

    def loss() -> Tensor:
        return F.binary_cross_entropy_with_logits(network(x), y)

    losses, stages = [], []
    for step, value in enumerate(descend(list(network.parameters()), loss, STAGES[-1], rate)):
        losses.append(value)
        if step in STAGES:
            correct = int(((network(x) > 0) == labels).sum())
            stages.append(Stage(step, correct, _rounded(network(plane).view(_MAP_SIDE, _MAP_SIDE), 3)))
    return Boundary(
        points=_rounded(x),
        labels=labels.tolist(),
        parameters=_count_parameters(network),
        losses=_rounded(torch.tensor(losses), 3),
        stages=stages,
        layers=[Layer(W.tolist(), b.tolist()) for W, b in network.layers],
        neurons=[_neuron_maps(values) for values in network.hidden(_plane(_NEURON_SIDE))],
        merged=Layer(*(part.tolist() for part in network.multiplied_out())) if activation == "none" else None,
    )


def _fit(x: Tensor, y: Tensor, activation: Activation, width: int) -> Fit:
    network = Toy(1, width, 1, activation)
    initialise(network, x, spread=max(1, width / 2))  # the more neurons, the narrower each one's stretch
    w, b = network.layers[0]
    *_, loss = descend([w, b], lambda: solve_output(network, x, y), _CURVE_STEPS, rate=0.05)
    parts = _shares(network.hidden(x)[0] * network.layers[-1][0])
    return Fit(
        width=width,
        parameters=_count_parameters(network),
        error=math.sqrt(loss),
        values=_rounded(network(x)),
        parts=_rounded(parts, 3),
        centres=[] if activation == "none" else _rounded(-b / w[:, 0]),
    )


def fit_curves(activation: Activation) -> CurveFits:
    """Fit one hidden layer of each width to a wave that grows ever finer."""
    x = torch.linspace(-1, 1, _CURVE_POINTS)
    y = (0.7 - 0.25 * x) * torch.sin(math.pi * (x + 1) * (1.25 * x + 2.25))
    fits = [_fit(x[:, None], y, activation, width) for width in CURVE_WIDTHS]
    return CurveFits(x.tolist(), _rounded(y), fits)
