import re

import pytest

from stewardship.pipeline.screening import most_allowed
from stewardship.retention.dead_files import delete_abandoned_files
from stewardship.retention.erasure import erase_record
from stewardship.runs.lifecycle import start_run
from stewardship.runs.models import Publication
from stewardship.schedules.firing import keep_schedules
from tests.stewardship.api.caller import Caller
from tests.stewardship.scene import text, work
from tests.stewardship.schedules.nights import COPIES, settle
from tests.stewardship.traces import traces

CUT_SHORT = "DELETE FROM suppliers WHERE id > 2"
PARTED = "UPDATE suppliers SET name = 'Firm ' || id, city = 'Town ' || id WHERE id > 100"


@pytest.fixture
def api(scene):
    return Caller(scene.owner.user, scene.campaign)


def test_a_risky_load_waits_and_the_night_goes_on_once_its_preview_is_confirmed(nightly, scene):
    waiting = nightly.night(CUT_SHORT)
    assert (waiting.outcome, len(scene.ids()), nightly.golden_rows()) == ("waiting", 7, 6)
    assert "A schedule read it" in text(scene.owner.get(scene.url("campaign")))
    delete_abandoned_files()
    page = scene.owner.get(address := scene.previewed(scene.url("preview", waiting.load_ids[0])))
    assert "would remove 5 of the 7 records of erp" in text(page)
    boxes = dict.fromkeys(re.findall(r'name="(accept-[\w-]+)"', page.content.decode()), "on")
    assert scene.owner.post(address, {"name": "erp", "key": "id", **boxes}).status_code == 302
    settle()
    assert (nightly.last().outcome, nightly.golden_rows()) == ("done", 1)
    assert len(nightly.night().load_ids) == 1


@pytest.mark.parametrize(
    ("verb", "status", "outcome", "rows"), [("accept", 202, "done", 1), ("discard", 204, "cancelled", 6)]
)
def test_the_api_decides_a_waiting_load(nightly, api, verb, status, outcome, rows):
    (load,) = nightly.night(CUT_SHORT).load_ids
    assert api.get("schedules")["items"][0]["last"]["waiting_loads"] == {str(load): {"removal": 5}}
    api.post(f"loads/{load}/{verb}", status)
    settle()
    assert (nightly.last().outcome, nightly.golden_rows()) == (outcome, rows)
    api.post(f"loads/{load}/{verb}", 404)


def test_the_next_night_takes_the_place_of_a_waiting_load(nightly, scene):
    first = nightly.night("CREATE TABLE whole AS SELECT * FROM suppliers", CUT_SHORT)
    assert nightly.night("INSERT OR REPLACE INTO suppliers SELECT * FROM whole").outcome == "done"
    first.refresh_from_db()
    assert first.outcome == "overtaken" and not scene.campaign.loads.filter(job=None).exists()


@pytest.mark.services
def test_a_run_with_unusual_merges_or_splits_waits_until_an_owner_publishes_it(nightly, scene, api):
    # Each of four records is copied, where a campaign of this size may merge two.
    assert nightly.night(COPIES).outcome == "waiting"
    assert (scene.groups(), nightly.sql("SELECT max(group_size) FROM golden")) == (["1+2"], [(2,)])
    assert api.get("runs/2")["regrouping"] == {"merges": 4, "splits": 0, "most_merges": 2, "most_splits": 2}
    assert "Run 2 waits for you" in text(scene.owner.get(scene.url("campaign")))
    page = text(scene.steward.get(scene.url("run", 2)))
    assert "4 merges" in page and "erp 107 Vance Medical" in page and "Publish it" not in page

    assert (nightly.night().outcome, scene.campaign.runs.count()) == ("waiting", 2)
    delete_abandoned_files()
    scene.decide("3", "4", "match")
    scene.owner.post(scene.url("publish-run", 2))
    settle()
    assert scene.groups() == ["1+2", "104+3+4", "105+5", "106+6", "107+7"]
    assert (nightly.last().outcome, nightly.golden_rows()) == ("done", 5)

    assert nightly.night(PARTED).outcome == "waiting"
    assert api.get("runs/3")["regrouping"]["splits"] == 4
    api.post("runs/3/publish", 202)
    settle()
    assert (scene.groups(), nightly.golden_rows()) == (["1+2", "3+4"], 9)


def test_a_discarded_run_is_not_written_and_the_same_records_are_held_again(nightly, scene, api):
    nightly.night(COPIES)
    assert not api.post("runs/2/discard")["is_held"]
    settle()
    assert nightly.last().outcome == "cancelled" and nightly.last().write_ids == []
    api.post("runs/2/publish", 422)
    assert "discarded or overtaken" in text(scene.owner.get(scene.url("run", 2)))
    assert nightly.night().outcome == "waiting"


def test_an_owners_own_run_is_never_held_and_overtakes_one_that_is(nightly, scene, api):
    nightly.sql(COPIES)
    nightly.clock.move(days=1)
    keep_schedules()
    work()
    keep_schedules()
    own = start_run(scene.campaign, scene.owner.user)
    settle()
    assert (own.number, Publication.of(scene.campaign).run, nightly.last().outcome) == (3, own, "overtaken")
    api.post("runs/2/publish", 422)


def test_an_erasure_reaches_a_held_run(nightly, scene, api, storage):
    nightly.night(COPIES, "INSERT INTO suppliers VALUES (9, 'Zanzibar Quill', '2 Kiln Way', 'Ely', '', '')")
    erase_record(scene.record("9"), scene.owner.user)
    settle()
    assert not traces(["Zanzibar"], storage)
    api.post("runs/2/publish", 422)


@pytest.mark.parametrize(
    ("history", "entities", "most"),
    [
        ([], 10, 2),
        ([], 1_000, 25),
        ([], 500_000, 5_000),
        ([0, 0, 1, 2], 500_000, 25),
        ([0, 0, 90, 100, 100, 100, 110], 500_000, 500),
        ([9_000, 10, 10, 10], 500_000, 50),
    ],
)
def test_what_is_usual_follows_the_last_runs_but_not_one_large_one(history, entities, most):
    assert most_allowed(history, entities) == most
