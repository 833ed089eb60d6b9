from playwright.sync_api import expect

from stewardship.commands.demo import made_up_suppliers
from tests.processes.pages import answer, create_campaign, follow, press, shown_pair, sign_in, start_matching, tab


def test_the_first_run_leads_to_questions_and_their_answers_to_a_run_that_says_what_changed(site, open_page, tmp_path):
    suppliers = made_up_suppliers(400).drop("id", "source").with_row_index("id", 1)
    suppliers.drop("entity").write_csv(tmp_path / "erp.csv")
    truth = {f"erp {key}": entity for key, entity in suppliers.select("id", "entity").iter_rows()}
    page = sign_in(open_page())
    create_campaign(page, "Suppliers", [tmp_path / "erp.csv"])
    start_matching(page)

    press(page, "Answer the questions")
    question, changed, given = page.locator("[data-task]"), page.locator("#changed"), 0
    # A round can end early, and it pauses if the rule doubts an answer.
    paused = page.locator("#round-end:not(:has([data-send]))", has_text="Look again")
    while True:
        expect(question.or_(changed).or_(paused)).to_be_visible()
        if not question.is_visible():
            break
        given += 1
        expect(page.locator("#turn")).to_have_text(str(given))
        left, right = shown_pair(page)
        answer(page, "y" if truth[left] == truth[right] else "n")
    if paused.is_visible():
        press(page, "Adopt it and match again")

    assert 5 <= given <= 20
    expect(changed).to_contain_text(f"What {given} answers changed since run 1")
    tab(page, "Rules")
    follow(page, "Versions")
    expect(page.get_by_text(f"Adopted the model taught by {given} answers")).to_be_visible()
