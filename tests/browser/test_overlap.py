import numpy as np
from playwright.sync_api import expect
from tests.browser.driver import ONE

OVERLAP = "#v=1&view=experiments&experiments.name=overlap"
# A 0 on the left and a 7 on the right.
ZERO = [(0.3 + 0.18 * np.sin(turn), 0.45 - 0.32 * np.cos(turn)) for turn in np.linspace(0, 2 * np.pi, 9)]
SEVEN = [(0.46, 0.26), (0.7, 0.26), (0.9, 0.26), (0.78, 0.58), (0.66, 0.9)]
PICTURES = ["overlap-merged", "overlap-together", "overlap-ink-a", "overlap-ink-b"]


def last_request(app):
    return next(each for each in reversed(app.settle().requests) if each.url.endswith("/separate"))


def draw_pair(app, first, second, gesture):
    app["overlap-clear"].click()
    gesture(first, on="overlap-pad")
    app.page.locator("[data-part=inks] input[value='2']").check()
    gesture(second, on="overlap-pad")
    return last_request(app).response().json()


def split_down_the_middle(route):
    """The server's reply, with a separation that is known whatever the weights: 7 right, 0 left."""
    reply = route.fetch().json()
    merged, right = np.array(reply["input"]), np.arange(36) >= 18
    reply["digits"] = [7, 0]
    reply["lengths"] = [0.8 if digit == 0 else 0.9 if digit == 7 else 0.1 for digit in range(10)]
    reply["layers"] = [(merged * right).tolist(), (merged * ~right).tolist()]
    route.fulfill(json=reply)


def test_the_opening_pair_is_read_as_it_is_drawn(open_app):
    app = open_app(OVERLAP)
    assert sorted(last_request(app).response().json()["digits"]) == [3, 4]
    expect(app["overlap-capsnet"]).to_have_text("3 and 4")


def test_two_inks_are_sent_as_one_and_redrawn_in_their_own_colours(open_app):
    app = open_app(OVERLAP)
    app.page.route("**/api/separate", split_down_the_middle)
    expect(app["experiments-digit"]).to_be_hidden()

    for digits, strokes in {(0, 7): (ZERO, SEVEN), (7, 0): (SEVEN, ZERO)}.items():
        reply = draw_pair(app, *strokes, app.drag)
        body = last_request(app).post_data_json
        assert (body.keys(), len(body["strokes"])) == ({"strokes", "pen_width"}, 2)
        expect(app["overlap-capsnet"]).to_have_text("0 and 7")
        expect(app["overlap-verdict"]).to_contain_text("CapsNet reads 0 and 7.")
        expect(app["overlap-cnn"]).to_have_text("{} and {}".format(*sorted(reply["cnn"]["digits"])))
        merged, together, *apart = (np.array(app.pixels(name)) for name in PICTURES)
        assert merged.tolist() == reply["input"]
        np.testing.assert_allclose(together, np.minimum(sum(apart), 255), atol=1)
        for ink, picture, digit in zip("ab", apart, digits, strict=True):
            layer = np.array(reply["layers"][reply["digits"].index(digit)])
            np.testing.assert_allclose(picture / picture.max(), layer / layer.max(), atol=0.03)
            caption = f"Capsule {digit},"
            expect(app.page.locator(f"[data-part=ink-{ink}-caption]")).to_contain_text(caption)

    app["theme"].click()
    assert app.pixels("overlap-together") == app.reload().pixels("overlap-together") == together.tolist()
    saved = app.download(app.page.locator("[data-part=together-caption] + button"))
    assert np.array(saved.resize((36, 36), 0))[..., 0].tolist() == together.tolist()


def test_random_pairs_the_main_pad_the_keyboard_and_undo(open_app):
    app = open_app(OVERLAP)
    opening = last_request(app).post_data_json
    app["overlap-random"].press("Enter")
    assert last_request(app).post_data_json != opening
    app["overlap-undo"].click()
    assert last_request(app).post_data_json == opening

    app["overlap-clear"].click()
    expect(app["overlap-capsnet"]).to_be_empty()
    expect(app["overlap-verdict"]).to_contain_text("Draw one digit")
    first = last_request(app.draw(ONE)).post_data_json["strokes"]
    for key in ["Space", "ArrowRight", "ArrowDown", "Space"]:
        app["overlap-pad"].press(key)
    assert last_request(app).post_data_json["strokes"] == [*first, [[128, 128], [138, 128], [138, 138]]]
    app["overlap-pad"].press("Control+z")
    assert last_request(app).post_data_json["strokes"] == first
    expect(app["digit"]).to_have_text("1")


def test_touch_in_vietnamese_and_a_server_without_these_weights(open_app, axe_findings):
    small = {"width": 360, "height": 740}
    app = open_app(f"?lang=vi{OVERLAP}", device="phone", theme="dark", viewport=small)
    digits = draw_pair(app, ZERO, SEVEN, app.swipe)["digits"]
    assert len(last_request(app).post_data_json["strokes"]) == 2
    expect(app["overlap-capsnet"]).to_have_text("{} và {}".format(*sorted(digits)))
    assert (axe_findings(app), app.sideways_overflow()) == ([], 0)

    app.page.route("**/api/separate", lambda route: route.fulfill(status=404, json={"code": "no_model"}))
    expect(app.reload()["notice"]).to_contain_text("không có trọng số")
    expect(app.page.locator(".experiments-loading")).to_be_hidden()
