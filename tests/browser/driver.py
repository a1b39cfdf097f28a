"""Uses the page as a person would."""

import shutil

from PIL import Image

CHROMIUM_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
    "--disable-quic",
]
DEVICES = {
    "desktop": {"viewport": {"width": 1440, "height": 900}},
    "phone": {
        "viewport": {"width": 390, "height": 844},
        "device_scale_factor": 2,
        "has_touch": True,
        "is_mobile": True,
    },
}

# Strokes, as shares of the pad's side.
ONE = [[(0.54, 0.15), (0.51, 0.5), (0.48, 0.85)]]
SEVEN = [[(0.25, 0.2), (0.5, 0.2), (0.75, 0.2), (0.6, 0.5), (0.44, 0.85)]]
FOUR = [[(0.38, 0.16), (0.26, 0.56), (0.76, 0.55)], [(0.63, 0.18), (0.61, 0.5), (0.59, 0.86)]]


def launch_chromium(playwright):
    """The one on PATH, else Playwright's own."""
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    return playwright.chromium.launch(executable_path=path, args=CHROMIUM_FLAGS)


class App:
    def __init__(self, page, url):
        self.page = page
        self.url = url.rstrip("/") + "/"
        self.errors = []
        self.requests = []
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", self._note_error)
        page.on("request", lambda request: "/api/" in request.url and self.requests.append(request))

    def _note_error(self, message):
        # Chromium logs every refused request, and some tests provoke those.
        if message.type == "error" and "/api/" not in message.location.get("url", ""):
            self.errors.append(f"{message.text} ({message.location.get('url')})")

    def __getitem__(self, testid):
        return self.page.get_by_test_id(testid)

    def open(self, address=""):
        self.page.goto(self.url + address)
        return self.settle()

    def settle(self):
        """Waits until every request is answered and shown."""
        self.page.wait_for_selector("html[data-ready]:not([data-busy])", state="attached")
        return self

    def reload(self):
        """Starts again from nothing but the address."""
        self.page.keyboard.press("Shift")  # The end of any gesture writes the address at once.
        self.page.reload()
        return self.settle()

    def show(self, view):
        self[f"tab-{view}"].click()
        return self.settle()

    def points(self, stroke, on="pad"):
        self[on].scroll_into_view_if_needed()
        box = self[on].bounding_box()
        return [(box["x"] + x * box["width"], box["y"] + y * box["height"]) for x, y in stroke]

    def drag(self, stroke, on="pad"):
        first, *rest = self.points(stroke, on)
        self.page.mouse.move(*first)
        self.page.mouse.down()
        for point in rest:
            self.page.mouse.move(*point, steps=2)
        self.page.mouse.up()

    def swipe(self, stroke, on="pad"):
        session = self.page.context.new_cdp_session(self.page)
        for index, (x, y) in enumerate(self.points(stroke, on)):
            kind = "touchMove" if index else "touchStart"
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
        session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        session.detach()

    def draw(self, strokes, *, touch=False):
        """Clears the pad, draws with the mouse or a finger, and waits for the answers."""
        self["clear"].click()
        for stroke in strokes:
            (self.swipe if touch else self.drag)(stroke)
        return self.settle()

    def pixels(self, testid):
        """A canvas's red channel, as rows. On the grey scale these are the picture's own values."""
        return self[testid].evaluate(
            """(canvas) => {
                const {width, height} = canvas;
                const {data} = canvas.getContext("2d").getImageData(0, 0, width, height);
                return Array.from({length: height}, (_, y) =>
                    Array.from({length: width}, (_, x) => data[4 * (y * width + x)]));
            }"""
        )

    def download(self, button):
        """Presses a save button and opens the picture that it gives."""
        with self.page.expect_download() as started:
            button.press("Enter")
        with Image.open(started.value.path(), formats=["PNG"]) as picture:
            return picture.convert("RGB")

    def sideways_overflow(self):
        return self.page.evaluate("document.documentElement.scrollWidth") - self.page.viewport_size["width"]
