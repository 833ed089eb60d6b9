"""The database refuses a write and quotes it, in the web process and in a worker."""

import json
import os
import sqlite3
from contextlib import closing
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import psycopg
import pytest

from tests.processes.caller import loaded_campaign
from tests.services import PATIENCE, eventually
from tests.stewardship.examples import RULES, SUPPLIERS


def refuse_writes(installation, table, column):
    if os.environ.get("DATABASE_URL"):
        with psycopg.connect(installation.environment["DATABASE_URL"]) as database:
            database.execute(f"ALTER TABLE {table} ADD CHECK (false) NOT VALID")
    else:
        with closing(sqlite3.connect(installation.folder / "home/stewardship.sqlite3", timeout=PATIENCE)) as database:
            quoting = f"SELECT json_extract('{{}}', NEW.{column})"
            database.execute(f"CREATE TRIGGER refuse_{table} BEFORE INSERT ON {table} BEGIN {quoting}; END")


@pytest.mark.services
def test_a_failure_is_logged_with_its_type_and_frames_and_without_values(installation):
    installation.serve("--no-workers")
    refuse_writes(installation, "sources_recordversion", "cells")
    installation.start("worker")
    admin = loaded_campaign(installation, SUPPLIERS, RULES)["admin"]
    eventually(lambda: ", in store\n" in installation.log)
    of_the_worker = installation.log

    refuse_writes(installation, "campaigns_campaign", "name")
    headers = {"Authorization": f"Bearer {admin.token}", "Content-Type": "application/json"}
    request = Request(f"{installation.url}/api/campaigns?q=Tilney", json.dumps({"name": "Oakes"}).encode(), headers)
    with pytest.raises(HTTPError, match="Error 50"):
        urlopen(request, timeout=PATIENCE)
    of_the_web = installation.log.removeprefix(of_the_worker)

    for log, frame in ((of_the_worker, ", in store\n"), (of_the_web, ", in add_campaign\n")):
        assert frame in log
        assert "psycopg.errors.CheckViolation: 23514" in log or "sqlite3.OperationalError: SQLITE_ERROR" in log
    assert not [value for value in ("Norcross", "Quay", "Tilney", "Oakes") if value in installation.log]
