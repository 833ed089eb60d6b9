"""Find what there is to tell. Every worker looks, and each event is told once."""

from datetime import datetime, timedelta
from typing import Any

import polars as pl
from django.db import transaction
from django.db.models import Count, QuerySet
from django.utils import timezone

from stewardship.campaigns.models import Campaign
from stewardship.databases.models import Write
from stewardship.entities.models import GoldenRecord
from stewardship.jobs.models import State
from stewardship.notices.announcements import announce
from stewardship.notices.models import Watch
from stewardship.review.models import State as TaskState
from stewardship.review.models import Task
from stewardship.review.queue import current
from stewardship.runs.models import Publication, Run
from stewardship.schedules.models import GRACE, Occurrence, Outcome, Schedule
from stewardship.sources.loads import held_among
from stewardship.sources.models import Load
from stewardship.storage.rows import read_rows

PAUSE = timedelta(minutes=1)
"""Changes and assignments are gathered for this long, so that each answer or batch is not a notice of its own."""
_RECENT = timedelta(days=2)
"""An older event is no news. Notices are kept for longer, so none is told again."""
_IN_USE = {"campaign__archived_at": None}


def find_events() -> None:
    now = timezone.now()
    _failures(now - _RECENT)
    _waits(now - _RECENT)
    _missed(now)
    watches = Watch.objects.in_bulk()
    for publication in Publication.objects.filter(**_IN_USE).select_related("campaign"):
        campaign = publication.campaign
        start = {"changes_told_at": now - PAUSE, "assigned_until": now - _RECENT}
        watch = watches.get(campaign.pk) or Watch.objects.get_or_create(campaign=campaign, defaults=start)[0]
        _changed_entities(publication, watch, now)
        _assigned_tasks(publication, watch, now)


def unresolved(publication: Publication) -> QuerySet[Task]:
    return current(publication).exclude(state=TaskState.RESOLVED)


def by_assignee(tasks: QuerySet[Task]) -> dict[str, Any]:
    """The number of tasks, and of each person's by user name."""
    counts = dict(tasks.values_list("assignee__username").annotate(count=Count("*")).order_by("assignee__username"))
    return {"count": sum(counts.values()), "assignees": {name: count for name, count in counts.items() if name}}


def _failures(since: datetime) -> None:
    failed = {"job__state": State.FAILED, "job__ended_at__gte": since}
    for load in Load.objects.filter(**failed, **_IN_USE).select_related("campaign", "job"):
        assert load.job
        announce(load.campaign, "load.failed", load.job_id, {"load": load.pk}, load.job.ended_at)
    for run in Run.objects.filter(**failed, **_IN_USE, purpose=Run.Purpose.MATCH).select_related("campaign", "job"):
        announce(run.campaign, "run.failed", run.job_id, {"run": run.number}, run.job.ended_at)
    writes = Write.objects.filter(**failed, destination__campaign__archived_at=None)
    for write in writes.select_related("destination__campaign", "job"):
        data = {"destination": write.destination_id}
        announce(write.destination.campaign, "write.failed", write.job_id, data, write.job.ended_at)
    for one in Occurrence.objects.filter(outcome=Outcome.FAILED, ended_at__gte=since, **_IN_USE).exclude(error=""):
        about = {"schedule": one.schedule_id, "occurrence": one.pk, "step": one.stage}
        announce(one.campaign, "schedule.failed", one.pk, about, one.ended_at)


def _waits(since: datetime) -> None:
    for load in held_among(Load.objects.filter(uploaded_at__gte=since, **_IN_USE)).select_related("campaign"):
        announce(load.campaign, "load.waiting", load.pk, {"load": load.pk, "risks": load.held_risks})
    ended = Run.objects.filter(purpose=Run.Purpose.MATCH, job__ended_at__gte=since, **_IN_USE)
    for run in ended.exclude(comparison={}).select_related("campaign"):
        announce(run.campaign, "run.waiting", run.pk, {"run": run.number} | run.regrouping)


def _missed(now: datetime) -> None:
    """A missed time is found before its schedule has caught up or after, under the same key."""

    def tell(campaign: Campaign, schedule_id: int, due_at: datetime | None, missed: int) -> None:
        assert due_at
        data = {"schedule": schedule_id, "due_at": due_at.astimezone(campaign.zone).isoformat(), "missed": missed}
        announce(campaign, "schedule.missed", f"{schedule_id} {due_at.timestamp():.0f}", data)

    for schedule in Schedule.objects.filter(next_at__lt=now - GRACE, **_IN_USE).select_related("campaign"):
        tell(schedule.campaign, schedule.pk, schedule.next_at, schedule.missed_by(now))
    late = Occurrence.objects.filter(missed__gt=0, started_at__gte=now - _RECENT, **_IN_USE)
    for one in late.select_related("campaign"):
        tell(one.campaign, one.schedule_id, one.due_at, one.missed)


def _changed_entities(publication: Publication, watch: Watch, now: datetime) -> None:
    told, latest = watch.generation, publication.generation
    if latest <= told or now < watch.changes_told_at + PAUSE:
        return
    rows = GoldenRecord.objects.filter(campaign=publication.campaign_id)
    begun = read_rows(rows.at(latest).filter(since__gt=told), entity_id=pl.String)
    ended = read_rows(rows.filter(since__lte=told, until__gt=told, until__lte=latest), entity_id=pl.String)
    changed = begun.join(ended, "entity_id", "semi").height
    counts = {"new": begun.height - changed, "changed": changed, "removed": ended.height - changed}
    with transaction.atomic():
        is_ours = Watch.objects.filter(pk=watch.pk, generation=told).update(generation=latest, changes_told_at=now)
        if is_ours and any(counts.values()):
            announce(publication.campaign, "entities.changed", latest, counts | {"cursor": f"{told + 1}-"})


def _assigned_tasks(publication: Publication, watch: Watch, now: datetime) -> None:
    # The last moments are left for the next time, since an assignment is stamped before it is committed.
    told, until = watch.assigned_until, now - PAUSE / 2
    if until < told + PAUSE:
        return
    data = by_assignee(assigned_between(publication, told, until))
    if data["count"]:
        with transaction.atomic():
            if Watch.objects.filter(pk=watch.pk, assigned_until=told).update(assigned_until=until):
                announce(publication.campaign, "tasks.assigned", until.isoformat(), data)


def assigned_between(publication: Publication, since: datetime, until: datetime) -> QuerySet[Task]:
    return unresolved(publication).filter(assigned_at__gt=since, assigned_at__lte=until).exclude(assignee=None)
