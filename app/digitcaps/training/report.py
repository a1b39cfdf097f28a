"""What `digitcaps evaluate` prints and saves."""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from digitcaps.analysis.robustness_file import save_curves
from digitcaps.engine.engine import Engine
from digitcaps.imaging import SIZE
from digitcaps.networks.capsnet import CLASSES
from digitcaps.predictions import ModelName
from digitcaps.settings import Settings
from digitcaps.training.curves import measure_curves, summary
from digitcaps.training.evaluate import Evaluation, evaluate, mnist_set, pictures_set, strokes_set
from digitcaps.training.evaluate_pairs import digits_found, drawn_pairs, mnist_pairs

_SHEET_COLUMNS = 16
_MOST_MISTAKES_SHOWN = 320
_ZOOM, _CAPTION = 2, 16


def on_digits(
    settings: Settings,
    names: tuple[ModelName, ...],
    data: Path,
    strokes: Path | None,
    images: Path | None,
    out: Path,
    warn: Callable[[str], None],
) -> Iterator[str]:
    own = [read(path) for read, path in ((strokes_set, strokes), (pictures_set, images)) if path]
    engine = Engine(settings, names)
    for labelled in own or [mnist_set(data, normalize=normalize) for normalize in (False, True)]:
        for reason in labelled.unreadable:
            warn(f"Counted as wrong: {reason}")
        for name in names:
            yield _describe(name, evaluate(engine, name, labelled), out)


def on_curves(
    settings: Settings, names: tuple[ModelName, ...], data: Path, sample: int | None, out: Path
) -> Iterator[str]:
    out.mkdir(parents=True, exist_ok=True)
    curves = measure_curves(Engine(settings, names), mnist_set(data, normalize=False), sample)
    yield f"{summary(curves)}\nCurves: {save_curves(curves, out)}"


def on_pairs(settings: Settings, name: ModelName, data: Path, strokes: Path | None) -> Iterator[str]:
    pairs = drawn_pairs(strokes) if strokes else mnist_pairs(data)
    found = digits_found(Engine(settings, (name,), pairs=True), name, pairs)
    yield (
        f"{name}-pairs on {len(found):,} {pairs.name}: {1 - found.mean():.2%} of digits wrong, "
        f"both right in {found.all(axis=1).mean():.2%}"
    )


def _describe(model: str, evaluation: Evaluation, folder: Path) -> str:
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
