"""Forms that were left open, and what is typed into them."""

import pytest

from stewardship.retention.erasure import erase_record
from tests.stewardship.api.caller import Caller
from tests.stewardship.browser_forms import form_with
from tests.stewardship.entities.correcting import entry, opened, send, values, version
from tests.stewardship.scene import text, work
from tests.stewardship.traces import traces

CHANGED = "2,NORCROSS LIMITED,12 Quay St,Leeds,+44 113 496 0120,by phone\n"


@pytest.mark.services
def test_a_form_left_open_across_a_merge_is_refused_and_keeps_what_was_typed(matched, storage):
    form = opened(matched, "7")
    matched.merge("1", "7")
    refused = send(matched, form, entry(form, "note", typed="no post"))
    assert "Nothing was saved" in text(refused) and "erp 2 has joined" in text(refused)
    assert not matched.campaign.overrides.exists()
    send(matched, form_with(refused, "column"), {})
    assert values(matched, "note", "7") == ["no post"]
    erase_record(matched.record("2"), None)
    work()
    assert traces(["prefers post"], storage) == set()


@pytest.mark.parametrize(
    ("meanwhile", "told"),
    [
        (lambda scene: scene.split("2"), "has left"),
        (lambda scene: scene.override("1", city="Otley"), "city is now “Otley”, set by steward"),
        (lambda scene: (scene.change("id,name,street,city,phone,note\n" + CHANGED), scene.run()), "erp 2 has changed"),
    ],
)
def test_any_other_change_to_the_entity_refuses_it_too(matched, meanwhile, told):
    form = opened(matched, "1")
    meanwhile(matched)
    assert told in text(send(matched, form, entry(form, "city", typed="Morley")))
    assert "Morley" not in values(matched, "city", "12")


def test_a_golden_task_left_open_across_a_merge_is_refused_and_keeps_what_was_typed(matched):
    page = matched.steward.post(matched.url("ask", matched.ids()["1"]), {"kind": "golden"}, follow=True)
    form = form_with(page, "column")
    matched.merge("1", "7")
    refused = send(matched, form, entry(form, "name", typed="Norcross"))
    assert "erp 7 has joined" in text(refused)
    assert not matched.campaign.overrides.exists()
    send(matched, form_with(refused, "column"), {})
    assert values(matched, "name", "7") == ["Norcross"]


def test_a_split_from_a_page_that_showed_other_members_is_refused(matched):
    form = form_with(matched.steward.get(matched.url("entity", matched.ids()["1"])), "record")
    matched.merge("1", "7")
    assert "erp 7 has joined" in text(send(matched, form, form.buttons[0]))
    assert matched.groups() == ["1+2+7"]


def test_the_api_refuses_an_override_that_names_other_members(matched):
    caller, path = Caller(matched.steward.user, matched.campaign), f"entities/{matched.ids()['7']}/override"
    seen, typed = [version(matched, "7")], {"city": {"typed": "Wells"}}
    matched.merge("5", "7")
    caller.post(path, 409, values=typed, seen=seen)
    assert not matched.campaign.overrides.exists()
    caller.post(path, values=typed, seen=[*seen, version(matched, "5")])
    assert values(matched, "city", "7") == ["Wells"]


def test_a_box_that_was_emptied_again_changes_nothing_and_blanking_is_a_choice(matched):
    form = opened(matched, "7")
    send(matched, form, entry(form, "city", typed="") | entry(form, "name", typed=" "))
    assert not matched.campaign.overrides.exists()
    send(matched, form, entry(form, "city", "blank"))
    assert values(matched, "city", "7") == [""]


def test_a_typed_value_has_a_length_limit(matched):
    form, caller = opened(matched, "7"), Caller(matched.steward.user, matched.campaign)
    refused = send(matched, form, entry(form, "note", typed="x" * 10_001))
    assert "has 10,001 characters; the limit is 10,000" in text(refused)
    path = f"entities/{matched.ids()['7']}/override"
    assert "10000" in str(caller.post(path, 422, values={"note": {"typed": "x" * 10_001}}))
    assert len(str(caller.post(path, 409, values={"c" * 10_000: {"typed": "x"}}))) < 300
    assert not matched.campaign.overrides.exists()
    send(matched, form, entry(form, "note", typed="x" * 10_000))
    assert values(matched, "note", "7") == ["x" * 10_000]
