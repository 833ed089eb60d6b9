import io
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier

import pytest
from django.core.management import CommandError, call_command
from django.db import connection

from stewardship.campaigns.models import Campaign
from stewardship.databases.models import Write
from stewardship.retention.campaigns import archive, delete_campaign, restore
from stewardship.schedules.changes import set_schedule
from stewardship.schedules.firing import keep_schedules
from stewardship.schedules.history import delete_old_history
from stewardship.schedules.models import Occurrence, Schedule
from tests.stewardship.api.caller import Caller
from tests.stewardship.scene import text, work
from tests.stewardship.schedules.nights import VANCE_AGAIN, settle

NEW_FIRM = "INSERT INTO suppliers VALUES (9, 'Yarrow Print', '2 Kiln Way', 'Ely', '01353 496000', '')"


@pytest.mark.services
def test_a_night_loads_matches_and_writes_back(nightly, scene):
    assert nightly.golden_rows() == 6
    assert nightly.night(VANCE_AGAIN, NEW_FIRM).outcome == "done"
    assert (scene.groups(), nightly.golden_rows()) == (["1+2", "7+8"], 7)
    page = text(scene.owner.get(scene.url("schedules")))
    assert "erp: 2 new, 0 changed, 7 unchanged" in page and "Run 2 was published, with 1 merge and 0 splits" in page
    assert f"Next: {nightly.clock.now + timedelta(days=1):%a %-d %b}, 02:00 UTC" in page
    assert "by a schedule" in text(scene.owner.get(scene.url("run", 2)))

    assert nightly.night().outcome == "done"
    assert scene.campaign.runs.count() == 2


def test_a_failed_load_stops_the_night_and_the_next_one_goes_on(nightly, scene):
    assert nightly.night(NEW_FIRM, "ALTER TABLE suppliers RENAME TO moved").outcome == "failed"
    assert "Nothing was written back" in text(scene.owner.get(scene.url("schedules")))
    assert (scene.campaign.runs.count(), nightly.golden_rows()) == (1, 6)
    assert nightly.night("ALTER TABLE moved RENAME TO suppliers").outcome == "done"
    assert nightly.golden_rows() == 7


def test_it_does_not_fire_early_and_catches_up_once_after_an_outage(matched, clock):
    set_schedule(matched.campaign, "main", None, when="every day at 02:00")
    clock.move(hours=1, minutes=59)
    settle()
    assert not Occurrence.objects.exists()
    clock.move(days=2, hours=5)
    assert "It was due at" in text(matched.owner.get(matched.url("schedules")))
    settle()
    settle()
    assert list(Occurrence.objects.values_list("outcome", "missed")) == [("done", 3)]
    assert Schedule.objects.get().next_at == (clock.now + timedelta(days=1)).replace(hour=2, minute=0)


@pytest.mark.services
@pytest.mark.django_db(transaction=True)
def test_workers_that_find_it_due_together_fire_it_once(clock, monkeypatch):
    from stewardship.schedules import firing

    set_schedule(Campaign.objects.create(name="Empty"), "main", None, when="every hour", stages=["load"])
    clock.move(hours=1)
    together, fire = Barrier(4, timeout=30), firing._fire_if_due
    monkeypatch.setattr(firing, "_fire_if_due", lambda seen: (together.wait(), fire(seen)))

    def worker(_):
        keep_schedules()
        connection.close()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(worker, range(4)))
    assert list(Occurrence.objects.values_list("outcome", "missed")) == [("done", 0)]


def test_times_that_pass_while_it_is_going_fire_once_afterwards(matched, clock):
    matched.change("id,name,street,city,phone,note\n8,Yarrow Print,2 Kiln Way,Ely,,")
    set_schedule(matched.campaign, "main", None, when="every hour")
    for _ in range(4):
        clock.move(hours=1)
        keep_schedules()
    assert Occurrence.objects.get().outcome == "going"
    settle()
    assert list(Occurrence.objects.order_by("pk").values_list("outcome", "missed")) == [("done", 0), ("done", 2)]


def test_a_paused_schedule_and_an_archived_campaign_neither_fire_nor_catch_up(matched, clock):
    schedule = set_schedule(matched.campaign, "main", None, when="every hour")
    matched.owner.post(matched.url("pause-schedule", schedule.pk))
    clock.move(hours=3)
    settle()
    matched.owner.post(matched.url("pause-schedule", schedule.pk), {"resume": ""})
    settle()
    archive(matched.campaign, matched.owner.user)
    clock.move(hours=3)
    settle()
    restore(matched.campaign, matched.owner.user)
    settle()
    assert not Occurrence.objects.exists()
    clock.move(hours=1)
    settle()
    assert Occurrence.objects.get().missed == 0


