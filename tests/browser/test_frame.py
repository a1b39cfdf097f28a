import pytest
from playwright.sync_api import expect

VIEWS = ["draw", "inside", "experiments", "basics"]


@pytest.mark.parametrize(("device", "theme"), [("desktop", "light"), ("phone", "dark")])
def test_no_view_has_serious_accessibility_findings(open_app, axe_findings, device, theme):
    app = open_app(device=device, theme=theme)
    assert {name: axe_findings(app.show(name)) for name in VIEWS} == {name: [] for name in VIEWS}


def test_dialogs_and_notices_have_no_serious_accessibility_findings(open_app, axe_findings):
    app = open_app("#damaged")
    for opener in [app["share"], app["open-sweep"], app.page.get_by_role("button", name="What a capsule is")]:
        opener.press("Enter")
        expect(app.page.get_by_role("dialog")).to_be_visible()
        assert axe_findings(app) == []
        app.page.keyboard.press("Escape")
        expect(opener).to_be_focused()


@pytest.mark.parametrize("language", ["en", "vi"])
def test_no_view_scrolls_sideways_and_the_pad_stays_in_view(open_app, language):
    app = open_app(f"?lang={language}", device="phone")
    for name in VIEWS:
        app.show(name)
        for width, height in [(360, 640), (640, 360), (768, 1024), (1024, 700)]:
            app.page.set_viewport_size({"width": width, "height": height})
            app.page.evaluate("scrollTo(0, document.body.scrollHeight)")
            assert app.sideways_overflow() == 0, (name, width)
            expect(app["pad"]).to_be_in_viewport(ratio=0.99)


def test_tabs_work_by_keyboard_and_a_hidden_view_sends_nothing(app):
    last = VIEWS[-1]
    app["tab-draw"].press("End")
    expect(app[f"tab-{last}"]).to_be_focused()
    expect(app.reload()[f"tab-{last}"]).to_have_attribute("aria-selected", "true")

    app.show("draw").show(last).requests.clear()
    app["example-7"].click()
    expect(app.settle()["digit"]).to_have_text("7")
    assert not [request for request in app.requests if "perturb" in request.url]
    expect(app.show("draw")["capsule-7"]).to_be_checked()
    assert [request for request in app.requests if "perturb" in request.url]


def test_the_theme_follows_the_system_until_it_is_switched(open_app):
    app = open_app(theme="dark")
    dark = app.pixels("capsules")
    app["theme"].click()
    light = app.pixels("capsules")
    assert sum(map(sum, light)) > 2 * sum(map(sum, dark))
    assert app.reload().pixels("capsules") == light


def test_the_language_follows_the_browser_unless_the_address_names_one(open_app):
    app = open_app(locale="vi-VN")
    expect(app["tab-draw"]).to_have_text("Vẽ")
    expect(app.open("?lang=en")["tab-draw"]).to_have_text("Draw")
