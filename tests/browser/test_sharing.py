import ast
import json
import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect
from tests.browser.driver import FOUR, SEVEN
from tests.browser.test_uploads import choose, picture

# Frozen: links like this one are in people's slides. Never edit it to make a test pass.
VERSION_1_LINK = (
    "#v=1&pen=26&draw.digit=9&draw.offsets=0_0_0.15_0_0_0_0_0_0_0_0_0_0_0_0_-0.25&draw.morph=25"
    "&draw.pin=2_0.25_-0.25_0.25_-0.25_0.25_-0.25_0.25_-0.25_0.2_0.2_0.2_0.2_-0.2_-0.2_-0.2_-0.2"
    "&ink=s5.RDa6MnTW.Xoi-hA"
)
VERSION_1_PICTURE = "#v=1&ink=p" + "AAAA" * 42 + ("_wAA" + "AAAA" * 27) * 7 + "AAAA" * 23 + "AA"


def first_body(app):
    return next(request for request in app.requests if "api/compare" in request.url).post_data_json


def test_a_version_1_link_opens(open_app):
    app = open_app(VERSION_1_LINK)
    strokes = [[[68, 54], [186, 50], [116, 214]], [[94, 136], [190, 132]]]
    assert first_body(app) == {"strokes": strokes, "pen_width": 26}
    expect(app["capsule-9"]).to_be_checked()
    for testid, value in {"dim-2": "0.15", "dim-15": "-0.25", "dim-0": "0", "morph-amount": "25"}.items():
        expect(app[testid]).to_have_value(value)
    expect(app.page.get_by_text("From the pinned 2")).to_be_visible()
    expect(app["notice"]).to_have_count(0)


def test_a_version_1_link_to_the_other_views_opens(open_app):
    app = open_app(
        "#v=1&view=inside&inside.model=cnn&experiments.name=scramble&basics.activation=tanh&basics.dataset=rings"
    )
    for view, choices in {
        "inside": ["cnn"],
        "experiments": ["scramble"],
        "basics": ["tanh", "rings"],
    }.items():
        checked = app.show(view).page.locator(f"#view-{view} input:checked")
        assert set(choices) <= set(checked.evaluate_all("inputs => inputs.map((input) => input.value)"))
    expect(app["notice"]).to_have_count(0)


def test_a_version_1_link_to_two_overlapping_digits_opens(open_app):
    app = open_app(
        "#v=1&view=experiments&experiments.name=overlap"
        "&experiments.first=3.RDa6MnTW&experiments.second=2.Xoi-hA&experiments.ink=2"
    )
    (request,) = (request for request in app.requests if request.url.endswith("/separate"))
    assert request.post_data_json["strokes"] == [[[68, 54], [186, 50], [116, 214]], [[94, 136], [190, 132]]]
    expect(app.page.get_by_role("radio", name="Second digit")).to_be_checked()


def test_a_version_1_link_to_a_picture_opens(open_app):
    pixels = first_body(open_app(VERSION_1_PICTURE))["pixels"]
    lit = {(x, y): value for y, row in enumerate(pixels) for x, value in enumerate(row) if value}
    assert lit == {(14, y): 255 for y in range(4, 23, 3)}


def test_the_address_restores_what_is_on_screen_in_either_language(app):
    app["pin"].click()
    app.draw(FOUR)
    app["brush"].fill("30")
    app["capsule-9"].click()
    app["dim-7"].fill("-0.12")
    app["morph-amount"].fill("80")
    pictures = ["input", "capsules", "reconstruction", "morph"]
    before = [app.settle().pixels(name) for name in pictures]

    with app.page.expect_navigation(url="**/?lang=vi#*"):
        app["language"].click()
    assert [app.settle().pixels(name) for name in pictures] == before
    expect(app.page.locator("html")).to_have_attribute("lang", "vi")
    expect(app["clear"]).to_have_text("Xóa hết")
    expect(app["dim-7"]).to_have_value("-0.12")

    app["clear"].click()
    expect(app.reload()["digit"]).to_have_text("")


@pytest.mark.parametrize(
    ("link", "words"),
    [
        (VERSION_1_LINK[:-3], "damaged"),
        ("#v=1&view=nowhere&pen=NaN&draw.offsets=9&draw.pin=x&ink=%E0%A4%A", "damaged"),
        ("#v=2&ink=something-new", "newer"),
    ],
    ids=["cut short", "nonsense", "newer"],
)
def test_a_damaged_link_gives_a_message_and_a_working_page(open_app, link, words):
    app = open_app(link)
    expect(app["notice"]).to_contain_text(words)
    expect(app["digit"]).to_have_text("3")
    app["example-7"].click()
    expect(app.reload()["digit"]).to_have_text("7")
    expect(app["notice"]).to_have_count(0)


def test_a_link_pasted_into_the_same_tab_is_followed(app):
    app.page.goto(app.url + VERSION_1_LINK)
    expect(app["dim-2"]).to_have_value("0.15")


def test_random_drawings_survive_a_link_and_every_cut_is_noticed(app):
    failures = app.page.evaluate(
        """async () => {
            const {drawing} = await import(new URL("fields.js", document.querySelector("script").src));
            const field = drawing({strokes: []});
            let seed = 1;
            const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
            const list = (length, make) => Array.from({length}, make);
            const parses = (text) => { try { return Boolean(field.parse(text)); } catch { return false; } };
            const drawings = list(60, () => ({
                strokes: list(1 + below(4), () => list(1 + below(12), () => [below(256), below(256)])),
            }));
            drawings.push({strokes: [], pixels: list(28, () => list(28, () => below(256)))});
            return drawings.filter((value) => {
                const text = field.format(value);
                const restored = JSON.stringify(field.parse(text)) === JSON.stringify(value);
                return !restored || [...text].some((_, end) => parses(text.slice(0, end)));
            });
        }"""
    )
    assert failures == []


def copy(app, button):
    app[button].click()
    return app.page.evaluate("navigator.clipboard.readText()")


@pytest.mark.skipif(not shutil.which("curl") or not shutil.which("sh"), reason="needs curl and sh")
@pytest.mark.parametrize("source", ["strokes", "upload"])
def test_copied_requests_run(open_app, tmp_path, source):
    app = open_app(permissions=["clipboard-read"])
    if source == "upload":
        name = "Lan's $7, số bảy.png"
        (tmp_path / name).write_bytes(picture(SEVEN))
        choose(app, picture(SEVEN), name)
    else:
        app.draw(SEVEN)
    expect(app["digit"]).to_have_text("7")
    app["share"].click()
    assert copy(app, "copy-link") == app.page.url

    def run(*command):
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout

    from_curl = json.loads(run("sh", "-c", copy(app, "copy-code")))
    app.page.get_by_role("radio", name="Python").check()
    from_python = ast.literal_eval(run(sys.executable, "-c", copy(app, "copy-code")))
    assert from_curl["input"] == from_python["input"] == app.pixels("input")
