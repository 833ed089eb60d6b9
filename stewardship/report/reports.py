"""A campaign's report: its counts, what waits for stewards, and the trend across loads."""

from dataclasses import replace

from django.db.models import F, OuterRef, Subquery
from django.http import StreamingHttpResponse
from django.urls import reverse
from django.utils import timezone

from matching.report import Point, Report, Waiting
from stewardship.accounts.models import User
from stewardship.audit.log import log
from stewardship.audit.models import Event
from stewardship.report.models import Tally
from stewardship.report.standing import standing
from stewardship.review.models import Queue
from stewardship.review.queue import VALIDATION, backlog
from stewardship.runs.models import Publication, Run
from stewardship.sources.models import Load
from stewardship.web.downloads import download

LOADS_IN_THE_TREND = 12
_RUNS_READ = 100
_WAITING = {
    Queue.REVIEW: "Pairs to review",
    Queue.GROUPS: "Groups to check",
    Queue.GOLDEN: "Golden records to check",
    Queue.AUDIT: "Pairs of the audit sample",
    Queue.TEACHING: "Teaching questions",
}


def campaign_report(publication: Publication, waiting: dict[str, int] | None = None) -> Report:
    """The report on the published results. `waiting` is their `backlog`, if it is at hand. Raises `NotReady`."""
    campaign, now = publication.campaign, standing(publication)
    report = Report(
        campaign.name,
        timezone.localtime(),
        now.outline,
        now.counts,
        _waiting(campaign.pk, waiting or backlog(publication)),
        Waiting("Pairs labelled so far", campaign.labels.count(), reverse("labels", args=[campaign.pk])),
        column_titles={name: campaign.title_of(name) for name in now.outline.columns},
    )
    return replace(report, trend=_trend(publication, report))


def report_download(publication: Publication, user: User) -> StreamingHttpResponse:
    page = campaign_report(publication).html()
    assert publication.run
    log(publication.campaign_id, user, Event.EXPORT, f"Exported the report of run {publication.run.number}")
    return download("report.html", [page], "text/html; charset=utf-8")


def _waiting(campaign_id: int, counts: dict[str, int]) -> list[Waiting]:
    tasks = reverse("tasks", args=[campaign_id])
    rows = [
        Waiting(_WAITING.get(queue, f"Tasks: {queue.label}"), counts[queue], f"{tasks}?state=open&kind={queue}")
        for queue in Queue
        if counts[queue] or queue == Queue.REVIEW
    ]
    to_validate = Waiting("Answers to validate", counts[VALIDATION], f"{tasks}?state=to_validate")
    return [*rows, to_validate] if to_validate.count else rows


def _trend(publication: Publication, report: Report) -> list[Point]:
    """A point for each of the last loads that were matched, from the last run that had it as its newest."""
    published = publication.campaign.runs.exclude(published_at=None).order_by("-published_at")
    rows = published.values(
        "pk",
        "number",
        "published_at",
        records=F("summary__records"),
        entities=F("summary__entities"),
        newest=Subquery(Run.loads.through.objects.filter(run=OuterRef("pk")).order_by("-load").values("load")[:1]),
    )
    in_order = list(rows[:_RUNS_READ])[::-1]
    last_of = {run["newest"]: run for run in in_order}
    runs = [run for run in in_order if run is last_of[run["newest"]]][-LOADS_IN_THE_TREND:]
    tallies = Tally.objects.in_bulk([run["pk"] for run in runs])
    loads = Load.objects.select_related("source").in_bulk([run["newest"] for run in runs])
    points = []
    for run in runs:
        load, address = loads.get(run["newest"]), reverse("run", args=[publication.campaign_id, run["number"]])
        what = "an erasure" if load and load.kind == Load.Kind.ERASURE else load and load.source
        title = f"Run {run['number']}" + (f": {what}" if what else "")
        point = Point(title, timezone.localtime(run["published_at"]), run["records"], run["entities"], address=address)
        # A run from before there were reports has only its summary.
        if tally := tallies.get(run["pk"]):
            is_current = run["pk"] == publication.run_id
            then = report if is_current else replace(report, outline=tally.outline, counts=tally.counts)
            point = replace(point, entities=then.count("entities"), filled=then.filled, valid=then.valid)
        points.append(point)
    return points
