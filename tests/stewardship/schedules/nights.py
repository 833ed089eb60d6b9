"""A campaign that is read from a database and written back at 02:00 UTC, and a clock that a test moves."""

import csv
import io
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta

from django.contrib.sessions.models import Session
from django.utils import timezone

from stewardship.databases.destinations import add_destination
from stewardship.databases.extracts import start_extract
from stewardship.databases.models import Connection, Extract
from stewardship.jobs.models import Step
from stewardship.schedules.changes import set_schedule
from stewardship.schedules.firing import keep_schedules
from tests.stewardship.examples import SUPPLIERS
from tests.stewardship.scene import work

VANCE_AGAIN = "INSERT INTO suppliers VALUES (8, 'Vance Medical', '1 High St', 'Bath', '01225 496777', '')"
COPIES = "INSERT INTO suppliers SELECT id + 100, name, street, city, phone, note FROM suppliers WHERE id >= 4"


class Clock:
    """It stands still, at first at yesterday's midnight. Moving it ends no session."""

    def __init__(self, monkeypatch):
        self.now = datetime.now(UTC).replace(hour=0, minute=0, second=0, microsecond=0) - timedelta(days=1)
        monkeypatch.setattr(timezone, "now", lambda: self.now)

    def move(self, **time):
        self.now += timedelta(**time)
        Session.objects.update(expire_date=self.now + timedelta(days=3))


def settle():
    """Do as workers would, until nothing is left to do."""
    keep_schedules()
    while Step.objects.filter(state="queued").exists():
        work()
        keep_schedules()


class Nightly:
    def __init__(self, scene, folder, clock, **how):
        self.scene, self.campaign, self.clock, self.path = scene, scene.campaign, clock, folder / "erp.db"
        self.sql("CREATE TABLE suppliers (id INTEGER PRIMARY KEY, name, street, city, phone, note)")
        self.sql(f"INSERT INTO suppliers VALUES {', '.join(map(str, map(tuple, _rows())))}")
        connection = Connection.objects.create(name="erp", url=f"sqlite:///{self.path}", allows_writing=True)
        connection.grants.create(campaign=self.campaign)
        scene.use()
        start_extract(Extract(campaign=self.campaign, connection=connection, table="suppliers"), "erp", key="id", **how)
        work()
        add_destination(self.campaign, connection, "golden", "golden", None)
        self.schedule = set_schedule(self.campaign, "main", None, when="every day at 02:00")
        clock.move(hours=2)
        settle()
        assert self.last().outcome == "done"

    def sql(self, statement):
        with closing(sqlite3.connect(self.path)) as database, database:
            return database.execute(statement).fetchall()

    def golden_rows(self):
        return self.sql("SELECT count(*) FROM golden")[0][0]

    def last(self):
        return self.campaign.occurrences.latest("pk")

    def night(self, *statements):
        for statement in statements:
            self.sql(statement)
        self.clock.move(days=1)
        settle()
        return self.last()


def _rows():
    return list(csv.reader(io.StringIO(SUPPLIERS)))[1:]
