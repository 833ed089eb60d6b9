"""Where a chosen or typed value goes when its entity's records come apart."""

from importlib import import_module

import pytest
from django.db import connection
from django.db.migrations.loader import MigrationLoader

from stewardship.entities.models import Inheritance, Override
from stewardship.retention.erasure import erase_record
from tests.stewardship.api.caller import Caller
from tests.stewardship.browser_forms import form_with
from tests.stewardship.entities.correcting import choose, entry, send, split_saying, values
from tests.stewardship.examples import RULES
from tests.stewardship.scene import text, work
from tests.stewardship.traces import traces

PHONES = ["0113 496 0120", "+44 113 496 0120"]


@pytest.mark.parametrize("source_record", "12")
def test_a_chosen_value_goes_with_its_record_in_a_split(matched, source_record):
    choose(matched, source_record, "phone")
    matched.split("1")
    assert values(matched, "phone", "12") == PHONES
    assert matched.ask(page="golden") is None
    matched.undo_last()
    assert values(matched, "phone", "1") == [PHONES["12".index(source_record)]]


@pytest.mark.services
def test_a_chosen_value_goes_with_its_record_when_a_merge_is_undone(matched):
    matched.merge("5", "7")
    merge = matched.campaign.actions.latest("pk")
    choose(matched, "5", "phone")
    choose(matched, "7", "city")
    matched.posted(None, matched.url("undo", merge.pk), {})
    assert values(matched, "phone", "57") == ["01482 496000", "01225 496777"]
    assert values(matched, "city", "57") == ["Hull", "Bath"]


def test_when_the_rules_part_the_records_a_chosen_value_follows_and_a_typed_one_is_asked_about(matched):
    choose(matched, "1", "phone")
    choose(matched, "2", "street")
    matched.override("1", city="Morley")
    matched.use(RULES.replace("{name: name, type: company_name}", "{name: name}"))
    matched.run()
    assert values(matched, "phone", "12") == PHONES
    assert values(matched, "street", "12") == ["12 Quay Street", "12 Quay St"]
    assert values(matched, "city", "12") == ["Leeds", "Leeds"]
    assert matched.campaign.tasks.filter(reason="parted", state="new").count() == 2


@pytest.mark.parametrize(
    ("side", "cities"),
    [
        ("record", ["Morley", "Leeds"]),
        ("others", ["Leeds", "Morley"]),
        ("both", ["Morley", "Morley"]),
        ("neither", ["Leeds", "Leeds"]),
    ],
)
def test_a_split_asks_whose_a_typed_value_is(matched, side, cities):
    matched.override("1", city="Morley")
    assert "Whose is it?" in text(matched.split("1"))
    assert matched.groups() == ["1+2"]
    split_saying(matched, "1", side)
    assert (matched.groups(), values(matched, "city", "12")) == ([], cities)
    assert matched.ask(page="golden") is None
    matched.undo_last()
    assert values(matched, "city", "12") == ["Morley", "Morley"]


@pytest.mark.services
def test_a_typed_value_that_nobody_placed_is_withheld_until_each_part_has_answered(matched):
    matched.override("1", city="Morley")
    split_saying(matched, "1", "ask")
    assert values(matched, "city", "12") == ["Leeds", "Leeds"]
    assert "it is left out of this golden record" in text(
        matched.steward.get(matched.url("entity", matched.ids()["1"]))
    )
    for key, choice in (("2", "withheld:Morley"), ("1", None)):
        task = matched.campaign.tasks.get(queue="golden", left__key=key)
        page = matched.steward.get(matched.url("task", task.pk))
        assert 'value="withheld:Morley"' in page.text
        form = form_with(page, "column")
        send(matched, form, entry(form, "city", choice) if choice else {})
    matched.run()
    assert values(matched, "city", "12") == ["Leeds", "Morley"]
    assert matched.ask(page="golden") is None


