"""The queue of golden values that break a constraint, with like values together."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import polars as pl
from django.db.models import Count, Exists, Min, OuterRef, Q, QuerySet, Subquery

from stewardship.checks.inspection import like
from stewardship.checks.models import Inspection, Violation
from stewardship.entities.contents import ColumnSettings, column_settings, reading_of
from stewardship.entities.faults import fault_in_words
from stewardship.entities.models import Override
from stewardship.jobs.models import UNFINISHED
from stewardship.labels.models import Decision
from stewardship.runs.models import Publication


@dataclass(frozen=True)
class Group:
    """The golden records that have like values in one column."""

    first: Violation
    count: int
    faults: list[str]


def violations(publication: Publication) -> QuerySet[Violation]:
    """Those of the published golden records, without any that a steward has corrected since."""
    campaign, generation = publication.campaign_id, publication.generation
    digest = Subquery(Inspection.objects.filter(campaign=campaign).values("digest"))
    holds = Q(golden__until=None) | Q(golden__until__gt=generation), Q(golden__since__lte=generation)
    unapplied = Decision.made.filter(campaign=campaign, pk__gt=publication.last_decision, action__undone_by=None)
    corrected = Override.objects.filter(
        campaign=campaign, entity_id=OuterRef("golden__entity_id"), column=OuterRef("column")
    )
    return Violation.objects.filter(
        *holds, ~Exists(corrected.filter(decision__in=unapplied)), campaign=campaign, digest=digest
    )


def like_values(publication: Publication, column: str, value: str) -> QuerySet[Violation]:
    return violations(publication).filter(column=column, like=like(pl.Series([value])).item())


def tallies(found: QuerySet[Violation]) -> "QuerySet[Violation, Any]":
    """A row for each group, the largest first, with its `count` and the id of its `first` violation."""
    return found.values("column", "like").annotate(count=Count("*"), first=Min("pk")).order_by("-count", "first")


def tallies_after(found: QuerySet[Violation], first: int) -> "QuerySet[Any, Any]":
    """The same rows by `first`, for a reader who pages through them."""
    rows: QuerySet[Any, Any] = tallies(found)
    return rows.filter(first__gt=first).order_by("first")


def groups_of(publication: Publication, rows: Iterable[Mapping[str, Any]]) -> list[Group]:
    counts = {row["first"]: row["count"] for row in rows}
    firsts = Violation.objects.in_bulk(counts)
    return [
        Group(firsts[pk], count, faults_in_words(publication, firsts[pk]))
        for pk, count in counts.items()
        if pk in firsts
    ]


def faults_in_words(publication: Publication, violation: Violation) -> list[str]:
    """It says nothing of a rule that has just been taken away, and whose violations are yet to go."""
    assert publication.run
    settings = column_settings(publication.campaign, publication.run).get(violation.column, ColumnSettings())
    reading = reading_of(publication.run, violation.column, settings)
    is_sensitive = violation.column in publication.campaign.sensitive_columns
    return [
        fault_in_words(rule, settings, reading.type, is_sensitive)
        for rule in violation.rules.split()
        if settings.has(rule, reading)
    ]


def is_being_inspected(publication: Publication) -> bool:
    return Inspection.objects.filter(campaign=publication.campaign_id, job__state__in=UNFINISHED).exists()
