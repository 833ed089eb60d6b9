"""How many pairs would wait for review after a change of rules. Every forecast on a page is counted here."""

from dataclasses import replace
from functools import lru_cache

import polars as pl
from django.db.models import Q

from matching.evaluation import queue_after_teaching, queue_at_thresholds
from matching.io import Records
from matching.model import FULL, Thresholds, points
from matching.rules import RuleSet
from stewardship.campaigns.models import Campaign
from stewardship.labels.frames import label_frame, last_decision
from stewardship.labels.settled import constraints_on
from stewardship.review.models import OPEN, Queue, Reason, State
from stewardship.review.queue import backlog
from stewardship.runs.files import RunFiles
from stewardship.runs.models import Publication, Run
from stewardship.runs.pairs import by_rows
from stewardship.storage.rows import read_rows

MOST_RECORDS, MOST_PAIRS = 100_000, 500_000
"""The largest run that a page clusters again while someone waits. A what-if does that for any."""


def pairs_waiting(campaign: Campaign, records: Records, queue: pl.DataFrame) -> int:
    """How many pairs would wait for a steward if a run with this `review_queue` were published.

    Those that someone asked for, or whose label is stale, wait whatever a run makes of them. Those that are with a
    validator do not.
    """
    tasks = campaign.tasks.filter(queue=Queue.REVIEW)
    asked, answered = (
        by_rows(read_rows(tasks.filter(some), left=pl.Int64, right=pl.Int64), records)
        for some in (Q(state__in=OPEN) & ~Q(reason=Reason.DOUBTFUL), Q(state=State.TO_VALIDATE))
    )
    wanted = pl.concat([queue.select("left", "right"), asked], how="vertical_relaxed").unique()
    return wanted.join(answered, ["left", "right"], "anti").height


def at_thresholds(run: Run, thresholds: Thresholds) -> int | None:
    """What would wait if the published run had these thresholds. None if the run is too large to tell at once."""
    campaign, now, counts = run.campaign, run.rules.thresholds, run.summary["histogram"]
    if (points(thresholds.merge), points(thresholds.review)) == (points(now.merge), points(now.review)):
        return backlog(Publication.of(campaign))[Queue.REVIEW]
    clustered = sum(counts[points(min(thresholds.review, now.review)) * len(counts) // FULL :])
    if points(thresholds.review) < now.lowest_kept:
        clustered = run.summary["candidate_pairs"]
    if run.summary["records"] > MOST_RECORDS or clustered > MOST_PAIRS:
        return None
    records, queue = _queue_at(run, thresholds.model_dump_json(), (run.published_at, last_decision(campaign)))
    return pairs_waiting(campaign, records, queue)


def after_teaching(run: Run, matrix: pl.DataFrame, taught: RuleSet) -> int:
    """What would wait if the rules that were refitted from a run's feature matrix were adopted. It is for a worker."""
    files = RunFiles(run)
    prepared = replace(files.prepared(), rules=taught)
    labels = constraints_on(run, prepared.records, label_frame(run.campaign))
    queue = queue_after_teaching(prepared, files.candidates(), files.scores().kept, labels, matrix)
    return pairs_waiting(run.campaign, prepared.records, queue)


@lru_cache(maxsize=4)
def _queue_at(run: Run, thresholds: str, state: object) -> tuple[Records, pl.DataFrame]:
    """The run's record ids, and its queue. `state` only serves as part of the cache's key."""
    files = RunFiles(run)
    prepared, moved = files.prepared(), Thresholds.model_validate_json(thresholds)
    labels = constraints_on(run, prepared.records, label_frame(run.campaign))
    queue = queue_at_thresholds(prepared, files.candidates(), files.scores().kept, labels, moved)
    return Records(prepared.records.ids.select("record"), pl.DataFrame()), queue.select("left", "right")
