"""The manual's commands back up a running installation, and restore it somewhere else."""

import re
import shutil
import subprocess
from urllib.request import Request, urlopen

import pytest

from tests.processes.caller import Caller, loaded_campaign
from tests.processes.server import Installation, own_database
from tests.services import PATIENCE, lacking
from tests.shared import ROOT
from tests.stewardship.examples import RULES, SUPPLIERS


def follow_the_manual(heading, installation, folder):
    """The section's first block is for the files, and the next two are for SQLite and PostgreSQL."""
    section = (ROOT / "docs/deployment.md").read_text().partition(f"\n### {heading}\n")[2]
    files, sqlite, postgres = re.findall(r"```sh\n(.*?)```", section, re.DOTALL)[:3]
    script = files + (postgres if "DATABASE_URL" in installation.environment else sqlite)
    subprocess.run(
        ["bash", "-eu", "-c", script], cwd=folder, env=installation.environment, check=True, timeout=PATIENCE
    )


def started(installation):
    installation.serve("--no-workers")
    installation.start("worker")


def export(installation, caller, name):
    address = f"{installation.url}/api/campaigns/1/exports/{name}"
    with urlopen(Request(address, headers={"Authorization": f"Bearer {caller.token}"}), timeout=PATIENCE) as response:
        return response.read().decode()


def held(installation, caller):
    exports = {name: export(installation, caller, name) for name in ("crosswalk.csv", "golden.csv", "labels")}
    # Search reads the published run's files.
    found = caller.get("/entities?q=Tilney")["items"]
    return exports | {"decisions": caller.get("/decisions"), "found": found, "groups": caller.groups()}


def ids(caller):
    return {member["key"]: one["id"] for one in caller.get("/entities")["items"] for member in one["members"]}


def decide(caller, left, right, verdict):
    pair = {"left": {"key": left}, "right": {"key": right}, "verdict": verdict}
    assert caller("/decisions", {"pairs": [pair]})[0] == 201


@pytest.mark.services
def test_a_restored_installation_has_all_that_was_backed_up_and_goes_on(installation, tmp_path):
    program = "pg_dump" if "DATABASE_URL" in installation.environment else "sqlite3"
    if not shutil.which(program):
        lacking(f"{program} is not on the PATH")
    started(installation)
    admin = loaded_campaign(installation, SUPPLIERS, RULES)["admin"]
    admin.run()
    decide(admin, "3", "4", "match")
    decide(admin, "1", "2", "distinct")
    assert admin.groups() == ["3+4"]
    before, given_out = held(installation, admin), ids(admin)
    follow_the_manual("Back up", installation, tmp_path)
    installation.stop()
    key = (tmp_path / "home/secret-key").read_text()
    shutil.rmtree(tmp_path / "home")

    (tmp_path / "elsewhere").mkdir()
    with own_database() as environment:
        restored = Installation(tmp_path / "elsewhere", environment)
        try:
            follow_the_manual("Restore", restored, tmp_path)
            started(restored)
            admin = Caller(restored, admin.token)
            assert (restored.folder / "home/secret-key").read_text() == key
            assert held(restored, admin) == before

            assert admin.ended(admin("/runs", {})[1])["published_at"]
            assert ids(admin) == given_out

            # What the manual says of missing files.
            shutil.rmtree(restored.folder / "home/files")
            decide(admin, "5", "6", "match")
            assert admin.groups() == ["3+4", "5+6"]
            given_out = ids(admin)
            assert admin.ended(admin("/runs", {})[1])["published_at"]
            assert ids(admin) == given_out
            assert admin.get("/entities?q=Tilney")["items"]
        finally:
            restored.stop()
