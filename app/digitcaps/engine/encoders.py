"""Ways to run a CapsNet's encoder, and the choice among them."""

import logging
import threading
from concurrent.futures import ThreadPoolExecutor
from typing import Protocol

import numpy as np
import onnxruntime
import torch
from numpy.typing import NDArray

from digitcaps.engine.quantize import quantized_encoder
from digitcaps.networks.capsnet import CapsNet

Array = NDArray[np.float32]

TOLERANCE = 0.02
"""How far a fast path may move a capsule's length."""

logger = logging.getLogger(__name__)


class Encoder(Protocol):
    precision: str

    def capsules(self, images: Array) -> Array:
        """[B, size, size] from 0 to 1, to [B, 10, 16]."""

    def primary(self, images: Array) -> Array:
        """The same to the primary capsules, [B, I, 8]."""


class ReferenceEncoder:
    """The readable modules as they are."""

    precision = "fp32"

    def __init__(self, network: CapsNet) -> None:
        self.network = network
        self.device = network.conv1.weight.device
        # Otherwise each call reorders PrimaryCaps' 21 MB of weights.
        network.primary.to(memory_format=torch.channels_last)

    def _tensor(self, images: Array) -> torch.Tensor:
        return torch.tensor(images, device=self.device).unsqueeze(1)

    def capsules(self, images: Array) -> Array:
        # Votes take 0.7 MB a picture, so a CPU is fastest when few are in its cache at once.
        chunks = self._tensor(images).split(8 if self.device.type == "cpu" else 256)
        return torch.cat([self.network.encode(chunk) for chunk in chunks]).cpu().numpy()

    def primary(self, images: Array) -> Array:
        u: torch.Tensor = self.network.primary(self.network.features(self._tensor(images)))
        return u.cpu().numpy()


class CudaGraphEncoder(ReferenceEncoder):
    """Replays recorded kernels for small batches, whose time goes on launching them."""

    _SIZES = (1, 2, 4, 8, 16)

    def __init__(self, network: CapsNet) -> None:
        super().__init__(network)
        self.precision = "tf32"  # what cuDNN may use unless `--precision fp32` forbids it
        self._lock = threading.Lock()  # a graph has one input and one output buffer
        with torch.cuda.device(self.device):
            self._graphs = {batch: self._record(batch) for batch in self._SIZES}

    def _record(self, batch: int) -> tuple[torch.cuda.CUDAGraph, torch.Tensor, torch.Tensor]:
        size = self.network.decoder.size
        images = torch.zeros(batch, 1, size, size, device=self.device)
        # Capture must follow warm-up on a side stream.
        stream = torch.cuda.Stream()
        stream.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(stream):
            for _ in range(3):
                self.network.encode(images)
        torch.cuda.current_stream().wait_stream(stream)
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph, stream=stream, capture_error_mode="thread_local"):
            capsules = self.network.encode(images)
        return graph, images, capsules

    def capsules(self, images: Array) -> Array:
        count = len(images)
        if count > self._SIZES[-1]:
            return super().capsules(images)
        graph, inputs, outputs = self._graphs[next(size for size in self._SIZES if size >= count)]
        with self._lock, torch.cuda.device(self.device):
            inputs[:count, 0].copy_(torch.tensor(images))
            graph.replay()
            return outputs[:count].cpu().numpy()


class Int8Encoder:
    """One ONNX Runtime call for a few pictures, during which Python's lock is free."""

    precision = "int8"
    _CHUNK = 4  # more pictures' votes than this fall out of the cache
    _MOST_THREADS_PER_PICTURE = 4

    def __init__(self, network: CapsNet, threads: int, *, signed_weights: bool) -> None:
        model = quantized_encoder(network, signed_weights=signed_weights)
        self._narrow = _session(model, 1)
        self._wide = (
            _session(model, min(threads, self._MOST_THREADS_PER_PICTURE)) if threads > 1 else self._narrow
        )
        self._wide_in_use = threading.Lock()
        self._pool = ThreadPoolExecutor(threads, "encoder")

    def capsules(self, images: Array) -> Array:
        return self._run("capsules", images)

    def primary(self, images: Array) -> Array:
        return self._run("primary", images).transpose(0, 2, 1)

    def _run(self, output: str, images: Array) -> Array:
        def on(session: onnxruntime.InferenceSession, chunk: Array) -> Array:
            result: Array = session.run([output], {"images": chunk})[0]
            return result

        # A lone picture is split among the cores. For several, a core each wastes less.
        if len(images) == 1 and self._wide_in_use.acquire(blocking=False):
            try:
                return on(self._wide, images)
            finally:
                self._wide_in_use.release()
        if len(images) <= self._CHUNK:
            return on(self._narrow, images)
        chunks = [images[start : start + self._CHUNK] for start in range(0, len(images), self._CHUNK)]
        return np.concatenate(list(self._pool.map(lambda chunk: on(self._narrow, chunk), chunks)))


def _session(model: bytes, threads: int) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    # The graph is laid out by hand, and the optimiser would move its transposes to slower places.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    # Threads that spin between calls take a core from decoding and HTTP.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


def _probes(size: int) -> Array:
    """Digit-like strokes, and the pictures that strain fixed scales."""
    y, x = np.mgrid[-1 : 1 : size * 1j, -1 : 1 : size * 1j]
    ring, slash, bar = np.abs(np.hypot(1.4 * x, y) - 0.6), np.abs(x + 0.4 * y), np.abs(y + 0.6)
    lines = [ring, slash, np.minimum(slash, bar), np.minimum(ring, np.abs(y)), np.minimum(ring, slash)]
    strokes = [np.clip(2 - 15 * line, 0, 1) * (np.maximum(abs(x), abs(y)) < 0.72) for line in lines]
    return np.array([*strokes, np.ones_like(x), np.random.default_rng(0).random(x.shape)], np.float32)


def fastest_encoder(network: CapsNet, threads: int) -> Encoder:
    """The quickest encoder for the network's device that agrees with the modules on this machine."""
    device = network.conv1.weight.device
    if device.type == "cuda":
        return CudaGraphEncoder(network)
    cpu = torch.cpu.get_capabilities()
    if device.type != "cpu" or cpu["architecture"] != "x86_64":
        return ReferenceEncoder(network)
    fast = Int8Encoder(network, threads, signed_weights=bool(cpu["avx512_vnni"] or cpu["avx_vnni"]))
    reference = ReferenceEncoder(network)
    probes = _probes(network.decoder.size)
    fast_lengths, true_lengths = (np.linalg.norm(way.capsules(probes), axis=2) for way in (fast, reference))
    if np.abs(fast_lengths - true_lengths).max() <= TOLERANCE:
        return fast
    logger.warning("These CapsNet weights lose too much in 8 bits, so they run in fp32, which is slower.")
    return reference
