"""Metrics for Prometheus. They are read from the database, so every web process gives the same, for all workers."""

from collections.abc import Iterator, Mapping
from datetime import datetime, timedelta

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.db.models import Count, F, Max, Min, Sum
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from prometheus_client import CollectorRegistry, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from stewardship.jobs.models import UNFINISHED, Job, State, Step
from stewardship.pipeline.decisions import campaigns_behind
from stewardship.runs.models import Run

_RECENT = timedelta(hours=24)
"""Old jobs are deleted, so a count of all time could fall, which a Prometheus counter must not."""


@login_not_required
def metrics(request: HttpRequest) -> HttpResponse:
    sent, token = request.headers.get("Authorization", ""), settings.METRICS_TOKEN
    if not (token and constant_time_compare(sent, f"Bearer {token}")):
        refusal = "Set STEWARDSHIP_METRICS_TOKEN, and send it as `Authorization: Bearer TOKEN`.\n"
        return HttpResponse(refusal, status=401, content_type="text/plain", headers={"WWW-Authenticate": "Bearer"})
    registry = CollectorRegistry()
    registry.register(_Work())
    return HttpResponse(generate_latest(registry), content_type="text/plain; version=0.0.4; charset=utf-8")


class _Work(Collector):
    def collect(self) -> Iterator[GaugeMetricFamily]:
        now = timezone.now()
        for measure in (_queue, _steps, _failures, _runs):
            yield from measure(now)


def _queue(now: datetime) -> Iterator[GaugeMetricFamily]:
    steps = Step.objects.filter(state__in=UNFINISHED, job__state__in=UNFINISHED)
    counts = dict.fromkeys(map(str, UNFINISHED), 0) | dict(steps.values_list("state").annotate(Count("pk")))
    yield _gauge("queue_steps", "Steps that are not finished.", "state", counts)
    oldest = Job.objects.filter(state__in=UNFINISHED).aggregate(at=Min("created_at"))["at"] or now
    age = (now - oldest).total_seconds()
    yield GaugeMetricFamily("stewardship_oldest_job_age_seconds", "The age of the oldest unfinished job.", age)
    behind = len(list(campaigns_behind()))
    yield GaugeMetricFamily("stewardship_campaigns_behind", "Campaigns with decisions that wait for a worker.", behind)


def _steps(now: datetime) -> Iterator[GaugeMetricFamily]:
    done, time = Step.objects.filter(state=State.DONE, ended_at__gt=now - _RECENT), F("ended_at") - F("started_at")
    kinds = list(done.exclude(started_at=None).values("kind").annotate(n=Count("pk"), all=Sum(time), most=Max(time)))
    yield _gauge("recent_steps", "Steps done in the last 24 hours.", "kind", {one["kind"]: one["n"] for one in kinds})
    together = {one["kind"]: one["all"].total_seconds() for one in kinds}
    yield _gauge("recent_step_seconds", "The time that those steps took together.", "kind", together)
    longest = {one["kind"]: one["most"].total_seconds() for one in kinds}
    yield _gauge("recent_longest_step_seconds", "The time that the longest of them took.", "kind", longest)


def _failures(now: datetime) -> Iterator[GaugeMetricFamily]:
    failed = Job.objects.filter(state=State.FAILED, ended_at__gt=now - _RECENT)
    # An erasure is both a load and a run.
    runs, loads = failed.exclude(run=None).count(), failed.filter(run=None).exclude(load=None).count()
    counts = {"run": runs, "load": loads, "other": failed.count() - runs - loads}
    yield _gauge("recent_failed_jobs", "Jobs that failed in the last 24 hours.", "job", counts)


def _runs(now: datetime) -> Iterator[GaugeMetricFamily]:
    good = Run.objects.filter(purpose=Run.Purpose.MATCH, campaign__archived_at=None).exclude(published_at=None)
    ages = {
        str(pk): (now - at).total_seconds() for pk, at in good.values_list("campaign").annotate(Max("published_at"))
    }
    yield _gauge("last_good_run_age_seconds", "The time since a run was last published.", "campaign", ages)


def _gauge(name: str, meaning: str, label: str, values: Mapping[str, float]) -> GaugeMetricFamily:
    family = GaugeMetricFamily(f"stewardship_{name}", meaning, labels=[label])
    for labelled, value in sorted(values.items()):
        family.add_metric([labelled], value)
    return family
