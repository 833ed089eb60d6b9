from datetime import timedelta

import pytest
from django.db.models import Q
from django.utils import timezone

from stewardship.campaigns.access import access_to
from stewardship.labels.decisions import Refused
from stewardship.review import answers, leases
from stewardship.review.leases import keep, release, take_next
from stewardship.review.models import Queue, Task
from stewardship.review.replies import GroupReply, PairReply
from stewardship.runs.models import Publication
from tests.stewardship.review.test_answers import at_once
from tests.stewardship.review.test_queue import RULES
from tests.stewardship.scene import Scene

# a, hub and b are a group, in which hub scores 0.8 with each of the others. x and y score 0.7.
RECORDS = """id,code,note
a,bbaaaaaaaa,
hub,aaaaaaaaaa,
b,aaaaaaaacc,
x,zzzzzzzzzz,
y,zzzzzzzwww,
"""


@pytest.fixture
def grouped(scene):
    return scene.matched_copy(RECORDS, RULES)


def take(scene, client, queue=Queue.REVIEW, **how):
    return take_next(Publication.of(scene.campaign), client.user, queue, **how)


def keys(question):
    return question and " ".join(sorted(member.record.key for member in question.members))


def let_pass(**time):
    for task in Task.objects.exclude(held_until=None):
        Task.objects.filter(pk=task.pk).update(held_until=task.held_until - timedelta(**time))


def test_the_task_fetched_ahead_is_one_that_the_present_answer_cannot_settle_while_there_is_one(grouped):
    shown = [take(grouped, grouped.steward)]
    for _ in range(3):
        shown.append(take(grouped, grouped.steward, besides=[one.task.pk for one in shown]))
    assert list(map(keys, shown)) == ["a hub", "x y", "b hub", None]
    assert take(grouped, grouped.teammate) is None


@pytest.mark.services
def test_a_task_fetched_ahead_soon_goes_to_others_and_the_one_on_screen_does_not(grouped):
    shown = take(grouped, grouped.steward)
    ahead = take(grouped, grouped.steward, besides=[shown.task.pk])
    only_those = Q(pk__in=[shown.task.pk, ahead.task.pk])
    let_pass(minutes=1)
    assert take(grouped, grouped.teammate, among=only_those) is None
    let_pass(minutes=2)
    assert keys(take(grouped, grouped.teammate, among=only_those)) == "x y"
    assert keep([shown.task.pk, ahead.task.pk], grouped.steward.user, grouped.campaign) == {shown.task.pk}


def test_a_task_fetched_ahead_gets_the_full_lease_once_it_is_on_screen(grouped):
    first = take(grouped, grouped.steward)
    second = take(grouped, grouped.steward, besides=[first.task.pk])
    release([first.task.pk], grouped.steward.user)
    take(grouped, grouped.steward, besides=[second.task.pk])
    let_pass(minutes=grouped.campaign.lease_minutes - 1)
    assert take(grouped, grouped.teammate, among=Q(pk=second.task.pk)) is None
    assert keys(take(grouped, grouped.steward)) == "x y"


def test_a_task_that_was_withdrawn_on_screen_still_keeps_its_neighbours_from_being_fetched_ahead(grouped):
    shown = take(grouped, grouped.steward)
    Task.objects.filter(pk=shown.task.pk).update(state="resolved", outcome="withdrawn", holder=None, held_until=None)
    assert keys(take(grouped, grouped.steward, besides=[shown.task.pk])) == "x y"


def test_a_filter_passes_over_even_a_task_that_the_steward_holds(grouped):
    assert keys(take(grouped, grouped.steward)) == "a hub"
    assert keys(take(grouped, grouped.steward, among=Q(score__lt=7500))) == "x y"
    assert take(grouped, grouped.steward, among=Q(score__lt=100)) is None


@pytest.mark.services
def test_nobody_gets_or_answers_a_pair_whose_group_another_steward_holds(grouped):
    assert keys(take(grouped, grouped.steward, Queue.GROUPS)) == "a b hub"
    assert keys(take(grouped, grouped.teammate)) == "x y"
    assert take(grouped, grouped.owner) is None
    pair = grouped.question("a", "hub")
    reply = PairReply("match", list(map(int, pair["seen"].split())))
    with pytest.raises(Refused, match="open on another screen"):
        answers.decide(pair["task"], reply, access_to(grouped.campaign.pk, grouped.teammate.user))
    assert keys(take(grouped, grouped.steward)) == "a hub"


@pytest.mark.services
def test_nobody_gets_or_answers_a_group_of_which_another_steward_holds_a_pair(grouped):
    group = take(grouped, grouped.teammate, Queue.GROUPS)
    let_pass(hours=1)
    assert keys(take(grouped, grouped.steward)) == "a hub"
    assert take(grouped, grouped.teammate, Queue.GROUPS) is None
    assert keep([group.task.pk], grouped.teammate.user, grouped.campaign) == set()
    with pytest.raises(Refused, match="open on another screen"):
        answers.decide(group.task, GroupReply([group.seen]), access_to(grouped.campaign.pk, grouped.teammate.user))
    assert keys(take(grouped, grouped.owner)) == "b hub"


def test_an_undo_gives_back_no_pair_whose_group_another_steward_has_taken(grouped):
    access, pair = access_to(grouped.campaign.pk, grouped.steward.user), take(grouped, grouped.steward)
    action = answers.decide(pair.task, PairReply("unsure", pair.seen), access)
    group = take(grouped, grouped.teammate, Queue.GROUPS)
    assert answers.undo(action, access) == [pair.task]
    assert list(Task.objects.filter(held_until__gt=timezone.now())) == [group.task]


def test_whoever_finds_the_group_taken_while_they_took_its_pair_gives_way(grouped, monkeypatch):
    def take_the_group_meanwhile(*_):
        monkeypatch.undo()
        assert take(grouped, grouped.teammate, Queue.GROUPS)
        return False

    monkeypatch.setattr(leases, "is_settled", take_the_group_meanwhile)
    assert keys(take(grouped, grouped.steward)) == "x y"
    assert Task.objects.filter(holder=grouped.steward.user).count() == 1


@pytest.mark.services
@pytest.mark.django_db(transaction=True)
def test_of_a_pair_and_its_group_taken_at_the_same_moment_at_most_one_is_held():
    scene = Scene().matched(RECORDS, RULES)
    for _ in range(10):
        Task.objects.update(holder=None, held_until=None)
        pair, group = at_once(lambda: take(scene, scene.steward), lambda: take(scene, scene.teammate, Queue.GROUPS))
        assert (keys(pair), keys(group)) in {("a hub", None), ("b hub", None), ("x y", None), ("x y", "a b hub")}
