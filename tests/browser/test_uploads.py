import io

import pytest
from PIL import Image, ImageDraw
from playwright.sync_api import expect
from tests.browser.driver import SEVEN

SEND_FILE = """([kind, bytes]) => {
    const data = new DataTransfer();
    data.items.add(new File([new Uint8Array(bytes)], "seven.png", {type: "image/png"}));
    const options = {bubbles: true, cancelable: true, dataTransfer: data, clipboardData: data};
    document.body.dispatchEvent(new (kind === "drop" ? DragEvent : ClipboardEvent)(kind, options));
}"""


def picture(strokes, file_format="PNG"):
    image = Image.new("RGB", (400, 300), "ivory")
    for stroke in strokes:
        ImageDraw.Draw(image).line([(300 * x, 300 * y) for x, y in stroke], "navy", 12, "curve")
    file = io.BytesIO()
    image.save(file, file_format)
    return file.getvalue()


def choose(app, content, name="picture"):
    with app.page.expect_file_chooser() as chooser:
        app["upload"].click()
    chooser.value.set_files({"name": name, "mimeType": "application/octet-stream", "buffer": content})


@pytest.mark.parametrize("file_format", ["JPEG", "TIFF"])  # Chromium can preview only the first.
def test_a_chosen_picture_is_read_and_kept_in_the_address(app, file_format):
    choose(app, picture(SEVEN, file_format))
    expect(app["digit"]).to_have_text("7")
    received = app.settle().pixels("input")
    assert app.reload().pixels("input") == received
    expect(app["digit"]).to_have_text("7")


def test_drop_and_paste_can_be_undone(app):
    for kind in ["drop", "paste"]:
        app.page.evaluate(SEND_FILE, [kind, list(picture(SEVEN))])
        expect(app["digit"]).to_have_text("7")
        app["undo"].click()
        expect(app["digit"]).to_have_text("3")


def test_a_bad_file_is_explained_and_the_drawing_is_kept(app):
    before = app.pixels("input")
    for content, words in [
        (b"just some text", "not a picture"),
        (picture([]), "No ink"),
        (b"", "not a picture"),
        (picture(SEVEN)[:400], "damaged"),
    ]:
        choose(app, content)
        expect(app["notice"]).to_contain_text([words])
        expect(app.settle()["notice"]).to_have_count(1)
    assert app.pixels("input") == before
    app["example-5"].click()
    expect(app["notice"]).to_have_count(0)
