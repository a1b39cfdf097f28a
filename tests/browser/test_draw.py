import httpx
import numpy as np
import pytest
from playwright.sync_api import expect
from tests.browser.driver import SEVEN


def ask(app, route, body):
    return httpx.post(f"{app.url}api/{route}", json=body, timeout=30).raise_for_status().json()


def comparison(app):
    """The server's own answer for the strokes that the page sent last."""
    sent = [request for request in app.requests if request.url.endswith("api/compare")]
    return ask(app, "compare", sent[-1].post_data_json)


def assert_same_picture(shown, expected):
    np.testing.assert_allclose(shown, expected, atol=1)


@pytest.mark.parametrize("language", ["en", "vi"])
def test_the_page_opens_answered_and_fits_a_desktop(open_app, language):
    app = open_app(f"?lang={language}")
    reply = comparison(app)
    expect(app["digit"]).to_have_text("3")
    assert app.pixels("input") == reply["input"]
    assert_same_picture(app.pixels("reconstruction"), reply["reconstruction"]["pixels"])
    for name, prediction in reply["predictions"].items():
        expect(app[f"answer-{name}"]).to_have_text(str(prediction["digit"]))
        bars = app[f"model-{name}"].locator(".bar-fill")
        heights = bars.evaluate_all("bars => bars.map((bar) => new DOMMatrix(bar.style.transform).d)")
        assert heights == pytest.approx(prediction["scores"], abs=1e-3)
    lengths = [float(app[f"length-{digit}"].inner_text().replace(",", ".")) for digit in range(10)]
    assert lengths == pytest.approx(reply["capsules"]["lengths"], abs=0.006)
    assert app.page.evaluate("document.documentElement.scrollHeight") == 900


@pytest.mark.parametrize("device", ["desktop", "phone"])
def test_dragging_a_slider_bends_the_reconstruction_until_reset(open_app, device):
    app = open_app(device=device)
    straight = comparison(app)["reconstruction"]
    app["dim-5"].evaluate("slider => slider.scrollIntoView({block: 'end'})")
    (app.swipe if device == "phone" else app.drag)([(0.5, 0.5), (0.7, 0.5), (0.99, 0.5)], on="dim-5")
    expect(app["dim-5"]).to_have_value("0.25")

    offsets = [0.25 * (dimension == 5) for dimension in range(16)]
    bent = ask(app, "reconstruct", {"digit": 3, "vector": straight["vector"], "offsets": offsets})["pixels"]
    assert bent != straight["pixels"]
    assert_same_picture(app.settle().pixels("reconstruction"), bent)
    fed_back = [request for request in app.requests if "compare?normalize=false" in request.url][-1]
    assert_same_picture(fed_back.post_data_json["pixels"], bent)
    expect(app["reread-capsnet"]).to_have_text(str(fed_back.response().json()["capsules"]["digit"]))

    app["reset"].click()
    assert_same_picture(app.settle().pixels("reconstruction"), straight["pixels"])


def test_a_row_decodes_its_capsule_until_the_drawing_changes(app):
    vector = comparison(app)["capsules"]["vectors"][8]
    app["capsule-8"].click()
    expected = ask(app, "reconstruct", {"digit": 8, "vector": vector})
    assert_same_picture(app.settle().pixels("reconstruction"), expected["pixels"])
    expect(app["digit"]).to_have_text("3")

    app["dim-0"].press("ArrowRight")
    expect(app["dim-0"]).to_have_value("0.01")
    app["example-7"].click()
    expect(app["capsule-7"]).to_be_checked()
    expect(app["dim-0"]).to_have_value("0")


def test_sliders_say_what_was_measured(app):
    effects = [{"low": "thicker", "high": "thinner"}, None, {"low": "reshapes_top", "high": "reshapes_top"}]
    app.page.route("**/api/dimensions", lambda route: route.fulfill(json={"effects": effects + [None] * 13}))
    app["example-2"].click()
    app.settle()
    words = [[app[f"{end}-{dimension}"].inner_text() for end in ["low", "high"]] for dimension in range(3)]
    assert words == [["thicker", "thinner"], ["", "no clear effect"], ["", "reshapes top"]]


def test_doubt_and_disagreement_are_put_in_words(app):
    reply = comparison(app)
    for prediction in reply["predictions"].values():
        prediction.update(digit=3, uncertain=False)
    app.page.route("**/api/compare", lambda route: route.fulfill(json=reply))

    reply["predictions"]["linear"]["digit"] = 5
    app["example-1"].click()
    expect(app["verdict"]).to_have_text("But Linear reads 5.")

    reply["predictions"]["capsnet"]["uncertain"] = True
    app["example-2"].click()
    expect(app["verdict"]).to_have_text("Not sure that this is one digit. The best guess is 3.")
    expect(app["announcer"]).to_contain_text("not sure")
    expect(app["digit"]).to_have_text("3")


def test_nothing_moves_when_the_numbers_change(app):
    boxes = "panels => panels.map((panel) => JSON.stringify(panel.getBoundingClientRect()))"
    panels = app.page.locator(".panel, input, canvas")
    before = panels.evaluate_all(boxes)
    for button in ["example-scribble", "clear", "example-fourOrNine", "pin"]:
        app[button].click()
        app.settle()
        assert panels.evaluate_all(boxes) == before


def test_the_sweep_opens_and_pictures_save_as_they_are(app):
    capsule = comparison(app)["reconstruction"]
    images = np.array(ask(app, "perturb", {"digit": 3, "vector": capsule["vector"]})["images"])
    saved = app.download(app.page.get_by_role("button", name="Save as PNG: Reconstruction"))
    assert_same_picture(np.array(saved)[::40, ::40, 0], capsule["pixels"])

    app["open-sweep"].click()
    saved = app.download(app["save-sweep"])
    assert_same_picture(np.array(saved)[::3, ::3, 0], images.transpose(0, 2, 1, 3).reshape(16 * 28, 11 * 28))


def test_morph_runs_from_the_pinned_drawing_to_the_new_one(app):
    three = app.pixels("reconstruction")
    app["pin"].click()
    seven = app.draw(SEVEN).pixels("reconstruction")
    for amount, end in [("0", three), ("100", seven)]:
        app["morph-amount"].fill(amount)
        np.testing.assert_allclose(app.pixels("morph"), end, atol=3)
