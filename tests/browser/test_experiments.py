import re

import numpy as np
from playwright.sync_api import expect
from tests.browser.driver import SEVEN

from digitcaps.analysis.robustness import SPANS, Transform
from digitcaps.predictions import MODEL_NAMES

MOVE = "#v=1&view=experiments"
SCRAMBLE = f"{MOVE}&experiments.name=scramble"


def last_reply(app, option):
    request = next(each for each in reversed(app.settle().requests) if f"{option}=" in each.url)
    return request.response().json()


def heights(app, chart, model, kind):
    """A curve as drawn, on the chart's scale from 0 to 1."""

    def ys(path):
        return [float(y) for y in re.findall(r"[ML][\d.]+ ([\d.]+)", path.get_attribute("d"))]

    panel = app[chart].get_by_test_id(f"curve-{model}")
    (bottom,), _, (top,) = map(ys, panel.locator(".experiments-rule").all())
    return (bottom - np.array(ys(panel.locator(f".experiments-{kind}")))) / (bottom - top)


def order_on(app):
    return [
        int(tile) - 1 for tile in app.settle().page.locator(".experiments-board > :visible").all_inner_texts()
    ]


def test_moving_shows_the_models_real_answers_and_survives_a_reload(open_app):
    app = open_app(MOVE).draw(SEVEN)
    still = np.array(app.pixels("move-picture"))
    app.drag([(0.5, 0.5), (0.5 + 3 / 28, 0.5)], on="move-picture")
    expect(app["move-shift_x"]).to_have_value("3")
    np.testing.assert_array_equal(app.settle().pixels("move-picture"), np.roll(still, 3, axis=1))

    app["move-rotate"].press("End")
    expect(app["move-held"]).to_contain_text("Shift across +3 px")
    live, curve = last_reply(app, "rotate"), last_reply(app, "kind")["curves"]["rotate"]
    assert (live["digit"], live["transform"]["shift_x"], live["transform"]["rotate"]) == (7, 3, 90)
    for name in MODEL_NAMES:
        expect(app[f"move-{name}"]).to_have_text(str(live["predictions"][name]["digit"]))
        np.testing.assert_allclose(
            heights(app, "move-curves", name, "own"), curve["models"][name]["score"], atol=0.01
        )
        shaded = app["move-curves"].get_by_test_id(f"curve-{name}").locator(".experiments-trained")
        expect(shaded).to_have_count(0 if name == "linear" else 1)
    expect(app["move-capsule"].locator(".experiments-own, .experiments-calm")).to_have_count(16)

    app["experiments-digit"].select_option("2")
    assert app.settle().reload().pixels("move-picture") == live["pixels"]
    expect(app["move-curves"]).to_contain_text("Rotate: the score of 2")
    assert app.download(app["move-curves"].locator("+ button")).width > 1000
    app["example-4"].click()
    expect(app["move-curves"]).to_contain_text("Rotate: the score of 4")

    app["move-reset"].click()
    expect(app.settle()["move-verdict"]).to_contain_text("4")
    for kind, span in list(SPANS.items())[:-1]:
        slider = app[f"move-{kind}"].evaluate("(it) => [it.min, it.max, it.step, it.value].map(Number)")
        assert slider == [span.low, span.high, span.step, span.neutral]
    panel = app["move-curves"].get_by_test_id("curve-mlp")
    rule = panel.locator(".experiments-rule").nth(1).bounding_box()
    app.page.mouse.click(rule["x"] + rule["width"] / 4, rule["y"])
    expect(app["move-rotate"]).to_have_value("-45")
    app["clear"].click()
    expect(app["move-verdict"]).to_have_text("Draw a digit on the pad to see this.")
    expect(app["move-capsnet"]).to_be_empty()


def test_tiles_swap_by_mouse_and_keyboard_and_survive_a_reload(open_app):
    app = open_app(f"{SCRAMBLE}&experiments.order=0_1_2_3")
    whole = np.array(app.pixels("scramble-picture"), np.float32) / 255
    app.drag([(0.5, 0.5), (1.5, 1.5)], on="tile-0")
    assert order_on(app) == [3, 1, 2, 0]
    for key in ["ArrowRight", "Enter", "Escape", "Space", "ArrowDown", "Enter"]:
        app.page.keyboard.press(key)
    assert order_on(app) == order_on(app.reload()) == [3, 0, 2, 1]
    expected = Transform(order=(3, 0, 2, 1)).apply(whole) * 255
    np.testing.assert_allclose(app.pixels("scramble-picture"), expected, atol=0.5)
    live = last_reply(app, "order")
    assert app.pixels("scramble-redrawn") == live["reconstruction"]["pixels"]
    expect(app["scramble-cnn"]).to_have_text(str(live["predictions"]["cnn"]["digit"]))

    app.page.get_by_role("radio", name="4×4").check()
    first = order_on(app)
    app["scramble-shuffle"].click()
    assert first != order_on(app) != sorted(first) == list(range(16))
    app["scramble-reset"].click()
    assert order_on(app) == list(range(16))


def test_touch_and_the_test_set_s_curves_on_a_phone_in_vietnamese(open_app, axe_findings):
    app = open_app(f"?lang=vi{SCRAMBLE}&experiments.order=0_1_2_3", device="phone", theme="dark")
    app["tile-0"].tap()
    app["tile-1"].tap()
    app["scramble-verdict"].evaluate("(below) => below.scrollIntoView({block: 'end'})")
    app.swipe([(0.5, 0.5), (0.5, 1), (0.5, 1.5)], on="tile-0")
    assert order_on(app) == [2, 0, 1, 3]

    curve = {"values": [1, 2, 3, 4], "confidence": [0.9, 0.7, 0.6, 0.5], "accuracy": [1, 0.3, 0.2, 0.1]}
    measured = {"count": 2000, "models": {"cnn": {"curves": {"scramble": curve}}}}
    app.page.route("**/api/robustness/curves", lambda route: route.fulfill(json=measured))
    expect(app.reload()["scramble-curves"]).to_contain_text("2.000")
    np.testing.assert_allclose(heights(app, "scramble-curves", "cnn", "mean"), curve["confidence"], atol=0.01)
    np.testing.assert_allclose(
        heights(app, "scramble-curves", "cnn", "accuracy"), curve["accuracy"], atol=0.01
    )
    expect(app["scramble-curves"].get_by_test_id("curve-mlp").locator(".experiments-mean")).to_have_count(0)
    assert axe_findings(app) == []
    app.page.set_viewport_size({"width": 360, "height": 640})
    assert app.sideways_overflow() == 0
