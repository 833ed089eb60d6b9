"""Which tasks wait, and handing each to one person at a time."""

from collections.abc import Sequence
from datetime import timedelta

from django.core.cache import cache
from django.db import transaction
from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from matching.cluster import REVIEW
from stewardship.accounts.models import User
from stewardship.campaigns.models import Campaign
from stewardship.review.closure import close_tasks
from stewardship.review.models import OPEN, PAIR_QUEUES, Answer, Outcome, Queue, Reason, Skip, State, Task
from stewardship.review.questions import Question, question_of
from stewardship.runs.models import SAME_PAIR, Pair, Publication

VALIDATION = "validation"
"""The name of a virtual queue, which holds the tasks of all the others that wait for a validator."""
_COUNTED_EXACTLY, _SECONDS_REMEMBERED = 2_000, 30
_FOLLOWS_BAND = Q(queue=Queue.REVIEW, reason=Reason.DOUBTFUL, state__in=OPEN)


def current(publication: Publication) -> QuerySet[Task]:
    """A campaign's tasks, without the unanswered pairs that an earlier run doubted and the published one does not."""
    return Task.objects.filter(~_FOLLOWS_BAND | _in_band(publication), campaign=publication.campaign_id)


def _in_band(publication: Publication) -> Exists:
    return Exists(Pair.objects.at(publication.generation).filter(**SAME_PAIR, band=REVIEW))


def waiting(publication: Publication, queue: str = Queue.REVIEW) -> QuerySet[Task]:
    return current(publication).filter(_waits_in(queue))


def _waits_in(queue: str) -> Q:
    return Q(state=State.TO_VALIDATE) if queue == VALIDATION else Q(state__in=OPEN, queue=queue)


def backlog(publication: Publication) -> dict[str, int]:
    """How many tasks wait in each queue."""
    counts = dict.fromkeys([*Queue.values, VALIDATION], 0)
    tasks = Task.objects.filter(campaign=publication.campaign_id, state__in=[*OPEN, State.TO_VALIDATE])
    for state, queue, count in tasks.values_list("state", "queue").annotate(count=Count("*")):
        counts[VALIDATION if state == State.TO_VALIDATE else queue] += count

    def overtaken() -> int:
        return tasks.filter(_FOLLOWS_BAND, ~_in_band(publication)).count()

    # Checking each of a long queue's pairs would take longer than the rest of an answer, and few ever leave the band.
    name = f"overtaken-{publication.pk}-{publication.run_id}"
    is_long = counts[Queue.REVIEW] > _COUNTED_EXACTLY and not publication.incoming_id
    counts[Queue.REVIEW] -= (cache.get_or_set(name, overtaken, _SECONDS_REMEMBERED) or 0) if is_long else overtaken()
    return counts


def take_next(publication: Publication, user: User, queue: str = Queue.REVIEW) -> Question | None:
    """Lease the next task to a user: one that they hold, else the first assigned to them, else the pool's first."""
    passed = Exists(Skip.objects.filter(task=OuterRef("pk"), user=user))
    answered = Exists(Answer.objects.filter(task=OuterRef("pk"), by=user, is_standing=True))
    # Asked as a value, not with EXISTS, for which PostgreSQL would list the whole band before looking at one task.
    band = Subquery(Pair.objects.at(publication.generation).filter(**SAME_PAIR).values("band")[:1])
    tasks = Task.objects.alias(band=band).filter(~_FOLLOWS_BAND | Q(band=REVIEW), campaign=publication.campaign_id)
    tasks = tasks.filter(_waits_in(queue), ~passed, ~answered, free_for(user))
    pool, due = tasks.filter(assignee=None), F("due").asc(nulls_last=True)
    held = list(Task.objects.filter(holder=user).values_list("pk", flat=True))
    states, today = [State.TO_VALIDATE] if queue == VALIDATION else OPEN[::-1], timezone.localdate()

    # Checking that any task exists costs a tenth of asking for the first one, and mostly there is none.
    def has_any(state: str) -> bool:
        return Task.objects.filter(campaign=publication.campaign_id, state=state).exists()

    places = [tasks.filter(Q(assignee=None) | Q(assignee=user), pk__in=held).order_by("-held_until")] if held else []
    if Task.objects.filter(assignee=user).exists():
        places.append(tasks.filter(assignee=user).order_by("-priority", due, "-rank", "pk"))
    if Task.objects.filter(campaign=publication.campaign_id, due__lte=today).exists():
        places.append(pool.filter(due__lte=today).order_by("-priority", due, "-rank", "pk"))
    by_state = [pool.filter(state=one).order_by("-priority", "-rank", "pk") for one in states if has_any(one)]
    while task := next(filter(None, (place.first() for place in places)), None) or _most_urgent(by_state):
        question = question_of(task, publication)
        if take(task, user, publication.campaign, is_askable=question is not None):
            return question
    return None


def _most_urgent(places: Sequence[QuerySet[Task]]) -> Task | None:
    """The task of highest priority among the first of each query.

    Each state has its own query, because the index orders the tasks of one state and not those of several.
    """
    return max(filter(None, (place.first() for place in places)), key=lambda task: task.priority, default=None)


@transaction.atomic
def take(task: Task, user: User, campaign: Campaign, *, is_askable: bool = True) -> bool:
    """Lease a task to a user, and return whether that succeeded. Of two people at once, only one does.

    A task that needs no answer any more is closed instead.
    """
    unchanged = Task.objects.filter(pk=task.pk, state=task.state)
    if not is_askable:
        unchanged.update(state=State.RESOLVED, outcome=Outcome.WITHDRAWN, holder=None, held_until=None)
        return False
    campaign.lock()
    if close_tasks(unchanged):
        return False
    lease = timezone.now() + timedelta(minutes=campaign.lease_minutes)
    mine = unchanged.filter(free_for(user), assignee=task.assignee_id)
    return bool(mine.update(holder=user, held_until=lease))


def free_for(user: User) -> Q:
    """The condition that nobody else holds a task, or a task about the same pair in another queue."""
    others = Task.objects.filter(**SAME_PAIR, queue__in=PAIR_QUEUES, held_until__gte=timezone.now())
    own_lease = Q(held_until=None) | Q(held_until__lt=timezone.now()) | Q(holder=user)
    return own_lease & ~Q(Exists(others.exclude(holder=user)))
