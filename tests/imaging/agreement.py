"""Measure how often each scene gets the answer of the clean drawing.

Usage: python -m tests.imaging.agreement WEIGHTS STROKES.jsonl [DIGITS_PER_SCENE]
"""

import json
import sys
from pathlib import Path

import numpy as np
import torch
from tests.imaging.scenes import PAGES, SCENES, clean

from digitcaps.engine.weights import load_weights
from digitcaps.imaging import NoInkError, from_file


def main(weights, strokes, count="200"):
    network = load_weights(Path(weights)).network.eval()
    drawings = [json.loads(line)["strokes"] for line in Path(strokes).read_text().splitlines()]

    @torch.no_grad()
    def answer(file):
        try:
            return int(network(torch.from_numpy(from_file(file))[None, None]).argmax())
        except NoInkError:
            return None

    print("| Scene | Same answer as clean | Blank is no ink |\n|---|---|---|")
    rng = np.random.default_rng(0)
    for name, scene in SCENES.items():
        chosen = [drawings[index] for index in rng.choice(len(drawings), int(count), replace=False)]
        same = np.mean([answer(scene(drawing, rng)) == answer(clean(drawing)) for drawing in chosen])
        blanks = [answer(scene(None, rng)) is None for _ in chosen[::4] if name in PAGES]
        print(f"| {name} | {same:.1%} | {f'{np.mean(blanks):.0%}' if blanks else ''} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
