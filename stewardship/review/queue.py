"""Which tasks wait, and how many."""

from django.core.cache import caches
from django.db.models import Count, Exists, Q, QuerySet, Subquery

from matching.cluster import REVIEW
from stewardship.review.models import OPEN, Queue, Reason, State, Task
from stewardship.runs.models import SAME_PAIR, Pair, Publication

VALIDATION = "validation"
"""The name of a virtual queue, which holds the tasks of all the others that wait for a validator."""
_COUNTED_EXACTLY, _COUNTED_EXACTLY_ANYWAY, _SECONDS_REMEMBERED = 2_000, 100, 30
_FOLLOWS_BAND = Q(queue=Queue.REVIEW, reason=Reason.DOUBTFUL, state__in=OPEN)


def current(publication: Publication) -> QuerySet[Task]:
    """A campaign's tasks, without the unanswered pairs that an earlier run doubted and the published one does not."""
    return Task.objects.filter(~_FOLLOWS_BAND | _in_band(publication), campaign=publication.campaign_id)


def _in_band(publication: Publication) -> Exists:
    return Exists(Pair.objects.at(publication.generation).filter(**SAME_PAIR, band=REVIEW))


def waiting(publication: Publication, queue: str = Queue.REVIEW) -> QuerySet[Task]:
    return current(publication).filter(_waits_in(queue))


def first_waiting(publication: Publication, queue: str, state: str | None = None) -> QuerySet[Task]:
    """The same tasks as `waiting`, for a query that reads only the first few.

    The index orders the tasks of one `state`. Beside a list of states, SQLite would sort them all.
    """
    # Asked as a value, not with EXISTS, for which PostgreSQL would list the whole band before looking at one task.
    band = Subquery(Pair.objects.at(publication.generation).filter(**SAME_PAIR).values("band")[:1])
    tasks = Task.objects.filter(_waits_in(queue, state), campaign=publication.campaign_id)
    if queue != Queue.REVIEW:
        return tasks
    return tasks.alias(band=band).filter(~Q(reason=Reason.DOUBTFUL) | Q(band=REVIEW))


def _waits_in(queue: str, state: str | None = None) -> Q:
    if queue == VALIDATION:
        return Q(state=State.TO_VALIDATE)
    return Q(state=state, queue=queue) if state else Q(state__in=OPEN, queue=queue)


def backlog(publication: Publication, *, roughly: bool = False) -> dict[str, int]:
    """How many tasks wait in each queue. `roughly` is for the count that follows each answer."""
    counts = dict.fromkeys([*Queue.values, VALIDATION], 0)
    tasks = Task.objects.filter(campaign=publication.campaign_id, state__in=[*OPEN, State.TO_VALIDATE])
    for state, queue, count in tasks.values_list("state", "queue").annotate(count=Count("*")):
        counts[VALIDATION if state == State.TO_VALIDATE else queue] += count

    def overtaken() -> int:
        return tasks.filter(_FOLLOWS_BAND, ~_in_band(publication)).count()

    # Checking each of a long queue's pairs would take longer than the rest of an answer, and few ever leave the band.
    name = f"overtaken-{publication.pk}-{publication.run_id}"
    most = _COUNTED_EXACTLY_ANYWAY if roughly else _COUNTED_EXACTLY
    is_long = counts[Queue.REVIEW] > most and not publication.incoming_id
    cache = caches["process"]
    counts[Queue.REVIEW] -= (cache.get_or_set(name, overtaken, _SECONDS_REMEMBERED) or 0) if is_long else overtaken()
    return counts
