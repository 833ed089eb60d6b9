"""What an occurrence did, in lines for an owner. The page and the command show the same ones."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.template.defaultfilters import pluralize
from django.urls import reverse

from stewardship.jobs.models import Job, State
from stewardship.runs.models import Run
from stewardship.schedules.models import Occurrence, Outcome, Stage
from stewardship.schedules.stages import loads_of, writes_of
from stewardship.sources.models import Load


@dataclass(frozen=True)
class Line:
    text: str
    address: str = ""
    waits: bool = False


def lines_of(occurrence: Occurrence) -> Iterator[Line]:
    stages = occurrence.stages
    begun = stages[: stages.index(occurrence.stage) + 1] if occurrence.stage else []
    begun = begun[:-1] if occurrence.error else begun
    if occurrence.missed:
        yield Line(f"It caught up on {occurrence.missed:,} missed time{pluralize(occurrence.missed)}.")
    if Stage.LOAD in begun:
        loads = list(map(_of_load, loads_of(occurrence)))
        yield from loads
        if len(loads) < len(occurrence.load_ids):
            yield Line("A load that looked like a mistake was not stored.")
        if not occurrence.load_ids:
            yield Line("No source is read from a database.")
    if Stage.MATCH in begun:
        yield _of_run(occurrence.run) if occurrence.run else Line("There was nothing new to match.")
    if Stage.WRITE in begun:
        for write in writes_of(occurrence):
            told = "{new:,} new, {changed:,} changed, {removed:,} removed"
            done = write.counts and write.job.state == State.DONE
            yield Line(f"{write.destination}: {told.format_map(write.counts) + '.' if done else _of_job(write.job)}")
        if not occurrence.write_ids:
            yield Line("There is no destination to write.")
    elif Stage.WRITE in stages and occurrence.outcome != Outcome.GOING:
        yield Line("Nothing was written back.")
    if occurrence.error:
        yield Line(occurrence.error)


def _of_load(load: Load) -> Line:
    if load.job is None:
        address = reverse("preview", args=[load.campaign_id, load.pk])
        return Line(f"The load of {load.source} looks like a mistake, and waits for an owner.", address, waits=True)
    return Line(f"{load.source}: {load.report + '.' if load.job.state == State.DONE else _of_job(load.job)}")


def _of_run(run: Run) -> Line:
    address = reverse("run", args=[run.campaign_id, run.number])
    found = [(run.regrouping[f"{noun}s"], noun) for noun in ("merge", "split") if run.regrouping]
    counts = " and ".join(f"{count:,} {noun}{pluralize(count)}" for count, noun in found)
    if run.is_held:
        return Line(f"Run {run.number} would make {counts}, and waits for an owner.", address, waits=True)
    if run.job.state != State.DONE:
        return Line(f"Run {run.number}: {_of_job(run.job)}", address)
    if not run.published_at:
        return Line(f"Run {run.number} was not published.", address)
    return Line(f"Run {run.number} was published{counts and f', with {counts}'}.", address)


def _of_job(job: Job) -> str:
    return "going." if job.unfinished else f"{job.state}. {job.error}".strip()
