from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright
from tests.browser.driver import DEVICES, App, launch_chromium

AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"

expect.set_options(timeout=15_000)


# Not session-wide: Playwright keeps an event loop running, which would break other tests' asyncio.run.
@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright, launch_chromium(playwright) as chromium:
        yield chromium


@pytest.fixture
def open_app(browser, server_url):
    """Opens the page at an address such as `?lang=vi#v=1&view=inside`. Any script error fails the test."""
    apps = []

    def open_at(address="", *, device="desktop", theme="light", **options):
        context = browser.new_context(
            **{"color_scheme": theme, "locale": "en-GB", **DEVICES[device], **options}
        )
        apps.append(App(context.new_page(), server_url))
        return apps[-1].open(address)

    yield open_at
    for app in apps:
        app.page.context.close()
    assert [error for app in apps for error in app.errors] == []


@pytest.fixture
def app(open_app):
    return open_app()


@pytest.fixture(scope="package")
def axe_findings():
    """Gives axe-core's serious and critical findings for what an App shows now."""
    if not AXE.exists():
        pytest.skip("axe-core is not installed: run `npm install`")

    def findings(app):
        if not app.page.evaluate("'axe' in window"):
            app.page.evaluate(AXE.read_text(encoding="utf-8"))
        violations = app.page.evaluate("axe.run({resultTypes: ['violations']}).then((r) => r.violations)")
        return [
            (violation["id"], node["target"], node["failureSummary"])
            for violation in violations
            if violation["impact"] in ("serious", "critical")
            for node in violation["nodes"]
        ]

    return findings
