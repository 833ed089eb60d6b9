"""Apply new decisions to the published results, by resolving again only the records that they can reach."""

from collections.abc import Iterable
from contextlib import nullcontext, suppress
from dataclasses import dataclass

import polars as pl
from django.db import transaction
from django.db.models import Exists, OuterRef, Q

from matching import pipeline
from matching.io import Records
from matching.model import FULL, points
from matching.rules import RuleSet
from stewardship.campaigns.models import Campaign
from stewardship.entities.models import Membership, crosswalk
from stewardship.entities.overrides import records_overridden_by
from stewardship.entities.writer import write_entities
from stewardship.labels.frames import label_frame, last_decision
from stewardship.labels.models import Decision, Label, SettledPair, Verdict
from stewardship.labels.settled import constraints_on, settled_by
from stewardship.pipeline.follow_ups import after_deciding
from stewardship.pipeline.leases import Lease, Overtaken
from stewardship.pipeline.surroundings import stored_records, with_queue
from stewardship.review.pair_tasks import add_missing_tasks
from stewardship.runs.files import RunFiles
from stewardship.runs.models import Pair, Publication, Run
from stewardship.runs.pairs import (
    STORED_WHOLE,
    by_records,
    by_rows,
    fitting,
    missing_pairs,
    pair_rows,
    pairs_in_files,
    worth_storing,
)
from stewardship.storage.generations import write_difference
from stewardship.storage.rows import Guard, fits_one_transaction, insert_rows, narrowed, read_rows

_PAIR_COLUMNS = {
    "id": pl.Int64,
    "left": pl.Int64,
    "right": pl.Int64,
    "score": pl.Int16,
    "rule": pl.String,
    "thin": pl.Boolean,
    "explanation": pl.String,
    "signature": pl.String,
}
_ROWS_FOR_A_RECORD = 5
"""The most rows written for a record: its membership and golden record each end and begin, and it may get an id."""


@dataclass(frozen=True)
class _Component:
    """The records that some decisions can reach, resolved again."""

    records: Records
    resolved: pipeline.Resolved
    stored: pl.Series
    """The ids of the rows of the Pair table that clustering reads among the records, and of the doubtful pairs
    with other records that join or leave the queue."""
    wanted: pl.DataFrame
    """The rows that take their place."""
    missing: pl.DataFrame
    """Rows for the decided pairs that clustering does not read, and that have none yet."""

    def rows_to_write(self) -> int:
        """An upper bound on the rows that writing it takes. A pair may get a task."""
        return _ROWS_FOR_A_RECORD * len(self.records) + len(self.stored) + 2 * self.wanted.height + self.missing.height


def apply_decisions(campaign: Campaign) -> None:
    """Bring the published entities up to date with the campaign's decisions."""
    while apply_outstanding(campaign):
        pass


def apply_outstanding(campaign: Campaign) -> bool:
    """Apply, as one generation, all the decisions that wait. Returns whether it tried, and so more may wait now.

    It does nothing while a run or another worker is writing, as that one applies the decisions when it is done. The
    work is done outside any lock, and is dropped if another generation was published meanwhile.
    """
    seen = Publication.of(campaign)
    if not seen.run or seen.is_being_written:
        return False
    latest = last_decision(campaign)
    decisions = campaign.decisions.filter(pk__gt=seen.last_decision, pk__lte=latest)
    decided = read_rows(decisions, left=pl.Int64, right=pl.Int64).unique()
    if decided.is_empty():
        return False
    touched = {*decided["left"], *decided["right"].drop_nulls(), *records_overridden_by(decisions)}
    if decided["right"].has_nulls():
        touched.update(*settled_by(decisions))
    component = _resolve_again(seen, seen.run, touched, decided.drop_nulls())
    with suppress(Overtaken):
        lease = _publish(seen, component)
        after_deciding(lease.publication, touched, component.records if component else None, lease.guard)
        lease.release(latest)
    return True


def _publish(seen: Publication, component: _Component | None) -> Lease:
    # Most answers change a few rows. One transaction is quicker, and leaves no lease to wait for after a crash.
    is_small = fits_one_transaction(component.rows_to_write() if component else 0) and not seen.is_half_written
    with transaction.atomic() if is_small else nullcontext():
        lease = Lease.take(seen)
        if component:
            _write(lease.publication, component, lease.guard)
        lease.publish(keeping=not is_small)
    return lease


