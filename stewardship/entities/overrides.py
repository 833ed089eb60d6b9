"""Which of the golden values that stewards chose or typed apply to which entity.

An override belongs to records, its holders, and not to an entity id. A member's value applies wherever one of its
holders is. A typed value applies only while all of its holders are in one entity. Once they have come apart it could
be either part's, so it is withheld from each until a steward has decided the column for that part.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

import polars as pl

from stewardship.entities.models import Membership, Override, OverrideMember, crosswalk
from stewardship.runs.models import Publication, Run
from stewardship.sources.models import RecordVersion
from stewardship.storage.generations import write_difference
from stewardship.storage.rows import Guard, narrowed

OVERRIDE = "override"
_Entity = TypeVar("_Entity")


@dataclass(frozen=True)
class Reach:
    """The records that an override is about."""

    members: set[int] = field(default_factory=set)
    holders: set[int] = field(default_factory=set)


@dataclass(frozen=True)
class EntityOverrides:
    """The overrides that are about any of one entity's records, undone ones included, the oldest first."""

    reaches: dict[Override, Reach] = field(default_factory=dict)
    records: set[int] = field(default_factory=set)
    """Those of the entity's records that the overrides are about."""

    def holders(self, override: Override) -> set[int]:
        return self.reaches[override].holders & self.records

    @cached_property
    def holding(self) -> dict[str, Override]:
        """By column, the one that is in force."""
        return {one.column: one for one in self._offered if not (self._is_parted(one) or self._is_replaced(one))}

    @cached_property
    def withheld(self) -> list[Override]:
        """The typed values of which nobody has said whether they are this entity's."""
        return [one for one in self._offered if self._is_parted(one) and not self._later(one)]

    def surviving_values(self) -> list[dict[str, Any]]:
        return [
            {"column": column, "value": one.value, "records": self.source_records(one), "strategy": OVERRIDE}
            for column, one in self.holding.items()
        ]

    def source_records(self, override: Override) -> list[int]:
        return [] if override.is_typed else sorted(self.holders(override))

    @cached_property
    def _offered(self) -> list[Override]:
        return [one for one in self.reaches if not one.is_undone and one.value is not None and self.holders(one)]

    def _is_parted(self, override: Override) -> bool:
        return override.is_typed and not self.reaches[override].holders <= self.records

    def _is_replaced(self, override: Override) -> bool:
        """A value chosen for a larger entity only covers it, so that a merge which is undone loses nothing."""
        members = self.reaches[override].members
        return any(
            not self.reaches[one].holders or self.reaches[one].members <= members for one in self._later(override)
        )

    def _later(self, override: Override) -> list[Override]:
        """Those that have since decided its column for all of its holders in this entity."""
        holders = self.holders(override)
        return [
            one
            for one, reach in self.reaches.items()
            if one.decision_id > override.decision_id
            and one.column == override.column
            and not one.is_undone
            and holders <= reach.members
        ]


def overrides_by_entity(publication: Publication, records: Collection[int] | None = None) -> dict[str, EntityOverrides]:
    """`records` narrows it to the entities that they make up."""
    reaches = read_reaches(publication.campaign_id, publication.generation, records)
    members = narrowed(Membership.objects.at(publication.generation), "record", records_of(reaches, records))
    return sort_into_entities(reaches, dict(row for rows in members for row in rows.values_list("record", "entity_id")))


def read_reaches(campaign: int, generation: int, records: Collection[int] | None) -> dict[Override, Reach]:
    """Of the overrides that are about any of these records, or of all. The oldest first."""
    rows = OverrideMember.objects.at(generation)
    about = [rows.filter(campaign=campaign)] if records is None else narrowed(rows, "record", records)
    ids = {pk for some in about for pk in some.values_list("override", flat=True)}
    found = defaultdict[int, Reach](Reach)
    for some in narrowed(rows, "override", ids):
        for override, record, is_holder in some.values_list("override", "record", "is_holder"):
            found[override].members.add(record)
            if is_holder:
                found[override].holders.add(record)
    queries = narrowed(Override.objects.select_related("decision__action__by").order_by("pk"), "pk", sorted(ids))
    return {one: found[one.pk] for some in queries for one in some}


