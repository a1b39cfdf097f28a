"""A CapsNet's own parameters, run in the order that trains fastest."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from digitcaps.networks.capsnet import ITERATIONS, PRIMARY_DIMS, CapsNet, squash
from digitcaps.training.routing import arrange, route
from digitcaps.training.spectral import SpectralConv


class FastCapsNet(nn.Module):
    def __init__(self, network: CapsNet) -> None:
        super().__init__()
        self.network = network
        self.kernel = network.conv1.kernel_size[0]
        self.primary = SpectralConv(network.primary.conv, network.decoder.size - self.kernel + 1)

    def forward(self, images: Tensor) -> tuple[Tensor, Tensor]:
        """Gives the primary capsules' lengths, [B, places, 32], and the digit capsules, [B, 10, 16]."""
        features = self._features(images)
        s = self.primary(features).unflatten(2, (-1, PRIMARY_DIMS))  # [places, B, 32, 8]
        u = squash(s)
        presence = torch.linalg.vector_norm(u, dim=3).transpose(0, 1)
        u = u.to(features.dtype).permute(1, 3, 0, 2).flatten(2)  # [B, 8, I]
        return presence, route(u, arrange(self.network.digits.W.to(u.dtype)), ITERATIONS)

    def _features(self, images: Tensor) -> Tensor:
        """Conv1 as a product with patches, which are cheaper to put in parity order than its 256 maps."""
        conv = self.network.conv1
        patches = images[:, 0].unfold(1, self.kernel, 1).unfold(2, self.kernel, 1)  # [B, 20, 20, 9, 9]
        patches = patches.unflatten(2, (-1, 2)).unflatten(1, (-1, 2)).permute(2, 4, 1, 3, 0, 5, 6)
        return F.linear(
            patches.flatten(5), conv.weight.flatten(1), conv.bias
        ).relu_()  # [2, 2, 10, 10, B, 256]
