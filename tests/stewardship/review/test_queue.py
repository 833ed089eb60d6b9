import pytest

from stewardship.review.queue import backlog, waiting
from stewardship.runs.lifecycle import start_run
from stewardship.runs.models import Publication
from tests.stewardship.scene import text, work

RULES = """
format: 1
columns: {key: id}
fields: [{name: code}, {name: note}]
rules: [{name: alike, compare: [{field: code, method: levenshtein}]}]
thresholds: {merge: 0.9, review: 0.6}
"""
# One letter of ten apart merges. So a1, a2 and a3 are an entity, though a1 and a3 score only 0.8.
RECORDS = """id,code,note
a1,aaaaaaaaaa,
a2,aaaaaaaaab,
a3,aaaaaaaabb,
b1,bbbbbbbbbb,
b2,bbbbbbbccc,
c1,cccccccccc,
c2,ccccccdddd,
"""


def keys(question):
    return question["task"].left.key, question["task"].right.key


@pytest.mark.services
def test_the_likeliest_pairs_come_first_and_none_within_an_entity_is_asked(scene):
    scene.matched_copy(RECORDS, RULES)
    assert scene.groups() == ["a1+a2+a3"]
    asked = []
    while question := scene.ask():
        asked.append(keys(question))
        scene.answer(question, "unsure")
    assert asked == [("b1", "b2"), ("c1", "c2")]


@pytest.mark.services
def test_an_answer_takes_away_the_other_pairs_of_the_entity_that_it_makes(scene):
    scene.matched(RECORDS + "b3,bbbbbbbccd,\n", RULES)
    scene.label([("b1", "b3", "match")])
    work()
    assert queue(scene) == ["c1 c2"]


# p1 and p2 are an entity. q scores 0.8 with p1 and 0.7 with p2; r scores 0.7 with q, and 0.6 with p2 alone.
NEIGHBOURS = """id,code,note
p1,aaaaaaaaaa,
p2,baaaaaaaaa,
q,aaaaaaaacc,
r,bddaaaaacc,
"""


def queue(scene):
    publication = Publication.of(scene.campaign)
    found = sorted(map(" ".join, waiting(publication).values_list("left__key", "right__key")))
    assert backlog(publication)["review"] == len(found)
    return found


@pytest.mark.services
@pytest.mark.parametrize(
    ("answer", "left"),
    [
        (("p1", "q", "match"), ["q r"]),
        (("q", "r", "match"), ["p1 q"]),
        (("p1", "q", "unsure"), ["p2 r", "q r"]),
        (("p2", "q", "distinct"), ["p2 r", "q r"]),
        (("p1", "r", "distinct"), ["p1 q", "q r"]),
        (("q", "r", "distinct"), ["p1 q", "p2 r"]),
    ],
)
def test_two_entities_are_asked_about_once_after_an_answer_after_a_new_run_and_after_its_undo(scene, answer, left):
    assert queue(scene.matched_copy(NEIGHBOURS, RULES)) == ["p1 q", "q r"]
    scene.label([answer])
    work()
    assert queue(scene) == left
    run = start_run(scene.campaign, None, full=True)
    work()
    run.refresh_from_db()
    assert (queue(scene), run.summary["unanswered_pairs"]) == (left, len(left))
    scene.undo_last(scene.owner)
    assert queue(scene) == ["p1 q", "q r"]


def test_each_part_of_a_split_entity_gets_its_own_question(scene):
    scene.matched_copy(NEIGHBOURS, RULES).split("p2")
    assert queue(scene) == ["p1 q", "p2 q", "q r"]


# a and b each score 0.8 with hub, and 0.6 with each other. z is like none of them.
TRIANGLE = """id,code,note
a,bbaaaaaaaa,
b,aaaaaaaacc,
hub,aaaaaaaaaa,
z,zzzzzzzzzz,
"""


@pytest.mark.services
def test_a_question_returns_when_those_that_it_waited_behind_go_without_an_answer_about_its_records(scene):
    scene.matched_copy(TRIANGLE, RULES).label([("a", "z", "distinct"), ("b", "z", "distinct")])
    work()
    assert queue(scene) == ["a hub", "b hub"]
    scene.label([("hub", "z", "match")])
    work()
    assert queue(scene) == ["a b"]
    scene.undo_last(scene.owner)
    assert queue(scene) == ["a hub", "b hub"]


def test_a_question_goes_on_waiting_when_an_answer_touches_only_a_neighbour_of_its_records(scene):
    # far scores 0.6 with a and with b, and 0.4 with hub.
    scene.matched(TRIANGLE + "far,bbaayyaacc,\n", RULES)
    before = queue(scene)
    scene.label([("far", "z", "distinct")])
    work()
    assert queue(scene) == before
    assert "a b" not in before


def test_an_update_leaves_the_queue_that_a_full_run_would(scene):
    scene.matched(TRIANGLE, RULES).change("id,code,note\nnew,bbbbbaaaaa,\n")
    assert scene.run().changes["new"] == 1
    assert queue(scene) == ["a hub", "a new", "b hub"]


def test_a_group_closes_with_its_last_question_and_opens_again_with_an_undo(scene):
    scene.matched_copy(NEIGHBOURS, RULES).decide("q", "r", "match")
    assert scene.ask(page="groups")
    scene.decide("p1", "q", "distinct")
    assert scene.ask(page="groups") is None
    scene.undo()
    assert scene.ask(page="groups")


def test_when_linking_an_answer_takes_away_the_other_candidates_of_its_records(scene):
    scene.use(RULES + "mode: link")
    scene.load("id,code,note\nl,aaaaaaaaaa,\n")
    scene.load("id,code,note\nm,aaaaaaaabb,\nn,cccaaaaaaa,\n", source="crm")
    scene.run()
    assert queue(scene) == ["l m", "l n"]
    scene.decide("l", "m", "match")
    assert queue(scene) == []
    scene.undo_last()
    assert queue(scene) == ["l m", "l n"]


def test_a_field_that_is_blank_in_both_records_is_not_shown(scene):
    shown = text(scene.matched_copy(RECORDS, RULES).steward.get(scene.url("review")))
    assert ("code" in shown, "note" in shown) == (True, False)
