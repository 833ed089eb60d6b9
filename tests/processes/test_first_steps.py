from playwright.sync_api import expect

from stewardship.commands.demo import made_up_suppliers
from tests.processes.pages import answer, follow, press, shown_pair, sign_in, tab


def test_six_clicks_lead_from_a_file_to_a_decision_and_the_keys_can_be_listed_and_turned_off(site, open_page, tmp_path):
    made_up_suppliers(400).drop("id", "source", "entity").write_csv(tmp_path / "vendors.csv")
    page = sign_in(open_page())
    follow(page, "New campaign")
    page.get_by_label("Files", exact=True).set_input_files(tmp_path / "vendors.csv")
    press(page, "Create")
    press(page, "Load and find duplicates")
    expect(page.get_by_role("heading", name="Pairs by score")).to_be_visible()
    page.get_by_role("main").get_by_role("link", name="Skip, and review").click()
    assert [name.split()[0] for name in shown_pair(page)] == ["vendors", "vendors"]
    expect(page.locator(".crumb")).to_have_text("vendors")
    answer(page, "y")

    keys = page.get_by_role("dialog", name="Keyboard shortcuts")
    page.keyboard.press("?")
    expect(keys).to_contain_text("Undo your last answer")
    page.keyboard.press("y")
    keys.get_by_label("Use these keys").uncheck()
    page.keyboard.press("Escape")
    page.keyboard.press("y")
    press(page, "Keys")
    keys.get_by_label("Use these keys").check()
    press(page, "Close")
    page.reload()
    expect(page.locator("#done")).to_have_text("1")

    tab(page, "Entities")
    page.keyboard.press("/")
    expect(page.get_by_role("searchbox")).to_be_focused()