def test_the_page_sets_it_in_the_campaigns_time_zone(scene, clock):
    sent = {"name": "main", "when": "every day", "time_zone": "Asia/Tokyo", "stages": ["write", "load"]}
    assert "Say at what time" in text(scene.owner.post(scene.url("schedules"), sent))
    page = text(scene.owner.post(scene.url("schedules"), sent := sent | {"when": "every day at 11am"}, follow=True))
    assert "11:00 JST" in page and "load, then write" in page
    assert Schedule.objects.get().next_at == clock.now + timedelta(hours=2)
    assert "Another schedule has this name" in text(scene.owner.post(scene.url("schedules"), sent))

    scene.owner.post(scene.url("schedules"), sent | {"name": "other", "time_zone": "Asia/Kolkata"})
    assert {one.next_at for one in Schedule.objects.all()} == {clock.now + timedelta(hours=5, minutes=30)}
    other = Schedule.objects.get(name="other")
    scene.owner.post(scene.url("change-schedule", other.pk), sent | {"stages": ["match"]})
    assert dict(Schedule.objects.values_list("name", "stages")) == {"main": ["load", "write"], "other": ["match"]}
    scene.owner.post(scene.url("remove-schedule", other.pk))
    assert "Removed the schedule other" in text(scene.owner.get(scene.url("log")))


def test_the_api_sets_starts_lists_and_removes_it(matched, clock):
    api = Caller(matched.owner.user, matched.campaign)
    for faulty in ({}, {"when": "soon"}, {"when": "hourly", "time_zone": "../x"}, {"when": "hourly", "steps": []}):
        api.post("schedules/main", 422, "PUT", **faulty)
    made = api.post("schedules/main", method="PUT", when="0 2 * * *", time_zone="Asia/Tokyo")
    assert (made["steps"], made["next"][0][11:16], made["last"]) == (["load", "match", "write"], "17:00", None)
    assert api.post("schedules/main/start", 202)["outcome"] == "done"
    assert api.get("occurrences")["items"][0]["report"][1] == "There was nothing new to match."
    assert api.get("schedules")["items"][0]["next"] == made["next"]
    assert api.post("schedules/main", method="PUT", is_paused=True)["next"] == []
    api.post("schedules/main", 204, "DELETE")
    assert api.get("schedules")["items"] == []


def test_the_command_sets_it_and_goes_through_it_with_no_worker(nightly):
    def schedule(*arguments):
        call_command("schedule", "Suppliers", *arguments, stdout=(out := io.StringIO()))
        return out.getvalue()

    assert "main: every weekday at 6am (Asia/Tokyo)" in schedule("every weekday at 6am", "--time-zone", "Asia/Tokyo")
    nightly.sql(NEW_FIRM)
    assert "golden in erp: 1 new, 0 changed, 0 removed" in schedule("--now")
    nightly.sql("DELETE FROM suppliers WHERE id > 1")
    with pytest.raises(CommandError, match="waits for an owner"):
        schedule("--now")
    with pytest.raises(CommandError, match="The steps are"):
        schedule("--steps", "load,print")
    assert "has no schedule" in schedule("--remove")


def test_deleting_the_campaign_deletes_its_schedules(nightly, scene):
    delete_campaign(scene.campaign, scene.owner.user)
    nightly.clock.move(days=1)
    keep_schedules()
    work()
    assert not (Campaign.objects.exists() or Schedule.objects.exists() or Occurrence.objects.exists())


@pytest.mark.services
def test_old_times_are_forgotten_but_for_the_last_and_the_loads_that_hold_records(nightly, scene):
    def counts():
        return [rows.count() for rows in (Occurrence.objects, Write.objects, scene.campaign.loads)]

    nightly.night(NEW_FIRM)
    nightly.night()
    last = nightly.night()
    delete_old_history()
    assert counts() == [4, 4, 5]
    nightly.clock.move(days=91)
    delete_old_history()
    assert (counts(), nightly.last()) == ([1, 1, 3], last)
    assert (nightly.night(VANCE_AGAIN).outcome, scene.groups()) == ("done", ["1+2", "7+8"])
