import os
import shutil

import pytest

from tests.processes.server import installed
from tests.services import PATIENCE, lacking

pytest.register_assert_rewrite("tests.processes.faults.trial")


@pytest.fixture
def installation(tmp_path):
    """A new one that has not been started. It costs seconds, so `site` comes first for any test that can share."""
    with installed(tmp_path) as installation:
        yield installation


@pytest.fixture(scope="package")
def shared_site(tmp_path_factory, midday_zone):
    settings = {"DJANGO_SETTINGS_MODULE": "tests.processes.settings", "STEWARDSHIP_TIME_ZONE": midday_zone}
    # So that whatever counts on one process's memory fails.
    settings["STEWARDSHIP_WEB_PROCESSES"] = "2"
    with installed(tmp_path_factory.mktemp("site"), **settings) as installation:
        installation.serve_with_workers()
        yield installation


@pytest.fixture
def site(shared_site):
    """A running installation that has other tests' campaigns and accounts in it."""
    shared_site.clear_log()
    yield shared_site
    # Shown if the test failed.
    print(shared_site.log)


@pytest.fixture(scope="package")
def browser():
    """Not for the whole session, since Django refuses to query beside Playwright's event loop."""
    from playwright.sync_api import expect, sync_playwright

    names = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]
    chromium = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, names)), None)
    if not chromium:
        lacking("Chromium is not on the PATH and CHROMIUM is not set")
    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])
        browser.executable = chromium
        yield browser
        browser.close()


@pytest.fixture
def open_page(request, browser):
    """Opens a window of its own on the test's site or installation. Any error in a page's console fails the test."""
    installation = request.getfixturevalue("site" if "site" in request.fixturenames else "installation")
    errors = []

    def open_page():
        page = browser.new_page(base_url=installation.url)
        page.set_default_timeout(PATIENCE * 1000)
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("console", lambda line: line.type == "error" and errors.append(line.text))
        page.console_errors = errors
        return page

    yield open_page
    for window in browser.contexts:
        window.close()
    assert not errors
    assert "Traceback" not in installation.log
