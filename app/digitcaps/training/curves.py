"""The Experiments view's curves, over a labelled set."""

from concurrent.futures import ThreadPoolExecutor
from statistics import fmean

import numpy as np
from rich.console import Console
from rich.progress import track

from digitcaps.analysis.robustness import GRIDS, SPANS, Kind, Point, Transform, by_measure
from digitcaps.analysis.robustness_file import MeasuredCurve, MeasuredCurves, MeasuredModel, weights_digest
from digitcaps.engine.engine import Engine
from digitcaps.predictions import ModelName
from digitcaps.training.evaluate import LabelledSet

# Fewer than a drawing's curves have, as each value is a pass over the whole set.
_SHIFTS = [-8.0, -6, -4, -3, -2, -1, 0, 1, 2, 3, 4, 6, 8]
VALUES: dict[Kind, list[float]] = {
    "shift_x": _SHIFTS,
    "shift_y": _SHIFTS,
    "rotate": [-90, -60, -45, -30, -15, 0, 15, 30, 45, 60, 90],
    "scale": SPANS["scale"].values[::3],
    "shear": SPANS["shear"].values[::3],
    "scramble": SPANS["scramble"].values,
}

Setting = tuple[Kind, float]
_UNCHANGED: Setting = ("shift_x", 0)


def _setting(kind: Kind, value: float) -> Setting:
    """Every curve passes through the unchanged digits, which are measured once."""
    return _UNCHANGED if value == SPANS[kind].neutral else (kind, value)


def measure_curves(engine: Engine, data: LabelledSet, sample: int | None = None) -> MeasuredCurves:
    """For each of the engine's models, on all of `data` or on a seeded sample of it."""
    chosen = np.random.default_rng(0).permutation(len(data.labels))[:sample]
    images, labels = data.images[chosen], data.labels[chosen]

    def measure(setting: Setting) -> dict[ModelName, Point]:
        transforms = Transform().varied(*setting, len(images))
        changed = np.array(list(map(Transform.apply, transforms, images)))
        return {name: Point.of(engine.scores(name, changed), labels) for name in engine.networks}

    settings = sorted({_setting(kind, value) for kind, values in VALUES.items() for value in values})
    pool = ThreadPoolExecutor(engine.callers)
    try:
        results = pool.map(measure, settings)
        shown = track(results, "measuring", len(settings), console=Console(stderr=True), transient=True)
        points = dict(zip(settings, shown, strict=True))
    finally:
        pool.shutdown(cancel_futures=True)

    def curve(name: ModelName, kind: Kind) -> MeasuredCurve:
        along = [points[_setting(kind, value)][name] for value in VALUES[kind]]
        return MeasuredCurve(values=VALUES[kind], **by_measure(along))

    models = {
        name: MeasuredModel(
            digest=weights_digest(network), curves={kind: curve(name, kind) for kind in VALUES}
        )
        for name, network in engine.networks.items()
    }
    return MeasuredCurves(count=len(labels), models=models)


def _both_ways(size: float, *kinds: Kind) -> list[Setting]:
    return [(kind, value) for kind in kinds for value in (-size, size)]


_WHOLE: dict[str, list[Setting]] = {"Unchanged": [_UNCHANGED]}
_MOVED: dict[str, list[Setting]] = {
    **{f"Shifted {size} px": _both_ways(size, "shift_x", "shift_y") for size in (2, 4, 6)},
    **{f"Rotated {size}°": _both_ways(size, "rotate") for size in (30, 45)},
    **{f"Scaled ×{size}": [("scale", size)] for size in (0.55, 1.45)},
    "Sheared 0.6": _both_ways(0.6, "shear"),
}
_SCRAMBLED: dict[str, list[Setting]] = {f"Scrambled {grid}×{grid}": [("scramble", grid)] for grid in GRIDS}


def summary(curves: MeasuredCurves) -> str:
    """Two Markdown tables. A shift, rotation or shear is the mean of its directions."""

    def table(title: str, measure: str, form: str, rows: dict[str, list[Setting]]) -> str:
        def cell(model: MeasuredModel, settings: list[Setting]) -> str:
            found = [(model.curves[kind], value) for kind, value in settings]
            return format(fmean(getattr(curve, measure)[curve.values.index(at)] for curve, at in found), form)

        lines = [
            [title, *curves.models],
            ["---", *["---:"] * len(curves.models)],
            *([name, *(cell(model, row) for model in curves.models.values())] for name, row in rows.items()),
        ]
        return "\n".join(f"| {' | '.join(line)} |" for line in lines)

    accuracy = table(f"Accuracy on {curves.count:,} digits", "accuracy", ".1%", _WHOLE | _MOVED | _SCRAMBLED)
    return f"{accuracy}\n\n{table('Mean highest score', 'confidence', '.2f', _WHOLE | _SCRAMBLED)}\n"
