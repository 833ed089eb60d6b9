"""Take an occurrence through its stages. Each begins only when the one before has wholly succeeded."""

from collections.abc import Callable, Iterable

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from matching.core import InputError
from stewardship.databases.destinations import start_writes
from stewardship.databases.extracts import start_loads
from stewardship.databases.models import Write
from stewardship.jobs.models import UNFINISHED, Job, State
from stewardship.jobs.scheduler import queue_locked
from stewardship.runs.lifecycle import held_run, is_current, start_scheduled_run
from stewardship.runs.models import Publication
from stewardship.schedules.models import OPEN, Occurrence, Outcome, Stage
from stewardship.sources.models import Load, Preview
from stewardship.sources.previews import delete_previews

_WORST_FIRST = (Outcome.GOING, Outcome.FAILED, Outcome.CANCELLED, Outcome.OVERTAKEN, Outcome.WAITING, Outcome.DONE)


def advance(seen: Occurrence) -> Occurrence:
    """Begin whichever stages can begin, and return the occurrence as it then stands."""
    if seen.stage and seen.outcome == _outcome_of_stage(seen):
        return seen
    with queue_locked(seen.campaign.serial_queue):
        occurrence = Occurrence.objects.filter(pk=seen.pk).select_related("campaign").first()
        if occurrence is None:
            seen.outcome = Outcome.CANCELLED
            return seen
        if occurrence.outcome in OPEN:
            outcome = _outcome_of_stage(occurrence)
            while outcome == Outcome.DONE and occurrence.stage != occurrence.stages[-1]:
                outcome = _begin_next(occurrence)
            _record(occurrence, outcome)
        return occurrence


def overtake(occurrence: Occurrence) -> None:
    """End one that waits, as a later one is about to read the sources afresh."""
    _record(occurrence, Outcome.OVERTAKEN)


def loads_of(occurrence: Occurrence) -> QuerySet[Load]:
    return Load.objects.filter(pk__in=occurrence.load_ids).select_related("job", "source").order_by("pk")


def writes_of(occurrence: Occurrence) -> QuerySet[Write]:
    found = Write.objects.filter(pk__in=occurrence.write_ids)
    return found.select_related("job", "destination__connection").order_by("pk")


def jobs_of(occurrence: Occurrence) -> list[Job]:
    parts = [*loads_of(occurrence), occurrence.run, *writes_of(occurrence)]
    return [job for part in parts if (job := getattr(part, "job", None))]


def _record(occurrence: Occurrence, outcome: Outcome) -> None:
    occurrence.outcome = outcome
    if outcome not in OPEN:
        occurrence.ended_at = timezone.now()
        # Stored after a later load, one that still waits would put old values back. Its file goes as abandoned.
        waiting = Load.objects.filter(pk__in=occurrence.load_ids, job=None)
        delete_previews(Preview.objects.filter(load__in=waiting))
        waiting.delete()
    occurrence.save()


def _begin_next(occurrence: Occurrence) -> Outcome:
    if occurrence.campaign.archived_at:
        return Outcome.CANCELLED
    stages = occurrence.stages
    occurrence.stage = stages[stages.index(occurrence.stage) + 1 if occurrence.stage else 0]
    try:
        with transaction.atomic():
            _BEGINNINGS[occurrence.stage](occurrence)
    except InputError as error:
        occurrence.error = str(error)
        return Outcome.FAILED
    return _outcome_of_stage(occurrence)


def _begin_loads(occurrence: Occurrence) -> None:
    occurrence.load_ids = [load.pk for load in start_loads(occurrence.campaign, occurrence.by)]
    Load.objects.filter(pk__in=occurrence.load_ids).update(is_scheduled=True)


def _begin_run(occurrence: Occurrence) -> None:
    campaign = occurrence.campaign
    published, held = Publication.of(campaign).run, held_run(campaign)
    is_loading = campaign.loads.filter(job__state__in=UNFINISHED).exists()
    if held and not is_loading and is_current(held):
        occurrence.run = held
    elif is_loading or not published or published.is_model_outdated or not is_current(published):
        occurrence.run = start_scheduled_run(campaign, occurrence.by)


def _begin_writes(occurrence: Occurrence) -> None:
    occurrence.write_ids = [write.pk for write in start_writes(occurrence.campaign, occurrence.by)]


_BEGINNINGS: dict[str, Callable[[Occurrence], None]] = {
    Stage.LOAD: _begin_loads,
    Stage.MATCH: _begin_run,
    Stage.WRITE: _begin_writes,
}


def _outcome_of_stage(occurrence: Occurrence) -> Outcome:
    if occurrence.stage == Stage.LOAD:
        loads = list(loads_of(occurrence))
        discarded = [Outcome.CANCELLED] * (len(occurrence.load_ids) - len(loads))
        return _worst([*map(_outcome_of_load, loads), *discarded])
    if occurrence.stage == Stage.MATCH and occurrence.run_id:
        run = occurrence.campaign.runs.select_related("job").get(pk=occurrence.run_id)
        if run.job.state != State.DONE or run.published_at:
            return _outcome_of_job(run.job)
        if run.is_held:
            return Outcome.WAITING
        is_overtaken = occurrence.campaign.runs.filter(number__gt=run.number).exists()
        return Outcome.OVERTAKEN if is_overtaken else Outcome.CANCELLED
    return _worst(_outcome_of_job(write.job) for write in writes_of(occurrence))


def _outcome_of_load(load: Load) -> Outcome:
    if load.job:
        return _outcome_of_job(load.job)
    later = Load.objects.filter(source=load.source_id, pk__gt=load.pk).exclude(counts={})
    return Outcome.OVERTAKEN if later.exists() else Outcome.WAITING


def _outcome_of_job(job: Job) -> Outcome:
    return Outcome.GOING if job.unfinished else Outcome(job.state)


def _worst(outcomes: Iterable[Outcome]) -> Outcome:
    return min(outcomes, key=_WORST_FIRST.index, default=Outcome.DONE)
