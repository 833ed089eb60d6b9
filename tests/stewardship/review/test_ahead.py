"""The server's half of fetching a task ahead, and of sending answers behind it."""

import re

import pytest

from stewardship.labels.models import Decision, Label
from tests.stewardship.scene import text

FIRMS = "id,name,street,city,phone\n" + "".join(
    f"{n}{side},Firm {n},{n} Mill Lane,Town {n},0190449{n:03d}{at}\n" for n in range(5) for at, side in enumerate("ab")
)
TRIANGLE = "id,name,street,city,phone\n" + "".join(
    f"{k},Acme,1 Mill Lane,York,01904 49600{n}\n" for n, k in enumerate("abc")
)
BEHIND = {"HX-Request": "true", "Prefer": "return=minimal"}


@pytest.fixture
def firms(scene):
    return scene.matched_copy(FIRMS)


def fetch(scene, *holds):
    headers = {"HX-Request": "true", "Screen-Holds": " ".join(str(task.pk) for task in holds)}
    return scene.steward.get(scene.url("review"), headers=headers).context


def send(scene, question, answer, headers=(), **more):
    sent = {"seen": question["seen"], "answer": answer, **more}
    return scene.steward.post(scene.url("answer", question["task"].pk), sent, headers=BEHIND | dict(headers))


def test_one_task_is_fetched_ahead_unless_a_teammate_would_go_without(firms):
    first = firms.ask()["task"]
    second = fetch(firms, first)["task"]
    assert second != first
    assert "task" not in fetch(firms, first, second)
    assert firms.ask(firms.teammate)["task"] not in (first, second)
    # With two more stewards, five tasks are one for each.
    firms.member("steward"), firms.member("validator")
    assert "task" not in fetch(firms, first)


def test_the_browser_is_told_which_of_its_tasks_no_longer_wait(firms):
    first = firms.ask()["task"]
    second = fetch(firms, first)["task"]
    firms.label([(second.left.key, second.right.key, "match")])
    firms.posted(None, firms.url("revisit-skipped"), {})
    assert fetch(firms, first, second)["gone"] == [second.pk]


def test_an_answer_sent_again_does_not_come_back_once_it_has_been_undone(firms):
    asked = re.search('name="asked" value="(.*?)"', firms.steward.get(firms.url("review")).text)[1]
    question, again = firms.ask(), {"Screen-Resent": "true"}
    first, second = (send(firms, question, "match", again, asked=asked, text="Sure") for _ in range(2))
    assert (first.status_code, first["Undo"], question["task"].comments.count()) == (204, second["Undo"], 1)
    firms.steward.post(first["Undo"])
    assert "Undo" not in send(firms, question, "match", again, asked=asked).headers
    assert not Label.objects.exists()


def test_an_answer_that_was_kept_for_one_steward_is_not_taken_from_another(firms):
    assert send(firms, firms.ask(), "match", {"Screen-User": str(firms.teammate.user.pk)}).status_code == 401
    assert not Decision.objects.exists()


def test_a_comment_that_cannot_be_kept_stops_the_answer_and_stays_in_its_box(firms):
    response = send(firms, firms.ask(), "match", text="a" * 2_001)
    assert "Nothing was saved" in text(response) and f"{'a' * 2_001}</textarea>" in response.text
    assert not Decision.objects.exists()


@pytest.mark.usefixtures("every_question")
def test_a_pair_that_answers_settled_while_it_waited_is_no_error_unless_it_is_contradicted(scene):
    scene.matched(TRIANGLE)
    group = scene.ask(page="groups")
    pair = scene.question("a", "c")
    scene.answer(group, "match", part=list("AAA"))
    assert send(scene, pair, "match").status_code == 204
    refused = send(scene, pair, "distinct")
    assert (refused.context["task"], refused.context["may_answer"]) == (pair["task"], False)
    scene.undo_last()
    assert [send(scene, scene.question(*ends), "match").status_code for ends in ("ab", "bc", "ac")] == [204] * 3


def test_undo_is_not_offered_where_the_label_that_it_brings_back_would_contradict_others(scene):
    scene.matched(TRIANGLE)
    scene.label([("a", "c", "distinct")])
    correction = scene.label([("a", "c", "unsure")])
    pages = [scene.url("label", *(scene.record(key).pk for key in "ac")), scene.url("entity", scene.ids()["a"])]

    def offered():
        return [scene.url("undo", correction.pk) in scene.owner.get(page).text for page in pages]

    assert offered() == [True, True]
    scene.label([("a", "b", "match"), ("b", "c", "match")])
    assert offered() == [False, False]
    assert "was not recorded" in text(scene.owner.post(scene.url("undo", correction.pk), follow=True))
