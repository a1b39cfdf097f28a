"""A network small enough to train while someone watches."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import Literal

import torch
from torch import Tensor, nn
from torch.nn import functional as F

Activation = Literal["none", "sigmoid", "tanh", "relu", "leaky_relu"]

ACTIVATIONS: dict[Activation, Callable[[Tensor], Tensor]] = {
    "none": lambda z: z,
    "sigmoid": torch.sigmoid,
    "tanh": torch.tanh,
    "relu": torch.relu,
    "leaky_relu": partial(F.leaky_relu, negative_slope=0.1),  # steep enough to see in a plot
}


class Toy(nn.Module):
    """`depth` hidden layers of `width` neurons, and one output.

    It has no nn.Linear, which would draw from the random generator that all threads share.
    """

    def __init__(self, inputs: int, width: int, depth: int, activation: Activation) -> None:
        super().__init__()
        sizes = [inputs, *[width] * depth, 1]
        self.activate = ACTIVATIONS[activation]
        weights = [nn.Parameter(torch.zeros(after, before)) for before, after in pairwise(sizes)]
        biases = [nn.Parameter(torch.zeros(size)) for size in sizes[1:]]
        self.weights, self.biases = nn.ParameterList(weights), nn.ParameterList(biases)
        self.layers: list[tuple[Tensor, Tensor]] = list(zip(weights, biases, strict=True))

    def hidden(self, x: Tensor) -> list[Tensor]:
        """Each hidden layer's values, [points, width]."""
        values = []
        for W, b in self.layers[:-1]:
            x = self.activate(F.linear(x, W, b))
            values.append(x)
        return values

    def forward(self, x: Tensor) -> Tensor:
        return F.linear(self.hidden(x)[-1], *self.layers[-1])[:, 0]

    def multiplied_out(self) -> tuple[Tensor, Tensor]:
        """The one layer that all of them come to, if there is no activation between them."""
        W, b = self.layers[0]
        for W_next, b_next in self.layers[1:]:
            W, b = W_next @ W, W_next @ b + b_next
        return W, b
