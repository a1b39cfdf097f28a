"""PrimaryCaps' convolution in the frequency domain, for training on a CPU.

Split by row and column parity, a 9×9 convolution of stride 2 is four 5×5 convolutions of stride 1. After a
Fourier transform each is one channel product per frequency, and Gauss's trick does a complex product in three
real ones. On 20×20 maps that leaves 592 channel products where the direct form has 2,916.
"""

import math

import torch
from torch import Tensor, nn


def _transforms(side: int, kernel: int) -> tuple[Tensor, Tensor, Tensor]:
    """Real matrices such that correlation(x, w) = inverse @ ((signal @ x) * (taps @ w)), on square maps."""
    places = torch.cartesian_prod(torch.arange(side), torch.arange(side))
    signal, taps, inverse = [], [], []
    for row, column in places.tolist():
        mirror = (-row % side, -column % side)
        if mirror < (row, column):
            continue  # a real signal's spectrum is symmetric
        angle = (places[:, 0] * row + places[:, 1] * column).double() * (2 * math.pi / side)
        cos, sin = angle.cos(), angle.sin()
        if mirror == (row, column):
            signal += [cos]
            taps += [cos]
            inverse += [cos]
        else:
            signal += [cos - sin, cos, -sin]
            taps += [cos, sin - cos, cos + sin]
            inverse += [2 * (cos - sin), -2 * sin, -2 * cos]
    outputs = side - kernel + 1
    return (
        torch.stack(signal),  # [F, side²]
        torch.stack(taps).view(-1, side, side)[:, :kernel, :kernel],  # [F, kernel, kernel]
        torch.stack(inverse).view(-1, side, side)[:, :outputs, :outputs].flatten(1).T
        / side**2,  # [outputs², F]
    )


class SpectralConv(nn.Module):
    """Computes what a stride-2 `conv` does on `side`×`side` maps, and trains that module's own parameters."""

    signal: Tensor
    taps: Tensor
    inverse: Tensor

    def __init__(self, conv: nn.Conv2d, side: int) -> None:
        super().__init__()
        self.conv = conv
        kernel = conv.kernel_size[0]
        signal, taps, inverse = _transforms(side // 2, (kernel + 1) // 2)
        by_parity = torch.zeros(2, 2, len(taps), kernel + 1, kernel + 1)
        for row in range(2):
            for column in range(2):
                by_parity[row, column, :, row::2, column::2] = taps
        self.register_buffer("signal", signal.float().expand(4, -1, -1).contiguous())
        self.register_buffer("taps", by_parity[..., :kernel, :kernel].reshape(-1, kernel * kernel))
        self.register_buffer("inverse", inverse.float().repeat(1, 4))

    def forward(self, maps: Tensor) -> Tensor:
        """Takes [2, 2, side/2, side/2, B, in], by parity and then by place. Gives [places, B, out]."""
        batch, channels = maps.shape[-2:]
        spectrum = torch.bmm(self.signal, maps.view(4, -1, batch * channels)).view(-1, batch, channels)
        kernels = self.taps @ self.conv.weight.transpose(0, 1).flatten(2).flatten(0, 1).T  # [4F, in·out]
        products = torch.bmm(spectrum, kernels.view(len(spectrum), channels, -1))  # [4F, B, out]
        result = (self.inverse @ products.flatten(1)).view(-1, batch, self.conv.out_channels)
        assert self.conv.bias is not None
        return result.float() + self.conv.bias
