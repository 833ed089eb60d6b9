import pytest

from stewardship.labels.models import Label
from tests.stewardship.examples import SUPPLIERS
from tests.stewardship.scene import text, work

TRIPLE = SUPPLIERS + "8,Norcross Limited,12 Quay Street,LEEDS,0113 4960120,by phone\n"


def page(scene, key):
    return text(scene.steward.get(scene.url("entity", scene.ids()[key])))


def test_a_record_that_is_split_off_stays_out_and_the_survivor_keeps_the_id(scene):
    before = scene.matched_copy(TRIPLE).ids()
    survivor = next(row["survivor_key"] for row in scene.export("golden") if row["group_size"] == "3")
    leaver = min({"1", "2", "8"} - {survivor})
    scene.split(leaver)
    after = scene.ids()
    assert after.pop(leaver) not in before.values()
    assert after.items() < before.items()
    scene.run()
    assert scene.groups() == ["+".join(sorted({"1", "2", "8"} - {leaver}))]
    assert "Split by steward" in page(scene, survivor)
    assert f"erp {leaver} left for {scene.ids()[leaver]}" in page(scene, survivor)


def test_splitting_off_the_survivor_takes_the_id_along(scene):
    before = scene.matched_copy(TRIPLE).ids()
    survivor = next(row["survivor_key"] for row in scene.export("golden") if row["group_size"] == "3")
    scene.split(survivor)
    assert [key for key, entity_id in scene.ids().items() if entity_id == before[survivor]] == [survivor]


def test_splitting_off_the_record_that_joined_two_others_leaves_them_together(matched):
    matched.label([("3", "7", "match"), ("5", "7", "match")])
    work()
    matched.split("7")
    assert matched.groups() == ["1+2", "3+5"]


@pytest.mark.services
def test_undoing_a_split_restores_the_id_and_redirects_the_other(matched):
    before = matched.ids()
    matched.split("1")
    (given,) = set(matched.ids().values()) - set(before.values())
    matched.undo_last()
    assert matched.ids() == before
    assert not Label.objects.exists()
    assert matched.steward.get(matched.url("entity", given)).url == matched.url("entity", before["1"])


def test_a_merge_keeps_the_older_id_and_its_undo_restores_both(matched):
    older = matched.ids()["7"]
    matched.load(SUPPLIERS + "9,Vance Clinics,2 Low Road,Ely,,\n")
    matched.run()
    before = matched.ids()
    matched.merge("9", "7")
    assert matched.ids() == before | {"9": older}
    assert matched.steward.get(matched.url("entity", before["9"])).url == matched.url("entity", older)
    assert "steward said it is erp" in page(matched, "7")
    matched.undo_last()
    assert matched.ids() == before


def test_a_merge_shows_and_supersedes_the_labels_that_held_the_two_apart(matched):
    matched.decide("3", "4", "distinct", matched.teammate)
    ids = matched.ids()
    assert "Different , by teammate" in text(matched.steward.get(matched.url("merge", ids["3"]), {"with": ids["4"]}))
    matched.merge("3", "4")
    assert "3+4" in matched.groups()
    matched.undo_last()
    assert Label.objects.get().verdict == "distinct"


def test_a_merge_of_an_entity_that_changed_since_it_was_shown_is_refused(matched):
    ids = matched.ids()
    address = f"{matched.url('merge', ids['7'])}?with={ids['3']}"
    seen = " ".join(str(one.golden.members) for one in matched.steward.get(address).context["both"])
    matched.decide("3", "4", "match", matched.teammate)
    assert "changed after you opened this page" in text(matched.steward.post(address, {"seen": seen}))
    assert Label.objects.count() == 1


def test_a_second_click_on_split_counts_once(matched):
    address = matched.url("split", matched.ids()["1"])
    for _ in range(2):
        response = matched.steward.post(address, {"record": matched.record("1").pk}, follow=True)
    assert "already been split off" in text(response)
    assert matched.campaign.decisions.count() == 1


def test_an_override_outlasts_a_rerun_and_can_be_undone(matched):
    before = matched.golden("1")["city"]
    matched.override("1", city="<b>Morley</b>")
    matched.run()
    assert matched.golden("1")["city"] == "<b>Morley</b>"
    assert "<b>Morley</b> typed by steward" in page(matched, "1")
    assert "Norcross" in text(matched.steward.get(matched.url("entities"), {"q": "morley"})).title()
    matched.undo_last()
    assert matched.golden("1")["city"] == before


@pytest.mark.services
def test_an_override_follows_its_entity_into_a_merge_and_back(matched):
    matched.override("7", note="call first")
    matched.merge("1", "7")
    assert matched.golden("1")["note"] == "call first"
    matched.undo_last()
    assert (matched.golden("1")["note"], matched.golden("7")["note"]) == ("prefers post", "call first")


def test_an_override_is_flagged_and_asked_about_when_its_sources_change(matched):
    matched.override("7", street="1 High St")
    matched.load(SUPPLIERS.replace("Vance Medical", "Vance Medical Ltd"))
    matched.run()
    assert matched.ask(page="golden") is None
    matched.load(SUPPLIERS.replace("1 High Street", "80 New Road"))
    matched.run()
    assert matched.golden("7")["street"] == "1 High St"
    assert "its sources have changed" in page(matched, "7")
    question = matched.ask(page="golden")
    matched.answer(question, "confirm", **{"column": "street", "choice-0": question["seen"]})
    work()
    assert matched.golden("7")["street"] == "80 New Road"
    assert "its sources have changed" not in page(matched, "7")


@pytest.mark.services
def test_search_sees_through_case_accents_and_punctuation(scene):
    scene.matched(SUPPLIERS + "9,MÜLLER & Söhne,Am Markt 3,Köln,,\n")
    for wanted in ("muller", "Müller Söhne", "koln müller", "am-markt"):
        found = scene.steward.get(scene.url("entities"), {"q": wanted}).context["rows"]
        assert [golden.entity_id for golden, *_ in found] == [scene.ids()["9"]], wanted


def test_where_answers_need_validation_a_steward_changes_no_entity_alone(matched):
    matched.configure(needs_validation=True)
    assert matched.split("1").status_code == 403
    assert matched.split("1", matched.member("validator")).status_code == 302
    assert matched.groups() == []
