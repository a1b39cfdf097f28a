import numpy as np
import pytest
from playwright.sync_api import expect
from tests.browser.driver import SEVEN

from digitcaps.predictions import MODEL_NAMES

INSIDE = "#v=1&view=inside"


def open_stage(app, model, stage=None):
    app.page.locator(f".inside-top input[value={model}]").check()
    if stage:
        app[f"stages-{model}"].locator(f"input[value={stage}]").check()
    return app.settle()


def last_reply(app, route):
    """What the server last answered on a route under /api/explain."""
    asked = [request for request in app.requests if request.url.split("?")[0].endswith(f"/explain/{route}")]
    return asked[-1].response().json()


def shown(app, testid):
    return app[testid].filter(visible=True)


def numbers(locator):
    return [float(text.replace("−", "-").rstrip("%")) for text in locator.all_text_contents()]


def results(app, testid="working"):
    """What each line of working comes to, leaving out counts such as 3 / 4."""
    return numbers(shown(app, testid).locator("strong").filter(has_not_text="/"))


def column(app, table, index):
    return numbers(app[f"inside-{table}"].locator(f"tr > :nth-child({index + 1})"))


def routed_lengths(app):
    return numbers(app.page.locator("[data-testid^=routed-]"))


def about(values):
    return pytest.approx(values, abs=0.0051)


def test_routing_follows_the_drawing_and_steps_through_its_rounds(open_app):
    app = open_app(INSIDE).draw(SEVEN)
    reply = last_reply(app, "capsnet")
    followed = [part["index"] for part in reply["parts"]].index(reply["part"])
    assert reply["digit"] == 7
    for number in (3, 2, 1):
        state = reply["rounds"][number - 1]
        expect(shown(app, "routing-round")).to_have_text(f"Round {number} of 3")
        assert routed_lengths(app) == about(state["lengths"])
        assert column(app, "couplings", 2) == about(state["couplings"][followed])
        assert results(app)[1:3] == about([state["totals"][7], state["lengths"][7]])
        shown(app, "routing-previous").press("Enter")
    ribbons = app.page.locator(".inside-ribbon")
    assert len(set(ribbons.evaluate_all("(all) => all.map((one) => one.getAttribute('stroke-width'))"))) == 1

    app.page.clock.install()
    shown(app, "routing-play").click()
    app.page.clock.run_for(10_000)
    expect(shown(app, "routing-round")).to_have_text("Round 3 of 3")
    expect(shown(app, "routing-play")).to_have_text("Play")


def test_keyboard_choices_are_kept_in_the_address(open_app):
    app = open_app(INSIDE)
    shown(app, "iterations").fill("5")
    app.settle()["pick-digit"].press("End")
    app.settle()["pick-part"].press("Home")
    shown(app, "routing-previous").press("Enter")
    before = (routed_lengths(app.settle()), results(app), last_reply(app, "capsnet")["part"])
    reply = last_reply(app.reload(), "capsnet")
    assert (len(reply["rounds"]), reply["capsule"]) == (5, 9)
    expect(shown(app, "routing-round")).to_have_text("Round 4 of 5")
    assert (routed_lengths(app), results(app), reply["part"]) == before

    app["stages-capsnet"].locator(":checked").press("ArrowLeft")
    expect(app["inside-title"]).to_have_text("Each part predicts the whole digit")


def test_parts_squash_and_margin_show_the_servers_numbers(open_app):
    app = open_app(f"{INSIDE}&inside.stage=primary", device="phone")
    shown(app, "pick-place").tap(position={"x": 2, "y": 2})
    reply = last_reply(app.settle(), "capsnet")
    assert reply["part"] == np.argmax(reply["primary"][0][0])
    assert results(app) == pytest.approx([max(reply["primary"][0][0])], abs=0.006)

    assert column(open_stage(app, "capsnet", "squash"), "squashed", 1) == about(reply["rounds"][-1]["totals"])

    wrong = (reply["digit"] + 1) % 10
    open_stage(app, "capsnet", "lengths").page.get_by_role("radio", name=str(wrong), exact=True).tap()
    terms = np.where(np.arange(10) == wrong, reply["margins"]["present"], reply["margins"]["absent"])
    assert column(app.settle(), "margins", 3) == pytest.approx(terms, abs=1e-4)
    assert results(app)[-1] == pytest.approx(terms.sum(), abs=1e-4)


