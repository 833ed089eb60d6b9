"""Write a run's suggested relations, and find the one for a pair that is being asked about."""

from collections.abc import Collection

import polars as pl
from django.db.models import Q, QuerySet, Subquery

from matching.core import Flags
from matching.pipeline import Finished
from matching.relations import Suggester
from stewardship.entities.models import Membership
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


def suggested_for(publication: Publication, left: int, right: int) -> str | None:
    return suggested_kinds(publication, left, right).values_list("kind", flat=True).first()


def suggested_kinds(publication: Publication, left: int, right: int) -> QuerySet[Suggestion]:
    """The suggestions between the entities of two records, the likeliest first. It can be part of another query."""
    members = Membership.objects.at(publication.generation)

    def entity_of(record: int) -> QuerySet[Membership, int]:
        own = members.filter(record=record).values("entity_id")
        return members.filter(campaign=publication.campaign_id, entity_id=Subquery(own[:1])).values_list(
            "record", flat=True
        )

    one, other = entity_of(left), entity_of(right)
    between = Q(left__in=one, right__in=other) | Q(left__in=other, right__in=one)
    return Suggestion.objects.at(publication.generation).filter(between).order_by("kind")
