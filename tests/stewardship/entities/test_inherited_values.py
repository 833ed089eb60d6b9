"""Where a chosen or typed value goes when a record changes, leaves its source or returns."""

import pytest

from stewardship.retention.erasure import erase_record
from tests.stewardship.api.caller import Caller
from tests.stewardship.browser_forms import form_with
from tests.stewardship.entities.correcting import choose, entry, opened, send, split_saying, values
from tests.stewardship.examples import SUPPLIERS
from tests.stewardship.scene import text, work
from tests.stewardship.traces import traces
from tests.stewardship.transactions import written_rows

HEADER = "id,name,street,city,phone,note,_removed\n"
NORCROSS, VANCE = "Norcross Ltd,12 Quay Street,Leeds,0113 496 0120", "Vance Medical,1 High Street,Bath,01225 496777"
BOB = "Bob Baker,7 Elm Road,Ely,,bob@y.org,"


def change(scene, *rows, without=""):
    scene.change(HEADER + "".join(f"{row}\n" for row in [*rows, *(f"{key},,,,,,yes" for key in without)]))
    assert scene.run().published_at


def erase(scene, key):
    erase_record(scene.record(key), None)
    work()


def undo(scene, kind):
    scene.posted(None, scene.url("undo", scene.campaign.actions.filter(kind=kind).latest("pk").pk), {})


def asked(scene):
    return dict(
        scene.campaign.tasks.filter(queue="golden").exclude(state="resolved").values_list("left__key", "reason")
    )


@pytest.fixture
def inherited(matched):
    """5 keeps a value that was typed for 7, with which it was merged by mistake."""
    matched.override("7", note="vance@x.org")
    matched.merge("7", "5")
    change(matched, without="7")
    assert values(matched, "note", "5") == ["vance@x.org"]
    return matched


@pytest.mark.services
def test_a_typed_value_goes_back_to_a_record_that_returns(inherited):
    change(inherited, f"7,{VANCE},,")
    undo(inherited, "merge")
    assert (values(inherited, "note", "75"), asked(inherited)) == (["vance@x.org", ""], {})
    erase(inherited, "5")
    assert values(inherited, "note", "7") == ["vance@x.org"]


@pytest.mark.services
def test_an_heir_is_asked_about_when_the_merge_is_undone(inherited):
    undo(inherited, "merge")
    assert (values(inherited, "note", "5"), asked(inherited)) == ([""], {"5": "parted"})
    change(inherited, f"7,{VANCE},,")
    assert (values(inherited, "note", "75"), asked(inherited)) == (["vance@x.org", ""], {})


def test_a_value_typed_for_both_is_asked_about_when_the_merge_with_a_gone_record_is_undone(matched):
    matched.merge("7", "5")
    matched.override("7", note="vance@x.org")
    change(matched, without="7")
    undo(matched, "merge")
    assert (values(matched, "note", "5"), asked(matched)) == ([""], {"5": "parted"})


def test_erasing_a_dormant_holder_takes_the_value_from_its_heir(inherited, storage):
    erase(inherited, "7")
    assert (values(inherited, "note", "5"), traces(["vance@x.org"], storage)) == ([""], set())


def test_a_value_that_was_withdrawn_while_its_holder_was_away_stays_withdrawn(inherited):
    form = opened(inherited, "5")
    send(inherited, form, entry(form, "note", "rules"))
    change(inherited, f"7,{VANCE},,")
    assert values(inherited, "note", "7") == [""]


def test_a_split_still_asks_about_a_record_that_was_away(matched):
    matched.override("1", note="one@x.org")
    change(matched, without="1")
    assert values(matched, "note", "2") == ["one@x.org"]
    change(matched, f"1,{NORCROSS},,")
    assert "Whose is it?" in text(matched.split("1"))


def test_a_holder_that_returns_to_another_entity_takes_its_value_from_the_heir(matched):
    matched.override("7", note="vance@x.org")
    change(matched, f"9,{VANCE},,")
    change(matched, without="7")
    change(matched, "7,Vance Group,2 Low Road,Rye,,,")
    assert values(matched, "note", "79") == ["vance@x.org", ""]


