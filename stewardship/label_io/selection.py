"""Labels as formats write them, fetched a few at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import NamedTuple, Self

import polars as pl
from django.db.models import Q, QuerySet

from matching.model import FULL
from matching.results import unclashed_names
from stewardship.label_io.columns import KEY, SOURCE, Columns
from stewardship.labels.frames import implied_through
from stewardship.labels.implications import removed_among
from stewardship.labels.models import Decision, Label, Origin, Verdict
from stewardship.quality.models import Draw
from stewardship.sources.models import RecordVersion, Tombstone
from stewardship.storage.rows import narrowed, read_rows

_AT_ONCE = 2_000
SIDES = ("left", "right")
ID_COLUMN, SOURCE_COLUMN = "unique_id", "source_dataset"
NEITHER_ERASED = Q(left__tombstone=None, right__tombstone=None)
"""An erased record has no key and no values left, so a file could say nothing true of it."""


class Side(NamedTuple):
    """A record as the steward saw it."""

    source: str
    key: str
    load: int
    cells: str


@dataclass(frozen=True)
class Labelled:
    sides: tuple[Side, Side]
    verdict: str
    origin: str
    steward: str
    at: datetime | None
    rule_set: int | None
    score: float | None
    is_stale: bool
    draw: Draw | None
    are_removed: tuple[bool, bool]
    """Whether each record has left its source, or its source the campaign."""
    relation: str = ""


@dataclass(frozen=True)
class Selection:
    """The labels to export. It lists decisions, which never change, so a slow download is still of one moment."""

    columns: Columns
    rows: pl.DataFrame
    """decision, left, right, verdict and is_stale, in the order of the records, which a correction does not alter."""
    implied: Sequence[tuple[int, int, str]] = ()
    """What the labels of erased records imply among the others, as two record versions and a verdict."""
    id_column: str = ID_COLUMN
    source_column: str = SOURCE_COLUMN
    """With `id_column`, as the user's Splink settings name them."""

    @classmethod
    def of(cls, labels: QuerySet[Label], columns: Columns) -> Self:
        ids = dict.fromkeys(("decision", *SIDES), pl.Int64)
        rows = read_rows(labels.filter(NEITHER_ERASED), **ids, verdict=pl.String, is_stale=pl.Boolean)
        return cls(columns, rows.sort(SIDES), _implied_by_erased(labels, rows))

    def only(self, *verdicts: str) -> Self:
        return replace(self, rows=self.rows.filter(pl.col("verdict").is_in(verdicts)))

    def __iter__(self) -> Iterator[Labelled]:
        seen = ("{}__source__name", "{}__key", "{}_version__load", "{}_version__cells")
        wanted = [name.format(side) for side in SIDES for name in seen]
        wanted += ["origin", "steward", "at", "rule_set__number", "score", "relation"]
        for some in self.rows.iter_slices(_AT_ONCE):
            # A record can be erased while a download is going.
            decisions = Decision.stored.filter(NEITHER_ERASED, pk__in=some["decision"].to_list())
            details = {pk: rest for pk, *rest in decisions.values_list("pk", *wanted)}
            draws = {(one.left_id, one.right_id): one for one in Draw.objects.filter(left__in=set(some["left"]))}
            removed = removed_among({*some["left"], *some["right"]})
            for decision, left, right, verdict, is_stale in some.filter(
                pl.col("decision").is_in(list(details))
            ).iter_rows():
                row = details[decision]
                origin, steward, at, rule_set, points, relation = row[8:]
                sides, score = (Side(*row[:4]), Side(*row[4:8])), None if points is None else points / FULL
                draw, marks = draws.get((left, right)), (left in removed, right in removed)
                draw = None if origin == Origin.IMPLIED else draw
                yield Labelled(sides, verdict, origin, steward, at, rule_set, score, is_stale, draw, marks, relation)

    def implied_by_erased(self) -> Iterator[Labelled]:
        """The `implied` pairs, as labels that nobody gave. They have no draw, so none can pass for an audit answer."""
        seen = ("record", "record__source__name", "record__key", "load", "cells")
        wanted = {version for *versions, _ in self.implied for version in versions}
        queries = narrowed(RecordVersion.objects.filter(record__tombstone=None), "pk", wanted)
        found = {pk: (record, Side(*side)) for rows in queries for pk, record, *side in rows.values_list("pk", *seen)}
        removed = removed_among([record for record, _ in found.values()])
        for one, other, verdict in self.implied:
            if one in found and other in found:
                (left, left_side), (right, right_side) = found[one], found[other]
                sides, marks = (left_side, right_side), (left in removed, right in removed)
                yield Labelled(sides, verdict, Origin.IMPLIED.value, "", None, None, None, False, None, marks)

    def values(self, side: Side) -> list[str]:
        return list(self.columns.values(side.load, side.cells).values())

    def record_header(self, beside: Sequence[str] = ()) -> list[str]:
        """The records' own columns, after their source and key if they need those to be found again."""
        names = [] if self.columns.identify else [SOURCE, KEY]
        return [*names, *unclashed_names(self.columns.names, [*names, *beside])]

    def record(self, side: Side) -> list[str]:
        return ([] if self.columns.identify else [side.source, side.key]) + self.values(side)


def _implied_by_erased(labels: QuerySet[Label], exported: pl.DataFrame) -> list[tuple[int, int, str]]:
    """What the labels of erased records imply, except for the pairs that have a firm label of their own."""
    of_erased = labels.exclude(NEITHER_ERASED).exclude(verdict=Verdict.UNSURE).order_by("decision")
    if not (found := list(of_erased.select_related("decision"))):
        return []
    versions = {record: version for one in found for record, version in one.decision.versions.items()}
    erased = Tombstone.objects.filter(source__campaign=found[0].campaign_id).values_list("record", flat=True)
    firm = set(exported.filter(pl.col("verdict") != Verdict.UNSURE.value).select(SIDES).iter_rows())
    implied = implied_through([(*one.ends, one.verdict) for one in found], set(erased))
    return [(versions[left], versions[right], verdict) for left, right, verdict in implied if (left, right) not in firm]
