"""A changed account, a typed value and a constraint in the browser, with each screen under axe-core's rules."""

from playwright.sync_api import expect

from tests.processes.caller import loaded_campaign
from tests.processes.pages import follow, press, ready, sign_in, tab
from tests.processes.test_accessibility import violations
from tests.services import eventually
from tests.stewardship.checks.suppliers import FIRST, NEW, OLD, RULES, as_csv


def test_a_change_is_accepted_by_key_a_check_is_overruled_and_like_values_are_corrected(site, open_page, tmp_path):
    api = loaded_campaign(site, as_csv(FIRST), RULES)["admin"]
    api.run()
    (tmp_path / "erp.csv").write_text(as_csv(FIRST | {"1": FIRST["1"] | {"iban": NEW, "account_holder": "N Cross"}}))
    site.run("load", api.pages.split("/")[2], str(tmp_path / "erp.csv"), "--force")
    api.run()
    page = sign_in(open_page())

    def golden(name):
        return api.get(f"/entities?q={name}")["items"][0]

    def accessible():
        assert violations(page) == []

    page.goto(f"{api.pages}entities/{golden('Norcross')['id']}/")
    expect(page.get_by_role("heading", name="A change is held back")).to_be_visible()
    accessible()
    page.goto(f"{api.pages}checks/changes/")
    accessible()
    tab(page, "Overview")
    follow(page, "Check the changes")
    ready(page.get_by_role("heading", name="Is this change genuine?"))
    accessible()
    assert golden("Norcross")["values"]["iban"] == OLD
    page.keyboard.press("a")
    eventually(lambda: golden("Norcross")["values"]["iban"] == NEW)

    page.goto(f"{api.pages}entities/{golden('Vance')['id']}/values/")
    page.get_by_label("Type a correction of country").fill("Atlantis")
    press(page, "Save")
    page.get_by_label("Reason to save it anyway").fill("A test account")
    accessible()
    press(page, "Save")
    eventually(lambda: golden("Vance")["values"]["country"] == "Atlantis")

    page.goto(f"{api.pages}checks/columns/")
    follow(page, "country")
    page.get_by_label("Every golden value must be valid").check()
    accessible()
    press(page, "Save")
    accessible()
    eventually(lambda: not api.get("/checks")["is_being_inspected"])
    follow(page, "Faulty values")
    accessible()
    follow(page, "narnia")
    accessible()
    page.get_by_label("The right value").fill("NZ")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="No golden value breaks a constraint")).to_be_visible()
    assert [golden(name)["values"]["country"] for name in ("Tilney", "Oakes")] == ["NZ", "NZ"]
