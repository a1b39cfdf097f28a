"""How long the page takes to answer the pen and a slider, in Chromium.

    python -m benchmarks.page http://127.0.0.1:8000

Each time runs from the input event's own timestamp until the reply is drawn and the page is laid out again.
"""

import argparse
import json
import math
from statistics import median

from playwright.sync_api import Page, sync_playwright
from tests.browser.driver import DEVICES, App, launch_chromium

MOVES = 120
WARM_UP = 20

# `nextUpdate(testid)` times the next pointer move, up to that canvas's next picture.
_PROBE = """
let movedAt = null, waiting = null;
for (const type of ["pointerrawupdate", "pointermove"])
  addEventListener(type, (event) => { movedAt ??= event.timeStamp; }, true);
const put = CanvasRenderingContext2D.prototype.putImageData;
CanvasRenderingContext2D.prototype.putImageData = function (...values) {
  put.apply(this, values);
  if (!waiting || movedAt === null || this.canvas.dataset.testid !== waiting.testid) return;
  const [{resolve}, start] = [waiting, movedAt];
  waiting = null;
  // Queued behind the other panels' updates for the same reply.
  queueMicrotask(() => {
    document.body.getBoundingClientRect();
    resolve(performance.now() - start);
  });
};
window.nextUpdate = (testid) => {
  movedAt = null;
  window.update = new Promise((resolve, reject) => {
    waiting = {testid, resolve};
    setTimeout(() => reject(new Error(`${testid} was not updated`)), 10000);
  });
};
"""


def _median_ms(page: Page, points: list[tuple[float, float]], picture: str) -> float:
    page.mouse.move(*points[0])
    page.mouse.down()
    page.wait_for_selector("html:not([data-busy])", state="attached")
    times: list[float] = []
    for point in points[1:]:
        page.evaluate("testid => nextUpdate(testid)", picture)
        page.mouse.move(*point)
        times.append(page.evaluate("update"))
    page.mouse.up()
    return round(median(times[WARM_UP:]), 2)


def measure(url: str) -> dict[str, float]:
    """The median milliseconds from a pen move to its answer, and from a slider move to its picture."""
    steps = range(WARM_UP + MOVES + 1)
    turns = [2 * math.pi * step / len(steps) for step in steps]
    figure_of_eight = [(0.5 + 0.25 * math.sin(2 * turn), 0.5 - 0.4 * math.cos(turn)) for turn in turns]
    to_and_fro = [(0.6 + 0.03 * abs(step % 20 - 10), 0.5) for step in steps]
    with sync_playwright() as playwright, launch_chromium(playwright) as browser:
        page = browser.new_page(**DEVICES["desktop"])
        page.add_init_script(_PROBE)
        app = App(page, url).open()
        app["clear"].click()
        pen = _median_ms(page, app.points(figure_of_eight), "input")
        slider = _median_ms(page, app.settle().points(to_and_fro, on="dim-0"), "reconstruction")
    return {"pen_to_answer_ms": pen, "slider_to_picture_ms": slider}


def main() -> None:
    parser = argparse.ArgumentParser(description="Time the page's answer to the pen and to a slider.")
    parser.add_argument("url", help="a running DigitCaps server")
    print(json.dumps(measure(parser.parse_args().url), indent=2))


if __name__ == "__main__":
    main()
