"""Answering "related" in Chromium."""

from playwright.sync_api import expect

from tests.processes.caller import loaded_campaign
from tests.processes.pages import answer, at_rest, ready, sign_in
from tests.stewardship.relations.firms import FIRMS, RULES


def test_one_key_opens_the_kinds_with_the_suggested_one_first_and_a_second_answers(site, open_page):
    api = loaded_campaign(site, FIRMS, RULES)["admin"]
    api.run()
    page = sign_in(open_page())
    page.goto(f"{api.pages}review/")
    ready(page.locator("[data-task]"))
    for key in ("1", "r", "Escape", "1", "r"):
        at_rest(page).keyboard.press(key)
    expect(page.get_by_role("button", name="Branch")).to_be_focused()
    expect(page.locator("#kinds").get_by_text("suggested")).to_be_visible()
    assert api.get("/labels")["items"] == []
    answer(page, "Enter")
    assert [one["relation"] for one in api.get("/labels")["items"]] == ["branch"]
    page.keyboard.press("z")
    ready(page.locator("[data-task]"))
    at_rest(page).keyboard.press("r")
    answer(page, "2")
    assert [(one["verdict"], one["relation"]) for one in api.get("/labels")["items"]] == [
        ("distinct", "parent_or_sister")
    ]
