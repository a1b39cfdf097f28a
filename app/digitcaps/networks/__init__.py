"""The networks, written to be read beside their papers."""

from collections.abc import Callable

from torch import nn

from digitcaps.networks.baselines import CNN, MLP, Linear
from digitcaps.networks.capsnet import CapsNet

ARCHITECTURES: dict[str, Callable[[int], nn.Module]] = {
    "linear": Linear,
    "mlp": MLP,
    "cnn": CNN,
    "capsnet": CapsNet,
}
"""Each takes the side of its square input."""

__all__ = ["ARCHITECTURES", "CNN", "MLP", "CapsNet", "Linear"]
