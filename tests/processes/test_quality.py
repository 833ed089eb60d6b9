from playwright.sync_api import expect

from matching.io.reader import parse_table
from tests.processes.pages import (
    answer,
    create_campaign,
    download,
    follow,
    press,
    shown_pair,
    sign_in,
    start_matching,
    tab,
)
from tests.stewardship.quality.audited import SUPPLIERS, as_csv, verdict


def test_an_admin_draws_a_sample_answers_it_and_drafts_a_threshold(site, open_page, tmp_path):
    (tmp_path / "erp.csv").write_text(SUPPLIERS)
    page, watcher = sign_in(open_page()), sign_in(open_page())
    create_campaign(page, "Suppliers", [tmp_path / "erp.csv"])
    start_matching(page)

    tab(page, "Quality")
    watcher.goto(page.url)
    page.get_by_label("Pairs").fill("150")
    press(page, "Draw an audit sample")
    follow(page, "Answer them")
    for _ in range(5):
        keys = [name.removeprefix("erp ") for name in shown_pair(page)]
        expect(page.locator("#screen")).not_to_contain_text("Score")
        answer(page, "y" if verdict(*keys) == "match" else "n")
    expect(watcher.locator(".figures")).to_contain_text("5 of 150")

    tab(page, "Quality")
    follow(page, "Use a spreadsheet")
    pairs = parse_table(download(page, "Download 145 unanswered pairs").read_bytes(), "sample").values.to_dicts()
    filled = [row | {"label": verdict(row["left_key"], row["right_key"])} for row in pairs]
    (tmp_path / "filled.csv").write_text(as_csv([*filled, filled[0] | {"left_key": "0"}]), newline="")
    page.get_by_label("File of labels").set_input_files(tmp_path / "filled.csv")
    press(page, "Check the file")
    expect(page.get_by_role("row", name="Line 147")).to_contain_text("No record has the key '0'")
    press(page, "Import 145 labels")
    expect(page.get_by_text("Imported 145 labels.")).to_be_visible()
    expect(watcher.locator(".figures")).to_contain_text("150 of 150")
    expect(watcher.locator(".figures > div:nth-child(-n + 2)").get_by_text("95% sure to be from")).to_have_count(2)

    watcher.get_by_label("I need").fill("60")
    press(watcher, "Find the threshold")
    expect(watcher.locator("#advice")).to_contain_text("Merge from a score of")
    press(watcher, "Put it in a draft of the rules")
    expect(watcher.get_by_role("button", name="Discard")).to_be_visible()