def campaigns_behind() -> Iterable[int]:
    """The ids of the campaigns that have decisions not yet applied."""
    unapplied = Decision.objects.filter(campaign=OuterRef("campaign"), pk__gt=OuterRef("last_decision"))
    return Publication.objects.filter(Exists(unapplied)).values_list("campaign", flat=True)


def _resolve_again(publication: Publication, run: Run, touched: set[int], decided: pl.DataFrame) -> _Component | None:
    scope, reached = _reach(publication, run.rules, touched)
    if not scope:
        return None
    records = stored_records(run, scope.values())
    clustered = narrowed(Pair.objects.at(publication.generation).filter(grouped=True), "left", scope)
    stored = by_rows(pl.concat(read_rows(rows, **_PAIR_COLUMNS) for rows in clustered), records)
    if len(records) > STORED_WHOLE:
        pairs = pairs_in_files(RunFiles(run), records)
    else:
        # Only a vetoed deterministic match is read by clustering and yet has no score.
        pairs = stored.with_columns(pl.col("score").fill_null(FULL))
    labels = constraints_on(run, records, label_frame(publication.campaign, reached))
    resolved = pipeline.resolve(pipeline.prepare(records, run.rules), pairs, labels)
    pairs = resolved.clusters.pairs
    wanted = pair_rows(pairs.filter(worth_storing(resolved.clusters, run.rules)), records, grouped=True)
    wanted, moved = with_queue(publication, records, resolved.clusters.cluster, wanted)
    # A steward may answer any two records, or a pair from the run before.
    outside = by_rows(decided, records).join(pairs.select("left", "right"), ["left", "right"], "anti")
    missing = missing_pairs(publication, by_records(outside, records))
    return _Component(records, resolved, pl.concat([stored["id"], moved]), wanted, missing)


def _reach(publication: Publication, rules: RuleSet, frontier: set[int]) -> tuple[dict[int, int], set[int]]:
    """Find the records that could share an entity with those of the frontier.

    Returns the published ones, each with its version, and the ids of all that were visited. The search follows pairs at
    or above the merge threshold, pairs that a pattern settles as the same, and match labels, which lead on even through
    a record that is gone.
    """
    members, pairs = Membership.objects.at(publication.generation), Pair.objects.at(publication.generation)
    kept = fitting([one.conditions for one in rules.patterns if one.settle == "same"], rules)
    links = (
        pairs.filter(Q(score__gte=points(rules.thresholds.merge)) | Q(score=None) | kept, grouped=True),
        Label.objects.filter(verdict=Verdict.MATCH),
        SettledPair.objects.holding().filter(settlement__verdict=Verdict.MATCH),
    )
    seen, versions = set[int](), dict[int, int]()
    while frontier:
        seen |= frontier
        queries = narrowed(members, "record", frontier)
        found = [row for rows in queries for row in rows.values_list("record", "version", "entity_id")]
        present = {record: version for record, version, _ in found}
        versions |= present
        fellows = narrowed(crosswalk(publication), "entity_id", {entity_id for _, _, entity_id in found})
        onward = [rows.values_list("record", flat=True) for rows in fellows]
        for table in links:
            for near, far in (("left", "right"), ("right", "left")):
                onward += [rows.values_list(far, flat=True) for rows in narrowed(table, near, frontier)]
        frontier = set[int]().union(*onward) - seen
    return versions, seen


def _write(publication: Publication, component: _Component, guard: Guard) -> None:
    records, campaign_id, generation = component.records, publication.campaign_id, publication.generation + 1
    write_entities(publication, records, component.resolved, guard, records.ids["record"].to_list())
    current = narrowed(Pair.objects.all(), "pk", component.stored)
    write_difference(current, component.wanted, generation, guard, campaign_id=campaign_id)
    insert_rows(Pair, component.missing, guard, campaign_id=campaign_id, since=generation)
    add_missing_tasks(campaign_id, component.wanted, guard)
