import re
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier

import pytest
from django.db import connection
from django.utils import timezone

from stewardship.labels.models import Decision, Label
from tests.stewardship.examples import RULES, SUPPLIERS
from tests.stewardship.scene import Scene, signed_in, text, work

# Each differs from the others in its phone number alone, so all three pairs are in review.
TRIANGLE = "id,name,street,city,phone\n" + "".join(
    f"{k},Acme,1 Mill Lane,York,01904 49600{n}\n" for n, k in enumerate("abc")
)


def keys(question):
    task = question and (question["task"] if isinstance(question, dict) else question.task)
    return task and (task.left.key, task.right.key)


def test_values_are_shown_as_text_and_never_as_markup(scene):
    scene.matched(SUPPLIERS.replace("York", "<script>alert(1)</script>").replace("\n3,", "\n<i>3,"))
    for page in ("review", "entities"):
        content = scene.steward.get(scene.url(page)).content.decode()
        assert "<script>alert" not in content
        assert "<i>3" not in content
    assert "&lt;script&gt;alert(1)" in scene.steward.get(scene.url("review")).content.decode()


def test_an_answer_is_a_label_at_once_and_comes_back_with_the_next_pair(matched):
    response = matched.answer(matched.ask(), "match")
    assert [(row["left_key"], row["right_key"], row["label"], row["steward"]) for row in matched.export("labels")] == [
        ("3", "4", "match", "steward")
    ]
    assert keys(response.context["question"]) == ("5", "6")
    assert "1 left · 1 done today" in text(response)
    assert b"<html" not in response.content


def test_a_worker_then_rebuilds_the_entity_and_its_golden_record(matched):
    matched.answer(matched.ask(), "match")
    assert matched.groups() == ["1+2"]
    work()
    (golden,) = (row for row in matched.export("golden") if row["name"] == "Tilney Foods")
    assert (golden["group_size"], golden["survivor_key"], golden["phone"]) == ("2", "3", "01904 496012")


def test_two_stewards_are_given_different_tasks_and_each_keeps_theirs(matched):
    assert [keys(matched.ask(c)) for c in (matched.steward, matched.teammate, matched.steward)] == [
        ("3", "4"),
        ("5", "6"),
        ("3", "4"),
    ]
    assert "Other stewards have the last 2" in text(matched.owner.get(matched.url("review")))


@pytest.mark.services
def test_a_task_left_open_too_long_goes_to_another_steward_whose_it_then_is(matched):
    question = matched.ask()
    matched.campaign.tasks.update(held_until=timezone.now() - timedelta(seconds=1))
    assert keys(matched.ask(matched.teammate)) == keys(question)
    assert "another steward has taken it" in text(matched.answer(question, "match"))
    assert not Label.objects.exists()


def test_a_double_submit_counts_once_and_answers_nothing_else(matched):
    question = matched.ask()
    responses = [matched.answer(question, "match") for _ in range(2)]
    assert Decision.objects.count() == 1
    assert [keys(response.context["question"]) for response in responses] == [("5", "6")] * 2


def test_a_second_and_different_answer_is_refused_aloud(matched):
    question = matched.ask()
    matched.answer(question, "match")
    assert "steward has already answered “Same”" in text(matched.answer(question, "distinct", matched.teammate))
    assert Label.objects.get().verdict == "match"


def test_a_skipped_task_goes_to_others_and_can_be_called_back(matched):
    matched.answer(matched.ask(), "skip")
    assert "Only the 2 that you skipped" in text(matched.answer(matched.ask(), "skip"))
    assert not Decision.objects.exists()
    assert keys(matched.ask(matched.teammate)) == ("3", "4")
    matched.steward.post(matched.url("revisit-skipped"))
    assert keys(matched.ask()) == ("5", "6")


@pytest.mark.services
def test_undo_removes_the_label_asks_again_and_restores_the_entities(matched):
    before = matched.export("crosswalk"), matched.export("golden")
    matched.decide("3", "4", "match")
    assert keys(matched.undo().context["question"]) == ("3", "4")
    work()
    assert (matched.export("crosswalk"), matched.export("golden")) == before
    assert list(Decision.objects.order_by("pk").values_list("verdict", flat=True)) == ["match", ""]
    assert keys(matched.ask()) == ("3", "4")


def test_undo_goes_back_one_answer_at_a_time_and_a_repeat_undoes_no_more(matched):
    matched.decide("3", "4", "match")
    matched.decide("5", "6", "distinct")
    for _ in range(2):
        matched.steward.post(matched.url("undo", Decision.objects.get(verdict="distinct").action_id))
    assert Label.objects.get().verdict == "match"
    matched.undo()
    assert not Label.objects.exists()


