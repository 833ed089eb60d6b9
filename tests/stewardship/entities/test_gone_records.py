"""What answers imply holds among the records that remain."""

import pytest

from stewardship.labels.decisions import Contradiction
from stewardship.pipeline.what_if import start_what_if
from stewardship.retention.erasure import erase_record
from stewardship.review.queue import waiting
from stewardship.runs.files import RunFiles
from stewardship.runs.lifecycle import start_run
from stewardship.runs.models import Publication
from stewardship.sources.loads import remove_source
from tests.stewardship.scene import text, work

HEADER = "id,name,street,city,phone\n"
# Left to the rules, 1 and 2 merge, 3 and 4 are asked about, and the others are alone.
ROWS = {
    "1": "Norcross,12 Quay Street,Leeds,0113 496 0120",
    "2": "Norcross Ltd,12 Quay St,Leeds,0113 496 0120",
    "3": "Tilney,4 Mill Lane,York,",
    "4": "Tilney,4 Mill Ln,York,01904 496012",
    "5": "Oakes,9 Dock Road,Hull,01482 496000",
    "6": "Vance,1 High Street,Bath,01225 496777",
    "x": "Selby,2 Kirkgate,Ripon,01765 496001",
    "y": "Marsh,3 Fen Road,Ely,01353 496002",
}
SAME = [("5", "x", "match"), ("x", "y", "match"), ("y", "6", "match")]
APART = [("1", "x", "match"), ("x", "y", "distinct"), ("y", "2", "match")]


def file_of(keys):
    return HEADER + "".join(f"{key},{ROWS[key]}\n" for key in keys)


def by_a_delta(scene):
    scene.change("id,_removed\nx,yes\ny,yes\n")
    assert scene.run().changes["removed"] == 2


def by_a_snapshot_and_a_full_run(scene):
    scene.load(file_of("123456"))
    start_run(scene.campaign, None, full=True)
    work()


def by_erasure(scene):
    for key in "xy":
        erase_record(scene.record(key), None)
        work()


def asked(scene):
    return sorted(waiting(Publication.of(scene.campaign)).values_list("left__key", "right__key"))


@pytest.fixture
def scene(scene):
    return scene.matched_copy(file_of(ROWS))


@pytest.mark.parametrize("remove", [by_a_delta, by_a_snapshot_and_a_full_run, by_erasure])
@pytest.mark.parametrize(("answers", "groups"), [(SAME, ["1+2", "5+6"]), (APART, [])], ids=["same", "apart"])
def test_answers_hold_when_the_records_between_go(scene, remove, answers, groups):
    scene.label(answers)
    work()
    before = scene.ids()
    remove(scene)
    assert scene.groups() == groups
    assert scene.ids() == {key: before[key] for key in "123456"}
    assert asked(scene) == [("3", "4")]


def test_answers_hold_when_a_source_is_removed(scene):
    scene.load(HEADER + "z,Other,5 Low Road,Rye,\n", "crm")
    scene.label([("5", "z", "match"), ("z", "6", "match")])
    remove_source(scene.campaign.sources.get(name="crm"), None)
    scene.run()
    assert scene.groups() == ["1+2", "5+6"]
    with pytest.raises(Contradiction, match=r"erp 5 = crm z \(removed\) = erp 6"):
        scene.label([("5", "6", "distinct")])


@pytest.mark.parametrize(("answers", "groups"), [(SAME, ["1+2", "5+6"]), (APART, [])], ids=["same", "apart"])
def test_undoing_an_answer_between_two_gone_records_frees_those_that_remain(scene, answers, groups):
    scene.label(answers[::2])
    scene.label(answers[1:2])
    by_a_delta(scene)
    assert scene.groups() == groups
    scene.undo_last(scene.owner)
    assert scene.groups() == ["1+2"]
    assert scene.run().published_at
    assert scene.groups() == ["1+2"]


def test_a_later_answer_reaches_through_gone_records(scene):
    scene.label(SAME)
    by_a_delta(scene)
    scene.label([("3", "5", "match")])
    work()
    assert scene.groups() == ["1+2", "3+5+6"]
    assert "Answers imply that it is erp 5" in text(scene.steward.get(scene.url("entity", scene.ids()["6"])))


def test_a_settled_question_stays_settled_while_its_records_go_and_come_back(scene):
    scene.label([("3", "x", "match"), ("x", "4", "distinct")])
    by_a_delta(scene)
    assert asked(scene) == []
    scene.change(file_of("xy"))
    run = scene.run()
    assert (scene.groups(), asked(scene)) == (["1+2", "3+x"], [])
    assert RunFiles(run).resolved().clusters.pairs["label"].drop_nulls().is_empty()


@pytest.mark.parametrize(
    ("remove", "between"),
    [(by_a_delta, "erp x (removed) = erp y (removed)"), (by_erasure, "an erased record = an erased record")],
)
def test_a_refusal_says_which_records_are_gone_and_names_no_erased_one(scene, remove, between):
    scene.label(SAME)
    remove(scene)
    with pytest.raises(Contradiction) as refusal:
        scene.label([("5", "6", "distinct")])
    assert str(refusal.value).endswith(f"stewards have answered that erp 5 = {between} = erp 6.")


def test_a_split_and_a_merge_supersede_answers_about_erased_records(scene):
    scene.label(SAME)
    by_erasure(scene)
    scene.split("5")
    assert scene.groups() == ["1+2"]
    scene.merge("5", "6")
    assert scene.groups() == ["1+2", "5+6"]


def test_a_what_if_of_the_same_rules_changes_nothing(scene):
    scene.label(SAME)
    by_a_delta(scene)
    scene.label([("3", "4", "match")])
    run = start_what_if(scene.campaign, None, scene.campaign.latest_rule_set().rules)
    work()
    run.refresh_from_db()
    assert [run.comparison[side]["entities"] for side in ("live", "draft")] == [3, 3]
