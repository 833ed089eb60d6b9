"""Keep a corrected value with its entity while the records that hold it are gone from their source."""

from collections import defaultdict
from collections.abc import Callable, Collection
from typing import Any

import polars as pl

from matching.io import Records
from stewardship.entities.corrections import request_rebuild
from stewardship.entities.models import Inheritance
from stewardship.entities.overrides import (
    EntityOverrides,
    Reach,
    Versions,
    read_reaches,
    records_of,
    sort_into_entities,
)
from stewardship.labels.implications import Known
from stewardship.runs.models import Publication
from stewardship.storage.generations import write_difference
from stewardship.storage.rows import Guard, short_transaction

_COLUMNS = pl.Schema(dict.fromkeys(("record_id", "version_id", "after_decision"), pl.Int64()))


class _Entities:
    """The members of those entities in a frame of record, version and entity_id that have any of some records."""

    def __init__(self, frame: pl.DataFrame, records: Collection[int]) -> None:
        wanted = pl.col("record").is_in(list(records)).any().over("entity_id")
        rows = frame.filter(wanted).select("record", "version", "entity_id").rows()
        self.entity_of = {record: entity for record, _, entity in rows}
        self.members = defaultdict[Any, Versions](dict)
        for record, version, entity in rows:
            self.members[entity][record] = version

    def around(self, records: Collection[int]) -> Versions:
        """The members of the entity that has all of these records. Empty if no entity does."""
        entities = {self.entity_of.get(record) for record in records}
        return self.members.get(entities.pop(), {}) if len(entities) == 1 else {}


def next_overrides(
    publication: Publication, was: pl.DataFrame, records: Records, clusters: pl.Series, guard: Guard, *, is_whole: bool
) -> dict[int, EntityOverrides]:
    """Write the next generation's dormant holders and heirs, and return the overrides of each of its clusters.

    `was` has the record, version and entity_id of the crosswalk's rows that `records` replace. Unless `is_whole`, those
    are only some of the campaign's entities.
    """
    scope = None if is_whole else {*was["record"], *records.ids["record"]}
    campaign, generation = publication.campaign_id, publication.generation
    if not (reaches := read_reaches(campaign, generation, scope)):
        return {}
    before = _Entities(was, records_of(reaches))
    about = records_of(reaches).union(before.entity_of, *(reach.dormant for reach in reaches.values()))
    after = _Entities(records.ids.select("record", "version", entity_id=clusters), about)
    value = _values(records, after.entity_of)
    for override, reach in reaches.items():
        if override.is_undone or override.value is None or reach.is_source_erased:
            continue
        passed = _after_departures(_after_returns(reach, after), reach, before, after, publication.last_decision)
        reaches[override] = passed = _to_sharers(passed, after, value)
        if passed != reach:
            _write(passed, generation, guard)
            if scope is not None and not reach.holders <= scope:
                # A holder has returned to another entity than the one that kept its value.
                with short_transaction(guard):
                    publication.campaign.lock()
                    request_rebuild(override)
    return sort_into_entities(reaches, after.members, lambda _: value)


def _after_returns(reach: Reach, after: _Entities) -> Reach:
    """Update an override's reach for the dormant holders that have returned. Its heirs lapse if one has."""
    own, dormant = set(reach.override.holders), {k: v for k, v in reach.dormant.items() if k not in after.entity_of}
    if (own & reach.dormant.keys()) <= dormant.keys():
        return Reach(reach.override, dormant=dormant, heirs=reach.heirs)
    return Reach(reach.override, dormant=dormant if own & dormant.keys() else {})


def _after_departures(reach: Reach, earlier: Reach, before: _Entities, after: _Entities, applied: int) -> Reach:
    """Holders that leave become dormant. The rest of the entity inherits, unless an unchanged holder stays.

    A value that was withheld stays so. Whatever labels link to the leavers is dormant with them, so that taking back
    any of those labels is noticed.
    """
    entity = before.around(earlier.holders)
    leavers = entity.keys() - after.entity_of.keys()
    if not (reach.holders & leavers and earlier.is_intact(entity)):
        return reach
    dormant = dict.fromkeys(Known(leavers).records - after.entity_of.keys(), applied) | reach.dormant
    own = set(reach.override.holders) - dormant.keys()
    if any(one not in entity or after.around([one]).get(one) == entity[one] for one in own):
        return Reach(reach.override, dormant=dormant)
    heirs = {one: entity[one] for one in own or entity.keys() - leavers}
    return Reach(reach.override, dormant=dormant, heirs=heirs or reach.heirs)


def _to_sharers(reach: Reach, after: _Entities, value: Callable[[int, str], str]) -> Reach:
    """If any member of the heirs' entity has a chosen value, the members that have it are its only heirs."""
    one, members = reach.override, {} if reach.override.is_typed else after.around(reach.heirs)
    sharers = {record: version for record, version in members.items() if one.equals(value(version, one.column))}
    return Reach(one, dormant=reach.dormant, heirs=sharers or reach.heirs)


def _values(records: Records, wanted: Collection[int]) -> Callable[[int, str], str]:
    """A function that gives the value of a wanted record's version in a column."""
    rows = records.ids.with_row_index("row").filter(pl.col("record").is_in(list(wanted)))
    row_of, columns = dict(rows.select("version", "row").iter_rows()), records.values.to_dict()
    return lambda version, column: columns[column][row_of[version]] or "" if column in columns else ""


def _write(reach: Reach, generation: int, guard: Guard) -> None:
    rows: list[tuple[int, int | None, int | None]] = [(record, None, at) for record, at in reach.dormant.items()]
    rows += [(record, version, None) for record, version in reach.heirs.items()]
    about = {"campaign_id": reach.override.campaign_id, "override_id": reach.override.pk}
    current = Inheritance.objects.at(generation).filter(**about)
    write_difference([current], pl.DataFrame(rows, _COLUMNS, orient="row"), generation + 1, guard, **about)
