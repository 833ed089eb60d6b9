"""Write a run's suggested relations, and find the one for a pair that is being asked about."""

from collections.abc import Collection, Mapping, Sequence

import polars as pl
from django.db.models import Q, QuerySet

from matching.core import Flags
from matching.pipeline import Finished
from matching.relations import Suggester
from stewardship.entities.models import Membership, crosswalk
from stewardship.relations.models import Suggestion
from stewardship.runs.models import Publication
from stewardship.runs.pairs import by_records
from stewardship.storage.generations import write_difference
from stewardship.storage.rows import Guard, narrowed


def write_suggestions(
    publication: Publication, run: Finished, guard: Guard, rows: Flags | None = None, scope: Collection[int] = ()
) -> None:
    """Write the next generation's suggestions.

    An update gives the `rows` that it touched, and as `scope` their record ids with those of the records that left.
    """
    records, held = run.prepared.records, Suggestion.objects.at(publication.generation)
    suggester = Suggester(run.prepared.normalised, run.resolved.clusters.cluster)
    current: list[QuerySet[Suggestion]] = [held.filter(campaign=publication.campaign_id)]
    # Results that were published by a release without suggestions need them all.
    among = suggester.around(rows) if rows is not None and current[0].exists() else None
    if among is not None:
        ids = {*scope, *records.ids["record"].filter(among)}
        current = [some for side in ("left", "right") for some in narrowed(held, side, ids)]
    pairs = suggester.pairs(among)
    wanted = by_records(pairs, records).select(left_id="left", right_id="right").hstack(pairs.select("kind", "shares"))
    wanted = wanted.cast({"left_id": pl.Int64, "right_id": pl.Int64})
    write_difference(current, wanted, publication.generation + 1, guard, campaign_id=publication.campaign_id)


def suggested_for(publication: Publication, pair: Sequence[Membership], sizes: Mapping[str, int]) -> str | None:
    """The kind that is suggested between the entities of two records. `sizes` are those of the entities."""
    one, other = (
        [member.record_id]
        if sizes[member.entity_id] == 1
        else crosswalk(publication).filter(entity_id=member.entity_id).values("record")
        for member in pair
    )
    between = Q(left__in=one, right__in=other) | Q(left__in=other, right__in=one)
    found = Suggestion.objects.at(publication.generation).filter(between)
    return found.order_by("kind").values_list("kind", flat=True).first()
