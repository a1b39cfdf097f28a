import re

import numpy as np
from playwright.sync_api import expect

BASICS = "#v=1&view=basics"


def scores(app):
    return [app.settle()[f"basics-score-{row}"].inner_text() for row in range(3)]


def choose(app, panel, group, value):
    switch = app.page.locator(f"#view-basics section[data-part={panel}] [data-part={group}]")
    switch.locator(f"input[value='{value}']").check()
    app.settle()


def bend_of_the_boundary(app):
    """How far, in pixels, the drawn boundary strays from a straight line."""
    points = np.array(re.findall(r"-?[\d.]+", app["basics-zero-line"].get_attribute("d")), float)
    points = points.reshape(-1, 2) - points.reshape(-1, 2).mean(0)
    return np.abs(points @ np.linalg.svd(points)[2][1]).max()


def test_scores_follow_typing_and_arrow_keys_and_survive_a_reload(open_app):
    app = open_app(BASICS)
    assert scores(app) == ["−96.8", "437.9", "60.75"]
    expect(app["basics-answer"]).to_have_text("Class B has the highest score.")
    expect(app["basics-working"]).to_contain_text("= 11.2 − 115.5 + 2.4 + 4 + 1.1 = −96.8")

    app["basics-W-1"].fill("")
    app["basics-W-1"].press_sequentially("2,5")
    app["basics-b-2"].press("ArrowUp")
    assert scores(app) == ["596.2", "437.9", "60.85"]
    assert scores(app.reload()) == ["596.2", "437.9", "60.85"]
    expect(app["basics-answer"]).to_have_text("Class A has the highest score.")

    for typed, cause in [
        ("5000", "from −1000"),
        ("1,000", "thousands"),
        ("1.2345", "3 decimal"),
        ("7a", "not a"),
    ]:
        app["basics-x-0"].fill("")
        app["basics-x-0"].press_sequentially(typed)
        app["basics-x-0"].press("Tab")
        expect(app["basics-fault"]).to_contain_text(cause)
        expect(app["basics-x-0"]).to_have_value("56")
    assert scores(app) == ["596.2", "437.9", "60.85"]

    app["basics-reset"].click()
    assert scores(app) == ["−96.8", "437.9", "60.75"]
    expect(app["basics-W-1"]).to_have_value("−0.5")


def test_the_boundary_bends_only_with_an_activation(open_app, api):
    app = open_app(BASICS)
    expect(app["basics-correct"]).to_have_text("200 of 200 right")
    expect(app["basics-parameters"]).to_have_text("17 parameters")
    expect(app["basics-merged"]).to_be_hidden()
    assert bend_of_the_boundary(app) > 40

    app["basics-stage"].press("Home")
    expect(app["basics-loss"]).to_contain_text("step 0:")
    expect(app["basics-correct"]).not_to_have_text("200 of 200 right")
    app["basics-stage"].fill("8")
    app["basics-play"].press("Enter")
    expect(app["basics-loss"]).to_contain_text("step 300:")
    expect(app["basics-play"]).to_have_accessible_name("Replay the training")

    choose(app, "lab", "width", 1)
    expect(app["basics-verdict"]).to_contain_text("cannot bend yet")
    for group, value in [("activations", "none"), ("dataset", "xor"), ("width", 8), ("depth", 4)]:
        choose(app, "lab", group, value)
    app.reload()
    expect(app["basics-parameters"]).to_have_text("249 parameters")
    expect(app["basics-verdict"]).to_contain_text("straight line")
    assert bend_of_the_boundary(app) < 1
    merged = api.get("/api/basics/boundary?dataset=xor&activation=none&width=8&depth=4").json()["merged"]
    first = f"{merged['weights'][0][0]:#.2g}".replace("-", "−")
    expect(app["basics-formula"]).to_contain_text(f"score = {first} x₁")
    expect(app["basics-merged"]).to_contain_text(f"=W{first}")

    for name in ["activation", "loss", "network", "boundary", "merged", "curve"]:
        picture = app.download(app[f"basics-{name}"].locator("+ button"))
        assert picture.width >= 1000
        assert picture.convert("L").getextrema()[0] < 100


def test_on_a_phone_in_vietnamese(open_app, api, axe_findings):
    address = f"?lang=vi{BASICS}&basics.activation=none&basics.width=8&basics.depth=4"
    app = open_app(address, device="phone", theme="dark", viewport={"width": 360, "height": 780})
    assert scores(app) == ["−96,8", "437,9", "60,75"]
    app["basics-b-0"].fill(" − 0,125")
    assert scores(app)[0] == "−98,025"
    app["basics-W-4"].fill("999,999")
    app["basics-x-0"].fill("-999,999")
    assert scores(app)[1] == "−999644,100001"
    app["basics-x-1"].fill("1.000")
    expect(app["basics-fault"]).to_contain_text("hàng nghìn")

    choose(app, "curve", "activation", "tanh")
    choose(app, "curve", "widths", 32)
    error = api.get("/api/basics/curve?activation=tanh").json()["fits"][-1]["error"]
    expect(app["basics-curve"]).to_contain_text("97 tham số, sai số " + f"{error:.3f}".replace(".", ","))
    expect(app["basics-curve"].locator(".part")).to_have_count(32)
    assert app.sideways_overflow() == 0
    assert axe_findings(app) == []

    app.page.set_viewport_size({"width": 1024, "height": 768})
    assert app.sideways_overflow() == 0
    assert min(figure.bounding_box()["width"] for figure in app.page.locator(".figure").all()) > 250
