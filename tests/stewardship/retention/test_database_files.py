"""What is erased is gone from SQLite's files too, and not only from its tables."""

from pathlib import Path

import pytest
from django.db import connection

from stewardship.retention.campaigns import delete_campaign
from stewardship.retention.erasure import erase_record
from tests.stewardship.examples import SUPPLIERS
from tests.stewardship.scene import Scene, work


def is_on_disk(word):
    database = Path(connection.settings_dict["NAME"])
    return any(word.encode() in path.read_bytes() for path in database.parent.glob(f"{database.name}*"))


def test_erasing_and_deleting_overwrite_the_values(transactional_db):
    if connection.vendor != "sqlite":
        pytest.skip("PostgreSQL keeps dead rows, as the manual says")
    # Some builds of SQLite have it on by themselves.
    assert "PRAGMA secure_delete=ON" in connection.settings_dict["OPTIONS"]["init_command"]
    scene = Scene().matched(SUPPLIERS + "8,Wrenfeather,3 Oak Row,Hull,,\n9,Mosswhistle,7 Elm Way,Bath,,\n")
    assert is_on_disk("Wrenfeather")
    erase_record(scene.record("8"), None)
    work()
    assert not is_on_disk("Wrenfeather") and is_on_disk("Mosswhistle")
    delete_campaign(scene.campaign, scene.owner.user)
    work()
    assert not is_on_disk("Mosswhistle")
