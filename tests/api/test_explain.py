import numpy as np
import pytest
from pydantic import TypeAdapter

from digitcaps.analysis.explain import maps
from digitcaps.analysis.explain.weights import WeightPictures
from digitcaps.api.routes.explain import ExplainReply
from digitcaps.api.schemas import SEVEN
from digitcaps.predictions import MODEL_NAMES

ROUTES = {
    **dict.fromkeys(MODEL_NAMES, ExplainReply),
    "cnn/maps": maps.Maps,
    "capsnet/maps?first=192": maps.Maps,
    "cnn/convolution?layer=conv3": maps.Convolution,
    "capsnet/convolution?channel=255&row=19&column=0": maps.Convolution,
    "cnn/pooling?layer=pool2": maps.Pooling,
}


@pytest.mark.parametrize("route", ROUTES)
def test_replies_fit_their_schemas_and_stay_small(api, route):
    reply = api.post(f"/api/explain/{route}", json=SEVEN)
    TypeAdapter(ROUTES[route]).validate_json(reply.content, strict=True)
    assert len(reply.content) < 100_000


@pytest.mark.parametrize("route", ROUTES)
def test_a_picture_with_no_edges_still_gives_finite_numbers(api, route):
    path, _, query = route.partition("?")
    reply = api.post(f"/api/explain/{path}?normalize=false&{query}", json={"pixels": [1] * 784})
    TypeAdapter(ROUTES[route]).validate_json(reply.content, strict=True)  # NaN would arrive as null


@pytest.mark.parametrize("model", MODEL_NAMES)
def test_an_explanation_ends_in_the_models_own_answer(api, model):
    compared = api.post("/api/compare", json=SEVEN).json()
    explained = api.post(f"/api/explain/{model}", json=SEVEN).json()
    assert (explained["model"], explained["digit"], explained["input"]) == (model, 7, compared["input"])
    assert explained["scores"] == pytest.approx(compared["predictions"][model]["scores"], abs=1e-4)


def test_a_file_is_explained_with_the_iterations_asked_for(api):
    file = api.post("/api/reconstruct?format=png", json=SEVEN).content
    explained = api.post("/api/explain/capsnet?iterations=5", content=file).json()
    capsules = api.post("/api/capsules?iterations=5", content=file).json()
    assert len(explained["rounds"]) == 5
    assert explained["scores"] == pytest.approx(capsules["lengths"], abs=1e-4)


@pytest.mark.parametrize(
    ("model", "shape"),
    [("linear", (10, 28, 28)), ("mlp", (128, 28, 28)), ("cnn", (32, 5, 5)), ("capsnet", (256, 9, 9))],
)
def test_weights_come_as_pictures(api, model, shape):
    reply = api.get(f"/api/explain/{model}/weights")
    assert np.shape(TypeAdapter(WeightPictures).validate_json(reply.content, strict=True).pictures) == shape


@pytest.mark.parametrize(
    ("route", "cause"),
    [
        ("resnet", "capsnet"),
        ("mlp/maps", "cnn"),
        ("capsnet?iterations=0", "iterations"),
        ("capsnet?digit=10", "digit"),
        ("capsnet?part=1152", "0 to 1151"),
        ("capsnet/maps?layer=pool1", "conv1"),
        ("cnn/maps?first=32", "0 to 31"),
        ("cnn/convolution?layer=conv2&row=14", "0 to 13"),
        ("cnn/convolution?column=-1", "column"),
        ("cnn/pooling?layer=conv1", "pool1"),
        ("cnn/pooling?channel=99999999999999999999", "0 to 31"),
    ],
)
def test_what_does_not_exist_is_refused_with_the_cause(api, route, cause):
    reply = api.post(f"/api/explain/{route}", json=SEVEN)
    assert reply.status_code == 422
    assert cause in reply.json()["detail"]


def test_the_reply_schemas_are_published(api):
    schemas = api.get("/openapi.json").json()["components"]["schemas"]
    assert schemas["Round"]["properties"]["couplings"]["items"]["items"] == {"type": "number"}
    assert "softmax" in schemas["Round"]["properties"]["couplings"]["description"]
