"""The manual's way from two tables to a nightly golden table, and the same on the pages."""

import re
import shlex
import shutil
import subprocess

import pytest
from playwright.sync_api import expect

from tests import services
from tests.processes.caller import loaded_campaign
from tests.processes.pages import follow, press, sign_in, tab
from tests.processes.test_accessibility import violations
from tests.shared import ROOT
from tests.stewardship.databases.servers import PASSWORD, Database, new_database
from tests.stewardship.examples import RULES, SUPPLIERS


@pytest.fixture
def company():
    try:
        server = services.Postgres()
    except services.Missing as reason:
        services.lacking(str(reason))
    with server:
        yield new_database(server)


def test_the_manuals_commands_keep_a_golden_table(site, company, tmp_path):
    if not all(map(shutil.which, ["bash", "curl", "jq", "psql"])):
        services.lacking("bash, curl, jq and psql are not all on the PATH")
    script = f'stewardship() {{ {shlex.join(site.command)} "$@"; }}\n'
    script += "".join(re.findall(r"```sh\n(.*?)```", (ROOT / "docs/nightly.md").read_text(), re.DOTALL))
    environment = site.environment | {"COMPANY": company.url, "URL": site.url, "no_proxy": "127.0.0.1"}
    done = subprocess.run(
        ["bash", "-eo", "pipefail", "-c", script],
        cwd=tmp_path,
        env=environment,
        capture_output=True,
        text=True,
        timeout=2 * services.PATIENCE,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    sizes = {row["city"]: row["group_size"] for row in company.rows("golden_suppliers")}
    assert sizes == {"Leeds": 2, "York": 1, "Hull": 1, "Bath": 1, "Wells": 1}
    assert sorted(row["source_key"] for row in company.rows("supplier_ids")) == ["1", "2", "3", "4", "A-17", "A-18"]
    assert PASSWORD not in done.stdout + done.stderr + site.log


def test_an_admin_connects_a_campaign_previews_a_table_and_writes_one(site, open_page, tmp_path):
    crm = Database(url := f"sqlite:///{tmp_path}/crm.db", url)
    crm.run(
        "CREATE TABLE accounts (id, name, street, city, phone, changed_at)",
        "INSERT INTO accounts VALUES ('A-1', 'Quill Stationers', '3 Market Place', 'Ely', '', '2024-01-01')",
    )
    api = loaded_campaign(site, SUPPLIERS, RULES)["admin"]
    api.run()
    page = sign_in(open_page())
    follow(page, "Connections")
    page.get_by_label("Name", exact=True).fill("crm")
    page.get_by_label("URL").fill(url)
    page.get_by_label("Allow writing").check()
    page.locator(f"[name=campaigns][value='{api.get('')['id']}']").check()
    press(page, "Save and try it")
    expect(page.get_by_text("the database answers")).to_be_visible()
    found = violations(page)
    follow(page, "crm")
    found += violations(page)

    page.goto(api.pages)
    tab(page, "Sources")
    follow(page, "Read from and write to databases")
    page.get_by_label("Table or view").fill("acounts")
    page.get_by_label("Column that says when").fill("changed_at")
    press(page, "Read the rows")
    expect(page.get_by_text("no such table: acounts")).to_be_visible()
    found += violations(page)
    follow(page, "Change it and try again")
    page.get_by_label("Table or view").fill("accounts")
    press(page, "Read the rows")
    expect(page.get_by_role("cell", name="Quill Stationers").first).to_be_visible()
    press(page, "Only load")

    page.goto(f"{api.pages}databases/")
    page.get_by_label("New table").fill("golden")
    press(page, "Add the destination")
    expect(page.get_by_text("6 new, 0 changed, 0 removed")).to_be_visible()
    page.reload()
    expect(page.get_by_text("accounts in crm, changes by changed_at")).to_be_visible()
    assert not found + violations(page)
    assert len(crm.rows("golden")) == 6
