"""Seeded training of toy networks, in a fraction of a second each."""

from collections.abc import Callable, Iterator

import torch
from torch import Tensor
from torch.nn import functional as F
from torch.nn.utils import parameters_to_vector, vector_to_parameters

from digitcaps.networks.toy import Toy

_MOMENTUM, _MEMORY = 0.9, 0.99  # Adam's two betas
_RIDGE = 1e-6


@torch.no_grad()
def initialise(network: Toy, x: Tensor, spread: float) -> None:
    """Random weights, scaled and shifted so that each neuron bends among the points: none starts dead.

    `spread` is the standard deviation of what each neuron passes to its activation.
    """
    generator = torch.Generator().manual_seed(0)
    for W, b in network.layers[:-1]:
        W.normal_(generator=generator)
        W *= spread / (x @ W.T).std(0)[:, None]
        shares = (torch.arange(len(b)) + 0.5) / len(b)
        b.copy_(-(x @ W.T).quantile(shares, dim=0).diagonal())
        x = network.activate(F.linear(x, W, b))
    network.layers[-1][0].normal_(std=0.3, generator=generator)


def descend(parameters: list[Tensor], loss: Callable[[], Tensor], steps: int, rate: float) -> Iterator[float]:
    """Adam on the whole data. Yields the loss before the first step and after each one.

    Written out because torch.optim imports torch._dynamo, which would cost the server seconds.
    """
    position = parameters_to_vector(parameters).detach()
    mean, square = torch.zeros_like(position), torch.zeros_like(position)
    for step in range(1, steps + 1):
        value = loss()
        gradient = parameters_to_vector(torch.autograd.grad(value, parameters))
        yield value.item()
        mean.lerp_(gradient, 1 - _MOMENTUM)
        square.lerp_(gradient * gradient, 1 - _MEMORY)
        warm, cool = min(1, step / 10), min(1, 3 * (1 - step / (steps + 1)))
        size = rate * warm * cool * (1 - _MEMORY**step) ** 0.5 / (1 - _MOMENTUM**step)
        position = position.addcdiv(mean, square.sqrt() + 1e-8, value=-size)
        vector_to_parameters(position, parameters)
    yield loss().item()


def solve_output(network: Toy, x: Tensor, y: Tensor) -> Tensor:
    """Set the output layer by least squares, and give the mean squared error that is left."""
    hidden = network.hidden(x)[-1]
    W, b = network.layers[-1]
    with torch.no_grad():
        centre = hidden.mean(0)
        A = (hidden - centre).double()
        gram = A.T @ A + _RIDGE * len(x) * torch.eye(len(centre))
        W.copy_(torch.linalg.solve(gram, A.T @ y.double()))
        b.copy_(y.mean() - W @ centre)
    return F.mse_loss(F.linear(hidden, W, b)[:, 0], y)
