"""What release 3f2c7c7 stored opens whole. Every expected value is one that the release gave; see make.py."""

import json
import sqlite3
import subprocess
import sys
from contextlib import closing
from zipfile import ZipFile

import psycopg
import pytest

from tests.processes.server import Installation, own_database
from tests.release.client import API, PAGES, Client, rows
from tests.release.inputs import CRM, ERP, INPUT, STORED
from tests.services import eventually
from tests.shared import ROOT


@pytest.fixture
def upgraded(tmp_path):
    """A client of today's program, started on the release's database and files, and the folder that holds those."""
    with own_database() as environment:
        url, home = environment.get("DATABASE_URL"), tmp_path / "home"
        stored = STORED / ("postgresql" if url else "sqlite")
        with ZipFile(stored / "files.zip") as archive:
            archive.extractall(home)
        dump = (stored / "database.sql").read_bytes().decode()
        if url:
            with psycopg.connect(url) as database:
                database.execute(dump)
        else:
            with closing(sqlite3.connect(home / "stewardship.sqlite3")) as database:
                database.executescript(dump)
        installation = Installation(tmp_path, environment)
        try:
            installation.serve("--no-workers")
            installation.start("worker")
            yield Client(installation.url), stored
        finally:
            installation.stop()
        assert "Traceback" not in installation.log


@pytest.mark.services
def test_an_installation_of_the_release_is_whole_after_the_upgrade_and_goes_on(upgraded):
    """One test, because each start of the program takes seconds."""
    client, stored = upgraded
    facts = json.loads((stored / "facts.json").read_text())
    client.token = facts["token"]
    client.sign_in()

    check_exports(client, facts["exports"], stored / "exports")
    for route, then in facts["api"].items():
        assert as_far_as(then, client.api(route)) == then, route
    ids, golden = client.entity_ids(), golden_records(client)
    check_pages(client, facts, ids)
    check_lookup(client, ids)
    check_report(client, ids)
    protection = client.api("/protection")
    assert (protection["export_from"], any(protection["columns"].values())) == ("viewer", False)
    check_outdated_model(client, facts, ids)

    assert "fitted again" in client.get(f"{PAGES}/runs/{client.run()['number']}/")
    assert (client.entity_ids(), golden_records(client)) == (ids, golden)
    check_reload_without_keys(client, ids)
    check_delta(client, ids)
    check_erased_records_stay_away(client)


def test_a_rule_file_of_the_release_is_fitted_again_and_keeps_the_crosswalks_ids(tmp_path):
    stored = STORED / "match"
    options = ["--rules", stored / "rules.yaml", "--previous", stored / "crosswalk.csv", "--out", tmp_path]
    command = [sys.executable, ROOT / "manage.py", "match", "erp.csv", "crm.csv", *options]
    said = subprocess.run(command, cwd=INPUT, check=True, capture_output=True, text=True).stderr
    assert "What 24 earlier labels taught it needs those labels again" in said

    def golden_by_members(folder):
        crosswalk = read(folder / "crosswalk.csv")
        return {
            frozenset(
                (row["source"], row["source_key"]) for row in crosswalk if row["entity_id"] == one["entity_id"]
            ): one
            for one in read(folder / "golden.csv")
        }

    then, now = golden_by_members(stored), golden_by_members(tmp_path)
    unchanged = then.keys() & now.keys()
    assert len(unchanged) > 0.75 * len(then)
    assert [members for members in unchanged if now[members] != then[members]] == []


def check_exports(client, paths, folder):
    for name in ("golden.csv", "crosswalk.csv", "output.csv", "join.csv"):
        assert client.get(paths[name]) == (folder / name).read_bytes().decode(), name

    def about_living_records(labels):
        return [label for label in labels if "(erased" not in label["left_key"] + label["right_key"]]

    labels = about_living_records(read(folder / "labels.csv"))
    assert as_far_as(labels, about_living_records(rows(client.get(paths["labels.csv"])))) == labels
    log = rows(client.get(paths["log.csv"]))
    assert [entry for entry in read(folder / "log.csv") if entry not in log] == []


