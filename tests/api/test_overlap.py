import shutil

import httpx
import numpy as np
import pytest
from tests.samples import handwriting, picture
from tests.servers import start_server

from digitcaps.engine.engine import Engine
from digitcaps.imaging import PAIR, from_strokes
from digitcaps.predictions import MODEL_NAMES
from digitcaps.settings import Settings

DIGITS = dict(handwriting(10))


def overlapped(first, second):
    return DIGITS[first] + [(np.array(stroke) + np.array([2.5, 1.5])).tolist() for stroke in DIGITS[second]]


@pytest.mark.parametrize(("first", "second"), [(0, 7), (3, 6), (2, 5), (7, 8)])
def test_two_drawn_digits_are_read_as_strokes_and_as_a_picture(api, first, second):
    strokes = overlapped(first, second)
    for body in ({"json": {"strokes": strokes}}, {"content": picture(strokes, side=400)}):
        assert sorted(api.post("/api/separate", **body).json()["digits"]) == [first, second]


def test_the_reply_is_what_the_modules_give(api):
    merged = from_strokes(overlapped(0, 7), frame=PAIR)
    reply = api.post("/api/separate?normalize=false", json={"pixels": merged.tolist()}).json()
    modules = Engine(Settings(device="cpu", precision="fp32"), ("cnn", "capsnet"), pairs=True)
    assert reply["input"] == np.rint(merged * 255).tolist()
    assert reply["lengths"] == pytest.approx(modules.scores("capsnet", merged[None])[0], abs=0.02)
    assert reply["cnn"]["scores"] == pytest.approx(modules.scores("cnn", merged[None])[0], abs=1e-3)
    layers = modules.decode(modules.capsules(merged[None])[0, reply["digits"]], reply["digits"])
    assert np.abs(np.array(reply["layers"]) / 255 - layers).mean() < 0.005
    assert np.square(layers.sum(axis=0).clip(0, 1) - merged).mean() < np.square(merged).mean() / 3


def test_an_untouched_input_must_have_the_pair_models_size(api):
    assert (
        "36×36"
        in api.post("/api/separate?normalize=false", json={"pixels": [[1] * 28] * 28}).json()["detail"]
    )


def test_a_server_without_the_pair_weights_starts_and_says_so(tmp_path):
    for name in MODEL_NAMES:
        shutil.copy(Settings().models / f"{name}.safetensors", tmp_path)
    with start_server(models=tmp_path) as url:
        response = httpx.post(f"{url}/api/separate", json={"strokes": overlapped(0, 7)})
    assert (response.status_code, response.json()["code"]) == (404, "no_model")
    assert str(tmp_path) not in response.text
