from playwright.sync_api import expect

from stewardship.commands.demo import made_up_suppliers
from tests.processes.pages import answer, create_campaign, follow, press, shown_pair, sign_in, start_matching, tab


def test_a_worker_refits_as_answers_come_and_the_admin_adopts_the_model(site, open_page, tmp_path):
    suppliers = made_up_suppliers(400).drop("id", "source").with_row_index("id", 1)
    suppliers.drop("entity").write_csv(tmp_path / "erp.csv")
    truth = {f"erp {key}": entity for key, entity in suppliers.select("id", "entity").iter_rows()}
    page = sign_in(open_page())
    create_campaign(page, "Suppliers", [tmp_path / "erp.csv"])
    start_matching(page)

    tab(page, "Teach")
    press(page, "Start teaching")
    for _ in range(25):
        left, right = shown_pair(page)
        answer(page, "y" if truth[left] == truth[right] else "n")
    expect(page.locator("#taught")).to_contain_text("Learned from 25 answers.")
    expect(page.locator("#taught")).to_contain_text("would be left for review")

    press(page, "Adopt it and match again")
    expect(page.get_by_role("heading", name="Pairs by score")).to_be_visible()
    tab(page, "Rules")
    follow(page, "Versions")
    expect(page.get_by_text("Adopted the model taught by 25 answers")).to_be_visible()
