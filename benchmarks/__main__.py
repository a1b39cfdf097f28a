"""Runs DigitCaps and its peers on the same weights and inputs, and prints Markdown tables."""

import argparse
import os
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path

import torch

from benchmarks import against_peers, inputs, page, peers, routes
from benchmarks.load import HOST, digitcaps_server
from benchmarks.timing import table
from digitcaps.engine.device import usable_cores


def in_chromium() -> None:
    with digitcaps_server() as server:
        medians = page.measure(f"http://{HOST}:{server.port}")
    table(
        "The page in Chromium", ["", "Median ms"], [[name, f"{value:.1f}"] for name, value in medians.items()]
    )


def main(scratch: Path) -> None:
    fp32, int8 = scratch / "fp32.onnx", scratch / "int8.onnx"

    @cache
    def exported() -> Path:
        peers.export(against_peers.shipped_capsnet(), digits, fp32, int8)
        return fp32

    parts: dict[str, Callable[[], None]] = {
        "encoder": lambda: against_peers.encoder(digits, exported(), int8),
        "http": lambda: against_peers.http(drawings, exported()),
        "photo": lambda: against_peers.photo(drawings),
        "start": against_peers.start_up,
        "page": in_chromium,
        "routes": lambda: routes.routes(digits, drawings),
        "commands": lambda: routes.commands(options.data, drawings),
        "parity": lambda: against_peers.parity(digits),
        "training": lambda: against_peers.training(digits),
    }
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    parser.add_argument(
        "--data", type=Path, default=os.environ.get("DIGITCAPS_DATA", "data"), help="holds MNIST"
    )
    parser.add_argument("--strokes", type=Path, help="JSON Lines of drawings; without it they are generated")
    options = parser.parse_args()
    digits, drawings = inputs.mnist_digits(options.data), inputs.drawings(options.strokes)
    print(f"{torch.cpu.get_capabilities()['cpu_name']}, {usable_cores()} cores, torch {torch.__version__}")
    for name, run in parts.items():
        if name in options.only:
            run()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