def test_the_api_splits_at_once_and_asks_in_tasks(matched):
    matched.override("1", city="Morley")
    caller = Caller(matched.steward.user, matched.campaign)
    caller.post(f"entities/{matched.ids()['1']}/split", key="1")
    assert values(matched, "city", "12") == ["Leeds", "Leeds"]
    task = caller.post("tasks/next?queue=golden")
    assert (task["reason"], task["withheld"]) == ("parted", [{"column": "city", "value": "Morley"}])
    caller.post(f"tasks/{task['id']}/answer", values={"city": {"typed": "Morley"}})
    assert values(matched, "city", task["left"]["key"]) == ["Morley"]


def test_a_value_typed_for_a_merged_entity_is_withheld_when_the_merge_is_undone(matched):
    matched.override("7", note="call first")
    matched.merge("5", "7")
    merge = matched.campaign.actions.latest("pk")
    matched.override("7", note="ask for Ann")
    matched.posted(None, matched.url("undo", merge.pk), {})
    assert values(matched, "note", "57") == ["", "call first"]
    assert matched.campaign.tasks.filter(reason="parted", state="new").count() == 2


@pytest.mark.services
def test_an_erased_value_leaves_the_history_of_an_entity_that_its_record_had_left(matched, storage):
    matched.override("1", note="no post")
    split_saying(matched, "2", "others")
    assert "prefers post" in text(matched.steward.get(matched.url("entity", matched.ids()["1"])))
    erase_record(matched.record("2"), None)
    work()
    assert traces(["prefers post"], storage) == set()
    assert values(matched, "note", "1") == ["no post"]


def as_the_release_stored_it():
    """Its overrides had no members."""
    Inheritance.objects.all().delete()
    Override.objects.update(members=[], holders=[])


def migrate():
    apps = MigrationLoader(connection).project_state().apps
    import_module("stewardship.entities.migrations.0004_holders_of_overrides").tie_overrides_to_records(apps, None)
    work()


@pytest.mark.services
def test_the_upgrade_ties_stored_overrides_to_their_records(matched):
    choose(matched, "2", "phone")
    matched.override("1", city="Morley")
    matched.override("7", city="Wells")
    matched.merge("5", "6")
    matched.override("5", city="Hessle")
    matched.change("id,_removed\n6,yes\n")
    as_the_release_stored_it()
    matched.run()
    matched.split("1")
    migrate()
    assert values(matched, "phone", "12") == PHONES
    assert values(matched, "city", "125") == ["Leeds", "Leeds", "Hessle"]
    assert "chosen by steward" in text(matched.steward.get(matched.url("entity", matched.ids()["2"])))
    assert "Wells typed by steward" in text(matched.steward.get(matched.url("entity", matched.ids()["7"])))
    assert matched.campaign.tasks.filter(reason="parted", state="new").count() == 2


def test_the_upgrade_removes_an_erased_value_that_a_stale_form_had_replaced(matched, storage):
    matched.override("1", note="no post")
    as_the_release_stored_it()
    matched.campaign.overrides.update(seen=[matched.record("1").versions.get().pk])
    erase_record(matched.record("2"), None)
    work()
    assert traces(["prefers post"], storage) == {"entities_override"}
    migrate()
    assert traces(["prefers post"], storage) == set()
    assert values(matched, "note", "1") == ["no post"]


def test_the_upgrade_keeps_and_flags_a_chosen_value_whose_source_record_has_left(matched):
    choose(matched, "2", "note")
    matched.override("7", note="vance@x.org")
    matched.merge("7", "5")
    merge = matched.campaign.actions.latest("pk")
    matched.change("id,_removed\n2,yes\n7,yes\n")
    matched.run()
    as_the_release_stored_it()
    migrate()
    assert values(matched, "note", "15") == ["prefers post", "vance@x.org"]
    assert matched.campaign.tasks.get(queue="golden", left__key="1", state="new").reason == "changed"
    matched.posted(None, matched.url("undo", merge.pk), {})
    assert values(matched, "note", "5") == [""]
