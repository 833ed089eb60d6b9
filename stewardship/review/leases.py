"""Hand each task to one person at a time, without the campaign's lock.

A conditional update gives a task to one of the people who want it. Two tasks can also ask the same thing, as a pair and
its group do. So whoever takes a task looks at the others' leases once their own is committed, and gives way to any that
overlaps. Of two who come together, at least one sees the other.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Exists, F, OrderBy, OuterRef, Q, QuerySet
from django.utils import timezone

from stewardship.accounts.models import User
from stewardship.campaigns.models import Campaign
from stewardship.review.closure import close_tasks, is_settled
from stewardship.review.models import OPEN, Answer, Outcome, Queue, Skip, State, Task
from stewardship.review.questions import Question, question_of
from stewardship.review.queue import VALIDATION, first_waiting
from stewardship.runs.models import Publication

AHEAD = timedelta(minutes=2)
"""How long a task is held that has been fetched ahead, and is not yet on the screen."""
_RELEASED = {"holder": None, "held_until": None}


@dataclass(frozen=True)
class Leases:
    """A campaign's leases, as one user sees them. There are a few for each steward."""

    own: dict[int, Task]
    """With those that have lapsed, and that nobody has taken since."""
    others: list[Task]

    @classmethod
    def of(cls, campaign_id: int, user: User) -> "Leases":
        # A range on the holder, with no campaign beside it, makes both databases use the holders' index.
        held = Task.objects.filter(Q(holder=user) | Q(held_until__gte=timezone.now()), holder__gt=0)
        ours = [task for task in held if task.campaign_id == campaign_id]
        own = {task.pk: task for task in ours if task.holder_id == user.pk}
        return cls(own, [task for task in ours if task.pk not in own])

    def in_the_way_of(self, task: Task) -> Task | None:
        """The task that another steward holds, if it is this one or asks about one of the same pairs."""
        return next((other for other in self.others if _overlap(task, other)), None)


def _overlap(one: Task, other: Task) -> bool:
    return one.pk == other.pk or len({*(one.records or one.ends)}.intersection(other.records or other.ends)) > 1


def take_next(
    publication: Publication,
    user: User,
    queue: str = Queue.REVIEW,
    *,
    besides: Collection[int] = (),
    among: Q | None = None,
) -> Question | None:
    """Lease the next task to a user: one that they hold, else the first assigned to them, else the pool's first.

    `among` is a condition on tasks that narrows the queue. `besides` are the ids of the tasks that the user has before
    them already, which they `keep`. The task is then one fetched ahead: it is held only for `AHEAD`, until it comes
    among the `besides` of a later call, and if possible it is one that the answers to those cannot settle.
    """
    campaign, leases = publication.campaign, Leases.of(publication.campaign_id, user)
    _keep(besides, user, campaign, leases)
    until = timezone.now() + (min(AHEAD, _full_lease(campaign)) if besides else _full_lease(campaign))
    passed = Exists(Skip.objects.filter(task=OuterRef("pk"), user=user))
    answered = Exists(Answer.objects.filter(task=OuterRef("pk"), by=user, is_standing=True))
    tried, own = set(besides), leases.own.keys() - set(besides)
    for wanted in _preferences(besides, campaign, leases):
        suits = ~passed & ~answered & wanted & (among or Q())
        while task := _first(publication, user, queue, suits & ~_taken(tried, leases), own - tried):
            tried.add(task.pk)
            if leases.in_the_way_of(task):
                continue
            question = question_of(task, publication)
            if question is None:
                _unchanged(task).update(state=State.RESOLVED, outcome=Outcome.WITHDRAWN, **_RELEASED)
            elif not _has_closed(question):
                if hold(task, user, until):
                    return question
                leases = Leases.of(campaign.pk, user)
    return None


def keep(task_ids: Collection[int], user: User, campaign: Campaign) -> set[int]:
    """Give the full lease to tasks that were fetched ahead and are now on screen. Returns those still the user's."""
    return _keep(task_ids, user, campaign, Leases.of(campaign.pk, user))


def release(task_ids: Collection[int], user: User) -> None:
    """Give up a user's leases on these tasks."""
    Task.objects.filter(pk__in=task_ids, holder=user).update(**_RELEASED)


