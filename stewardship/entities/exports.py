"""Entities for other systems: the crosswalk and golden records of a generation, and the feed of changes."""

import json
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC

from matching.io import find_column
from matching.model import FULL
from matching.results import GOLDEN_COLUMNS, timestamp, unclashed_names
from stewardship.accounts.models import User
from stewardship.audit.log import log
from stewardship.audit.models import Event
from stewardship.campaigns.reveals import log_exported
from stewardship.campaigns.values import masked
from stewardship.entities.models import (
    GoldenRecord,
    Membership,
    crosswalk,
    entity_ids,
    golden_records,
    read_surviving_values,
)
from stewardship.runs.models import Publication, Run

Export = tuple[list[str], Iterator[Sequence[object]]]


class _Reader:
    """Reads record versions as the run did."""

    def __init__(self, run: Run) -> None:
        self._run, self._loads = run, dict(run.campaign.loads.values_list("pk", "columns"))
        self.source_column = run.rules.columns.source and find_column(run.columns, run.rules.columns.source)

    def values(self, source: str, load: int, cells: str) -> dict[str, str]:
        return self._run.shared(source, dict(zip(self._loads[load], json.loads(cells), strict=True)))

    def source(self, loaded_as: str, values: dict[str, str]) -> str:
        return values.get(self.source_column or "", "").strip() or loaded_as


def crosswalk_export(publication: Publication, run: Run, user: User | None) -> Export:
    assert run.published_at
    log(run.campaign_id, user, Event.EXPORT, f"Exported the crosswalk of run {run.number}")
    run_at, reader = timestamp(run.published_at.astimezone(UTC)), _Reader(run)

    def rows() -> Iterator[Sequence[object]]:
        columns = ["record__source__name", "record__key", "entity_id", "score", "rule", "is_survivor"]
        columns += ["version__load", "version__cells"] if reader.source_column else []
        found = crosswalk(publication).order_by("record").values_list(*columns)
        for source, key, entity_id, score, rule, is_survivor, *version in found.iterator():
            named = reader.source(source, reader.values(source, *version)) if version else source
            yield named, key, entity_id, None if score is None else score / FULL, rule, is_survivor, run_at

    return ["source", "source_key", "entity_id", "score", "rule", "is_survivor", "run_at"], rows()


def golden_export(publication: Publication, run: Run, user: User | None, hidden: Collection[str] = ()) -> Export:
    """The values of the `hidden` columns are masked."""
    log(run.campaign_id, user, Event.EXPORT, f"Exported the golden records of run {run.number}")
    log_exported(publication.campaign, user, "the golden records", set(run.columns) - set(hidden))
    reader, hidden = _Reader(run), set(run.columns).intersection(hidden)

    def rows() -> Iterator[Sequence[object]]:
        survivor = [f"survivor__{name}" for name in ("record__source__name", "record__key", "load", "cells")]
        found = (
            golden_records(publication)
            .order_by("entity_id")
            .values_list("entity_id", "size", "surviving_values", *survivor)
        )
        for entity_id, size, surviving_values, source, key, load, cells in found.iterator():
            values = reader.values(source, load, cells)
            golden = values | {
                column: surviving["value"] for column, surviving in read_surviving_values(surviving_values).items()
            }
            golden |= {column: masked(golden[column] or "") for column in hidden}
            yield (entity_id, size, reader.source(source, values), key, *golden.values())

    return [*GOLDEN_COLUMNS, *unclashed_names(run.columns, GOLDEN_COLUMNS)], rows()


@dataclass(frozen=True, order=True)
class Change:
    generation: int
    entity_id: str


def changes_after(publication: Publication, last: Change, count: int) -> list[Change]:
    """The next entries of the change feed. Any change to an entity begins or ends a golden row."""
    rows, found = GoldenRecord.objects.filter(campaign=publication.campaign_id), set[Change]()
    for edge in ("since", "until"):
        published = rows.filter(**{f"{edge}__lte": publication.generation}).order_by(edge, "entity_id")
        for later in ({edge: last.generation, "entity_id__gt": last.entity_id}, {f"{edge}__gt": last.generation}):
            found |= {Change(*row) for row in published.filter(**later).values_list(edge, "entity_id")[:count]}
    return sorted(found)[:count]


def present_ids(publication: Publication, ids: list[str]) -> dict[str, str]:
    """Where each id leads now. One whose records have all been removed is left out."""
    anchors = dict(entity_ids(publication).filter(entity_id__in=ids).values_list("entity_id", "anchor"))
    members = Membership.objects.at(publication.generation).filter(record__in=anchors.values())
    entity_of = dict(members.values_list("record", "entity_id"))
    return {given: entity_of[anchor] for given, anchor in anchors.items() if anchor in entity_of}
