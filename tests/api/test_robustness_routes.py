import numpy as np
import pytest
from tests.samples import SEVEN, picture

from digitcaps.analysis.robustness import KINDS, trained_range
from digitcaps.api.routes.robustness import RobustnessReply
from digitcaps.predictions import MODEL_NAMES

BODY = {"strokes": SEVEN}


def ask(api, **options):
    return api.post("/api/robustness", params=options, json=BODY).raise_for_status().json()


def compare(api, pixels):
    return api.post("/api/compare?normalize=false", json={"pixels": pixels}).raise_for_status().json()


def test_a_bare_request_gives_every_curve_for_every_model(api, engine):
    reply = api.post("/api/robustness", content=picture()).raise_for_status().json()
    assert RobustnessReply.model_validate(reply).model_dump(mode="json") == reply
    assert reply["digit"] == 7
    assert tuple(reply["curves"]) == KINDS
    for kind, curve in reply["curves"].items():
        assert np.shape(curve["vectors"]) == (len(curve["values"]), 16)
        assert tuple(curve["models"]) == MODEL_NAMES
        for name, model in curve["models"].items():
            trained = trained_range(engine.weights[name].card, kind)
            assert model.pop("trained") == (trained and list(trained))
            assert {len(series) for series in model.values()} == {len(curve["values"])}
    assert reply["curves"]["rotate"]["models"]["cnn"]["digits"][18] == 7


def test_a_pose_is_read_as_it_is_without_centring(api):
    still, moved = ask(api, shift_x=0), ask(api, shift_x=4)
    assert moved["curves"] == {}
    np.testing.assert_array_equal(moved["pixels"], np.roll(still["pixels"], 4, axis=1))
    plain = compare(api, moved["pixels"])
    for name in MODEL_NAMES:
        scores = (reply["predictions"][name]["scores"] for reply in (moved, plain))
        np.testing.assert_allclose(*scores, atol=0.02)
    np.testing.assert_allclose(moved["vector"], plain["capsules"]["vectors"][7], atol=0.02)


def test_a_curve_holds_the_other_options_and_passes_through_the_live_answers(api):
    reply = ask(api, kind="rotate", rotate=35, shift_y=-3, digit=2)
    assert list(reply["curves"]) == ["rotate"]
    curve = reply["curves"]["rotate"]
    index = curve["values"].index(35)
    np.testing.assert_allclose(curve["vectors"][index], reply["vector"], atol=1e-3)
    for name, prediction in reply["predictions"].items():
        at = {
            measure: series[index]
            for measure, series in curve["models"][name].items()
            if measure != "trained"
        }
        expected = {
            "score": prediction["scores"][2],
            "confidence": prediction["confidence"],
            "accuracy": float(prediction["digit"] == 2),
            "digits": prediction["digit"],
        }
        assert at == pytest.approx(expected, abs=1e-3)


def test_an_order_swaps_tiles_and_the_decoder_gets_the_longest_capsule(api):
    whole, swapped = ask(api, order="0,1,2,3"), ask(api, order="2,3,0,1")
    left, top, side = whole["cut"].values()
    before, after = (
        np.array(reply["pixels"])[top : top + side, left : left + side] for reply in (whole, swapped)
    )
    np.testing.assert_array_equal(after, np.roll(before, side // 2, axis=0))
    redrawn = swapped["reconstruction"]
    assert redrawn["digit"] == swapped["predictions"]["capsnet"]["digit"]
    pixels = redrawn.pop("pixels")
    np.testing.assert_allclose(api.post("/api/reconstruct", json=redrawn).json()["pixels"], pixels, atol=1)


@pytest.mark.parametrize(
    "option",
    [
        "kind=spin",
        "rotate=91",
        "scale=0",
        "shear=nan",
        "shift_x=inf",
        "digit=10",
        "order=0,0,1,2",
        "order=a,b",
    ],
)
def test_a_bad_option_is_refused_by_name(api, option):
    reply = api.post(f"/api/robustness?{option}", json=BODY)
    assert reply.status_code == 422
    assert option.partition("=")[0] in reply.json()["detail"]
