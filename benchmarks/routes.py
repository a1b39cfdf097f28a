"""Every route and command, small and large, and how drawing fares beside heavy work."""

import asyncio
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import numpy as np
import uvloop

from benchmarks import inputs
from benchmarks.load import digitcaps_server, latencies, run_load, wire
from benchmarks.timing import table
from digitcaps.engine.encoders import Array
from digitcaps.training.glyphs import Stroke


def _cases(digits: Array, drawings: list[list[Stroke]]) -> dict[str, list[bytes]]:
    strokes = [{"strokes": [stroke.tolist() for stroke in drawing]} for drawing in drawings]
    pixels = [{"pixels": np.rint(digit * 255).astype(int).tolist()} for digit in digits[:1024]]
    canvases = [("file", inputs.canvas_png(drawing)) for drawing in drawings[:64]]
    scrawl = np.random.default_rng(0).normal(size=(20_000, 2)).cumsum(axis=0).round(2).tolist()
    tensor = {
        "name": "pixels",
        "datatype": "FP32",
        "shape": [1024, 1, 28, 28],
        "data": digits[:1024].ravel().tolist(),
    }
    models = ("linear", "mlp", "cnn", "capsnet")
    on_strokes = [f"predict?model={name}" for name in models] + [f"explain/{name}" for name in models]
    on_strokes += [
        "compare",
        "capsules?iterations=10",
        "reconstruct",
        "perturb",
        "perturb?format=png",
        "dimensions",
        "robustness",
        "robustness?rotate=30",
        "separate",
    ]
    predict, batch = "/api/predict", "/api/predict/batch"
    return {
        **{
            f"`{route}`, strokes": [wire(f"/api/{route}", json=body) for body in strokes]
            for route in on_strokes
        },
        "`predict`, 28×28 pixels": [wire(predict, json=body) for body in pixels],
        "`predict`, 20,000 points": [wire(predict, json={"strokes": [scrawl]})],
        "`predict`, 1-megapixel JPEG": [wire(predict, content=inputs.photo_jpeg(drawings[0], 1152, 864))],
        "`predict`, 48-megapixel JPEG": [wire(predict, content=inputs.photo_jpeg(drawings[1], 8000, 6000))],
        "`predict`, 64-megapixel PNG": [wire(predict, content=inputs.canvas_png(drawings[2], 8000))],
        "`predict/batch`, 1 as pixels": [wire(batch, json={"inputs": [body]}) for body in pixels],
        "`predict/batch`, 1,024 as pixels": [wire(batch, json={"inputs": pixels})],
        "`predict/batch`, 1,024 PNG files": [wire(batch, files=canvases * 16)],
        "`/v2` infer, 1,024 as JSON": [wire("/v2/models/capsnet/infer", json={"inputs": [tensor]})],
    }


def routes(digits: Array, drawings: list[list[Stroke]]) -> None:
    cases = _cases(digits, drawings)

    async def drawing_beside(port: int, heavy: list[bytes]) -> list[float]:
        return (
            await asyncio.gather(
                latencies(port, cases["`compare`, strokes"], 1, 2), latencies(port, heavy, 1, 2)
            )
        )[0]

    with digitcaps_server() as server:
        run_load(server.port, cases["`separate`, strokes"], 1, 0.01)  # loads the models for pairs
        times = {name: median(run_load(server.port, requests, 1, 0.6)) for name, requests in cases.items()}
        table("Routes", ["", "Median ms"], [[name, f"{t * 1e3:,.1f}"] for name, t in times.items()])
        rows = []
        for name in [name for name in cases if "1,024" in name or "64-mega" in name]:
            beside = np.array(uvloop.run(drawing_beside(server.port, cases[name]))) * 1e3
            rows.append([name, f"{np.median(beside):.1f}", f"{beside.max():.0f}"])
        table("`compare` while another client repeats a heavy request", ["", "Median ms", "Worst ms"], rows)


def commands(data: Path, drawings: list[list[Stroke]]) -> None:
    def seconds(*arguments: object) -> str:
        start = time.perf_counter()
        subprocess.run(
            [sys.executable, "-m", "digitcaps", *map(str, arguments)], check=True, capture_output=True
        )
        return f"{time.perf_counter() - start:.1f}"

    with tempfile.TemporaryDirectory() as folder, digitcaps_server() as server:
        for index, drawing in enumerate(drawings):
            Path(folder, f"{index}.png").write_bytes(inputs.canvas_png(drawing))
        one, url = Path(folder, "0.png"), f"--url=http://127.0.0.1:{server.port}"
        rows = [
            ["`predict`, 1 file", seconds("predict", one)],
            [f"`predict`, {len(drawings)} files", seconds("predict", folder)],
            ["`predict --url`, 1 file", seconds("predict", one, url)],
            [f"`predict --url`, {len(drawings)} files", seconds("predict", folder, url)],
            [
                "`evaluate capsnet`, 20,000 digits",
                seconds("evaluate", "capsnet", "--data", data, "--out", folder),
            ],
        ]
    table("Commands", ["", "Seconds"], rows)
