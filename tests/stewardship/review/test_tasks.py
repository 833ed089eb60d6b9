from collections import Counter
from datetime import timedelta

import pytest
from django.utils import timezone

from stewardship.labels.models import Label
from tests.stewardship.browser_forms import form_with
from tests.stewardship.scene import text, work


@pytest.fixture
def busy(scene):
    lines = [
        f"{n}{side},Firm {name},{n} Long Road,Town {n},{phone}\n"
        for n, name in enumerate("UVWXYZ")
        for side, phone in (("a", ""), ("b", "0113 496 0120"))
    ]
    return scene.matched_copy("id,name,street,city,phone\n" + "".join(lines))


def change(scene, doing, tasks=None, client=None, query="", **more):
    """Without `tasks`, all that the filter finds."""
    rows = scene.owner.get(scene.url("tasks") + "?state=any").context["rows"]
    sent = {"do": doing, "priority": 0, **more} | {f"seen-{row.task.pk}": row.seen for row in rows}
    sent |= {"all": "on"} if tasks is None else {"task": [task.pk for task in tasks]}
    response = (client or scene.owner).post(scene.url("tasks") + query, sent, follow=True)
    work()
    return response


def listed(scene, **filters):
    return sorted(row.task.left.key for row in scene.steward.get(scene.url("tasks"), filters).context["rows"])


def task(scene, n):
    return scene.question(f"{n}a", f"{n}b")["task"]


@pytest.mark.services
def test_tasks_are_shared_out_until_the_backlogs_are_even(busy):
    change(busy, "assign", [task(busy, 0), task(busy, 1)], people=[busy.steward.user.pk])
    change(busy, "assign", query="?assignee=(nobody)", people=[busy.steward.user.pk, busy.teammate.user.pk])
    assert Counter(busy.campaign.tasks.values_list("assignee__username", flat=True)) == {"steward": 3, "teammate": 3}


def test_an_assigned_task_comes_first_for_its_assignee_and_is_nobody_elses(busy):
    change(busy, "assign", [task(busy, 4)], people=[busy.teammate.user.pk])
    assert "has been assigned to teammate" in text(busy.decide("4a", "4b", "match"))
    assert busy.ask(busy.teammate)["task"] == task(busy, 4)


def test_an_outsider_cannot_be_given_tasks(busy):
    assert "valid choice" in text(change(busy, "assign", people=[busy.outsider.user.pk]))
    assert not busy.campaign.tasks.exclude(assignee=None)


def test_the_tasks_of_someone_who_leaves_go_back_to_the_pool(busy):
    change(busy, "assign", people=[busy.teammate.user.pk])
    assert busy.ask() is None
    busy.owner.post(busy.url("remove-person", busy.campaign.members.get(user=busy.teammate.user).pk))
    assert busy.ask()


@pytest.mark.services
def test_overdue_and_urgent_tasks_come_first(busy):
    change(busy, "priority", [task(busy, 3)], priority=1)
    assert busy.ask()["task"] == task(busy, 3)
    change(busy, "due", [task(busy, 5)], due=timezone.localdate() - timedelta(days=1))
    assert busy.ask(busy.teammate)["task"] == task(busy, 5)
    assert listed(busy, overdue="on") == ["5a"]
    assert listed(busy, priority="high") == ["3a"]
    assert "Overdue 1" in text(busy.owner.get(busy.url("dashboard")))


@pytest.mark.services
def test_the_list_is_searched_by_value_and_by_comment(busy):
    busy.steward.post(busy.url("comment", task(busy, 1).pk), {"text": "Ask <i>finance</i>"})
    assert listed(busy, q="firm x") == ["3a"]
    assert listed(busy, q="FINANCE") == ["1a"]
    assert "Ask <i>finance</i>" in text(busy.teammate.get(busy.url("task", task(busy, 1).pk)))


@pytest.mark.services
def test_a_bulk_decision_undoes_as_one(busy):
    change(busy, "match", [task(busy, n) for n in range(4)], busy.steward)
    assert (len(busy.groups()), listed(busy)) == (4, ["4a", "5a"])
    busy.undo_last()
    assert (busy.groups(), len(listed(busy))) == ([], 6)


def test_a_bulk_decision_with_one_task_that_is_taken_records_nothing(busy):
    taken = busy.ask(busy.teammate)["task"]
    response = change(busy, "match", busy.campaign.tasks.all(), busy.steward)
    assert f"Nothing was recorded, because of task {taken.pk}" in text(response)
    assert not Label.objects.exists()


@pytest.mark.services
def test_a_reopened_task_keeps_its_label_until_the_new_answer(busy):
    busy.decide("0a", "0b", "match")
    change(busy, "reopen", [task(busy, 0)])
    assert (listed(busy, state="reopened"), busy.groups()) == (["0a"], ["0a+0b"])
    busy.decide("0a", "0b", "distinct", busy.teammate)
    assert (listed(busy, state="resolved"), busy.groups()) == (["0a"], [])


def test_one_task_is_changed_from_its_page_and_the_change_is_logged(busy):
    sent = {"assignee": busy.steward.user.pk, "priority": -1, "due": "2031-05-04"}
    busy.owner.post(busy.url("change-task", task(busy, 2).pk), sent)
    changed = task(busy, 2)
    assert (changed.assignee, changed.priority, str(changed.due)) == (busy.steward.user, -1, "2031-05-04")
    assert f"Assigned task {changed.pk}" in text(busy.steward.get(busy.url("log")))


@pytest.mark.services
@pytest.mark.parametrize(
    ("doing", "told"),
    [("assign", "its assignee is now steward"), ("priority", "its priority is now high"), ("due", "now 2031-05-04")],
)
def test_a_task_page_that_was_left_open_wipes_nothing(busy, doing, told):
    def opened():
        return form_with(busy.owner.get(busy.url("task", task(busy, 2).pk)), "assignee")

    def stored():
        return busy.campaign.tasks.values("assignee", "priority", "due").get(pk=task(busy, 2).pk)

    form = opened()
    change(busy, doing, [task(busy, 2)], people=[busy.steward.user.pk], priority=1, due="2031-05-04")
    meanwhile = stored()
    assert told in text(form.send(busy.owner, {"priority": -1}, follow=True))
    assert stored() == meanwhile
    opened().send(busy.owner, {"priority": -1})
    assert stored() == meanwhile | {"priority": -1}


def test_a_page_that_showed_an_earlier_answer_does_not_reopen_a_later_one(busy):
    busy.decide("0a", "0b", "match")
    form = form_with(busy.owner.get(busy.url("task", task(busy, 0).pk)), "reopen")
    change(busy, "reopen", [task(busy, 0)])
    busy.decide("0a", "0b", "distinct", busy.teammate)
    assert "its number of answers is now 2" in text(form.send(busy.owner, {"reopen": ""}, follow=True))
    assert task(busy, 0).state == "resolved"
