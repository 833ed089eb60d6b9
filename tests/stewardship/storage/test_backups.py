"""tests/processes/test_restore.py restores a whole installation. These are the races and the refusals."""

import json
import sqlite3
from contextlib import closing, contextmanager

import pytest
from django.core.files.base import ContentFile
from django.db import connection

from matching.core import InputError
from stewardship.campaigns.models import Campaign
from stewardship.operations import backups, dumps
from stewardship.storage.models import Installation
from stewardship.storage.prefixed import own_storage

UPLOAD = "uploads/" + "a" * 32


@pytest.fixture(autouse=True)
def on_sqlite(transactional_db):
    if connection.vendor != "sqlite":
        pytest.skip("It reads the dump as SQLite")


def publish(name):
    """As a run does: write files, move the pointer, and delete the files from before."""
    storage, earlier = own_storage(), list(Campaign.objects.values_list("name", flat=True))
    storage.save(f"runs/{name}/work/ids.parquet", ContentFile(name.encode()))
    if not Campaign.objects.update(name=name):
        Campaign.objects.create(name=name)
    for old in earlier:
        storage.delete(f"runs/{old}/work/ids.parquet")


def held(folder):
    with closing(sqlite3.connect(folder / "database.sqlite3")) as database:
        (name,) = database.execute("SELECT name FROM campaigns_campaign").fetchone()
    files = (path for path in (folder / "files").rglob("*") if path.is_file())
    return name, {path.relative_to(folder / "files").as_posix(): path.read_text() for path in files}


@pytest.mark.parametrize("place", ["disk", "bucket"])
def test_the_files_are_those_that_the_database_names_whenever_a_run_ends(place, request, tmp_path, monkeypatch):
    request.getfixturevalue(place)
    publish("1")
    mirror, snapshot, while_copying, before_snapshot = backups._mirror, dumps.snapshot, ["2"], ["3"]

    def raced_mirror(*arguments):
        while while_copying:
            publish(while_copying.pop())
        mirror(*arguments)

    @contextmanager
    def raced_snapshot():
        while before_snapshot:
            publish(before_snapshot.pop())
        with snapshot() as write:
            yield lambda path: (publish("4"), write(path))

    monkeypatch.setattr(backups, "_mirror", raced_mirror)
    monkeypatch.setattr(dumps, "snapshot", raced_snapshot)
    backups.back_up(tmp_path / "backup")
    assert held(tmp_path / "backup") == ("3", {"runs/3/work/ids.parquet": "3"})


@pytest.mark.parametrize("place", ["disk", "bucket"])
def test_it_takes_the_first_releases_files_and_nobody_elses(place, request, install, tmp_path):
    shared = request.getfixturevalue(place)
    install(installation=Installation(prefix="files", inherited=[UPLOAD]))
    for name in UPLOAD, "uploads/" + "b" * 32, "files-of-others/x":
        shared.save(name, ContentFile(b"old"))
    publish("1")
    backups.back_up(tmp_path / "backup")
    assert held(tmp_path / "backup")[1] == {UPLOAD: "old", "runs/1/work/ids.parquet": "1"}


def test_only_its_owner_can_read_it_and_nothing_is_overwritten(tmp_path):
    publish("1")
    backups.back_up(folder := tmp_path / "backup")
    assert not any(path.stat().st_mode & 0o077 for path in [folder, *folder.rglob("*")])
    with pytest.raises(InputError, match="is not empty"):
        backups.back_up(folder)
    with pytest.raises(InputError, match="The database is not empty"):
        backups.restore(folder)
    assert held(folder)[0] == "1"


def test_a_backup_that_is_not_whole_or_does_not_fit_is_refused(tmp_path):
    publish("1")
    backups.back_up(folder := tmp_path / "backup")
    manifest = json.loads((folder / "manifest.json").read_text())
    for name, content, fault in [
        ("files/runs/1/work/ids.parquet", "2", "ids.parquet is missing or damaged"),
        ("manifest.json", json.dumps(manifest | {"database": "postgresql"}), "another kind of database"),
        ("manifest.json", json.dumps(manifest | {"format": 2}), "A newer version"),
        ("manifest.json", "{", "is not a whole backup"),
    ]:
        (folder / name).write_text(content)
        with pytest.raises(InputError, match=fault):
            backups.restore(folder)