def hold(task: Task, user: User, until: datetime) -> bool:
    """Lease a task to a user, and return whether that succeeded. A lease that they have is never shortened."""
    now = timezone.now()
    was_held = is_held_by(task, user)
    if was_held and task.held_until and task.held_until >= until:
        return True
    is_free = Q(held_until=None) | Q(held_until__lt=now) | Q(holder=user)
    if not _unchanged(task).filter(is_free, assignee=task.assignee_id).update(holder=user, held_until=until):
        return False
    task.holder_id, task.held_until = user.pk, until
    return was_held or not give_way(task, user)


def give_way(task: Task, user: User) -> bool:
    """Give up a new lease if another steward's overlaps it, and return whether one does.

    After a `hold` inside a transaction, call it again once that has committed.
    """
    if not Leases.of(task.campaign_id, user).in_the_way_of(task):
        return False
    release([task.pk], user)
    task.holder_id = task.held_until = None
    return True


def is_held_by(task: Task, user: User) -> bool:
    return task.holder_id == user.pk and task.held_until is not None and task.held_until >= timezone.now()


def _full_lease(campaign: Campaign) -> timedelta:
    return timedelta(minutes=campaign.lease_minutes)


def _keep(task_ids: Collection[int], user: User, campaign: Campaign, leases: Leases) -> set[int]:
    now, kept = timezone.now(), set[int]()
    for task in (leases.own[pk] for pk in task_ids if pk in leases.own):
        has_time = task.held_until is not None and task.held_until > now + AHEAD
        if has_time or hold(task, user, now + _full_lease(campaign)):
            kept.add(task.pk)
    return kept


def _preferences(besides: Collection[int], campaign: Campaign, leases: Leases) -> Iterator[Q]:
    """Conditions to try in turn: first for a task that shares no record and no group with those shown, then for any."""
    shown = [leases.own[pk] for pk in besides if pk in leases.own]
    if len(shown) < len(besides):
        # One that has been withdrawn can still be answered, and the pair that took its place is the likeliest settled.
        shown = list(campaign.tasks.filter(pk__in=besides))
    if shown:
        records = {record for task in shown for record in task.records or task.ends}
        groups = {task.group_id for task in shown if task.group_id}
        yield ~(Q(left__in=records) | Q(right__in=records) | Q(group__in=groups))
    yield Q()


def _taken(tried: Collection[int], leases: Leases) -> Q:
    """The tasks that need not be looked at. A group whose pair is held shows only when it has been read."""
    taken = Q(pk__in=[*tried, *(task.pk for task in leases.others)])
    for records in (task.records for task in leases.others if task.records):
        taken |= Q(left__in=records, right__in=records) & ~Q(left=F("right"))
    return taken


def _first(publication: Publication, user: User, queue: str, suits: Q, own: Collection[int]) -> Task | None:
    def first(where: Q, *order: str | OrderBy, state: str | None = None) -> Task | None:
        return first_waiting(publication, queue, state).filter(where, suits).order_by(*order).first()

    pool, campaign = Q(assignee=None), publication.campaign
    if own and (task := first((pool | Q(assignee=user)) & Q(pk__in=own), "-held_until")):
        return task
    states, today = [State.TO_VALIDATE] if queue == VALIDATION else OPEN[::-1], timezone.localdate()
    # Checking that any task exists costs a tenth of asking for the first one, and mostly there is none.
    ours = Task.objects.filter(campaign=campaign.pk)
    probes = [Task.objects.filter(assignee=user), ours.filter(due__lte=today), *(ours.filter(state=s) for s in states)]
    has_own, has_due, *has_state = Campaign.objects.values_list(*map(Exists, probes)).get(pk=campaign.pk)
    by_date = ("-priority", F("due").asc(nulls_last=True), "-rank", "pk")
    if has_own and (task := first(Q(assignee=user), *by_date)):
        return task
    if has_due and (task := first(pool & Q(due__lte=today), *by_date)):
        return task
    # Each state has its own query, because the index orders the tasks of one state and not those of several.
    present = (state for state, has_any in zip(states, has_state, strict=True) if has_any)
    firsts = (first(pool, "-priority", "-rank", "pk", state=state) for state in present)
    return max(filter(None, firsts), key=lambda one: one.priority, default=None)


def _has_closed(question: Question) -> bool:
    """Close a task that answers have settled since a worker last looked. Only that rare case takes the lock."""
    task = question.task
    if not (task.is_pair and is_settled(task, question.label, question.known)):
        return False
    with transaction.atomic():
        question.publication.campaign.lock()
        return bool(close_tasks(_unchanged(task)))


def _unchanged(task: Task) -> QuerySet[Task]:
    return Task.objects.filter(pk=task.pk, state=task.state)
