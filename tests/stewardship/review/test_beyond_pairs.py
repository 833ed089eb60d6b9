import pytest

from stewardship.labels.models import Label
from stewardship.sources.models import RecordVersion
from tests.stewardship.examples import SUPPLIERS
from tests.stewardship.scene import text, work

SHOPS = "id,name,street,city,phone\n" + "".join(f"{key},{key} shop,1 Arcade,Hull,01482 496000\n" for key in "abcd")


def sort_group(scene, letters, client=None, page="groups", route="answer"):
    question = scene.ask(client, page)
    keys = [RecordVersion.objects.get(pk=pk).record.key for pk in question["seen"].split()]
    response = scene.answer(question, "confirm", client, route, part=[letters[key] for key in keys])
    work()
    return response


@pytest.mark.services
def test_splitting_a_group_labels_its_pairs_closes_their_tasks_and_undoes_as_one(scene):
    scene.matched_copy(SHOPS)
    sort_group(scene, {"a": "A", "b": "B", "c": "A", "d": "C"})
    assert scene.groups() == ["a+c"]
    assert sorted(Label.objects.values_list("verdict", flat=True)) == ["distinct"] * 5 + ["match"]
    assert scene.ask() is None
    scene.undo(page="groups")
    work()
    assert (scene.groups(), Label.objects.count()) == ([], 0)
    # Three questions connect four records, and the other three wait on their answers.
    assert scene.campaign.tasks.filter(queue="review", state__in=["new", "reopened"]).count() == 3


@pytest.mark.usefixtures("every_question")
def test_a_group_closes_itself_once_its_pairs_are_answered(scene):
    scene.matched(SHOPS)
    for pair in ("ab", "bc", "cd"):
        scene.decide(*pair, "match")
    assert scene.ask(page="groups") is None
    assert scene.campaign.tasks.filter(outcome__in=["settled", "withdrawn"]).count() == 4


def test_a_group_answer_that_goes_against_a_colleagues_label_is_refused(scene):
    scene.matched_copy(SHOPS)
    scene.decide("a", "b", "distinct", scene.teammate)
    # The teammate has been given the next pair of the group, and leaves it.
    scene.campaign.tasks.update(holder=None, held_until=None)
    assert "erp a ≠ erp b" in text(sort_group(scene, dict.fromkeys("abcd", "A")))
    assert Label.objects.count() == 1


def test_a_validator_starts_from_the_stewards_split(scene):
    scene.matched_copy(SHOPS).configure(needs_validation=True)
    letters, validator = {"a": "A", "b": "A", "c": "B", "d": "B"}, scene.member("validator")
    sort_group(scene, letters)
    columns = validator.get(scene.url("validation")).context["columns"]
    shown = {member.record.key: letter for member, letter in columns}
    assert shown["a"] == shown["b"] != shown["c"] == shown["d"]
    sort_group(scene, shown, validator, "validation", "validate")
    assert scene.groups() == ["a+b", "c+d"]


def test_anyone_can_ask_for_an_entity_to_be_checked(matched):
    matched.steward.post(matched.url("ask", matched.ids()["1"]), {"kind": "groups"})
    sort_group(matched, {"1": "A", "2": "B"}, matched.teammate)
    assert matched.groups() == []


@pytest.mark.services
def test_a_disputed_value_in_a_watched_column_is_asked_once_and_the_choice_outlasts_a_rerun(matched):
    matched.configure(golden_columns=["name", "phone", "note"])
    content = SUPPLIERS.replace("0113 496 0120,", "0113 496 0120,by phone")
    matched.load(content)
    matched.run()
    response = matched.steward.get(matched.url("golden"))
    (row,) = response.context["rows"]
    (other,) = [option for option in row.options if not option.is_chosen]
    matched.answer(
        matched.ask(page="golden"), "confirm", **{"column": "note", "choice-0": other.source_records[0].version_id}
    )
    matched.load(content.replace("Vance", "Vince"))
    matched.run()
    assert matched.golden("1")["note"] == other.value != row.value
    assert matched.ask(page="golden") is None


def test_a_merge_by_a_steward_raises_its_disputed_values(matched):
    matched.configure(golden_columns=["name"])
    matched.decide("5", "6", "match")
    assert "Oakes Joinery" in text(matched.steward.get(matched.url("golden")))
    matched.undo()
    work()
    assert matched.ask(page="golden") is None


def test_a_group_is_no_way_round_a_second_steward(scene):
    scene.matched_copy(SHOPS).configure(double_percent=100)
    sort_group(scene, dict.fromkeys("abcd", "A"))
    assert (scene.groups(), scene.campaign.tasks.get(queue="groups").state) == ([], "to_validate")
