"""A CapsNet's encoder as an ONNX graph with 8-bit convolutions and fp32 routing.

No data is needed to set the scales, so any trained weights work and no picture can overflow them.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from digitcaps.engine.blends import split_into_blends
from digitcaps.engine.onnx_graph import Graph
from digitcaps.networks.capsnet import CLASSES, DIGIT_DIMS, ITERATIONS, PRIMARY_DIMS, CapsNet

_ONE = np.float32(1)
_TINY = np.float32(1e-20)
_ZERO = np.uint8(0)
_MIDDLE = np.uint8(128)
_PIXEL_STEP = np.float32(1 / 255)


def quantized_encoder(network: CapsNet, *, signed_weights: bool) -> bytes:
    """Takes `images` [B, size, size]. Gives `primary` [B, 8, I] and `capsules` [B, 10, 16].

    Unsigned-by-signed byte products are the fastest, but saturate on CPUs without VNNI.
    """
    graph = Graph()
    size = network.decoder.size
    features, steps = _conv1(graph, network, signed_weights)
    u = _primary_caps(graph, network, features, steps, signed_weights)
    v = _route(graph, network.digits.W, u)
    return graph.serialize({"images": ["batch", size, size]}, {"primary": u, "capsules": v})


def _round_along_snake(kernels: Tensor) -> Tensor:
    """Carry each rounding error to the next pixel. Neighbours hold like ink, so the errors mostly cancel."""
    places = torch.arange(kernels[0].numel()).view(kernels.shape[2:])
    places[1::2] = places[1::2].flip(1)
    snake = places.flatten()  # its own inverse
    totals = kernels.flatten(1)[:, snake].cumsum(dim=1).round()
    return totals.diff(prepend=torch.zeros(len(kernels), 1))[:, snake].view_as(kernels).clamp(-127, 127)


def _quantize(
    weights: Tensor, signed: bool, rounding: Callable[[Tensor], Tensor] = torch.round, floor: float = 1e-14
) -> tuple[NDArray[Any], NDArray[np.float32], NDArray[Any]]:
    """Bytes, scale and zero point, with one scale for each output channel (the first axis)."""
    scale = weights.flatten(1).abs().amax(dim=1).div(127).clamp_min(floor)
    levels = rounding(weights / scale.view(-1, 1, 1, 1))
    if signed:
        return levels.to(torch.int8).numpy(), scale.numpy(), np.array(0, np.int8)
    return levels.add_(128).to(torch.uint8).numpy(), scale.numpy(), np.array(128, np.uint8)


def _conv1(graph: Graph, network: CapsNet, signed: bool) -> tuple[str, Tensor]:
    """Gives [B, 20, 20, 256] bytes, and what one step of each channel is worth."""
    weight, bias = network.conv1.weight, network.conv1.bias
    assert bias is not None
    # A channel is highest with full ink under its positive weights and none elsewhere.
    highest = weight.clamp_min(0).sum(dim=(1, 2, 3)) + bias
    steps = highest.clamp_min(0) / 255
    per_step = torch.where(steps > 1e-9, 1 / steps, 0)
    # The floor keeps the bias of a channel with no weights within 32 bits.
    levels, scale, zero = _quantize(weight * per_step.view(-1, 1, 1, 1), signed, _round_along_snake, 1e-4)
    bias_levels = ((bias * per_step).numpy() / (scale * _PIXEL_STEP)).round().astype(np.int32)
    pixels = graph("QuantizeLinear", graph("Unsqueeze", "images", [3]), _PIXEL_STEP, _ZERO)
    # An unsigned output with zero point 0 clips at 0, which is the ReLU.
    arguments = (pixels, _PIXEL_STEP, _ZERO, levels, scale, zero, _ONE, _ZERO, bias_levels)
    return graph("com.microsoft.QLinearConv", *arguments, channels_last=1), steps


def _product(graph: Graph, rows: str, zero: np.uint8, kernels: Tensor, signed: bool, *bias: Tensor) -> str:
    """Rows of bytes times `kernels`, in fp32. ONNX Runtime's convolution would round its output to bytes."""
    levels, scale, level_zero = _quantize(kernels, signed)
    matrix = levels.transpose(2, 3, 1, 0).reshape(-1, len(kernels))
    rows = graph("Reshape", rows, [-1, len(matrix)])
    arguments = (rows, matrix, _ONE, scale, zero, level_zero)
    return graph("com.microsoft.MatMulIntegerToFloat", *arguments, *(tensor.numpy() for tensor in bias))


