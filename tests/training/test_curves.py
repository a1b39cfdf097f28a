import asyncio
import copy
import json
from types import SimpleNamespace

import httpx
import numpy as np
import pytest
from tests.samples import digit_images

from digitcaps.analysis.robustness import KINDS, SPANS
from digitcaps.analysis.robustness_file import load_curves, save_curves
from digitcaps.api.app import create_app
from digitcaps.predictions import MODEL_NAMES
from digitcaps.settings import Settings
from digitcaps.training.curves import measure_curves, summary
from digitcaps.training.evaluate import LabelledSet

DIGITS = LabelledSet("four", digit_images(4), np.arange(4))


@pytest.fixture(scope="module")
def curves(engine):
    return measure_curves(engine, DIGITS)


def test_the_test_set_s_curves_are_the_mean_of_each_digit_s_own(curves, api):
    own = [
        api.post(
            "/api/robustness",
            params={"kind": "shear", "digit": label, "normalize": False},
            json={"pixels": image.tolist()},
        ).json()["curves"]["shear"]
        for label, image in enumerate(DIGITS.images)
    ]
    for name in MODEL_NAMES:
        measured = curves.models[name].curves["shear"]
        shared = [own[0]["values"].index(value) for value in measured.values]
        for measure in ("score", "confidence", "accuracy"):
            mean = np.mean([curve["models"][name][measure] for curve in own], axis=0)
            np.testing.assert_allclose(getattr(measured, measure), mean[shared], atol=1e-3)


def test_every_curve_covers_its_whole_range_and_the_untouched_digits(curves, engine):
    untouched = engine.scores("linear", DIGITS.images)[range(4), DIGITS.labels].mean()
    for kind in KINDS:
        curve, span = curves.models["linear"].curves[kind], SPANS[kind]
        assert (curve.values[0], curve.values[-1]) == (span.low, span.high)
        assert curve.score[curve.values.index(span.neutral)] == pytest.approx(untouched, abs=1e-3)


def test_the_summary_averages_the_directions(curves):
    turned = [model.curves["rotate"] for model in curves.models.values()]
    means = [np.mean([curve.accuracy[curve.values.index(angle)] for angle in (-45, 45)]) for curve in turned]
    assert f"| Rotated 45° | {' | '.join(f'{mean:.1%}' for mean in means)} |" in summary(curves)


def test_curves_are_kept_only_for_the_weights_that_they_were_measured_on(curves, engine, tmp_path):
    save_curves(curves, tmp_path)
    assert load_curves(tmp_path, engine) == curves
    retrained = copy.deepcopy(engine.networks["mlp"])
    retrained.output.bias[0] += 0.01
    other = SimpleNamespace(networks=engine.networks | {"mlp": retrained})
    assert list(load_curves(tmp_path, other).models) == ["linear", "cnn", "capsnet"]


def test_the_server_gives_the_curves_in_its_models_folder(curves, engine, tmp_path):
    for weights in engine.settings.models.glob("*.safetensors"):
        (tmp_path / weights.name).symlink_to(weights)
    save_curves(curves, tmp_path)
    app = create_app(Settings(device="cpu", precision="fp32", models=tmp_path))

    async def get():
        async with httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://test") as client:
            return await client.get("/api/robustness/curves")

    assert asyncio.run(get()).json() == curves.model_dump()
    app.state.service.close()


def test_a_missing_damaged_or_newer_file_gives_no_curves(curves, engine, tmp_path, caplog):
    assert load_curves(tmp_path, engine).models == {}
    assert not caplog.text
    for text in [curves.model_dump_json()[:500], json.dumps(curves.model_dump() | {"format_version": 2})]:
        (tmp_path / "curves.json").write_text(text)
        assert load_curves(tmp_path, engine).models == {}
    assert caplog.text.count("evaluate --curves") == 2


def test_evaluate_writes_the_curves_of_a_sample(run, tiny_data, engine, tmp_path):
    out = run(
        "evaluate", "cnn", "--curves", "--sample", 5, "--data", tiny_data, "--out", tmp_path / "new"
    ).out
    written = load_curves(tmp_path / "new", engine)
    assert (written.count, list(written.models)) == (5, ["cnn"])
    assert summary(written) in out


def test_evaluate_refuses_options_that_it_would_ignore(run, tiny_data):
    assert "--sample goes with --curves" in run("evaluate", "--sample", 5).err
    assert "Leave out --strokes" in run("evaluate", "--curves", "--strokes", tiny_data / "strokes.jsonl").err
