"""Which of the golden values that stewards chose or typed apply to which entity.

An override belongs to records, its holders, and not to an entity id. A chosen value applies wherever its source record
is, and wherever a member has the same value. A typed value applies while all of its holders are in one entity. Once
they have come apart it could be either part's, so it is withheld from each until a steward decides that column.

A holder that leaves its source is dormant, and heirs keep the value until it returns (see `inheritance.py`). The value
is withheld too if the heirs come apart, if one changes, or if an answer that linked them to the holder is taken back.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

from django.db.models import Exists, OuterRef, Q, QuerySet

from stewardship.entities.models import Inheritance, Membership, Override, crosswalk
from stewardship.labels.models import Decision, Label, Verdict
from stewardship.runs.models import SAME_PAIR, Publication, Run
from stewardship.sources.models import RecordVersion, Tombstone
from stewardship.storage.rows import in_batches, narrowed

OVERRIDE = "override"
Versions = dict[int, int]
"""Record ids, each with the id of one of its versions."""
_Entity = TypeVar("_Entity")


@dataclass
class Reach:
    """The records that an override is about in one generation."""

    override: Override
    is_source_erased: bool = False
    dormant: dict[int, int] = field(default_factory=dict)
    """The records that have left their source, each with the last decision that was applied before it left."""
    heirs: Versions = field(default_factory=dict)

    @cached_property
    def members(self) -> set[int]:
        return {*self.override.members, *self.heirs}

    @cached_property
    def holders(self) -> set[int]:
        """The records that must be in one entity for the value to apply there."""
        return (set(self.override.holders) - self.dormant.keys()) | self.heirs.keys()

    def is_intact(self, members: Versions) -> bool:
        """Whether an entity with these members has all the holders, with the heirs unchanged and still linked."""
        return self.holders <= members.keys() and self.heirs.items() <= members.items() and not self._is_link_cut

    @cached_property
    def _is_link_cut(self) -> bool:
        """Whether an answer since a dormant record left says that it did not belong with the others."""
        is_match = Exists(Label.objects.filter(**SAME_PAIR, verdict=Verdict.MATCH))
        for applied in set(self.dormant.values()):
            later = Decision.made.filter(~is_match, campaign=self.override.campaign_id, pk__gt=applied)
            ends_a_match = Q(supersedes__verdict=Verdict.MATCH, supersedes__lte=applied)
            for some in in_batches(record for record, since in self.dormant.items() if since == applied):
                about = later.filter(Q(left__in=some) | Q(right__in=some))
                apart = about.filter(verdict=Verdict.DISTINCT, label__isnull=False).values_list("left", "right")
                if about.filter(ends_a_match).exists() or any(self.holders.intersection(pair) for pair in apart):
                    return True
        return False


@dataclass(frozen=True)
class EntityOverrides:
    """The overrides that are about any of one entity's records, undone ones included, the oldest first."""

    reaches: dict[Override, Reach] = field(default_factory=dict)
    members: Versions = field(default_factory=dict)
    sharers: dict[Override, set[int]] = field(default_factory=dict)
    """For each chosen value, the members whose current version has it."""

    def holders(self, override: Override) -> set[int]:
        """The members that the value belongs to."""
        return set(self.source_records(override)) or self.reaches[override].holders & self.members.keys()

    def source_records(self, override: Override) -> list[int]:
        """The members that give a chosen value. There are none for a typed value, or for one that only heirs keep."""
        return sorted(self.sharers.get(override, set()) | (self.members.keys() & {override.source_record_id}))

    @cached_property
    def in_force(self) -> dict[str, Override]:
        """The override that gives each overridden column its golden value."""
        return {one.column: one for one in self._offered if not (self._is_in_doubt(one) or self._is_replaced(one))}

    @cached_property
    def withheld(self) -> list[Override]:
        """The values that are left out until a steward says whether they are this entity's."""
        return [one for one in self._offered if self._is_in_doubt(one) and not self._later(one)]

    def dormant_holders(self, column: str) -> set[int]:
        """The holders of a column's override that have left their source."""
        one = self.in_force.get(column)
        return self.reaches[one].dormant.keys() & one.holders if one else set()

    def surviving_values(self) -> list[dict[str, Any]]:
        return [
            {"column": column, "value": one.value, "records": self.source_records(one), "strategy": OVERRIDE}
            | ({"overruled": one.overruled} if one.overruled else {})
            for column, one in self.in_force.items()
        ]

    @cached_property
    def _offered(self) -> list[Override]:
        return [one for one in self.reaches if not one.is_undone and one.value is not None and self.holders(one)]

    def _is_in_doubt(self, override: Override) -> bool:
        return not (self.source_records(override) or self.reaches[override].is_intact(self.members))

    def _is_replaced(self, override: Override) -> bool:
        """Whether a later override ends it. One for a larger entity only covers it, in case a merge is undone."""
        members = self.reaches[override].members
        return any(not one.holders or members.issuperset(one.members) for one in self._later(override))

    def _later(self, override: Override) -> list[Override]:
        """The overrides that have since decided its column, for all of its holders or for those in this entity."""
        known = self.reaches[override].members & self.members.keys()
        here = (self.holders(override) & known) or known
        return [
            one
            for one, reach in self.reaches.items()
            if one.decision_id > override.decision_id
            and one.column == override.column
            and not one.is_undone
            and (here <= reach.members or reach.members.issuperset(override.holders))
        ]


