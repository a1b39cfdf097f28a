import base64
import codecs
import io
import json
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from PIL import Image
from tests.samples import SEVEN, handwriting, picture, saved

from digitcaps.imaging import from_strokes
from digitcaps.predictions import MODEL_NAMES, Prediction

PNG = picture()
PIXELS = from_strokes(SEVEN)
AS_JSON = {"content-type": "application/json"}
FORMS = {
    "body": {"content": PNG, "headers": {"content-type": "application/x-www-form-urlencoded"}},
    "body without a type": {"content": picture(kind="JPEG")},
    "large body": {"content": picture(side=1500)},
    "multipart": {"files": {"file": ("seven.png", PNG)}},
    "base64": {"json": {"image": base64.b64encode(PNG).decode()}},
    "data URL": {"json": {"image": "data:image/png;base64," + base64.b64encode(PNG).decode()}},
    "rows": {"json": {"pixels": PIXELS.tolist()}},
    "many rows": {"json": {"pixels": np.asarray(Image.open(io.BytesIO(picture(side=300)))).tolist()}},
    "flat, dark on light": {"json": {"pixels": (255 - PIXELS * 255).round().ravel().tolist()}},
    "strokes": {"json": {"strokes": SEVEN, "pen_width": 12}},
    "JSON from Notepad": {
        "content": codecs.BOM_UTF8 + json.dumps({"strokes": SEVEN}).encode(),
        "headers": AS_JSON,
    },
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("route", ["predict", "capsules", "reconstruct", "perturb"])
def test_every_route_takes_every_form(api, route, form):
    assert api.post(f"/api/{route}", **FORMS[form]).json()["digit"] == 7


@pytest.mark.parametrize("model", MODEL_NAMES)
def test_a_prediction_is_the_engines(api, engine, model):
    reply = api.post("/api/predict", params={"model": model}, json={"strokes": SEVEN}).json()
    scores = engine.scores(model, PIXELS[None])[0]
    assert reply["scores"] == pytest.approx(scores, abs=1e-5)
    assert (reply["model"], reply["digit"], reply["confidence"]) == (model, 7, max(reply["scores"]))
    assert (sum(reply["scores"]) == pytest.approx(1, abs=1e-4)) == (model != "capsnet")


@pytest.mark.parametrize(
    ("best", "second", "uncertain"), [(0.9, 0.1, False), (0.4, 0.1, True), (0.8, 0.75, True)]
)
def test_uncertain_means_low_or_close(best, second, uncertain):
    assert Prediction.from_scores("capsnet", [second, best] + [0] * 8).uncertain is uncertain


def test_normalize_false_feeds_the_input_untouched(api):
    corner = np.roll(np.rint(PIXELS * 255).astype(np.uint8), (-3, -5), (0, 1))
    for body in ({"json": {"pixels": corner.tolist()}}, {"content": saved(Image.fromarray(corner))}):
        assert api.post("/api/compare?normalize=false", **body).json()["input"] == corner.tolist()
        assert api.post("/api/compare", **body).json()["input"] != corner.tolist()


def test_a_batch_keeps_its_order_and_a_bad_item_fails_alone(api):
    digits = handwriting(40)
    inputs = [{"strokes": strokes} for _, strokes in digits]
    inputs[3:3] = [{"strokes": []}, 5, {"image": "bm90IGEgcGljdHVyZQ=="}, {"pixels": [[0, "x"]]}]
    results = api.post("/api/predict/batch", json={"inputs": inputs}).json()["results"]
    assert [result["error"]["status"] for result in results[3:7]] == [422, 422, 415, 422]
    assert [result["digit"] for result in results[:3] + results[7:]] == [label for label, _ in digits]


def test_a_batch_of_the_most_files_allowed(api):
    files = [("file", PNG)] * 1023 + [("file", b"text")]
    *results, last = api.post("/api/predict/batch?model=mlp", files=files).json()["results"]
    assert [(result["model"], result["digit"]) for result in results] == [("mlp", 7)] * 1023
    assert last["error"]["code"] == "unsupported_image"


def test_concurrent_requests_each_get_their_own_answer(api, engine):
    drawings = [strokes for _, strokes in handwriting(100, seed=3)]
    with ThreadPoolExecutor(20) as pool:
        replies = list(
            pool.map(lambda strokes: api.post("/api/predict", json={"strokes": strokes}).json(), drawings)
        )
    expected = engine.scores("capsnet", np.array([from_strokes(strokes) for strokes in drawings]))
    np.testing.assert_allclose([reply["scores"] for reply in replies], expected, atol=1e-5)


def test_large_batches_take_turns_and_a_refused_one_gives_its_turn_up(api):
    def send(model):
        inputs = [{"strokes": [SEVEN[0][:1] * 3000 + SEVEN[0]]}] * 4
        return api.post("/api/predict/batch", params={"model": model}, json={"inputs": inputs})

    with ThreadPoolExecutor() as pool:
        refused, *replies = pool.map(send, ["resnet", "mlp", "mlp"])
    assert refused.status_code == 422
    assert [result["digit"] for reply in replies for result in reply.json()["results"]] == [7] * 8