def records_of(reaches: Mapping[Override, Reach], among: Collection[int] | None = None) -> set[int]:
    members = set[int]().union(*(reach.members for reach in reaches.values()))
    return members if among is None else members.intersection(among)


def sort_into_entities(
    reaches: Mapping[Override, Reach], entity_of: Mapping[int, _Entity]
) -> dict[_Entity, EntityOverrides]:
    by_entity = defaultdict[_Entity, EntityOverrides](EntityOverrides)
    for override, reach in reaches.items():
        for record in filter(entity_of.__contains__, reach.members):
            by_entity[entity_of[record]].reaches[override] = reach
            by_entity[entity_of[record]].records.add(record)
    return dict(by_entity)


def pass_on_typed_values(
    publication: Publication, was: pl.DataFrame, present: pl.Series, scope: Collection[int] | None, guard: Guard
) -> None:
    """From the next generation on, leave a typed value with its entity where holders have left their source.

    The other holders keep it or, if all have left, the other members. One that is withheld stays so.
    `was` has the record and entity_id of the crosswalk's rows, and `present` the next generation's records.
    """
    leaving = was.filter(~pl.col("record").is_in(present.implode()))["record"]
    if leaving.is_empty():
        return
    campaign, generation = publication.campaign_id, publication.generation
    reaches = read_reaches(campaign, generation, None if scope is None else leaving.to_list())
    entity_of, gone = dict(was.filter(pl.col("record").is_in(list(records_of(reaches)))).iter_rows()), set(leaving)
    for override, reach in reaches.items():
        entities = {entity_of.get(record) for record in reach.holders}
        if override.is_undone or not (override.is_typed and reach.holders & gone) or len(entities) > 1:
            continue
        holders = reach.holders - gone
        if holders := holders or set(was.filter(pl.col("entity_id") == entities.pop())["record"]) - gone:
            members = sorted(reach.members | holders)
            wanted = pl.DataFrame({"record_id": members, "is_holder": [record in holders for record in members]})
            about = {"campaign_id": campaign, "override_id": override.pk}
            write_difference(
                [OverrideMember.objects.at(generation).filter(**about)], wanted, generation + 1, guard, **about
            )


def outdated(publication: Publication, by_entity: Mapping[str, EntityOverrides]) -> dict[str, set[str]]:
    """By entity, the overridden columns in which the members have come to offer other values.

    A member that has left, and taken its value along, changes nothing that the steward knew of the others.
    """
    assert publication.run
    now = defaultdict[str, dict[int, int]](dict)
    for rows in narrowed(crosswalk(publication), "entity_id", by_entity):
        for entity_id, record, version in rows.values_list("entity_id", "record", "version"):
            now[entity_id][record] = version
    in_force = ((entity_id, one) for entity_id, ones in by_entity.items() for one in ones.holding.values())
    moved = [(entity_id, one) for entity_id, one in in_force if set(now[entity_id].values()) != set(one.seen)]
    known = _versions(publication.run, {pk for entity_id, one in moved for pk in (*now[entity_id].values(), *one.seen)})

    def offered(versions: Iterable[int], column: str) -> set[str]:
        return {known[pk][1].get(column, "").strip() for pk in versions if pk in known} - {""}

    columns = defaultdict(set)
    for entity_id, one in moved:
        staying = [pk for pk in one.seen if pk in known and known[pk][0] in now[entity_id]]
        then = offered(one.seen, one.column), offered(staying, one.column)
        if offered(now[entity_id].values(), one.column) not in then:
            columns[entity_id].add(one.column)
    return dict(columns)


def _versions(run: Run, versions: set[int]) -> dict[int, tuple[int, dict[str, str]]]:
    """Each one's record and values."""
    known = RecordVersion.objects.filter(record__source__name__in=run.shared_names)
    queries = narrowed(known.select_related("load", "record__source"), "pk", versions)
    return {version.pk: (version.record_id, run.values_of(version)) for rows in queries for version in rows}
