import io

import numpy as np
import pytest
from PIL import Image
from tests.samples import SEVEN


@pytest.fixture
def post(api):
    return lambda route, **more: api.post(f"/api/{route}", json={"strokes": SEVEN, **more}).raise_for_status()


def test_compare_holds_what_the_single_routes_give(post):
    compared = post("compare").json()
    assert compared["capsules"] == post("capsules").json()
    assert compared["reconstruction"] == post("reconstruct").json()
    for model, prediction in compared["predictions"].items():
        assert prediction == post(f"predict?model={model}").json()
    assert np.square((np.array(compared["input"]) - compared["reconstruction"]["pixels"]) / 255).mean() < 0.03


def test_lengths_are_the_vectors_and_grow_with_routing(post):
    once, thrice = (post(f"capsules?iterations={count}").json() for count in (1, 3))
    assert thrice["lengths"] == pytest.approx(np.linalg.norm(thrice["vectors"], axis=1), abs=1e-5)
    assert thrice["lengths"][7] > once["lengths"][7] + 0.05


def test_another_capsule_can_be_decoded(post):
    other = post("reconstruct?digit=0").json()
    assert (other["digit"], other["vector"]) == (0, post("capsules").json()["vectors"][0])
    assert post("compare?digit=0").json()["reconstruction"] == post("reconstruct", digit=0).json() == other


def test_a_vector_with_offsets_decodes_like_the_digit_with_them(api, post):
    plain, offsets = post("reconstruct").json(), [0.25] + [0] * 15
    bent = api.post(
        "/api/reconstruct", json={"digit": 7, "vector": plain["vector"], "offsets": offsets}
    ).json()
    assert bent == post("reconstruct", offsets=offsets).json()
    assert bent["vector"] == pytest.approx(np.add(plain["vector"], offsets), abs=1e-6)
    assert bent["pixels"] != plain["pixels"]


def test_the_sweep_is_each_dimension_bent_alone(post):
    sweep = post("perturb").json()
    assert sweep["offsets"] == [-0.25, -0.2, -0.15, -0.1, -0.05, 0, 0.05, 0.1, 0.15, 0.2, 0.25]
    assert np.shape(sweep["images"]) == (16, 11, 28, 28)
    bent = post("reconstruct", offsets=(np.eye(16)[5] * -0.2).tolist()).json()["pixels"]
    np.testing.assert_allclose(sweep["images"][5][1], bent, atol=1)
    assert post("perturb?extent=0.3&step=0.1").json()["offsets"] == [-0.3, -0.2, -0.1, 0, 0.1, 0.2, 0.3]


def test_png_replies_hold_the_same_pixels(post):
    def pixels(route):
        return np.asarray(Image.open(io.BytesIO(post(f"{route}?format=png").content)))

    assert pixels("reconstruct").tolist() == post("reconstruct").json()["pixels"]
    sheet = pixels("perturb").reshape(16, 28, 11, 28).swapaxes(1, 2)
    assert sheet.tolist() == post("perturb").json()["images"]


def test_models_are_listed_with_their_figures(api, engine):
    listed = api.get("/api/models").json()["models"]
    assert [model["name"] for model in listed] == ["linear", "mlp", "cnn", "capsnet"]
    assert listed[3]["parameters"] == 8_215_568
    assert listed[3]["accuracy"] == engine.weights["capsnet"].card.accuracy