def overrides_by_entity(publication: Publication, records: Collection[int] | None = None) -> dict[str, EntityOverrides]:
    """The overrides of all published entities, or of those that have any of `records`."""
    reaches = read_reaches(publication.campaign_id, publication.generation, records)
    about = narrowed(Membership.objects.at(publication.generation), "record", records_of(reaches, records))
    entities = _members(publication, {one for rows in about for one in rows.values_list("entity_id", flat=True)})

    def values(versions: set[int]) -> Callable[[int, str], str]:
        known = _versions(publication.run, versions) if publication.run else {}
        return lambda version, column: known[version][1].get(column, "") if version in known else ""

    return sort_into_entities(reaches, entities, values)


def read_reaches(campaign: int, generation: int, records: Collection[int] | None) -> dict[Override, Reach]:
    """The overrides that are about any of these records, or all of a campaign's. The oldest comes first.

    A record's overrides are found by the entity ids that it has had, so making one writes no row for each member.
    """
    overrides, inherited = Override.objects.filter(campaign=campaign), Inheritance.objects.at(generation)
    if not overrides.exists():
        return {}
    queries: list[QuerySet[Override]] = [overrides]
    if records is not None:
        spans, passed = narrowed(Membership.objects.all(), "record", records), narrowed(inherited, "record", records)
        queries = [overrides.filter(entity_id__in=some.values("entity_id")) for some in spans]
        queries += [overrides.filter(pk__in=some.values("override")) for some in passed]
    is_erased = Exists(Tombstone.objects.filter(record=OuterRef("source_record")))
    related = ("decision__action__by", "decision__action__batch", "decision__action__undone_by")
    made = (rows.exclude(decision__action__batch__holds=False).select_related(*related) for rows in queries)
    reaches = {one.pk: Reach(one, one.erased) for rows in made for one in rows.annotate(erased=is_erased)}
    for one in (reach.override for reach in reaches.values()):
        one.is_undone |= hasattr(one.decision.action, "undone_by")
    for rows in narrowed(inherited, "override", [pk for pk, one in reaches.items() if not one.is_source_erased]):
        for pk, record, version, applied in rows.values_list("override", "record", "version", "after_decision"):
            if version:
                reaches[pk].heirs[record] = version
            else:
                reaches[pk].dormant[record] = applied
    wanted = None if records is None else set(records)
    return {one.override: one for _, one in sorted(reaches.items()) if wanted is None or one.members & wanted}


