import numpy as np
import pytest

from digitcaps.analysis.dimensions import describe

SEVEN = {"strokes": [[[20, 20], [80, 20], [45, 110]]]}
ONE = {"strokes": [[[50, 10], [45, 110]]]}
CAPSULE = {"digit": 3, "vector": [0.2] * 16}


def post(api, route, body):
    return api.post(f"/api/{route}", json=body).raise_for_status().json()


def capsule_of(api, digit):
    reply = post(api, "reconstruct", digit)
    return {"digit": reply["digit"], "vector": reply["vector"]}


def test_effects_describe_the_ends_of_the_sweep(api):
    capsule = capsule_of(api, SEVEN)
    images = np.array(post(api, "perturb", capsule)["images"]) / 255
    expected = [effect and effect._asdict() for effect in describe(images[:, 0], images[:, -1])]
    assert post(api, "dimensions", capsule) == capsule | {"effects": expected}
    assert post(api, "dimensions", SEVEN)["effects"] == expected
    assert len({effect["high"] for effect in expected if effect}) >= 3


def test_a_morph_starts_and_ends_at_the_two_reconstructions(api):
    ends = [capsule_of(api, digit) for digit in (SEVEN, ONE)]
    images = post(api, "morph", {"start": ends[0], "end": ends[1], "steps": 4})["images"]
    assert len(images) == 5
    np.testing.assert_allclose(images[::4], [post(api, "reconstruct", end)["pixels"] for end in ends], atol=1)


def test_halfway_between_two_poses_of_one_digit_is_their_mean(api):
    start = capsule_of(api, SEVEN)
    end = start | {"vector": [value + 0.1 for value in start["vector"]]}
    halfway = post(api, "morph", {"start": start, "end": end, "steps": 2})["images"][1]
    np.testing.assert_allclose(
        halfway, post(api, "reconstruct", start | {"offsets": [0.05] * 16})["pixels"], atol=1
    )


@pytest.mark.parametrize(
    "change",
    [{"steps": 0}, {"steps": 101}, {"end": None}, {"end": CAPSULE | {"digit": 10}}, {"end": {"digit": 1}}],
)
def test_a_bad_morph_is_refused(api, change):
    reply = api.post("/api/morph", json={"start": CAPSULE, "end": CAPSULE} | change)
    assert reply.status_code == 422
    assert next(iter(change)) in reply.json()["detail"]
