import shutil
from itertools import permutations

import httpx
import numpy as np
import pytest
from tests.imaging.scenes import DIGITS
from tests.samples import picture
from tests.servers import start_server

from digitcaps.engine.engine import Engine
from digitcaps.imaging import PAIR, from_strokes
from digitcaps.predictions import MODEL_NAMES
from digitcaps.settings import Settings


def overlapped(first, second):
    layers = ((first, [0, 0]), (second, [25, 15]))
    return [np.add(stroke, shift).tolist() for digit, shift in layers for stroke in DIGITS[str(digit)]]


@pytest.mark.parametrize("form", ["strokes", "picture"])
def test_nine_in_ten_drawn_pairs_are_read(api, form):
    def read(strokes):
        body = {"json": {"strokes": strokes}} if form == "strokes" else {"content": picture(strokes, 400)}
        return set(api.post("/api/separate", **body).json()["digits"])

    assert np.mean([read(overlapped(*pair)) == set(pair) for pair in permutations(range(10), 2)]) >= 0.9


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