def _evened(blends: Tensor, kernels: Tensor) -> tuple[Tensor, Tensor]:
    """Turn the blends at random, so that they are of like size and one 8-bit scale suits them all."""
    turn = torch.linalg.qr(
        torch.randn(len(blends), len(blends), generator=torch.Generator().manual_seed(0))
    ).Q
    return turn @ blends, torch.einsum("orhw,qr->oqhw", kernels, turn)


def _primary_caps(graph: Graph, network: CapsNet, features: str, steps: Tensor, signed: bool) -> str:
    """First the few blends of maps that the kernels read, then the kernels on those."""
    conv = network.primary.conv
    assert conv.bias is not None
    assert network.conv1.bias is not None
    (kernel, _), (stride, _) = conv.kernel_size, conv.stride
    side = network.decoder.size - network.conv1.kernel_size[0] + 1
    blends, kernels = _evened(*split_into_blends(conv.weight))
    # Measured from their values on blank paper, most blends are zero, which rounds exactly.
    blank = blends @ ((network.conv1.bias.relu() / steps).nan_to_num(0, 0).round() * steps)
    maps = _product(graph, features, _ZERO, (blends * steps)[..., None, None], signed, -blank)
    maps = graph("Reshape", maps, [-1, side * side * len(blends)])
    # Each picture has its own scale, so that none depends on its batch.
    step = graph("Max", graph("Div", graph("ReduceMax", graph("Abs", maps), [1]), np.float32(127)), _TINY)
    levels = graph("QuantizeLinear", graph("Div", maps, step), _ONE, _MIDDLE)
    places = torch.arange(side * side).view(side, side).unfold(0, kernel, stride).unfold(1, kernel, stride)
    levels = graph("Reshape", levels, [-1, side * side, len(blends)])
    s = _product(graph, graph("Gather", levels, places.flatten().numpy(), axis=1), _MIDDLE, kernels, signed)
    s = graph("Mul", graph("Reshape", s, [-1, network.grid**2 * conv.out_channels]), step)
    bias = conv.bias + kernels.sum(dim=(2, 3)) @ blank
    s = graph("Add", s, bias.repeat(network.grid**2).numpy())
    s = graph("Reshape", s, [-1, len(network.digits.W), PRIMARY_DIMS])
    return _squash(graph, graph("Transpose", s, perm=[0, 2, 1]), axis=1)  # [B, 8, I]


def _route(graph: Graph, W: Tensor, u: str) -> str:
    """`DigitCaps.route`, with I as the last axis so that each sum over it is one matrix product."""
    inputs = len(W)
    matrices = W.flatten(1, 2).mT.numpy()  # [I, 8, 160]
    u_hat = graph("MatMul", graph("Transpose", u, perm=[2, 0, 1]), matrices)  # [I, B, 160]
    u_hat = graph("Transpose", graph("Reshape", u_hat, [inputs, -1]), perm=[1, 0])
    u_hat = graph("Reshape", u_hat, [-1, CLASSES, DIGIT_DIMS, inputs])
    c: str | NDArray[np.float32] = np.full((inputs, 1), 1 / CLASSES, np.float32)
    b = None
    for _ in range(ITERATIONS - 1):
        v = _squash(graph, graph("MatMul", u_hat, c), axis=2)  # [B, 10, 16, 1]
        agreement = graph("MatMul", graph("Reshape", v, [-1, CLASSES, 1, DIGIT_DIMS]), u_hat)  # [B, 10, 1, I]
        b = agreement if b is None else graph("Add", b, agreement)
        # The Softmax operator would transpose twice to reach this axis.
        exp = graph("Exp", graph("Sub", b, graph("ReduceMax", b, [1])))
        c = graph("Reshape", graph("Div", exp, graph("ReduceSum", exp, [1])), [-1, CLASSES, inputs, 1])
    return graph("Squeeze", _squash(graph, graph("MatMul", u_hat, c), axis=2), [3])


def _squash(graph: Graph, s: str, axis: int) -> str:
    squared = graph("ReduceSum", graph("Mul", s, s), [axis])
    return graph("Mul", s, graph("Div", graph("Sqrt", squared), graph("Add", squared, _ONE)))
