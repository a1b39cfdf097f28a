"""A CapsNet in the form that trains fastest.

PrimaryCaps holds most of the arithmetic. Its kernels are learned as a product: a few blends of Conv1's maps,
then 9×9 kernels on those. Nothing bends in between, so the two multiply out to the paper's one convolution.
"""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from digitcaps.engine.blends import split_into_blends
from digitcaps.networks.capsnet import ITERATIONS, PRIMARY_DIMS, CapsNet
from digitcaps.training.routing import arrange, route
from digitcaps.training.spectral import SpectralConv

_GAIN = 6  # brings the blends near unit size, where the kernels learn fastest
_CACHED_PATCHES = 1024  # so that their 256 maps are still in a CPU's cache when they are blended


class FastCapsNet(nn.Module):
    """Shares Conv1, W and the decoder with `network`. PrimaryCaps passes through `unfold` and `fold`."""

    mean: Tensor

    def __init__(self, network: CapsNet, rank: int) -> None:
        super().__init__()
        self.network = network
        whole = network.primary.conv
        self.kernel = network.conv1.kernel_size[0]
        self.blend = nn.Linear(whole.in_channels, rank, bias=False)
        self.register_buffer("mean", torch.zeros(rank))
        narrow = nn.Conv2d(rank, whole.out_channels, whole.kernel_size[0], stride=2)
        self.primary = SpectralConv(narrow, network.decoder.size - self.kernel + 1)

    def forward(self, images: Tensor) -> tuple[Tensor, Tensor]:
        """Gives the primary capsules' lengths, [B, places, 32], and the digit capsules, [B, 10, 16]."""
        blends = self._blends(images)
        s = self.primary(self._centred(blends))  # [places, B, 256]
        s = s.unflatten(2, (-1, PRIMARY_DIMS)).permute(1, 3, 0, 2).contiguous()  # [B, 8, places, 32]
        # The same as `squash`, whose norm is slow along a short outer axis.
        length = (s.square().sum(dim=1, keepdim=True) + 1e-12).sqrt()
        scale = length / (1 + length * length)
        u = (s * scale).to(blends.dtype).flatten(2)  # [B, 8, I]
        return (length * scale)[:, 0], route(u, arrange(self.network.digits.W.to(u.dtype)), ITERATIONS)

    def _blends(self, images: Tensor) -> Tensor:
        """Conv1 as a product with patches, which are cheaper to put in parity order than its maps."""
        conv = self.network.conv1
        patches = images[:, 0].unfold(1, self.kernel, 1).unfold(2, self.kernel, 1)  # [B, 20, 20, 9, 9]
        patches = patches.unflatten(2, (-1, 2)).unflatten(1, (-1, 2)).permute(1, 3, 0, 2, 4, 5, 6)
        rows = patches.reshape(-1, self.kernel**2)
        parts = rows.split(_CACHED_PATCHES if rows.is_cpu else len(rows))
        blends = [self.blend(F.linear(part, conv.weight.flatten(1), conv.bias).relu_()) for part in parts]
        return torch.cat(blends).view(*patches.shape[:5], -1)  # [10, 10, B, 2, 2, rank]

    def _centred(self, blends: Tensor) -> Tensor:
        """Batch normalisation without its division, which the sparsity loss would game with rare outliers."""
        mean = self.mean
        if self.training:
            mean = blends.flatten(0, 4).float().mean(dim=0)
            self.mean.lerp_(mean.detach(), 0.1)
        return (blends - mean.to(blends.dtype)) * _GAIN

    @torch.no_grad()
    def fold(self) -> None:
        """Multiply what has been learned out into the network's own PrimaryCaps."""
        assert self.primary.conv.bias is not None
        kernels = self.primary.conv.weight * _GAIN
        weight = torch.einsum("orhw,ri->oihw", kernels, self.blend.weight)
        bias = self.primary.conv.bias - kernels.sum(dim=(2, 3)) @ self.mean
        self.network.primary.conv.load_state_dict({"weight": weight, "bias": bias})

    @torch.no_grad()
    def unfold(self, images: Tensor) -> None:
        """Continue from the network's PrimaryCaps, on pictures like `images`."""
        whole = self.network.primary.conv
        assert whole.bias is not None
        blends, kernels = split_into_blends(whole.weight, self.blend.out_features)
        self.blend.weight.copy_(blends)
        self.mean.copy_(self._blends(images).flatten(0, 4).mean(dim=0))
        bias = whole.bias + kernels.sum(dim=(2, 3)) @ self.mean
        self.primary.conv.load_state_dict({"weight": kernels / _GAIN, "bias": bias})