def check_pages(client, facts, ids):
    shown = {
        "/": "Suppliers",
        "/account/": "nightly load",
        "/joins/1/": "Pembridge Timber",
        f"{PAGES}/": "Suppliers",
        f"{PAGES}/sources/": "crm.csv",
        f"{PAGES}/rules/yaml/": "merge: 0.97",
        f"{PAGES}/runs/{facts['run']}/": "unique_rows",
        f"{PAGES}/runs/{facts['what_if']}/": "97%",
        f"{PAGES}/entities/?q=Quillon": ids["erp 10042"],
        f"{PAGES}/entities/?q=Qiullon": ids["erp 10042"],
        f"{PAGES}/entities/{ids['erp 10042']}/": "Vale Cheese Company",
        f"{PAGES}/entities/{ids['erp 10010']}/": "Selham Security Group plc",
        f"{PAGES}/review/": "data-task",
        f"{PAGES}/review/audit/": "data-task",
        f"{PAGES}/tasks/{facts['task']}/": "Purchasing will know",
        f"{PAGES}/quality/": "recision",
        f"{PAGES}/labels/": "QD Creamery",
        f"{PAGES}/people/": "steward",
        f"{PAGES}/log/": "Erased a record",
    }
    assert [path for path, text in shown.items() if text not in client.get(path)] == []
    eventually(lambda: "Ravock Pumps" in client.get(facts["upload"]))


def check_lookup(client, ids):
    values = {"name": "Radton Timber Limited", "street": "6 Elwell Street", "postcode": "NG5 7UX"}
    assert client.api("/match", {"values": values})["items"][0]["entity_id"] == ids["erp 10008"]


def check_report(client, ids):
    """A worker counts the release's results, with no run."""
    eventually(lambda: "Duplicates in each source" in client.get(f"{PAGES}/"))
    counts = {one["title"]: one["count"] for one in client.api("/report")["figures"]}
    assert (counts["All records"], counts["All entities"]) == (len(ids), len(set(ids.values())))


def check_outdated_model(client, facts, ids):
    """Until the next run the pages say what is due, and teaching, decisions and a what-if go on or wait."""
    assert "no longer used" in client.get(f"{PAGES}/")
    assert "no longer used" in client.get(f"{PAGES}/runs/{facts['run']}/")
    assert "Match again first" in client.submit(f"{PAGES}/teach/start/")
    assert "Everything else" in client.get(f"{PAGES}/review/")
    client.decide("erp 10008", "erp 10042", "distinct")
    client.submit(f"{PAGES}/what-if/")
    client.finished(client.address.removeprefix(PAGES).rstrip("/"))
    assert client.entity_ids() == ids


def check_reload_without_keys(client, ids):
    header, *lines = CRM.splitlines()
    for content in (CRM, "\n".join([header, *lines[5:], *lines[:5]])):
        counts = client.load("crm", content)
        assert (counts["new"], counts["changed"], counts["removed"]) == (0, 0, 0)
    client.run()
    assert client.entity_ids() == ids


def check_delta(client, ids):
    """A copy of a supplier arrives, and the middle record of the answers 10042 = 10043 = 10044 leaves."""
    changes = [
        "id,name,street,postcode,phone,email,vat_number,_removed",
        "10047,Carnham Security L.L.P.,161 Oakbrook Drive,BS1 8GF,0117 496 0734,,GB604941597,",
        "10043,,,,,,,yes",
    ]
    counts = client.load("erp", "\n".join(changes), delta=True)
    assert (counts["new"], counts["changed"], counts["removed"]) == (1, 0, 1)
    expected = {name: id for name, id in ids.items() if name != "erp 10043"} | {"erp 10047": ids["erp 10037"]}
    for full in (False, True):
        client.run(full=full)
        assert client.entity_ids() == expected
    golden = golden_records(client)
    assert golden[ids["erp 10010"]]["name"] == "Selham Security Group plc"
    assert golden[ids["crm 24"]]["email"] == "info@norstead-chemicals.example"


def check_erased_records_stay_away(client):
    assert "Yewdale" in ERP
    assert "Zennor" in CRM
    client.load("erp", ERP)
    client.run()
    golden = client.get(f"{API}/exports/golden.csv")
    assert "Ashham Foods" in golden
    assert "Yewdale" not in golden
    assert "Zennor" not in golden


def as_far_as(then, now):
    """An answer of the API without the fields that it has gained."""
    if isinstance(then, dict) and isinstance(now, dict):
        return {name: as_far_as(then[name], value) for name, value in now.items() if name in then}
    if isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        return list(map(as_far_as, then, now))
    return now


def golden_records(client):
    return {row["entity_id"]: row for row in rows(client.get(f"{API}/exports/golden.csv"))}


def read(path):
    return rows(path.read_bytes().decode())
