"""Delete the derived rows that nothing can read any more. docs/failures.md lists who reads what.

Any number of workers may do this at once, beside any other work.
"""

from datetime import datetime, timedelta
from typing import Any

from django.contrib.sessions.models import Session
from django.db.models import Exists, Max, OuterRef, Q, QuerySet
from django.db.models.deletion import get_candidate_relations_to_delete
from django.utils import timezone

from matching.cluster import REVIEW
from stewardship.campaigns.models import Campaign
from stewardship.entities.models import Departure, Generation, GoldenRecord, Membership
from stewardship.jobs.models import Job, Step
from stewardship.relations.models import Suggestion
from stewardship.review.models import Outcome, Priority, Queue, Reason, State, Task
from stewardship.runs.models import SAME_PAIR, Pair, Publication
from stewardship.storage.rows import change_in_batches, delete_unreferenced, short_transaction, unguarded, write_batches

TIME_TO_READ = timedelta(hours=1)
"""A page, an export or a worker keeps to the generation that it began with, while later ones are published."""
_COST_OF_A_CASCADE = 10
"""The ORM loads each row that it deletes, and looks for what points at it."""


def delete_dead_rows(campaign: Campaign) -> None:
    long_ago = timezone.now() - TIME_TO_READ
    oldest = _oldest_generation_in_use(campaign, long_ago)
    ended = {"campaign": campaign, "until__lte": oldest}
    delete_unreferenced(Pair.objects.filter(**ended), unguarded)
    delete_unreferenced(Suggestion.objects.filter(**ended), unguarded)
    delete_unreferenced(Departure.objects.filter(**ended), unguarded)
    _join_spans(campaign, Membership.objects.filter(**ended))
    # The change feed reads when each golden row began and ended, and nothing else of it.
    with_values = GoldenRecord.objects.filter(**ended).exclude(surviving_values="")
    change_in_batches(with_values, lambda some: some.update(surviving_values=""), unguarded)
    change_in_batches(_dead_tasks(campaign, long_ago), _delete, campaign.lock, _COST_OF_A_CASCADE)


def delete_forgotten_jobs() -> None:
    """Delete the ended jobs that no row points at, since no page leads to them."""
    ended = Job.objects.filter(ended_at__lt=timezone.now() - TIME_TO_READ)
    change_in_batches(_unreferenced(ended, but_by=Step), _delete, unguarded, _COST_OF_A_CASCADE)


def delete_expired_sessions() -> None:
    expired = Session.objects.filter(expire_date__lt=timezone.now())
    for keys in write_batches(list(expired.values_list("pk", flat=True))):
        with short_transaction(unguarded):
            expired.filter(pk__in=keys).delete()


def _oldest_generation_in_use(campaign: Campaign, long_ago: datetime) -> int:
    """The generation that was current at `long_ago`. A run's counts from when it was published, not written."""
    published = Generation.objects.filter(campaign=campaign, number__lte=Publication.of(campaign).generation)
    by_then = published.filter(Q(run=None) | Q(run__published_at__lt=long_ago), at__lt=long_ago)
    return by_then.aggregate(number=Max("number"))["number"] or 0


def _join_spans(campaign: Campaign, ended: QuerySet[Membership]) -> None:
    """Join each crosswalk row to a successor that differs only in its score. History needs only joins and changes."""
    same = {name: OuterRef(name) for name in ("record", "version", "entity_id")}
    continued = ended.filter(Exists(Membership.objects.filter(**same, since=OuterRef("until"))))

    def join(some: QuerySet[Any]) -> None:
        spans: dict[tuple[int, int], list[int]] = {}
        rows = list(some.values_list("pk", "until", "since", "record"))
        for _, until, since, record in rows:
            spans.setdefault((until, since), []).append(record)
        Membership.objects.filter(pk__in=[row[0] for row in rows]).delete()
        # The latest first, so that the surviving row reaches back over a whole chain.
        for (until, since), records in sorted(spans.items(), reverse=True):
            Membership.objects.filter(record__in=records, since=until).update(since=since)

    change_in_batches(continued, join, lambda: Publication.locked(campaign), rows_each=2)


def _dead_tasks(campaign: Campaign, long_ago: datetime) -> QuerySet[Task]:
    """The generated tasks that no list shows and nobody has touched. They can be generated again."""
    in_band = Exists(Pair.objects.filter(**SAME_PAIR, band=REVIEW))
    unlisted = Q(~in_band, queue=Queue.REVIEW, reason=Reason.DOUBTFUL, state=State.NEW)
    if _is_idle(campaign, long_ago):
        # A withdrawn task has lost its holder, and could be on a steward's screen.
        machine_made = ~Q(reason=Reason.ASKED) | Q(queue__in=[Queue.TEACHING, Queue.AUDIT])
        unlisted |= Q(machine_made, outcome=Outcome.WITHDRAWN)
    untouched = {"assignee": None, "holder": None, "due": None, "priority": Priority.NORMAL, "after_decision": 0}
    return _unreferenced(campaign.tasks.filter(unlisted, **untouched), but_by=Task)


def _is_idle(campaign: Campaign, since: datetime) -> bool:
    jobs = Job.objects.filter(Q(ended_at=None) | Q(ended_at__gte=since), serial_queue=campaign.serial_queue)
    return not (jobs.exists() or campaign.actions.filter(at__gte=since).exists())


def _unreferenced(rows: QuerySet[Any], but_by: type) -> QuerySet[Any]:
    relations: Any = get_candidate_relations_to_delete(rows.model._meta)
    for relation in relations:
        if relation.related_model is not but_by:
            referrers = relation.related_model._base_manager.filter(**{relation.field.name: OuterRef("pk")})
            rows = rows.filter(~Exists(referrers))
    return rows


def _delete(rows: QuerySet[Any]) -> None:
    rows.delete()
