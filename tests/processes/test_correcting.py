"""Correcting values in Chromium."""

from playwright.sync_api import expect

from tests.processes.caller import loaded_campaign
from tests.processes.pages import follow, press, ready, sign_in
from tests.stewardship.examples import RULES, SUPPLIERS


def test_a_letter_that_is_deleted_changes_nothing_and_a_split_asks_whose_a_typed_value_is(site, open_page):
    api = loaded_campaign(site, SUPPLIERS, RULES)["admin"]
    api.run()
    page = sign_in(open_page())
    (merged,) = api.get("/entities?q=Norcross")["items"]
    page.goto(f"{api.pages}entities/{merged['id']}/")
    follow(page, "Correct values")
    street = ready(page.get_by_label("Type a correction of street"))
    street.press("x")
    expect(page.get_by_label("A typed street")).to_be_checked()
    street.press("Backspace")
    expect(page.get_by_role("radiogroup", name="street").get_by_label("as it is")).to_be_checked()
    page.get_by_label("Type a correction of city").fill("Morley")
    press(page, "Save")
    expect(page.get_by_text("typed by admin")).to_have_count(1)
    assert api.groups() == ["1+2"]
    page.reload()
    press(page, "Split off erp 2")
    page.get_by_label("I cannot tell").check()
    press(page, "Split it off")
    expect(page.get_by_text("it is left out of this golden record")).to_be_visible()
    assert api.groups() == []
