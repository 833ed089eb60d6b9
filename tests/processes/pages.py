"""What people do in the browser."""

import csv
import re
from pathlib import Path

from playwright.sync_api import expect

from tests.processes.server import PASSWORD


def sign_in(page, name="admin"):
    page.goto("/")
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Sign in")
    expect(page.get_by_role("heading", name="Campaigns", exact=True)).to_be_visible()
    return page


def ready(control):
    """Wait for a control and for its page's scripts. It shows before they run, and a key or click would be lost."""
    control.wait_for()
    control.page.wait_for_load_state()
    return control


def click(control):
    ready(control).click()
    control.page.wait_for_load_state()


def press(page, name):
    click(page.get_by_role("button", name=name).first)


def follow(page, name):
    click(page.get_by_role("link", name=name).first)


def tab(page, name):
    click(page.get_by_role("navigation", name="Campaign").get_by_role("link", name=name))


def create_campaign(page, name, files):
    follow(page, "New campaign")
    page.get_by_label("Name").fill(name)
    page.get_by_label("Files", exact=True).set_input_files(files)
    press(page, "Create")
    for file in files:
        expect(page.get_by_role("heading", name=file.name, exact=True)).to_be_visible()
        press(page, re.compile(r"[Ll]oad [\d,]+ record"))
    expect(page.get_by_role("button", name="Start matching")).to_be_visible()


def start_matching(page):
    press(page, "Start matching")
    expect(page.get_by_role("heading", name="Pairs by score")).to_be_visible()


def settled(page):
    """Wait until the rule editor has saved every change."""
    expect(page.locator("#settings")).not_to_have_class("stack htmx-request")
    expect(page.locator("#settings[inert]")).to_have_count(0)


def intercept_next_post(page, address, handle):
    """Give the next POST to `handle`. The page is reloaded, as one that is open may send a request past a new route."""
    waiting = [handle]

    def route_once(route):
        if waiting and route.request.method == "POST":
            waiting.pop()(route)
        else:
            route.continue_()

    page.route(address, route_once)
    page.reload()


def download(page, name):
    with page.expect_download() as started:
        follow(page, name)
    return Path(started.value.path())


def read(path):
    with path.open(newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def shown_pair(page):
    ready(page.locator("[data-task]"))
    return [
        " ".join(name.split()[:2])
        for name in page.locator("th.record").evaluate_all("e => e.map(x => x.firstChild.data)")
    ]


def at_rest(page):
    """Wait until the review screen has sent and fetched all that it wants to, and takes an answer."""
    expect(page.locator("#screen[data-working], #card[data-unseen], #card[data-answered]")).to_have_count(0)
    return page


def answer(page, key):
    """Press a key, and wait for the next pair and for the answer to be saved."""
    task = ready(page.locator("[data-task]")).get_attribute("data-task")
    at_rest(page).keyboard.press(key)
    expect(page.locator(f'[data-task="{task}"]')).to_have_count(0)
    at_rest(page)
