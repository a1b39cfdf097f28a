"""Feature maps, and the convolution or pooling behind one of their cells."""

from dataclasses import dataclass
from typing import Literal

import torch
import torch.nn.functional as F
from torch import Tensor, nn
from torch.nn.utils import fuse_conv_bn_weights

from digitcaps.analysis.explain.values import Documented, Levels, LevelsList, Table, Tables, levels, rounded
from digitcaps.imaging import InputError
from digitcaps.networks import CNN, CapsNet

ConvolutionName = Literal["conv1", "conv2", "conv3"]
PoolingName = Literal["pool1", "pool2"]
LayerName = Literal[ConvolutionName, PoolingName]

STRONGEST = 8
PAGE = 64


@dataclass(frozen=True)
class Maps(Documented):
    layer: LayerName
    count: int
    """How many maps the whole layer has."""
    peak: float
    """The whole layer's largest value."""
    channels: list[int]
    """Which of its maps follow."""
    maps: LevelsList
    """Rows of 0–255, on which 255 is `peak`."""


@dataclass(frozen=True)
class Convolution(Documented):
    """One cell of a map: value = max(0, total + bias). Batch normalisation is folded into kernel and bias."""

    layer: ConvolutionName
    channel: int
    row: int
    column: int
    map: Table
    source_channel: int
    """The input map that adds most to this cell."""
    source: Table
    padding: int
    """The patch's corner in the input is (row − padding, column − padding)."""
    patch: Tables
    """What the kernel covers, [input maps][rows][columns]."""
    kernel: Tables
    products: Tables
    total: float
    bias: float
    value: float


@dataclass(frozen=True)
class Pooling(Documented):
    layer: PoolingName
    channel: int
    before: Table
    after: Table
    kept: Levels
    """1 where a cell of `before` is its window's maximum, and 0 where it is thrown away."""


def _steps(network: nn.Module) -> dict[LayerName, nn.Sequential]:
    if isinstance(network, CapsNet):
        return {"conv1": nn.Sequential(network.conv1, nn.ReLU())}
    assert isinstance(network, CNN)
    pool = nn.Sequential(network.pool)
    second, third = (nn.Sequential(*list(network.block2)[start : start + 3]) for start in (0, 3))
    return {"conv1": network.block1, "pool1": pool, "conv2": second, "conv3": third, "pool2": pool}


def all_layers(network: nn.Module, image: Tensor) -> dict[LayerName, Tensor]:
    """Each layer's [channels, rows, columns], in order, for a picture [rows, columns]."""
    outputs, maps = {}, image[None, None]
    for name, step in _steps(network).items():
        maps = step(maps)
        outputs[name] = maps[0]
    return outputs


def _around(network: nn.Module, image: Tensor, layer: LayerName) -> tuple[Tensor, Tensor]:
    """What goes into `layer`, and what comes out."""
    steps, inputs = _steps(network), image[None, None]
    for name, step in steps.items():
        outputs = step(inputs)
        if name == layer:
            return inputs[0], outputs[0]
        inputs = outputs
    raise InputError(f"This model has no layer {layer}. Choose from: {', '.join(steps)}.")


def _index(name: str, given: int | None, strengths: Tensor) -> int:
    """`given`, once checked, or else the strongest."""
    if given is None:
        return int(strengths.argmax())
    if given >= len(strengths):
        raise InputError(f"{name} is past the end of this layer. Give 0 to {len(strengths) - 1}.")
    return given


def _liveliness(maps: Tensor) -> Tensor:
    """A map that is bright everywhere shows nothing, so maps are ranked by how much they vary."""
    return maps.flatten(1).std(dim=1)


def _chosen(layer: LayerName, maps: Tensor, channels: list[int]) -> Maps:
    peak = maps.max()
    return Maps(layer, len(maps), float(peak), channels, levels(maps[channels], peak))


def strongest_maps(layer: LayerName, maps: Tensor) -> Maps:
    return _chosen(layer, maps, _liveliness(maps).topk(STRONGEST).indices.tolist())


def page_of_maps(network: nn.Module, image: Tensor, layer: LayerName, first: int) -> Maps:
    _, maps = _around(network, image, layer)
    start = _index("first", first, maps)
    return _chosen(layer, maps, list(range(len(maps)))[start : start + PAGE])


def kernels_of(network: nn.Module, layer: ConvolutionName) -> tuple[Tensor, Tensor]:
    """Kernels [outputs, inputs, rows, columns] and biases, with any batch normalisation folded in."""
    conv, norm, *_ = _steps(network)[layer]
    assert isinstance(conv, nn.Conv2d)
    if not isinstance(norm, nn.BatchNorm2d):
        assert conv.bias is not None
        return conv.weight, conv.bias
    assert norm.running_mean is not None
    assert norm.running_var is not None
    return fuse_conv_bn_weights(
        conv.weight, conv.bias, norm.running_mean, norm.running_var, norm.eps, norm.weight, norm.bias
    )


def convolution_at(
    network: nn.Module,
    image: Tensor,
    layer: ConvolutionName,
    channel: int | None = None,
    row: int | None = None,
    column: int | None = None,
) -> Convolution:
    inputs, maps = _around(network, image, layer)
    channel = _index("channel", channel, _liveliness(maps))
    row = _index("row", row, maps[channel].amax(dim=1))
    column = _index("column", column, maps[channel, row])
    kernel, bias = (values[channel] for values in kernels_of(network, layer))
    side = kernel.shape[-1]
    padding = (maps.shape[-1] - inputs.shape[-1] + side - 1) // 2
    patch = F.pad(inputs, [padding] * 4)[:, row : row + side, column : column + side]
    products = patch * kernel
    source = int(products.sum(dim=(1, 2)).argmax())
    return Convolution(
        layer=layer,
        channel=channel,
        row=row,
        column=column,
        map=rounded(maps[channel]),
        source_channel=source,
        source=rounded(inputs[source]),
        padding=padding,
        patch=rounded(patch),
        kernel=rounded(kernel),
        products=rounded(products),
        total=float(products.sum()),
        bias=float(bias),
        value=float(maps[channel, row, column]),
    )


def pooling_of(network: nn.Module, image: Tensor, layer: PoolingName, channel: int | None = None) -> Pooling:
    before, after = _around(network, image, layer)
    channel = _index("channel", channel, _liveliness(after))
    _, winners = F.max_pool2d(before[channel, None], before.shape[-1] // after.shape[-1], return_indices=True)
    cells = torch.arange(before[channel].numel(), device=before.device).view(before.shape[1:])
    kept = torch.isin(cells, winners).cpu().numpy().astype("int16")
    return Pooling(layer, channel, rounded(before[channel]), rounded(after[channel]), kept)
