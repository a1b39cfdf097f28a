"""A CapsNet's encoder as an ONNX graph, with PrimaryCaps' kernels in 8 bits and the rest in fp32.

No data is needed to set the scales, so any trained weights work and no picture can overflow them.
"""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from digitcaps.engine.blends import split_into_blends
from digitcaps.engine.onnx_graph import Graph
from digitcaps.networks.capsnet import CLASSES, DIGIT_DIMS, ITERATIONS, PRIMARY_DIMS, CapsNet

_ONE = np.float32(1)
_TINY = np.float32(1e-20)
_MIDDLE = np.uint8(128)


def quantized_encoder(network: CapsNet, *, signed_weights: bool) -> bytes:
    """Takes `images` [B, size, size]. Gives `primary` [B, 8, I] and `capsules` [B, 10, 16].

    Unsigned-by-signed byte products are the fastest, but saturate on CPUs without VNNI.
    """
    graph = Graph()
    size = network.decoder.size
    u = _primary_caps(graph, network, signed_weights)
    v = _route(graph, network.digits.W, u)
    return graph.serialize({"images": ["batch", size, size]}, {"primary": u, "capsules": v})


def _primary_caps(graph: Graph, network: CapsNet, signed: bool) -> str:
    """Conv1, the few blends of its maps that PrimaryCaps reads, and the kernels on those."""
    conv1, conv = network.conv1, network.primary.conv
    assert conv1.bias is not None
    assert conv.bias is not None
    blends, kernels = _evened(*split_into_blends(conv.weight))
    # Measured from their values on blank paper, many blends are zero, which rounds exactly.
    blank = blends @ conv1.bias.relu()
    images = graph("Unsqueeze", "images", [1])
    maps = graph(
        "com.microsoft.FusedConv", images, conv1.weight.numpy(), conv1.bias.numpy(), activation="Relu"
    )
    maps = graph("Conv", maps, blends[..., None, None].numpy(), -blank.numpy())  # [B, rank, 20, 20]
    s = _convolve_in_8_bits(
        graph, maps, network.decoder.size - conv1.kernel_size[0] + 1, conv, kernels, signed
    )
    bias = conv.bias + kernels.sum(dim=(2, 3)) @ blank
    s = graph("Add", s, bias.repeat(network.grid**2).numpy())
    s = graph("Reshape", s, [-1, len(network.digits.W), PRIMARY_DIMS])
    return _squash(graph, graph("Transpose", s, perm=[0, 2, 1]), axis=1)  # [B, 8, I]


def _evened(blends: Tensor, kernels: Tensor) -> tuple[Tensor, Tensor]:
    """The same product, with blends and kernels each of like size, so that one 8-bit scale suits them all."""
    balance = kernels.square().sum(dim=(0, 2, 3)).pow(0.25).clamp_min(1e-6)
    random = torch.randn(len(blends), len(blends), generator=torch.Generator().manual_seed(0))
    turn = torch.linalg.qr(random).Q
    return (turn * balance) @ blends, torch.einsum("orhw,qr->oqhw", kernels, turn / balance)


def _convolve_in_8_bits(
    graph: Graph, maps: str, side: int, like: nn.Conv2d, kernels: Tensor, signed: bool
) -> str:
    """[B, rank, side, side] to [B, places · out]. ONNX Runtime's own would round its output to bytes."""
    outputs, rank = kernels.shape[:2]
    maps = graph("Reshape", maps, [-1, rank * side * side])
    # Each picture has its own scale, so that none depends on its batch.
    step = graph("Max", graph("Div", graph("ReduceMax", graph("Abs", maps), [1]), np.float32(127)), _TINY)
    levels = graph("QuantizeLinear", graph("Div", maps, step), _ONE, _MIDDLE)
    levels = graph("Transpose", graph("Reshape", levels, [-1, rank, side * side]), perm=[0, 2, 1])
    window = like.kernel_size[0], like.stride[0]
    places = torch.arange(side * side).view(side, side).unfold(0, *window).unfold(1, *window)

    matrix = kernels.permute(2, 3, 1, 0).reshape(-1, outputs)
    scale = matrix.abs().amax(dim=0).div(127).clamp_min(float(_TINY))
    zero = torch.tensor(0, dtype=torch.int8) if signed else torch.tensor(_MIDDLE)
    weights = ((matrix / scale).round() + zero).to(zero.dtype)

    patches = graph("Reshape", graph("Gather", levels, places.flatten().numpy(), axis=1), [-1, len(matrix)])
    arguments = (patches, weights.numpy(), _ONE, scale.numpy(), _MIDDLE, zero.numpy())
    s = graph("com.microsoft.MatMulIntegerToFloat", *arguments)
    return graph("Mul", graph("Reshape", s, [-1, len(places) ** 2 * outputs]), step)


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
