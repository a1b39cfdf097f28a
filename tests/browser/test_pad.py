import numpy as np
import pytest
from playwright.sync_api import expect
from tests.browser.driver import FOUR, ONE, SEVEN

INK_AT = """(canvas, [x, y]) =>
    canvas.getContext("2d").getImageData(x * canvas.width, y * canvas.height, 1, 1).data[3] > 0"""


def has_ink(app, x, y):
    return app["pad"].evaluate(INK_AT, [x, y])


@pytest.mark.parametrize("device", ["desktop", "phone"])
def test_drawings_are_read_and_clear_empties_everything(open_app, device):
    app = open_app(device=device)
    for digit, strokes in [("7", SEVEN), ("4", FOUR)]:
        app.draw(strokes, touch=device == "phone")
        expect(app["digit"]).to_have_text(digit)
        expect(app["announcer"]).to_have_text(f"CapsNet reads {digit}.")
    assert app.page.evaluate("scrollY") == 0

    app["clear"].click()
    app.settle()
    expect(app["digit"]).to_have_text("")
    expect(app["dim-0"]).to_be_disabled()
    assert not np.any(app.pixels("input"))
    assert not np.any(app.pixels("reconstruction"))


def test_answers_follow_the_pen_before_it_lifts(app):
    app["clear"].click()
    first, *rest = app.points(ONE[0])
    app.page.mouse.move(*first)
    app.page.mouse.down()
    for point in rest:
        app.page.mouse.move(*point)
    expect(app["digit"]).to_have_text("1")
    expect(app["announcer"]).to_have_text("")
    app.page.mouse.up()
    expect(app["announcer"]).to_have_text("CapsNet reads 1.")


def test_a_tap_leaves_a_dot_under_the_finger_that_survives_rotation(open_app):
    app = open_app(device="phone", device_scale_factor=2.625)
    app.draw([[(0.8, 0.25)]], touch=True)
    for _ in range(2):
        assert has_ink(app, 0.8, 0.25)
        assert not has_ink(app, 0.74, 0.25)
        assert not has_ink(app, 0.8, 0.31)
        app.page.set_viewport_size({"width": 844, "height": 390})
        app.page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    assert app["pad"].evaluate("canvas => canvas.width === Math.round(canvas.clientWidth * devicePixelRatio)")


@pytest.mark.parametrize("withheld", ["pointermove", "pointerrawupdate"])
def test_the_pen_needs_only_one_kind_of_move_and_follows_a_resize_in_mid_stroke(app, withheld):
    app.page.evaluate("type => addEventListener(type, (event) => event.stopPropagation(), true)", withheld)
    app["clear"].click()
    app.page.mouse.move(*app.points([(0.2, 0.2)])[0])
    app.page.mouse.down()
    app.page.set_viewport_size({"width": 900, "height": 900})
    app.page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    app.page.mouse.move(*app.points([(0.8, 0.8)])[0])
    app.page.mouse.up()
    assert [has_ink(app, share, share) for share in (0.5, 0.8, 0.9)] == [True, True, False]


def test_eraser_undo_and_brush(app):
    app.draw(ONE)
    whole = app.pixels("input")
    app["eraser"].click()
    app.drag([(0.3, 0.5), (0.7, 0.5)])
    assert [has_ink(app, *point) for point in ONE[0]] == [True, False, True]
    assert np.sum(app.settle().pixels("input")) < np.sum(whole)

    app["undo"].click()
    assert app.settle().pixels("input") == whole
    app["clear"].click()
    app.page.keyboard.press("Control+z")
    assert app.settle().pixels("input") == whole

    app["brush"].fill("40")
    assert np.sum(app.settle().pixels("input")) > 1.3 * np.sum(whole)


def test_leaving_the_pad_draws_nothing_along_its_edge(app):
    app.draw([[(0.9, 0.2), (1.3, 0.2), (1.3, 0.8), (0.5, 0.8)]])
    assert has_ink(app, 0.98, 0.2)
    assert not has_ink(app, 0.98, 0.5)


def test_the_keyboard_draws(app):
    app["clear"].press("Enter")
    for key in ["ArrowUp"] * 7 + ["Space"] + ["ArrowDown"] * 14 + ["Space"]:
        app["pad"].press(key)
    expect(app["announcer"]).to_have_text("CapsNet reads 1.")


def test_every_plain_example_is_read_as_its_digit(app):
    for digit in "0123456789":
        app[f"example-{digit}"].click()
        expect(app["announcer"]).to_have_text(f"CapsNet reads {digit}.")


def test_the_eraser_takes_what_it_reaches_from_random_drawings_and_nothing_else(app):
    mistakes = app.page.evaluate(
        """async () => {
            const {erase} = await import(new URL("strokes.js", document.querySelector("script").src));
            const context = document.createElement("canvas").getContext("2d");
            const near = (point, strokes, reach) => {
                Object.assign(context, {lineWidth: 2 * reach, lineCap: "round", lineJoin: "round"});
                const path = new Path2D(strokes.map((stroke) => `M${stroke}h0.01`).join(""));
                return context.isPointInStroke(path, ...point);
            };
            let seed = 1;
            const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
            const points = (length) => Array.from({length}, () => [below(256), below(256)]);
            return Array.from({length: 30}).flatMap(() => {
                const [strokes, move] = [[points(1), points(2 + below(5))], points(2)];
                const remains = erase(strokes, ...move, 20);
                return [...points(200), ...strokes.flat()].filter((point) =>
                    near(point, remains, 2)
                        ? near(point, [move], 16) || !near(point, strokes, 4)
                        : near(point, strokes, 0.5) && !near(point, [move], 24));
            });
        }"""
    )
    assert mistakes == []
