"""With batches of a few rows, no transaction writes as many rows as the campaign has tasks."""

import polars as pl
import pytest

from matching.core.errors import InputError
from stewardship.audit.models import Entry
from stewardship.campaigns.models import Campaign
from stewardship.jobs.models import Job
from stewardship.quality import mistakes
from stewardship.quality.models import Miss, Sample
from stewardship.runs.models import Pair, Publication
from stewardship.sources import versions
from stewardship.sources.models import Record, RecordVersion
from stewardship.storage.rows import insert_rows, unguarded
from tests.stewardship.scene import signed_in, text, work
from tests.stewardship.transactions import written_rows

pytestmark = pytest.mark.services
COLUMNS = "id,name,street,city,phone\n"
TASKS, BATCH = 16, 6
MOST_ROWS = BATCH + 2
"""A batch, its entry in the log and its step's heartbeat."""


@pytest.fixture
def busy(scene):
    lines = [
        f"{n}{side},Firm {name},{n} Long Road,Town {n},{phone}\n"
        for n, name in enumerate("ABCDEFGHJKLMNPQR")
        for side, phone in (("a", ""), ("b", "0113 496 0120"))
    ]
    scene.matched_copy(COLUMNS + "".join(lines))
    assert scene.campaign.tasks.count() == TASKS
    return scene


def change_all(scene, doing, **more):
    sent = {"do": doing, "all": "on", "priority": 0} | more
    return text(scene.owner.post(scene.url("tasks") + "?state=any", sent, follow=True))


def in_short_transactions(act):
    with written_rows(BATCH) as transactions:
        outcome = act()
    assert transactions.largest.rows <= MOST_ROWS, transactions.largest
    return outcome


def with_misses(scene):
    run, lefts = Publication.of(scene.campaign).run, scene.campaign.tasks.values_list("left", "right")
    pairs = pl.DataFrame(list(lefts), ["left_id", "right_id"], orient="row")
    insert_rows(Miss, pairs, unguarded, run_id=run.pk, reason="vetoed")


@pytest.mark.parametrize(("doing", "value"), [("priority", 1), ("due", "2031-05-04")])
def test_changing_all_tasks(busy, doing, value):
    assert "16 tasks changed" in in_short_transactions(lambda: change_all(busy, doing, **{doing: value}))
    assert busy.campaign.tasks.filter(**{doing: value}).count() == TASKS
    logged = Entry.objects.filter(event="task").order_by("pk").values_list("what", flat=True)
    assert [what.split()[-2] for what in logged] == ["6", "6", "4"]


def test_reopening_all_tasks(busy):
    busy.campaign.tasks.update(state="resolved", outcome="answered")
    assert "16 tasks reopened" in in_short_transactions(lambda: change_all(busy, "reopen"))
    assert busy.campaign.tasks.filter(state="reopened").count() == TASKS


@pytest.mark.parametrize("how", ["removed", "made a viewer", "deactivated"])
def test_assigning_all_tasks_and_taking_them_back(busy, how):
    user, admin = busy.teammate.user, signed_in("root", is_superuser=True)
    in_short_transactions(lambda: change_all(busy, "assign", people=[user.pk]))
    assert busy.campaign.tasks.filter(assignee=user).count() == TASKS
    request = {
        "removed": (busy.url("remove-person", busy.campaign.members.get(user=user).pk), {}),
        "made a viewer": (busy.url("people"), {"username": "teammate", "role": "viewer"}),
        "deactivated": (f"/accounts/{user.pk}/", {"state": "deactivated"}),
    }[how]
    in_short_transactions(lambda: admin.post(*request))
    assert busy.campaign.tasks.filter(assignee=None).count() == TASKS


def test_drawing_an_audit_sample(busy):
    busy.owner.post(busy.url("draw-sample"), {"size": 100})
    in_short_transactions(work)
    draws = Sample.in_force(busy.campaign).current_draws()
    asked = busy.campaign.tasks.filter(queue="audit").order_by("-rank").values_list("left", "right")
    assert list(asked) == list(draws.order_by("turn").values_list("left", "right"))
    assert len(asked) >= TASKS


def test_forgetting_an_earlier_runs_misses(busy):
    with_misses(busy)
    busy.run()
    mistakes.request_check(Publication.of(busy.campaign))
    in_short_transactions(work)
    assert not Miss.objects.exists()


def test_taking_back_an_unfinished_generation(busy):
    pairs, now = Pair.objects.filter(campaign=busy.campaign), Publication.of(busy.campaign).generation
    before = list(pairs.order_by("pk").values())
    pairs.update(until=now + 1)
    Pair.objects.bulk_create(Pair(**row | {"id": None, "since": now + 1}) for row in before)
    in_short_transactions(lambda: pairs.roll_back(now))
    assert list(pairs.order_by("pk").values()) == before


def test_taking_back_a_load_that_failed_halfway(busy, monkeypatch):
    def fail(*_):
        raise InputError("Stopped")

    before = list(RecordVersion.objects.order_by("pk").values())
    with monkeypatch.context() as failing:
        failing.setattr(versions, "update_rows", fail)
        busy.change(COLUMNS + "".join(f"new {n},Newcomer {n},,,\n" for n in range(TASKS)))
    assert Record.objects.count() == 3 * TASKS
    load = in_short_transactions(lambda: busy.change(COLUMNS + "0a,Firm A,0 Long Road,Town 0,\n"))
    assert load.counts["unchanged"] == 1
    assert (Record.objects.count(), list(RecordVersion.objects.order_by("pk").values())) == (2 * TASKS, before)


def test_deleting_a_campaign(busy):
    with_misses(busy)
    for task in busy.campaign.tasks.all():
        for _ in range(2):
            task.comments.create(by=busy.owner.user, text="Ask finance")
            Job.objects.create(serial_queue_id=busy.campaign.serial_queue, state="done")
    busy.owner.post(busy.url("removal"), {"name": "Suppliers"})
    in_short_transactions(work)
    assert not Campaign.objects.exists()
