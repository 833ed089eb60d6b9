"""The relations between the published entities, for an entity's page, the API and the export."""

from typing import Any

import polars as pl
from django.db.models import F, OuterRef, Q, QuerySet, Subquery, Value

from matching.relations import CONFIRMED, SUGGESTED, between_entities
from matching.results import RELATION_COLUMNS
from stewardship.accounts.models import User
from stewardship.audit.log import log
from stewardship.audit.models import Event
from stewardship.entities.exports import Export
from stewardship.entities.models import Membership, crosswalk
from stewardship.labels.models import Action, Decision, Label, Verdict
from stewardship.relations.models import Suggestion
from stewardship.runs.models import Publication, Run
from stewardship.storage.rows import read_rows

_SIDES = ("left", "right")
_ENTITIES = ["left_entity_id", "right_entity_id"]
_DISMISSES = Q(verdict=Verdict.DISTINCT, decision__relation="", decision__action__kind=Action.Kind.CORRECTION)
"""A plain "Different" for a pair that someone has looked up. In a queue it is just the quickest answer."""


def relations(publication: Publication, entity_id: str | None = None) -> pl.DataFrame:
    """All relations, or one entity's with that entity on the left.

    Beside RELATION_COLUMNS there are the `steward`, and the ids of the two records that show it, `left` and `right`.
    """
    decided = Decision.stored.filter(campaign=publication.campaign_id).exclude(relation="")
    labels = Label.objects.filter(decision__in=decided).order_by("-decision")
    confirmed = labels.annotate(kind=F("decision__relation"), shares=Value(""), steward=F("decision__steward"))
    suggested = Suggestion.objects.at(publication.generation).annotate(steward=Value("")).order_by("left", "right")
    if entity_id is None:
        wanted = Q(campaign=publication.campaign_id)
    else:
        members = crosswalk(publication).filter(entity_id=entity_id).values("record")
        wanted = Q(left__in=members) | Q(right__in=members)
    given, seen = (
        _named(rows.filter(wanted), publication).with_columns(status=pl.lit(status))
        for rows, status in ((confirmed, CONFIRMED), (suggested, SUGGESTED))
    )
    if seen.height:
        unrelated = Label.objects.filter(_DISMISSES, wanted).annotate(
            kind=Value(""), shares=Value(""), steward=Value("")
        )
        dismissed = _named(unrelated, publication).select(_ENTITIES)
        for ends in (_ENTITIES, _ENTITIES[::-1]):
            seen = seen.join(dismissed, left_on=_ENTITIES, right_on=ends, how="anti", maintain_order="left")
    return between_entities(pl.concat([given, seen]), entity_id)


def _named(rows: QuerySet[Any], publication: Publication) -> pl.DataFrame:
    """The pairs whose records are both in the results, with their names and entities."""
    members, names = Membership.objects.at(publication.generation), dict[str, Any]()
    for side in _SIDES:
        names[f"{side}_entity_id"] = Subquery(members.filter(record=OuterRef(side)).values("entity_id")[:1])
        names |= {f"{side}_source": F(f"{side}__source__name"), f"{side}_key": F(f"{side}__key")}
    columns = dict.fromkeys(_SIDES, pl.Int64) | dict.fromkeys([*names, "kind", "shares", "steward"], pl.String)
    return read_rows(rows.annotate(**names), **columns).drop_nulls()


def relations_export(publication: Publication, run: Run, user: User | None) -> Export:
    log(run.campaign_id, user, Event.EXPORT, f"Exported the relations of run {run.number}")
    columns = [*RELATION_COLUMNS, "steward"]
    return columns, relations(publication).select(columns).iter_rows()
