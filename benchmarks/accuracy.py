"""Accuracy and doubt on the test splits, through a real server: `python -m benchmarks.accuracy DATA`."""

import argparse
import asyncio
from collections.abc import Iterable, Iterator
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
import orjson
import torch
import uvloop
from PIL import ImageOps

from benchmarks import inputs
from benchmarks.load import HOST, digitcaps_server, exchange, wire
from benchmarks.timing import table
from digitcaps.predictions import MODEL_NAMES
from digitcaps.training import glyphs, synthetic
from digitcaps.training.datasets import list_pictures, read_mnist, read_strokes

_PATH = "/api/compare"
_PENS = {"hairline": 2 / 280, "normal": 0.06, "fat": 0.13}  # of the canvas's side
_NON_DIGITS = 500

Case = tuple[int | None, bytes]


def _mnist(images: torch.Tensor, labels: torch.Tensor, query: str) -> Iterator[Case]:
    for image, label in zip(images, labels.tolist(), strict=True):
        yield label, wire(_PATH + query, json={"pixels": image.tolist()})


def _pen_pictures(path: Path, pen: float) -> Iterator[Case]:
    for digit in read_strokes(path).values():
        mask = inputs.ink([np.array(stroke) for stroke in digit.strokes], 280, pen)
        yield digit.label, wire(_PATH, content=inputs.encode(ImageOps.invert(mask), "PNG"))


def _digit_sets(data: Path) -> dict[str, Iterable[Case]]:
    mnist, pen = read_mnist(data, train=False), data / "pen/test.jsonl"
    return {
        "MNIST, `normalize=false`": _mnist(*mnist, "?normalize=false"),
        "MNIST, normalised": _mnist(*mnist, ""),
        "Pen, as strokes": (
            (digit.label, wire(_PATH, json={"strokes": digit.strokes}))
            for digit in read_strokes(pen).values()
        ),
        **{f"Pen, as PNGs, {name} pen": _pen_pictures(pen, width) for name, width in _PENS.items()},
        "Scans": (
            (scan.label, wire(_PATH, content=scan.path.read_bytes()))
            for scan in list_pictures(data / "scans/test")
        ),
    }


def _non_digit_sets(data: Path) -> dict[str, Iterable[Case]]:
    random, digits = np.random.default_rng(12345), read_mnist(data, train=False)[0]
    letters = [glyph for forms in glyphs.LETTERS.values() for glyph in forms]

    def wander() -> list[glyphs.Stroke]:
        heading = np.cumsum(np.repeat(random.normal(0, 0.5, 20), 5))
        return [np.column_stack([np.cos(heading), np.sin(heading)]).cumsum(axis=0)]

    def drawn(strokes: list[glyphs.Stroke]) -> dict[str, Any]:
        return {"strokes": [stroke.tolist() for stroke in strokes]}

    makers = {
        "Scribbles": lambda: drawn(glyphs.scribble(random)),
        "Wandering lines, a kind never trained on": lambda: drawn(wander()),
        "Letters and signs": lambda: drawn(glyphs.write(random.choice(letters), random)),
        "Numbers of 2 to 4 digits": lambda: {"pixels": synthetic.number(digits, random).tolist()},
    }
    return {
        name: [(None, wire(_PATH, json=make())) for _ in range(_NON_DIGITS)] for name, make in makers.items()
    }


async def _ask(port: int, cases: Iterable[Case]) -> list[dict[str, Any]]:
    """For each case: each model's `right` and `uncertain`, and the reconstruction's error."""
    results, waiting = [], iter(cases)

    async def client() -> None:
        connection = await asyncio.open_connection(HOST, port)
        for label, request in waiting:
            status, body = await exchange(*connection, request)
            if status != 200:
                raise RuntimeError(f"status {status}: {body!r}")
            reply = orjson.loads(body)
            difference = np.subtract(reply["reconstruction"]["pixels"], reply["input"]) / 255
            result = {"error": np.square(difference).mean()}
            for name, answer in reply["predictions"].items():
                result |= {f"{name} right": answer["digit"] == label, f"{name} doubts": answer["uncertain"]}
            results.append(result)
        connection[1].close()

    await asyncio.gather(*(client() for _ in range(4)))
    return results


def main(data: Path) -> None:
    def rows(sets: dict[str, Iterable[Case]], columns: dict[str, str]) -> Iterator[list[str]]:
        for name, cases in sets.items():
            results = uvloop.run(_ask(server.port, cases))
            means = (format(fmean(result[key] for result in results), form) for key, form in columns.items())
            yield [name, f"{len(results):,}", *means]

    with digitcaps_server() as server:
        columns = {f"{name} right": ".2%" for name in MODEL_NAMES} | {"capsnet doubts": ".2%", "error": ".4f"}
        table("Test splits", ["", "Digits", *columns], rows(_digit_sets(data), columns))
        columns = {f"{name} doubts": ".0%" for name in MODEL_NAMES}
        table("Not a digit", ["", "Pictures", *columns], rows(_non_digit_sets(data), columns))


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m benchmarks.accuracy", description=__doc__)
    parser.add_argument("data", type=Path, help="holds MNIST, pen and scans")
    main(parser.parse_args().data)