def records_of(reaches: Mapping[Override, Reach], among: Collection[int] | None = None) -> set[int]:
    members = set[int]().union(*(reach.members for reach in reaches.values()))
    return members if among is None else members.intersection(among)


def records_overridden_by(decisions: QuerySet[Decision]) -> set[int]:
    """The members and heirs of the overrides that these decisions make, undo or ask to apply again."""
    about_values = decisions.filter(right=None)
    actions = {action for both in about_values.values_list("action", "action__undoes") for action in both if action}
    records = set[int]()
    for overrides in narrowed(Override.objects.all(), "decision__action", actions):
        records.update(*overrides.values_list("members", flat=True))
        records.update(Inheritance.objects.filter(override__in=overrides).values_list("record", flat=True))
    return records


def sort_into_entities(
    reaches: Mapping[Override, Reach],
    entities: Mapping[_Entity, Versions],
    values: Callable[[set[int]], Callable[[int, str], str]],
) -> dict[_Entity, EntityOverrides]:
    """Give each entity the overrides that are about its members.

    `values` fetches some versions, and returns a function that gives a version's value in a column.
    """
    entity_of = {record: entity for entity, members in entities.items() for record in members}
    by_entity = dict[_Entity, EntityOverrides]()
    for override, reach in reaches.items():
        for entity in {entity_of[record] for record in reach.members if record in entity_of}:
            by_entity.setdefault(entity, EntityOverrides(members=entities[entity])).reaches[override] = reach
    chosen = [(ones, one) for ones in by_entity.values() for one in ones.reaches if one.source_record_id and one.value]
    value = values({version for ones, _ in chosen for version in ones.members.values()})
    for ones, one in chosen:
        ones.sharers[one] = {record for record, pk in ones.members.items() if one.equals(value(pk, one.column))}
    return by_entity


def outdated(publication: Publication, by_entity: Mapping[str, EntityOverrides]) -> dict[str, set[str]]:
    """By entity, the overridden columns in which the members have come to offer other values.

    A member that has left, and taken its value along, changes nothing that the steward knew of the others, unless that
    value was the chosen one.
    """
    assert publication.run
    in_force = ((entity_id, ones, one) for entity_id, ones in by_entity.items() for one in ones.in_force.values())
    moved = [(entity_id, ones, one) for entity_id, ones, one in in_force if set(ones.members.values()) != set(one.seen)]
    known = _versions(publication.run, {pk for _, ones, one in moved for pk in (*ones.members.values(), *one.seen)})

    def offered(versions: Iterable[int], column: str) -> set[str]:
        return {known[pk][1].get(column, "").strip() for pk in versions if pk in known} - {""}

    columns = defaultdict(set)
    for entity_id, ones, one in moved:
        staying = [pk for pk in one.seen if pk in known and known[pk][0] in ones.members]
        then = offered(one.seen, one.column), offered(staying, one.column)
        has_no_source = not (one.is_typed or ones.source_records(one))
        if has_no_source or offered(ones.members.values(), one.column) not in then:
            columns[entity_id].add(one.column)
    return dict(columns)


def _members(publication: Publication, entity_ids: Collection[str]) -> dict[str, Versions]:
    members = defaultdict[str, Versions](dict)
    for rows in narrowed(crosswalk(publication), "entity_id", entity_ids):
        for entity_id, record, version in rows.values_list("entity_id", "record", "version"):
            members[entity_id][record] = version
    return members


def _versions(run: Run, versions: set[int]) -> dict[int, tuple[int, dict[str, str]]]:
    """Each version's record id and values."""
    known = RecordVersion.objects.filter(record__source__name__in=run.shared_names)
    queries = narrowed(known.select_related("load", "record__source"), "pk", versions)
    return {version.pk: (version.record_id, run.values_of(version)) for rows in queries for version in rows}
