"""While a pair waits for its second steward, nothing gives away what the first one said."""

import pytest

from tests.stewardship.api.caller import Caller
from tests.stewardship.scene import text


@pytest.fixture
def first(matched):
    matched.configure(double_percent=100)
    question = matched.question("3", "4")
    matched.steward.post(matched.url("comment", question["task"].pk), {"text": "Surely twins"})
    matched.answer(question, "match")
    return question


def traces(scene, client, task):
    api = Caller(client.user, scene.campaign)
    return [
        bool(client.get(scene.url("tasks"), {"q": "twins"}).context["rows"]),
        bool(api.get("tasks", q="twins")["items"]),
        "1 comment" in text(client.get(scene.url("tasks"), {"state": "any"})),
        "twins" in text(client.get(scene.url("task", task.pk))),
        bool(api.get(f"tasks/{task.pk}")["comments"]),
        bool(api.get(f"tasks/{task.pk}")["answers"]),
    ]


@pytest.mark.services
def test_a_hidden_comment_is_neither_found_nor_counted_until_the_second_answer_is_in(matched, first):
    assert traces(matched, matched.steward, first["task"]) == [True] * 6
    assert (
        traces(matched, matched.teammate, first["task"]) == traces(matched, matched.owner, first["task"]) == [False] * 6
    )
    sent = {"do": "priority", "priority": 1, "all": "on"}
    assert "Tick the tasks first" in text(matched.owner.post(matched.url("tasks") + "?q=twins", sent))
    matched.answer(first, "match", matched.teammate)
    assert traces(matched, matched.owner, first["task"])[2:] == [True] * 4
    assert matched.owner.get(matched.url("tasks"), {"q": "twins", "state": "any"}).context["rows"]


def test_an_answer_is_not_blind_once_an_undone_one_has_put_the_first_in_the_log(matched, first):
    matched.answer(first, "match", matched.teammate)
    matched.undo_last(matched.teammate)
    matched.campaign.tasks.update(holder=None, held_until=None)
    third = matched.member("steward")
    assert "steward: Same" in text(third.get(matched.url("log")))
    matched.answer(first, "match", third)
    assert matched.campaign.tasks.get(pk=first["task"].pk).state == "to_validate"
