"""The measures that have a peer or a baseline."""

import io
import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
import psutil
import torch
from PIL import Image

from benchmarks import inputs, peers
from benchmarks.load import digitcaps_server, run_load, running, wire
from benchmarks.timing import race, table
from digitcaps.engine.encoders import Array
from digitcaps.engine.engine import Engine, capsule_lengths
from digitcaps.engine.weights import load_weights, weights_path
from digitcaps.imaging import from_file
from digitcaps.networks import CapsNet
from digitcaps.networks.capsnet import lengths
from digitcaps.settings import Settings
from digitcaps.training import losses
from digitcaps.training.batches import Batch
from digitcaps.training.glyphs import Stroke
from digitcaps.training.loop import keep_freed_memory, make_optimizer, take_step
from digitcaps.training.objectives import labelled_capsules, objective_for
from digitcaps.training.recipes import RECIPES

OURS = "DigitCaps"


def shipped_capsnet() -> CapsNet:
    return load_weights(weights_path(Settings().models, "capsnet")).network


def encoder(digits: Array, fp32: Path, int8: Path) -> None:
    threads = torch.get_num_threads()
    engine = Engine(Settings())
    torch.set_num_threads(threads)  # the engine's choice would hobble the eager peer
    contestants = {
        OURS: engine.capsules,
        f"Textbook eager PyTorch ({engine.device})": peers.eager(shipped_capsnet().to(engine.device)),
        "ONNX Runtime": peers.onnx_runtime(fp32),
        "OpenVINO": peers.openvino(fp32),
        "ONNX Runtime, int8 convolutions": peers.onnx_runtime(int8),
    }

    def call(run: peers.Peer, batch: int, index: int) -> None:
        start = index * batch % (len(digits) - batch)
        run(digits[start : start + batch])

    times = {
        size: race({name: partial(call, run, size) for name, run in contestants.items()}) for size in (1, 64)
    }
    rows = [
        [
            name,
            *(
                f"{found[name] / size * 1e3:.2f} ({found[name] / found[OURS]:.1f}×)"
                for size, found in times.items()
            ),
        ]
        for name in contestants
    ]
    table("Encoder: ms a picture (times ours)", ["", "Batch 1", "Batch 64"], rows)


