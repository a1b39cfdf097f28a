"""The usual ways to run the same encoder. Each takes [B, 28, 28] and gives the capsules, [B, 10, 16]."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import onnxruntime
import torch

from digitcaps.engine.encoders import Array
from digitcaps.networks import CapsNet

Peer = Callable[[Array], Array]


class _EncoderOnly(torch.nn.Module):
    def __init__(self, network: CapsNet) -> None:
        super().__init__()
        self.network = network

    def forward(self, images: torch.Tensor) -> torch.Tensor:
        return self.network.encode(images.unsqueeze(1))


def export(network: CapsNet, digits: Array, fp32: Path, int8: Path) -> None:
    """Write the encoder as ONNX, and again with statically quantised per-channel convolutions."""
    from onnxruntime import quantization

    example = (torch.tensor(digits[:2]),)
    torch.onnx.export(
        _EncoderOnly(network).eval(),
        example,
        fp32,
        input_names=["images"],
        dynamic_shapes=({0: "batch"},),
        external_data=False,
        verbose=False,
    )

    class Calibration(quantization.CalibrationDataReader):
        batches = iter(np.split(digits[:256], 8))

        def get_next(self) -> dict[str, Array] | None:
            return next(({"images": batch} for batch in self.batches), None)

    quantization.quantize_static(
        fp32,
        int8,
        Calibration(),
        quantization.QuantFormat.QOperator,
        op_types_to_quantize=["Conv", "Relu"],
        per_channel=True,
        activation_type=quantization.QuantType.QUInt8,
    )


def eager(network: CapsNet) -> Peer:
    device = network.conv1.weight.device

    @torch.inference_mode()
    def run(images: Array) -> Array:
        return network.encode(torch.tensor(images, device=device).unsqueeze(1)).cpu().numpy()

    return run


def onnx_runtime(path: Path) -> Peer:
    session = onnxruntime.InferenceSession(path)
    return lambda images: session.run(None, {"images": images})[0]


def openvino(path: Path) -> Peer:
    import openvino

    compiled = openvino.Core().compile_model(path, "CPU")
    return lambda images: compiled(images)[0]