@pytest.mark.parametrize("was_typed_for_both", [False, True])
def test_a_typed_value_is_withheld_from_a_record_that_becomes_another_firm_as_the_holder_leaves(
    matched, was_typed_for_both
):
    steps = [lambda: matched.override("7", note="vance@x.org"), lambda: change(matched, f"9,{VANCE},,")]
    for step in reversed(steps) if was_typed_for_both else steps:
        step()
    change(matched, f"9,{BOB}", without="7")
    assert (values(matched, "note", "9"), asked(matched)) == (["bob@y.org"], {"9": "parted"})


def test_a_typed_value_follows_a_firm_through_new_keys(matched):
    matched.override("7", note="kept")
    change(matched, f"8,{VANCE},,")
    change(matched, f"9,{VANCE},,", without="7")
    change(matched, without="8")
    assert values(matched, "note", "9") == ["kept"]


@pytest.fixture
def shared(matched):
    """1 and 2 both have the value that was chosen from 1, and 8 has another."""
    change(matched, f"1,{NORCROSS},ann@x.org,", f"2,{NORCROSS},ann@x.org,", f"8,{NORCROSS},other@x.org,")
    choose(matched, "1", "note")
    return matched


def test_a_chosen_value_does_not_stay_with_a_record_that_no_longer_has_it(shared):
    change(shared, f"2,{BOB}")
    assert values(shared, "note", "12") == ["ann@x.org", "bob@y.org"]
    erase(shared, "1")
    assert values(shared, "note", "28") == ["bob@y.org", "other@x.org"]
    assert shared.campaign.overrides.get().value is None


def test_a_value_chosen_from_an_erased_record_stays_only_while_another_has_it(shared, storage):
    erase(shared, "1")
    assert "ann@x.org chosen by steward" in text(shared.steward.get(shared.url("entity", shared.ids()["2"])))
    change(shared, f"2,{BOB}")
    assert values(shared, "note", "28") == ["bob@y.org", "other@x.org"]
    erase(shared, "2")
    assert traces(["ann@x.org"], storage) == set()


def test_a_chosen_value_is_kept_and_flagged_when_its_source_record_leaves(matched):
    choose(matched, "2", "note")
    change(matched, without="2")
    assert (values(matched, "note", "1"), asked(matched)) == (["prefers post"], {"1": "changed"})
    task = matched.campaign.tasks.get(queue="golden")
    send(matched, form_with(matched.steward.get(matched.url("task", task.pk)), "column"), {})
    matched.run()
    assert (values(matched, "note", "1"), asked(matched)) == (["prefers post"], {})


def test_a_chosen_value_follows_an_edited_row_of_a_source_with_no_key(scene):
    rows = "".join(line.split(",", 1)[1] for line in SUPPLIERS.splitlines(True))
    scene.use()
    scene.load(rows, key="")
    scene.run()
    first, second, *_ = sorted(scene.ids())
    choose(scene, second, "name")
    scene.load(rows.replace("prefers post", "prefers mail"), key="")
    scene.run()
    assert (values(scene, "name", [first]), asked(scene)) == (["NORCROSS LIMITED"], {})
    scene.split(first)
    assert values(scene, "name", [first]) == ["Norcross Ltd"]
    assert first not in asked(scene)


def test_corrected_values_outlast_a_snapshot_that_lacks_their_entities(matched):
    matched.override("1", city="Morley")
    choose(matched, "2", "name")
    change(matched, without="12")
    matched.load(SUPPLIERS)
    matched.run()
    assert (values(matched, "city", "1"), values(matched, "name", "1")) == (["Morley"], ["NORCROSS LIMITED"])


@pytest.mark.services
def test_no_transaction_of_an_override_a_split_or_a_merge_grows_with_the_entity(matched):
    change(matched, *(f"n{number},{NORCROSS},," for number in range(60)))
    caller, entity_id = Caller(matched.steward.user, matched.campaign), matched.ids()["1"]
    with written_rows(batch=30) as transactions:
        caller.post(f"entities/{entity_id}/override", values={"city": {"typed": "Morley"}})
        split_saying(matched, "n5", "record")
        assert values(matched, "city", ["n5", "1"]) == ["Morley", "Leeds"]
        undo(matched, "split")
        matched.merge("1", "7")
    assert transactions.largest.rows < 60, transactions.largest
    assert values(matched, "city", ["n5", "1", "7"]) == ["Morley"] * 3
