"""A campaign's life after its first run, in Chromium and from cron, against real workers."""

from playwright.sync_api import expect

from tests.processes.pages import create_campaign, download, follow, press, read, sign_in, start_matching, tab
from tests.services import eventually
from tests.stewardship.examples import RULES, SUPPLIERS

HEADER = "id,name,street,city,phone,note,_removed\n"


def heading(page, name):
    expect(page.get_by_role("heading", name=name).first).to_be_visible()


def write_rules(page, rules):
    tab(page, "Rules")
    follow(page, "YAML")
    page.locator("textarea[name=yaml]").fill(rules)
    page.locator("form:has(textarea[name=yaml]) button.primary").click()
    heading(page, "Changes from version")


def keys(page):
    tab(page, "Overview")
    return "".join(sorted(row["source_key"] for row in read(download(page, "Crosswalk"))))


def test_changes_arrive_a_draft_is_tried_a_record_is_erased_and_the_campaign_deleted(installation, open_page, tmp_path):
    (tmp_path / "erp.csv").write_text(SUPPLIERS)
    (tmp_path / "monday.csv").write_text(HEADER + "8,Vance Medical,1 High St,Bath,01225 496777,,\n")
    (tmp_path / "tuesday.csv").write_text(HEADER + "9,Selby Print,2 Kirkgate,Hull,,,\n8,,,,,,yes\n")
    installation.serve_with_workers()
    page = sign_in(open_page())
    create_campaign(page, "Suppliers", [tmp_path / "erp.csv"])
    write_rules(page, RULES)
    press(page, "Save as version")
    start_matching(page)

    tab(page, "Sources")
    page.get_by_label("File of changes").set_input_files(tmp_path / "monday.csv")
    press(page, "Send the changes")
    press(page, "Load 1 change")
    start_matching(page)
    expect(page.get_by_text("only what had changed: 1 new")).to_be_visible()

    assert "1 new, 0 changed, 0 unchanged, 1 removed" in installation.run(
        "load", "Suppliers", "tuesday.csv", "--source=erp", "--delta"
    )
    assert "Run 3 is published: 8 records" in installation.run("run", "Suppliers")

    write_rules(page, RULES.replace("merge: 0.9", "merge: 0.75"))
    press(page, "Try the draft")
    heading(page, "4 entities would merge into 2")
    press(page, "Publish")
    heading(page, "Pairs by score")

    follow(page, "Tilney Foods")
    follow(page, "Erase erp 3")
    press(page, "Erase for good")
    heading(page, "Nothing waits for your decision")
    assert keys(page) == "1245679"

    follow(page, "Archive, erase or delete")
    page.get_by_label("Type the campaign's name").fill("Suppliers")
    press(page, "Delete for good")
    heading(page, "No campaigns yet")
    eventually(lambda: not list((tmp_path / "home/files").rglob("*.parquet")))
