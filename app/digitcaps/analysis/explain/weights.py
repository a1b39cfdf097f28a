"""The weights that touch the pixels, as pictures. They are the same for every drawing."""

from dataclasses import dataclass

from torch import nn

from digitcaps.analysis.explain.maps import kernels_of
from digitcaps.analysis.explain.values import Documented, LevelsList, Numbers, levels, rounded
from digitcaps.imaging import SIZE
from digitcaps.networks import MLP, Linear


@dataclass(frozen=True)
class WeightPictures(Documented):
    pictures: LevelsList
    """Templates, hidden neurons' weights, or first kernels: rows of −255 to 255."""
    peaks: Numbers
    """The weight that 255 stands for in each picture."""
    biases: Numbers


def weight_pictures(network: nn.Module) -> WeightPictures:
    if isinstance(network, Linear | MLP):
        layer = network.hidden if isinstance(network, MLP) else network.output
        pictures, biases = layer.weight.view(-1, SIZE, SIZE), layer.bias.data
    else:
        kernels, biases = kernels_of(network, "conv1")
        pictures = kernels[:, 0]
    peaks = pictures.abs().amax(dim=(1, 2))
    return WeightPictures(levels(pictures, peaks[:, None, None]), rounded(peaks, 6), rounded(biases))
