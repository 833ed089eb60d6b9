import pytest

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
def test_the_likeliest_pairs_come_first_and_those_within_an_entity_last(scene):
    scene.matched_copy(RECORDS, RULES)
    assert scene.groups() == ["a1+a2+a3"]
    asked = []
    while question := scene.ask():
        asked.append(keys(question))
        scene.answer(question, "unsure")
    assert asked == [("b1", "b2"), ("c1", "c2"), ("a1", "a3")]


@pytest.mark.services
def test_an_answer_sends_the_other_pairs_of_the_entity_that_it_makes_to_the_end(scene):
    scene.matched(RECORDS + "b3,bbbbbbbccd,\n", RULES)
    scene.label([("b1", "b3", "match")])
    work()
    assert keys(scene.ask()) == ("c1", "c2")


def test_a_field_that_is_blank_in_both_records_is_not_shown(scene):
    shown = text(scene.matched_copy(RECORDS, RULES).steward.get(scene.url("review")))
    assert ("code" in shown, "note" in shown) == (True, False)
