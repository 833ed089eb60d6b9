"""Search before create: the published records and entities that match records which are in no source."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from matching.core import Ints
from matching.io import shared_names
from matching.model import FULL, NO_VETO, points
from stewardship.campaigns.access import Access
from stewardship.entities.models import Membership, crosswalk
from stewardship.runs.indexes import indexed
from stewardship.runs.models import Publication, Run
from stewardship.storage.rows import narrowed

_RECORDS_FOR_AN_ENTITY = 10
"""How many of the best records are read for each entity that is asked for."""


@dataclass(frozen=True)
class Match:
    """A published record, as it compares with a new one."""

    run: Run
    pair: dict[str, Any]

    @property
    def record_id(self) -> int:
        return int(self.pair["record"])

    @property
    def score(self) -> float:
        return float(self.pair["score"] / FULL)

    @property
    def rule(self) -> str:
        return str(self.pair["rule"])

    @property
    def veto(self) -> str | None:
        return None if self.pair["veto"] == NO_VETO else self.run.rules.vetoes[self.pair["veto"]].field

    @property
    def band(self) -> str:
        thresholds = self.run.rules.thresholds
        reached = (band for band in ("merge", "review") if self.pair["score"] >= points(getattr(thresholds, band)))
        return "distinct" if self.veto else next(reached, "distinct")

    @property
    def similarity(self) -> dict[str, float]:
        found = {field.name: self.pair[f"similarity.{field.name}"] for field in self.run.rules.fields}
        return {name: value for name, value in found.items() if value is not None}


@dataclass(frozen=True)
class EntityMatch:
    entity_id: str
    best: Match
    would_merge: bool
    """Whether a run would put the new record into this entity without asking."""


def matching_records(
    run: Run, values: Mapping[str, str], source: str | None, limit: int, access: Access
) -> list[Match]:
    """The best first."""
    _refuse_masked(run, [values], source, access)
    index = indexed(run, access.masked)
    pairs = index.lookup([values], source, limit).pairs.head(limit)
    return [Match(run, pair) for pair in _with_ids(pairs, index.records).to_dicts()]


def matching_entities(
    publication: Publication, records: Sequence[Mapping[str, str]], limit: int, access: Access
) -> list[list[EntityMatch]]:
    """For each record, the entities that it may belong to, the best first."""
    run = publication.run
    assert run
    _refuse_masked(run, records, None, access)
    index, merge = indexed(run, access.masked), points(run.rules.thresholds.merge)
    found = index.lookup(records, None, limit)
    # Every record that would merge is read, since a second entity among them makes the first one doubtful.
    is_read = (pl.int_range(pl.len()).over("new") < _RECORDS_FOR_AN_ENTITY * limit) | (pl.col("score") >= merge)
    pairs = _with_ids(found.pairs.filter(is_read), index.records)
    members = narrowed(Membership.objects.at(publication.generation), "record", set(pairs["record"]))
    entity_of = {record: one for some in members for record, one in some.values_list("record", "entity_id")}
    best: list[dict[str, Match]] = [{} for _ in records]
    for pair in pairs.iter_rows(named=True):
        if entity_id := entity_of.get(pair["record"]):
            best[pair["new"]].setdefault(entity_id, Match(run, pair))

    merging = ([entity_id for entity_id, match in one.items() if match.band == "merge"] for one in best)
    sole = {at: ids[0] for at, ids in enumerate(merging) if len(ids) == 1}
    rows = _rows_of(publication, set(sole.values()), index.records)
    joining = index.lookup.would_join(found, {at: rows[entity_id] for at, entity_id in sole.items()})
    return [
        [EntityMatch(one, match, at in joining and sole[at] == one) for one, match in entities.items()][:limit]
        for at, entities in enumerate(best)
    ]


def _refuse_masked(run: Run, records: Sequence[Mapping[str, str]], source: str | None, access: Access) -> None:
    """Such a value is not compared. Were it passed over in silence, a namesake would seem to match."""
    rename = run.rules.source(source).rename if source else {}
    for values in records if access.masked else ():
        names = shared_names(list(values), rename, run.columns, "The record")
        access.require_seeing(name for name, value in zip(names, values.values(), strict=True) if value.strip())


def _with_ids(pairs: pl.DataFrame, records: Ints) -> pl.DataFrame:
    return pairs.hstack([pl.Series("record", records[pairs["row"].to_numpy()])])


def _rows_of(publication: Publication, entity_ids: set[str], records: Ints) -> dict[str, Ints]:
    """The rows of each entity's members."""
    members = narrowed(crosswalk(publication), "entity_id", entity_ids)
    entity_of = {record: one for some in members for record, one in some.values_list("record", "entity_id")}
    rows = defaultdict(list)
    for row in np.flatnonzero(np.isin(records, list(entity_of))):
        rows[entity_of[records[row]]].append(row)
    return {one: np.array(rows[one], np.int64) for one in entity_ids}
