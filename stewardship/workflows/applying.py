"""Apply new decisions to the published results, by resolving again only the records that they can reach."""

from collections.abc import Iterable
from dataclasses import dataclass

import polars as pl
from django.db import transaction
from django.db.models import Exists, OuterRef, Q

from matching import pipeline
from matching.scoring.scale import FULL, points
from matching.tables.records import Records, gather_records
from stewardship.campaigns.models import Campaign
from stewardship.entities.models import Membership, crosswalk
from stewardship.entities.writing import write_entities
from stewardship.labels.frames import binding_on, label_frame, last_decision
from stewardship.labels.models import Decision, Label, Verdict
from stewardship.review.asking import add_tasks
from stewardship.runs.models import Pair, Publication, Run
from stewardship.runs.pairs import by_rows, missing_pairs, pair_rows, store_missing_pairs
from stewardship.sources.models import RecordVersion
from stewardship.sources.tables import stored_tables, with_stored_ids
from stewardship.storing.generations import write_difference
from stewardship.storing.rows import narrowed, read_rows, unguarded
from stewardship.workflows.following import after_deciding
from stewardship.workflows.publishing import withdraw_incoming

_PAIR_COLUMNS = {
    "id": pl.Int64,
    "left": pl.Int64,
    "right": pl.Int64,
    "score": pl.Int16,
    "rule": pl.String,
    "thin": pl.Boolean,
    "explanation": pl.String,
}


@dataclass(frozen=True)
class _Component:
    records: Records
    resolved: pipeline.Resolved


def apply_decisions(campaign: Campaign) -> None:
    """While a run is publishing this does nothing: the run replays the decisions when it is done.

    The work is done on one generation, outside any lock, and is done again if another was published meanwhile.
    """
    while (seen := Publication.of(campaign)).run and not seen.is_being_replaced:
        latest = last_decision(campaign)
        decisions = campaign.decisions.filter(pk__gt=seen.last_decision, pk__lte=latest)
        decided = read_rows(decisions, left=pl.Int64, right=pl.Int64).unique()
        if decided.is_empty():
            return
        touched = {*decided["left"], *decided["right"].drop_nulls()}
        component = _resolve_again(seen, seen.run, touched)
        # A steward may answer a pair from the run before, which this one has not stored.
        missing = missing_pairs(seen, decided.drop_nulls())
        with transaction.atomic():
            publication = Publication.locked(campaign)
            if publication.generation == seen.generation and not publication.is_being_replaced:
                withdraw_incoming(publication)
                if component:
                    _write(publication, component)
                store_missing_pairs(publication, missing, seen.generation + 1)
                publication.generation, publication.last_decision = seen.generation + 1, latest
                publication.save(update_fields=["generation", "last_decision"])
                after_deciding(publication, touched, component.records if component else None)


def campaigns_behind() -> Iterable[int]:
    unapplied = Decision.objects.filter(campaign=OuterRef("campaign"), pk__gt=OuterRef("last_decision"))
    return Publication.objects.filter(Exists(unapplied)).values_list("campaign", flat=True)


def _resolve_again(publication: Publication, run: Run, decided: set[int]) -> _Component | None:
    scope, reached = _reach(publication, points(run.rules.thresholds.merge), decided)
    if not scope:
        return None
    tables = stored_tables(
        list(run.loads.select_related("source")), narrowed(RecordVersion.objects.all(), "pk", scope.values())
    )
    records = with_stored_ids(gather_records([t.table for t in tables], run.rules.columns, run.rules.sources), tables)
    grouped = narrowed(Pair.objects.at(publication.generation).filter(grouped=True), "left", scope)
    # Only a vetoed pair that matches without comparing is grouped and yet has no score.
    pairs = pl.concat(read_rows(rows, **_PAIR_COLUMNS) for rows in grouped).with_columns(
        pl.col("score").fill_null(FULL)
    )
    labels = binding_on(records, label_frame(publication.campaign, reached))
    return _Component(records, pipeline.resolve(pipeline.prepare(records, run.rules), by_rows(pairs, records), labels))


def _reach(publication: Publication, merge: int, frontier: set[int]) -> tuple[dict[int, int], set[int]]:
    """The published records that could be in an entity with these, each with its version, and all on the way to them.

    A pair below the merge threshold joins nothing by itself, so it leads no further. A match label leads on even
    from a record that is gone.
    """
    members, pairs = Membership.objects.at(publication.generation), Pair.objects.at(publication.generation)
    links = (
        pairs.filter(Q(score__gte=merge) | Q(score=None), grouped=True),
        Label.objects.filter(verdict=Verdict.MATCH),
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


def _write(publication: Publication, component: _Component) -> None:
    records, pairs = component.records, component.resolved.groups.pairs
    scope, campaign_id = records.ids["record"].to_list(), publication.campaign_id
    write_entities(publication, records, component.resolved, unguarded, scope)
    current, wanted = narrowed(Pair.objects.all(), "pk", pairs["id"]), pair_rows(pairs, records, grouped=True)
    write_difference(current, wanted, publication.generation + 1, unguarded, campaign_id=campaign_id)
    add_tasks(campaign_id, wanted, records.ids["record"], component.resolved.groups.group, unguarded)
