"""From upload to export in Chromium, against real workers."""

import json
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from stewardship.commands.demo import made_up_suppliers
from tests.processes.pages import (
    answer,
    create_campaign,
    download,
    follow,
    press,
    read,
    settled,
    shown_pair,
    sign_in,
    start_matching,
    tab,
)
from tests.processes.server import PASSWORD
from tests.services import eventually
from tests.shared import ROOT, SHARED, needs_shared


def entity_ids(page):
    return {f"{row['source']} {row['source_key']}": row["entity_id"] for row in read(download(page, "Crosswalk"))}


@pytest.mark.services(once=True)
def test_an_admin_and_a_steward_walk_the_whole_loop(site, open_page, tmp_path):
    suppliers = made_up_suppliers(300)
    truth = {
        f"{source} {key}": entity for source, key, entity in suppliers.select("source", "id", "entity").iter_rows()
    }
    by_source = suppliers.drop("entity").partition_by("source", as_dict=True, include_key=False)
    by_source["erp",].write_csv(tmp_path / "erp.csv")
    by_source["crm",].rename({"name": "Company", "phone": "Tel"}).write_csv(tmp_path / "crm.csv", separator=";")

    admin = sign_in(open_page())
    create_campaign(admin, "Suppliers", [tmp_path / "erp.csv", tmp_path / "crm.csv"])
    tab(admin, "Team")
    admin.get_by_label("User name").fill("steward")
    admin.get_by_label("Password for a new account").fill(PASSWORD)
    press(admin, "Add")
    tab(admin, "Rules")
    follow(admin, "Scoring")
    for label, value in (("Merge from", "0.9999"), ("Review from", "0.4")):
        admin.get_by_label(label).fill(value)
        admin.get_by_label(label).blur()
        settled(admin)
    follow(admin, "Summary")
    press(admin, "Save as version")
    start_matching(admin)
    expect(admin.locator(".figures")).to_contain_text(f"Records{suppliers.height}")

    steward = sign_in(open_page(), "steward")
    follow(steward, "Suppliers")
    expect(steward.get_by_role("link", name="Rules")).to_have_count(0)
    follow(steward, "Skip, and review")
    first = shown_pair(steward)
    answer(steward, "u")
    answer(steward, "z")
    assert shown_pair(steward) == first
    answer(steward, "s")

    answers = {}
    for _ in range(12):
        left, right = shown_pair(steward)
        answers[left, right] = truth[left] == truth[right]
        answer(steward, "y" if answers[left, right] else "n")
    expect(steward.locator("#done")).to_have_text("12")
    expect(steward.get_by_role("alert")).to_have_count(0)

    tab(steward, "Quality")
    expect(steward.get_by_text("counts over the labelled pairs only")).to_be_visible()
    expect(steward.get_by_text(f"over {sum(answers.values())} pairs labelled the same")).to_be_visible()

    def agrees_with_the_answers():
        ids = entity_ids(admin)
        return all((ids[left] == ids[right]) == same for (left, right), same in answers.items()) and ids

    tab(admin, "Overview")
    ids = eventually(agrees_with_the_answers)
    assert ids.keys() == truth.keys()
    golden = read(download(admin, "Golden records"))
    assert sorted(row["entity_id"] for row in golden) == sorted(set(ids.values()))
    assert "Company" not in golden[0]
    tab(steward, "Labels")
    follow(steward, "Export")
    expect(steward.get_by_text("You do not have the right to export")).to_be_visible()
    tab(admin, "Team")
    follow(admin, "Sensitive data")
    admin.locator("[name=export_from]").select_option("steward")
    press(admin, "Save")
    expect(admin.get_by_text("Saved.", exact=True)).to_be_visible()
    tab(admin, "Overview")
    steward.reload()
    with steward.expect_download() as started:
        press(steward, "Download")
    labels = read(started.value.path())
    assert {
        (f"{r['left_source']} {r['left_key']}", f"{r['right_source']} {r['right_key']}"): r["label"] == "match"
        for r in labels
    } == answers

    press(admin, "Run again")
    expect(admin.get_by_role("heading", name="Pairs by score")).to_be_visible()
    tab(admin, "Overview")
    assert entity_ids(admin) == ids


@needs_shared
def test_real_records_go_from_upload_to_export(site, open_page):
    chicago = SHARED / "datasets" / "chicago-ece"
    page = sign_in(open_page())
    create_campaign(page, "Sites", [chicago / "records.csv"])
    tab(page, "Rules")
    follow(page, "YAML")
    page.get_by_label("Import a rule file").set_input_files(ROOT / "benchmarks" / "rules" / "chicago-ece.yaml")
    press(page, "Import as the draft")
    press(page, "Save as version")
    start_matching(page)
    tab(page, "Review")
    answer(page, "u")
    tab(page, "Overview")

    command = [sys.executable, SHARED / "tools" / "score.py", chicago / "truth.csv", download(page, "Crosswalk")]
    assert json.loads(subprocess.check_output(command))["f1"] >= 0.88
    originals = {row["id"]: row for row in read(chicago / "records.csv")}
    alone = [row for row in read(download(page, "Exact CSV for machines: Golden records")) if row["group_size"] == "1"]
    assert alone
    assert all(originals[row["id"]].items() <= row.items() for row in alone)
