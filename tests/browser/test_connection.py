import re

import numpy as np
import pytest
from playwright.sync_api import expect
from tests.browser.driver import SEVEN


def hold(app, pattern):
    """Keeps matching requests waiting until the test lets each one go."""
    held = []
    app.page.route(pattern, lambda route: held.append(route))
    return held


def next_held(app, held):
    for _ in range(500):
        if held:
            return held.pop(0)
        app.page.wait_for_timeout(20)
    pytest.fail("no request was made")


def test_one_request_is_in_flight_and_the_newest_state_follows(app):
    held = hold(app, "**/api/compare")
    for digit in "567":
        app[f"example-{digit}"].click()
    first = next_held(app, held)
    assert held == []
    first.continue_()
    next_held(app, held).continue_()
    expect(app.settle()["digit"]).to_have_text("7")
    assert held == []


def test_a_stroke_asks_for_answers_alone_and_the_rest_waits_for_the_last_one(app):
    def asked():
        return sorted(request.url.split("/api/")[1] for request in app.requests)

    app["clear"].click()
    app.settle().requests.clear()
    *start, last = app.points(SEVEN[0])
    app.page.mouse.move(*start[0])
    app.page.mouse.down()
    for point in start[1:]:
        app.page.mouse.move(*point)
        app.settle()
    held = hold(app, "**/api/compare")
    app.page.mouse.move(*last)
    app.page.mouse.up()
    final = next_held(app, held)
    app.page.wait_for_timeout(200)
    assert set(asked()) == {"compare"}
    assert [len(stroke) for stroke in final.request.post_data_json["strokes"]] == [len(SEVEN[0])]
    expect(app.page.locator(".draw-sliders")).to_contain_class("stale")

    app.requests.clear()
    final.continue_()
    app.settle()
    assert asked() == ["compare?normalize=false", "dimensions", "morph", "perturb"]
    expect(app.page.locator(".draw-sliders")).not_to_contain_class("stale")


def test_a_late_reply_does_not_refill_a_cleared_pad(app):
    held = hold(app, "**/api/compare")
    app["example-5"].click()
    app["clear"].click()
    next_held(app, held).continue_()
    expect(app.settle()["digit"]).to_have_text("")
    assert not np.any(app.pixels("reconstruction"))


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        (lambda route: route.abort(), "cannot be reached"),
        (lambda route: route.fulfill(status=502, body="<h1>Bad Gateway</h1>"), "cannot be reached"),
        (lambda route: route.fulfill(status=503, json={"code": "busy"}), "is busy"),
    ],
    ids=["down", "proxy", "busy"],
)
def test_an_outage_is_explained_and_the_page_recovers_by_itself(app, fault, words):
    app.page.route("**/api/**", fault)
    app["clear"].click()
    app.drag(SEVEN[0])
    expect(app["notice"]).to_contain_text(words)
    app.page.unroute("**/api/**")
    expect(app["digit"]).to_have_text("7")
    expect(app["notice"]).to_have_count(0)


def test_the_page_works_under_a_path_prefix_and_asks_for_nothing_outside_it(app):
    prefix, outside = app.url + "class/digits/", []

    def proxy(route):
        if route.request.url.startswith(prefix):
            route.fulfill(response=route.fetch(url=route.request.url.replace(prefix, app.url)))
        else:
            outside.append(route.request.url)
            route.abort()

    app.page.route(re.compile(""), proxy)
    expect(app.open("class/digits/")["digit"]).to_have_text("3")
    app.page.unroute_all(behavior="wait")
    assert outside == []


def test_a_view_opened_during_an_outage_loads_when_the_server_is_back(open_app):
    app = open_app("#v=1&view=basics")
    app["example-7"].click()
    app.settle().page.route(re.compile(""), lambda route: route.abort())
    app["tab-draw"].click()
    expect(app["notice"]).to_contain_text("cannot be reached")
    app.page.unroute_all()
    expect(app["capsule-7"]).to_be_checked()
    app.errors[:] = [error for error in app.errors if "ERR_FAILED" not in error and "views/draw" not in error]
