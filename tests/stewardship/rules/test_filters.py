import pytest

from tests.stewardship.api.caller import Caller
from tests.stewardship.examples import RULES, SUPPLIERS
from tests.stewardship.pipeline.test_updates import HEADER, assert_a_full_run_agrees

FILTERED = RULES.replace("{name: city}", "{name: city, lookup: {LDS: Leeds}}, {name: note, keep_out: closed}")
NORCROSS = "Norcross Ltd,12 Quay Street,LDS,0113 496 0120"


@pytest.fixture
def filtered(scene):
    scene.matched(SUPPLIERS + f"8,{NORCROSS},closed\n", FILTERED)
    return scene


def test_an_update_follows_records_into_and_out_of_the_filter(filtered):
    assert filtered.groups() == ["1+2"]
    filtered.change(f"{HEADER}8,{NORCROSS},,\n1,{NORCROSS},Closed,\n")
    assert filtered.run().changes["changed"] == 2
    assert (filtered.groups(), len(filtered.ids())) == (["2+8"], 8)
    assert_a_full_run_agrees(filtered)


def test_a_steward_can_merge_a_record_that_is_kept_out_and_undoing_frees_it(filtered):
    filtered.merge("1", "8")
    assert filtered.groups() == ["1+2+8"]
    filtered.undo_last()
    assert filtered.groups() == ["1+2"]


def test_the_api_neither_offers_nor_matches_a_record_that_is_kept_out(filtered):
    caller = Caller(filtered.owner.user, filtered.campaign)
    values = dict(zip(("name", "street", "city", "phone"), NORCROSS.split(","), strict=True))
    assert [(one["key"], one["score"]) for one in caller.post("match", values=values)["items"]] == [("1", 1), ("2", 1)]
    assert caller.post("match", values=values | {"note": "closed"})["items"] == []
