"""Mark the stale labels: those with a record that differs, in a compared field, from what the steward saw."""

from collections.abc import Collection

import polars as pl
from django.db.models import F, Subquery

from stewardship.labels.models import Label
from stewardship.runs.models import SAME_PAIR, Publication, Run
from stewardship.sources.models import RecordVersion
from stewardship.storage.rows import Guard, narrowed, unguarded, update_rows

_VERSIONS = ("decision__left_version", "left_now", "decision__right_version", "right_now")


def mark_stale(publication: Publication, records: Collection[int] | None = None, guard: Guard = unguarded) -> None:
    """Update `is_stale` on all of the campaign's labels, or on those whose left record is given."""
    assert publication.run
    pair = publication.pairs().filter(**SAME_PAIR)
    labels = Label.objects.filter(campaign=publication.campaign_id)
    now = labels.annotate(
        left_now=Subquery(pair.values("left_version")[:1]), right_now=Subquery(pair.values("right_version")[:1])
    )
    moved = now.filter(left_now__isnull=False).exclude(
        left_now=F("decision__left_version"), right_now=F("decision__right_version")
    )
    found = [row for rows in narrowed(moved, "left", records) for row in rows.values_list("pk", *_VERSIONS)]
    values = compared_values(publication.run, {version for _, *versions in found for version in versions})
    stale = {pk for pk, a, b, c, d in found if (values[a], values[c]) != (values[b], values[d])}
    marked = narrowed(labels.filter(is_stale=True), "left", records)
    were = {pk for rows in marked for pk in rows.values_list("pk", flat=True)}
    for changed, is_stale in ((stale - were, True), (were - stale, False)):
        update_rows(Label, pl.Series(sorted(changed)), guard, {"is_stale": is_stale})


def compared_values(run: Run, versions: set[int]) -> dict[int, list[str]]:
    """Each version's values in the compared columns, without differences of case and spacing."""
    queries = narrowed(RecordVersion.objects.select_related("load", "record__source"), "pk", versions)
    values = ((version.pk, run.values_of(version)) for rows in queries for version in rows)
    columns = run.field_columns
    return {pk: [" ".join(own[column].casefold().split()) for column in columns] for pk, own in values}