def parity(digits: Array) -> None:
    random = np.random.default_rng(0)
    rows, columns = np.mgrid[:28, :28]
    stripes = [pattern // width % 2 for pattern in (rows, columns, rows + columns) for width in (1, 2, 3, 5)]
    noise = [*random.random((100, 28, 28)), *(random.random((100, 28, 28)) > random.random((100, 1, 1)))]
    hostile = np.array([np.ones((28, 28)), *stripes, *noise, *(1 - digits[:100])], np.float32)
    fast, reference = Engine(Settings()), Engine(Settings(device="cpu", precision="fp32"))
    results = []
    for name, images in (("MNIST test", digits), ("White, stripes, noise, inverted", hostile)):
        ours, true = (capsule_lengths(engine.capsules(images)) for engine in (fast, reference))
        changed = (ours.argmax(axis=1) != true.argmax(axis=1)).sum()
        results.append([name, f"{len(images):,}", changed, f"{np.abs(ours - true).max():.4f}"])
    table("Against fp32", ["", "Pictures", "Labels changed", "Largest change of a length"], results)


def http(drawings: list[list[Stroke]], fp32: Path, seconds: float = 4) -> None:
    pictures = [inputs.canvas_png(drawing) for drawing in drawings]
    raw = [wire("/api/predict", content=picture) for picture in pictures]
    multipart = [wire("/api/predict", files={"file": picture}) for picture in pictures]
    peer = partial(running, "benchmarks.peer_servers")
    contestants = {
        OURS: (digitcaps_server, raw),
        "FastAPI + ONNX Runtime, on the event loop": (partial(peer, "fastapi", fp32), raw),
        "FastAPI + ONNX Runtime, in threads": (partial(peer, "fastapi-threads", fp32), raw),
        "LitServe, batching, + OpenVINO": (partial(peer, "litserve", fp32), multipart),
    }
    found = {}
    for name, (start, requests) in contestants.items():
        with start() as server:
            run_load(server.port, requests, 16, 2)
            alone = median(run_load(server.port, requests, 1, seconds))
            found[name] = alone, len(run_load(server.port, requests, 32, seconds)) / seconds
    ours = found[OURS]
    rows = [
        [name, f"{alone * 1e3:.2f} ({alone / ours[0]:.1f}×)", f"{rate:.0f} ({ours[1] / rate:.1f}×)"]
        for name, (alone, rate) in found.items()
    ]
    header = ["", "Median ms, 1 connection", "Requests/s, 32 connections"]
    table("POST /api/predict, 280×280 RGBA PNG (our lead)", header, rows)


def photo(drawings: list[list[Stroke]]) -> None:
    photos = [inputs.photo_jpeg(drawing, 4000, 3000) for drawing in drawings[:4]]
    engine = Engine(Settings())
    times = race(
        {
            "DigitCaps, file to answer": lambda index: engine.predict(
                "capsnet", from_file(photos[index % 4])[None]
            ),
            "Pillow, decoding only": lambda index: Image.open(io.BytesIO(photos[index % 4])).load(),
        }
    )
    pillow = times["Pillow, decoding only"]
    table(
        "A 12-megapixel JPEG",
        ["", "ms"],
        [[name, f"{t * 1e3:.0f} ({t / pillow:.2f}×)"] for name, t in times.items()],
    )


def start_up() -> None:
    def bare_torch() -> tuple[float, int]:
        start = time.perf_counter()
        command = [sys.executable, "-uc", "import torch; print(); input()"]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
            process.stdout.readline()
            result = time.perf_counter() - start, psutil.Process(process.pid).memory_info().rss
            process.kill()
        return result

    def ours() -> tuple[float, int]:
        with digitcaps_server() as server:
            return server.start_seconds, psutil.Process(server.pid).memory_info().rss

    bare, ready = (np.median([measure() for _ in range(3)], axis=0) for measure in (bare_torch, ours))
    results = {"`import torch`": bare, "`digitcaps serve`, until ready": ready, "Difference": ready - bare}
    rows = [[name, f"{seconds:.2f}", f"{size / 1e6:.0f}"] for name, (seconds, size) in results.items()]
    table("Start-up", ["", "Seconds", "Resident MB"], rows)


def training(digits: Array) -> None:
    torch.set_num_threads(psutil.cpu_count())
    recipe = RECIPES["capsnet"]
    images = torch.tensor(digits[: recipe.batch_size]).unsqueeze(1)
    batch = Batch(images, torch.arange(len(images)).unsqueeze(1) % 10, images)
    textbook = CapsNet()
    adam = torch.optim.Adam(textbook.parameters())

    def textbook_step(index: int) -> None:
        capsules = textbook.encode(batch.images)
        vectors, labels, targets = labelled_capsules(capsules, batch)
        loss = losses.margin_loss(lengths(capsules), batch.targets).mean()
        adam.zero_grad()
        (loss + 0.0005 * losses.reconstruction_loss(textbook.decoder(vectors, labels), targets)).backward()
        adam.step()

    times = race({"Textbook fp32": textbook_step}, seconds=4, rounds=1)
    keep_freed_memory()  # cannot be undone, so the textbook goes first
    objective = objective_for(CapsNet(), recipe)
    optimizer = make_optimizer(objective.parameter_groups(), recipe.weight_decay)

    def our_loss() -> torch.Tensor:
        misreading, penalty = objective.loss(batch, 0)
        return misreading.mean() + penalty

    steps = {
        "Textbook fp32, with our allocator setting": textbook_step,
        OURS: lambda index: take_step(optimizer, our_loss),
    }
    times |= race(steps, seconds=3, rounds=1)
    rows = [[name, f"{t / len(images) * 1e3:.2f} ({t / times[OURS]:.1f}×)"] for name, t in times.items()]
    table("CapsNet training step on the CPU, batch 128", ["", "ms a picture (times ours)"], rows)