def test_templates_neurons_and_scores_add_up(open_app):
    app = open_app(f"{INSIDE}&inside.model=linear")
    totals = last_reply(app, "linear")["output"]["totals"]
    assert numbers(app.page.locator(".inside-ten figure:last-child figcaption")) == about(totals)
    app["inside-template-8"].click(force=True)
    assert results(app)[1] == about(totals[8])

    reply = last_reply(open_stage(app, "mlp"), "mlp")
    hidden = reply["hidden"]
    for key in ("Home", "ArrowDown", "ArrowRight"):
        app["pick-neurons"].press(key)
    expected = [hidden["sums"]["totals"][17], hidden["activations"][17], hidden["contributions"][8][17]]
    assert results(app) == about(expected)

    open_stage(app, "mlp", "scores")
    assert column(app, "sums", 4) == about(reply["output"]["totals"])
    assert column(app, "carriers", 3) == about(sorted(hidden["contributions"][8], key=abs, reverse=True)[:10])
    assert column(open_stage(app, "mlp", "softmax"), "softmax", 3) == about(100 * np.array(reply["scores"]))


def test_a_chosen_cell_opens_its_convolution_and_its_pooling_window(open_app):
    app = open_app(f"{INSIDE}&inside.model=cnn&inside.stage=conv1")
    for board, (x, y) in {"maps": (2.5 / 8, 1.5 / 4), "map": (14.5 / 28, 6.5 / 28)}.items():
        app.page.mouse.click(*app.points([(x, y)], on=f"pick-{board}")[0])
    cell = last_reply(app.settle(), "cnn/convolution")
    assert (cell["channel"], cell["row"], cell["column"]) == (10, 6, 14)
    assert results(app)[1:] == about([cell["total"] + cell["bias"], cell["value"]])

    open_stage(app, "cnn", "pool1")["pick-after"].press("Home")
    pooled = last_reply(app, "cnn/pooling")
    assert (pooled["channel"], results(app)) == (10, about([pooled["after"][0][0]]))
    before, lost, kept = (np.array(app.pixels(f"inside-{name}")) for name in ("before", "lost", "kept"))
    assert (np.where(pooled["kept"], kept, lost) == before).all()


def test_choices_from_a_larger_layer_fall_back_and_an_empty_pad_says_so(open_app):
    app = open_app(f"{INSIDE}&inside.model=cnn&inside.stage=conv2&inside.channel=200&inside.cell=700")
    assert last_reply(app, "cnn/convolution")["channel"] == last_reply(app, "cnn")["layers"][2]["channels"][0]
    app["clear"].click()
    expect(app.page.locator(".inside-empty")).to_be_visible()
    expect(shown(app, "working")).to_have_count(0)


def test_the_diagram_and_its_pictures_are_saved(open_app):
    app = open_app(INSIDE)
    for button in app.page.locator(".inside .save").filter(visible=True).all():
        picture = np.array(app.download(button), int)
        assert max(picture.shape) >= 1000
        assert (picture[..., 2] - picture[..., 0] > 100).mean() > 0.001  # CapsNet's blue


@pytest.mark.parametrize(
    ("language", "device", "theme"), [("en", "desktop", "light"), ("vi", "phone", "dark")]
)
def test_every_stage_is_accessible_and_fits(open_app, axe_findings, language, device, theme):
    tightest = {"width": 360 if device == "phone" else 1024, "height": 740}
    app = open_app(f"?lang={language}{INSIDE}", device=device, theme=theme, viewport=tightest)
    seen = set()
    for model in MODEL_NAMES:
        for stage in app[f"stages-{model}"].locator("input").evaluate_all("(all) => all.map((x) => x.value)"):
            if stage in seen:
                continue
            seen.add(stage)
            text = open_stage(app, model, stage).page.locator(".inside").inner_text()
            assert not any(fault in text for fault in ("NaN", "undefined", "∞")), stage
            assert app.sideways_overflow() == 0, stage
            if stage not in ("conv2", "conv3", "pool2", "dense"):  # these reuse another stage's panel
                assert axe_findings(app) == [], stage
    assert len(seen) == 16
