"""An evaluation as text, and a sheet of its mistakes."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from digitcaps.imaging import SIZE
from digitcaps.networks.capsnet import CLASSES
from digitcaps.training.evaluate import Evaluation

_SHEET_COLUMNS = 16
_MOST_MISTAKES_SHOWN = 320
_ZOOM, _CAPTION = 2, 16


def report(model: str, evaluation: Evaluation, folder: Path) -> str:
    """Writes the sheet into `folder`."""
    name, correct, total = evaluation.data.name, evaluation.correct, evaluation.total
    folder.mkdir(parents=True, exist_ok=True)
    sheet = folder / f"{model}-{name}-mistakes.png"
    mistakes_sheet(evaluation).save(sheet)
    headline = f"{model} on {name}: {correct / total:.2%} ({correct:,} of {total:,})"
    headline += f", {evaluation.uncertain:.2%} uncertain"
    if evaluation.reconstruction_error is not None:
        headline += f", reconstruction error {evaluation.reconstruction_error:.4f}"
    header = "read as" + "".join(f"{digit:6}" for digit in range(CLASSES))
    rows = [
        f"label {label}" + "".join(f"{count or '.':>6}" for count in row)
        for label, row in enumerate(evaluation.confusion)
    ]
    return "\n".join([headline, header, *rows, f"Mistakes: {sheet}", ""])


def mistakes_sheet(evaluation: Evaluation) -> Image.Image:
    """The misread digits as the model saw them, each over its label and the answer."""
    data = evaluation.data
    wrong = np.flatnonzero(evaluation.answers != data.labels)[:_MOST_MISTAKES_SHOWN]
    side = SIZE * _ZOOM
    rows = max(1, -(-len(wrong) // _SHEET_COLUMNS))
    sheet = Image.new("L", (side * _SHEET_COLUMNS, (side + _CAPTION) * rows))
    draw = ImageDraw.Draw(sheet)
    for place, index in enumerate(wrong):
        left, top = place % _SHEET_COLUMNS * side, place // _SHEET_COLUMNS * (side + _CAPTION)
        picture = Image.fromarray(np.rint(data.images[index] * 255).astype(np.uint8))
        sheet.paste(picture.resize((side, side), Image.Resampling.NEAREST), (left, top))
        caption = f"{data.labels[index]} as {evaluation.answers[index]}"
        draw.text((left + side / 2, top + side), caption, fill=190, anchor="mt")
    return sheet