def test_nobody_undoes_another_stewards_answer(matched):
    matched.decide("3", "4", "match")
    assert matched.teammate.post(matched.url("undo", Decision.objects.get().action_id)).status_code == 403


@pytest.mark.parametrize("answer", ["match", "distinct", "unsure"])
def test_an_answered_pair_is_not_asked_again_after_a_rerun(matched, answer):
    matched.decide("3", "4", answer)
    matched.run()
    assert keys(matched.ask()) == ("5", "6")
    assert matched.ask(matched.teammate) is None


def test_labels_bind_later_runs_whatever_the_rules_say(matched):
    matched.decide("3", "4", "match")
    matched.decide("5", "6", "distinct")
    for thresholds in ("merge: 0.75, review: 0.7", "merge: 0.99, review: 0.9"):
        matched.use(RULES.replace("merge: 0.9, review: 0.7", thresholds))
        matched.run()
        assert matched.groups() == ["1+2", "3+4"]


def test_an_answer_to_a_pair_that_a_new_run_has_dropped_still_counts(matched):
    question = matched.ask()
    matched.use(RULES.replace("review: 0.7", "review: 0.8"))
    matched.run()
    matched.answer(question, "match")
    work()
    assert matched.groups() == ["1+2", "3+4"]
    counts = {row.threshold: row.tp for row in matched.steward.get(matched.url("quality")).context["quality"].rows}
    assert (counts[0.74], counts[0.76]) == (1, 0)


@pytest.mark.parametrize(
    ("answers", "chain"),
    [
        (("match", "match", "distinct"), "erp a = erp b = erp c"),
        (("match", "distinct", "match"), "erp a = erp b ≠ erp c"),
    ],
)
@pytest.mark.usefixtures("every_question")
def test_an_answer_that_contradicts_others_is_refused_with_their_chain(scene, answers, chain):
    scene.matched(TRIANGLE)
    responses = [scene.decide(*pair, answer) for pair, answer in zip(("ab", "bc", "ac"), answers, strict=True)]
    assert chain in text(responses[-1])
    assert re.search(r"erp b and erp c : \w+ , by steward", text(responses[-1]))
    assert Label.objects.count() == 2
    assert scene.run().published_at


def at_once(*jobs):
    start = Barrier(len(jobs))

    def do(job):
        start.wait()
        try:
            return job()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(jobs)) as threads:
        return list(threads.map(do, jobs))


@pytest.mark.services
@pytest.mark.django_db(transaction=True)
def test_stewards_working_at_once_answer_every_task_exactly_once():
    lines = (
        f"{n}{side},Firm {n},{n} Mill Lane,Town {n},0190449{n:03d}{at}\n"
        for n in range(24)
        for at, side in enumerate("ab")
    )
    scene = Scene().matched("id,name,street,city,phone\n" + "".join(lines))
    clients = [signed_in(f"steward{n}") for n in range(6)]
    for client in clients:
        scene.campaign.members.create(user=client.user)

    def work_the_queue(client):
        given = []
        while question := scene.ask(client):
            given.append(question["task"].pk)
            scene.answer(question, "match", client)
            work()
        return given

    given = [task for tasks in at_once(*(lambda c=c: work_the_queue(c) for c in clients)) for task in tasks]
    assert len(given) == len(set(given)) == Decision.objects.count() == 24
    assert len(scene.groups()) == 24


@pytest.mark.services
@pytest.mark.django_db(transaction=True)
@pytest.mark.usefixtures("every_question")
def test_of_two_contradicting_answers_at_the_same_moment_one_is_refused():
    scene = Scene().matched(TRIANGLE)
    scene.decide("a", "b", "match")
    one, other = scene.question("b", "c"), scene.question("a", "c")
    scene.campaign.tasks.update(holder=None)
    at_once(lambda: scene.answer(one, "match"), lambda: scene.answer(other, "distinct", scene.teammate))
    assert Label.objects.count() == 2


@pytest.mark.parametrize("second", ["match", "distinct"])
@pytest.mark.usefixtures("every_question")
def test_a_pair_that_earlier_answers_settle_closes_itself_and_opens_again_with_their_undo(scene, second):
    scene.matched(TRIANGLE)
    scene.decide("a", "b", "match")
    assert "Nothing left to review" in text(scene.decide("b", "c", second))
    assert scene.question("a", "c")["task"].outcome == "settled"
    scene.undo()
    work()
    assert keys(scene.ask(scene.teammate)) == ("a", "c")


def test_the_overview_tells_of_answers_that_no_worker_has_applied(matched):
    matched.answer(matched.ask(), "match")
    assert "1 answer is not in the entities" in text(matched.owner.get(matched.url("campaign")))
    work()
    assert "not in the entities" not in text(matched.owner.get(matched.url("campaign")))
