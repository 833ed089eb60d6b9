"""The manual's commands back up a running installation, and restore it somewhere else."""

import re
import shutil
from urllib.request import Request, urlopen

import pytest
from storages.backends.s3 import S3Storage

from tests.processes.caller import Caller, loaded_campaign
from tests.processes.server import Installation, installed, own_database
from tests.services import PATIENCE, lacking
from tests.shared import ROOT
from tests.stewardship.examples import RULES, SUPPLIERS
from tests.stewardship.storage.s3_server import S3Server


def follow_the_manual(heading, installation, folder):
    section = (ROOT / "docs/operations.md").read_text().partition(f"\n## {heading}\n")[2]
    command, name = re.search(r"```sh\nstewardship (\w+) (\w+)\n```", section).groups()
    installation.run(command, folder / name)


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
    if "DATABASE_URL" in installation.environment and not shutil.which("pg_dump"):
        lacking("pg_dump is not on the PATH")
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


def test_a_copy_restored_into_the_originals_bucket_has_files_of_its_own_and_needs_its_key(tmp_path):
    files = "from django.core.files.storage import default_storage as files; import io"
    with S3Server() as server, server.in_use():
        bucket = S3Storage(bucket_name="shared").bucket
        bucket.create()
        settings = {"STEWARDSHIP_S3_BUCKET": "shared", "STEWARDSHIP_SECRET_KEY": "k" * 50 + "\n"}
        (tmp_path / "copy").mkdir()
        with installed(tmp_path, **settings) as original, installed(tmp_path / "copy", **settings) as copy:
            save = "files.save('uploads/one', io.BytesIO(b'id,name'))"
            migrate = "from stewardship.commands.database import migrate; migrate()"
            original.run("shell", "--command", f"{migrate}; {files}; {save}")
            original.run("backup", tmp_path / "backup")
            for key, refusal in (("another", "is not the backup's key"), ("", "ends with white space")):
                copy.environment["STEWARDSHIP_SECRET_KEY"] = key
                with pytest.raises(AssertionError, match=refusal):
                    copy.run("restore", tmp_path / "backup")
            copy.environment |= settings
            copy.run("restore", tmp_path / "backup")
            read = "print(files.open('uploads/one').read()); files.delete('uploads/one')"
            assert "b'id,name'" in copy.run("shell", "--command", f"{files}; {read}")
        assert [one.key.partition("/")[2] for one in bucket.objects.all()] == ["uploads/one"]
