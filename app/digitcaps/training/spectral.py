"""PrimaryCaps' convolution in the frequency domain, for training on a CPU.

Split by row and column parity, a 9×9 convolution of stride 2 is four 5×5 convolutions of stride 1. After a
Fourier transform each is one channel product per frequency, and Gauss's trick does a complex product in three
real ones. On 20×20 maps that leaves 592 channel products where the direct form has 2,916.
"""

import math

import torch
import torch.nn.functional as F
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
        signal, taps, inverse = _transforms(side // 2, (conv.kernel_size[0] + 1) // 2)
        for name, matrix in {"signal": signal, "taps": taps.flatten(1), "inverse": inverse}.items():
            self.register_buffer(name, matrix.float().contiguous(), persistent=False)

    def forward(self, maps: Tensor) -> Tensor:
        """Takes [side/2, side/2, B, 2, 2, in], by place and then by parity. Gives [places, B, out]."""
        batch, outputs = maps.shape[2], self.conv.out_channels
        spectrum = (self.signal @ maps.flatten(0, 1).flatten(1)).view(len(self.signal), batch, -1)
        weight = F.pad(self.conv.weight, (0, 1, 0, 1)).unflatten(3, (-1, 2)).unflatten(2, (-1, 2))
        weight = weight.permute(2, 4, 3, 5, 1, 0).reshape(self.taps.shape[1], -1)  # [5·5, 2·2·in·out]
        products = torch.bmm(spectrum, (self.taps @ weight).view(len(spectrum), -1, outputs))  # [F, B, out]
        assert self.conv.bias is not None
        return (self.inverse @ products.flatten(1)).view(-1, batch, outputs).float() + self.conv.bias
