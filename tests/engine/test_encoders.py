import copy
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
from tests.samples import digit_images

from digitcaps.engine import encoders
from digitcaps.engine.blends import split_into_blends
from digitcaps.engine.device import resolve_device
from digitcaps.engine.encoders import Int8Encoder, ReferenceEncoder, fastest_encoder
from digitcaps.engine.engine import Engine, capsule_lengths
from digitcaps.errors import SetupError
from digitcaps.networks import CapsNet
from digitcaps.predictions import MODEL_NAMES
from digitcaps.settings import Settings

CPU = torch.cpu.get_capabilities()
on_x86 = pytest.mark.skipif(CPU["architecture"] != "x86_64", reason="other CPUs run fp32")


@pytest.fixture(scope="module")
def pictures():
    random, digits = np.random.default_rng(1), digit_images(30)
    rows, columns = np.mgrid[:28, :28]
    flat = [np.full((28, 28), level) for level in (0, 0.3, 1)]
    noise = [*random.random((6, 28, 28)), *(random.random((6, 28, 28)) > 0.7)]
    return np.array(
        [*digits, *(1 - digits[:5]), *flat, *noise, rows % 2, (rows + columns) // 3 % 2], np.float32
    )


def largest_change(encoder, truth, pictures):
    return np.abs(
        capsule_lengths(encoder.capsules(pictures)) - capsule_lengths(truth.capsules(pictures))
    ).max()


def test_the_default_path_agrees_with_fp32(engine, reference, pictures):
    assert largest_change(engine.encoder, reference.encoder, pictures) <= 0.02
    np.testing.assert_allclose(
        engine.encoder.primary(pictures), reference.encoder.primary(pictures), atol=0.06
    )
    assert reference.encoder.precision == "fp32"


@on_x86
def test_the_shipped_weights_take_the_fast_path(engine):
    assert engine.encoder.precision == "int8"


@pytest.mark.parametrize("rank", [1, 5, 24])
def test_the_rank_of_kernels_is_found_through_half_precision(rank):
    torch.manual_seed(rank)
    weight = torch.einsum(
        "orhw,ri->oihw", torch.randn(8, rank, 9, 9), torch.linalg.qr(torch.randn(24, rank)).Q.T
    )
    blends, kernels = split_into_blends(weight.half().float())
    assert len(blends) == rank
    torch.testing.assert_close(torch.einsum("orhw,ri->oihw", kernels, blends), weight, atol=3e-3, rtol=0)


@on_x86
def test_cpus_without_vnni_get_products_that_cannot_saturate(engine, reference, pictures, monkeypatch):
    monkeypatch.setattr(
        torch.cpu, "get_capabilities", lambda: {**CPU, "avx512_vnni": False, "avx_vnni": False}
    )
    encoder = fastest_encoder(engine.capsnet, 1)
    assert encoder.precision == "int8"
    np.testing.assert_allclose(encoder.capsules(pictures), engine.capsules(pictures), atol=1e-5)


def test_arm_runs_the_modules(engine, monkeypatch):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"architecture": "arm64"})
    assert fastest_encoder(engine.capsnet, 1).precision == "fp32"


@on_x86
def test_weights_that_8_bits_would_spoil_run_in_fp32(engine, caplog):
    network = copy.deepcopy(engine.capsnet)
    # A huge weight on a channel that hardly ever fires uses up the 8-bit range.
    network.conv1.weight[0] = (
        torch.eye(81)[0].view(9, 9) - torch.eye(81)[1].view(9, 9) - torch.eye(81)[9].view(9, 9)
    )
    network.conv1.bias[0] = -0.99
    network.primary.conv.weight[:, 0, 8, 8] = 1e4
    assert fastest_encoder(network, 1).precision == "fp32"
    assert "fp32" in caplog.text


@on_x86
def test_other_sizes_and_dead_channels_are_derived_too():
    torch.manual_seed(0)
    network = CapsNet(36, channels=32, types=4).requires_grad_(False)
    network.digits.W *= 40
    network.conv1.bias[:4] = -100
    network.conv1.weight[4:6] = 0
    pictures = np.pad(digit_images(6), ((0, 0), (4, 4), (4, 4)))
    assert (
        largest_change(Int8Encoder(network, 2, signed_weights=False), ReferenceEncoder(network), pictures)
        <= 0.02
    )


@pytest.mark.parametrize("model", MODEL_NAMES)
def test_a_result_does_not_depend_on_its_batch_or_thread(engine, pictures, model):
    with ThreadPoolExecutor(4) as pool:
        alone = list(pool.map(lambda picture: engine.scores(model, picture[None])[0], pictures))
    np.testing.assert_allclose(engine.scores(model, pictures), alone, atol=1e-5)


def test_other_iteration_counts_follow_the_modules(engine, reference):
    images = digit_images(4)
    for iterations in (1, 2, 5):
        expected = reference.capsnet.encode(torch.tensor(images).unsqueeze(1), iterations)
        np.testing.assert_allclose(engine.capsules(images, iterations), expected, atol=0.03)


def test_onnx_runtime_loads_with_its_telemetry_off():
    environment = {name: value for name, value in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"}
    script = "import digitcaps.engine, os, sys\n"
    script += "print(os.environ['ORT_DISABLE_TELEMETRY'], 'onnxruntime' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], env=environment).split() == [
        b"1",
        b"False",
    ]


@pytest.mark.parametrize("name", ["cuda:99", "gpu", "cuda:", "cpu:x"])
def test_a_missing_device_is_an_error(name):
    with pytest.raises(SetupError, match=name):
        resolve_device(name)


@pytest.mark.parametrize(("cuda", "mps", "chosen"), [(1, 1, "cuda"), (0, 1, "mps"), (0, 0, "cpu")])
def test_auto_prefers_cuda_then_mps(monkeypatch, cuda, mps, chosen):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: cuda)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: cuda)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: mps)
    monkeypatch.setattr(torch.mps, "device_count", lambda: mps)
    assert resolve_device("auto").type == chosen


@pytest.mark.cuda
@pytest.mark.parametrize("count", [1, 3, 16, 50])
def test_cuda_agrees_with_the_cpu(reference, pictures, count):
    gpu = Engine(Settings(device="cuda"))
    assert isinstance(gpu.encoder, encoders.CudaGraphEncoder)
    for model in MODEL_NAMES:
        np.testing.assert_allclose(
            gpu.scores(model, pictures[:count]), reference.scores(model, pictures[:count]), atol=0.02
        )
    vectors = reference.capsules(pictures[:count])[:, 0]
    np.testing.assert_allclose(gpu.decode(vectors, 0), reference.decode(vectors, 0), atol=0.01)
