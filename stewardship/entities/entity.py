"""One entity as the published results have it, and its values for people to read."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from django.http import Http404
from django.utils.translation import gettext

from matching.results import HELD
from matching.survivorship import REASONS
from stewardship.campaigns.access import Access
from stewardship.campaigns.values import MASK, shown
from stewardship.entities.guard.changes import ACCEPTED, Standing, held_columns, is_about_override, standing_changes
from stewardship.entities.models import (
    GoldenRecord,
    Membership,
    Override,
    crosswalk,
    entity_ids,
    golden_records,
    read_surviving_values,
)
from stewardship.entities.overrides import OVERRIDE, EntityOverrides, outdated, overrides_by_entity
from stewardship.runs.models import Publication, Run
from stewardship.sources.models import RecordVersion

WITH_SURVIVOR = ("survivor__load", "survivor__record__source")
WITH_VALUES = ("record__source", "partner__source", "version__load", "version__record__source")
MEMBERS_SHOWN = 50
_STRATEGIES = REASONS | {OVERRIDE: "chosen by a steward"}


@dataclass(frozen=True)
class Entity:
    publication: Publication
    run: Run
    golden: GoldenRecord

    @property
    def id(self) -> str:
        return self.golden.entity_id

    def name(self, access: Access) -> str:
        """The first golden value that is neither blank nor masked, by which people know the entity."""
        values = self.run.values_of(self.golden.survivor) | {c: one.value for c, one in self.overrides.items()}
        texts = (shown(access, column, values[column] or "") for column in self.run.field_columns)
        return next((text for text in texts if text not in ("", MASK)), self.id)

    @cached_property
    def versions(self) -> dict[int, int]:
        """Each member's record id and version id."""
        return dict(crosswalk(self.publication).filter(entity_id=self.id).values_list("record", "version"))

    def members(self, start: int = 0, count: int = MEMBERS_SHOWN) -> list[Membership]:
        """A page of the entity's members, with the survivor first."""
        found = crosswalk(self.publication).filter(entity_id=self.id).select_related(*WITH_VALUES)
        return list(found.order_by("-is_survivor", "record")[start : start + count])

    @cached_property
    def all_overrides(self) -> EntityOverrides:
        return overrides_by_entity(self.publication, self.versions).get(self.id, EntityOverrides())

    @cached_property
    def overrides(self) -> dict[str, Override]:
        """The override in force for each column. These are ahead of `golden` until a worker has applied them."""
        stored = self.golden.surviving_values
        return {
            column: one
            for column, one in self.all_overrides.in_force.items()
            if column in self.run.columns
            and not (column in held_columns(stored) and is_about_override(stored, column, one.value))
        }

    @property
    def withheld(self) -> list[Override]:
        return [one for one in self.all_overrides.withheld if one.column in self.run.columns]

    @cached_property
    def changes(self) -> list[Standing]:
        """The changes to guarded values that wait, were refused or were the last to be accepted."""
        found = standing_changes(self.golden.campaign_id, {self.id: self.golden.surviving_values}).get(self.id, [])
        return [one for one in found if one.change.column not in self.overrides]

    @cached_property
    def outdated_columns(self) -> set[str]:
        return outdated(self.publication, {self.id: self.all_overrides}).get(self.id, set()) & self.overrides.keys()


def find_entity(publication: Publication, entity_id: str) -> Entity:
    """The entity that has this id, or that the id leads to. Its case does not matter."""
    given = entity_ids(publication).filter(entity_id=entity_id.upper()).first()
    if given is None:
        raise Http404("No entity has ever had this id.")
    if entity := entity_of(publication, given.anchor_id):
        return entity
    raise Http404("All of this entity's records have been removed from their sources.")


def entity_of(publication: Publication, record: int) -> Entity | None:
    member = Membership.objects.at(publication.generation).filter(record=record).first()
    if member is None or publication.run is None or member.campaign_id != publication.campaign_id:
        return None
    golden = golden_records(publication).select_related(*WITH_SURVIVOR).get(entity_id=member.entity_id)
    return Entity(publication, publication.run, golden)


_STRATEGIES |= {HELD: "kept, as a change is held back", ACCEPTED: "a change that a steward accepted"}


@dataclass(frozen=True)
class GoldenRow:
    column: str
    value: str
    strategy: str
    cells: list[tuple[str, bool]]
    """Each member's value, and whether it is the one that was taken."""
    is_outdated: bool = False


def golden_values(golden: GoldenRecord, run: Run, without: str = "") -> dict[str, str]:
    """A golden record's values by column, leaving out the surviving values of the strategy `without`."""
    chosen = {
        column: surviving["value"]
        for column, surviving in read_surviving_values(golden.surviving_values, without).items()
    }
    return run.values_of(golden.survivor) | chosen


def shown_values(entity: Entity) -> dict[str, str]:
    """The golden values with the latest overrides, so that whoever makes one sees it at once."""
    chosen = {column: one.value or "" for column, one in entity.overrides.items()}
    return golden_values(entity.golden, entity.run, without=OVERRIDE) | chosen


def gist(version: RecordVersion, run: Run, access: Access) -> str:
    """A record's first few values, to know it by in a list."""
    if version.record.source.name not in run.shared_names:
        return ""
    values = run.values_of(version)
    return " · ".join(filter(None, (shown(access, column, values[column])[:60] for column in run.field_columns[:3])))


def ordered_columns(run: Run) -> list[str]:
    return list(dict.fromkeys([*run.field_columns, *run.columns]))


def _value_origins(entity: Entity) -> dict[str, tuple[list[int], str]]:
    """For each column, the records that gave its golden value, and why."""
    golden = entity.golden
    origins = dict.fromkeys(entity.run.columns, ([golden.survivor.record_id], strategy_title(golden.strategy)))
    for column, surviving in read_surviving_values(golden.surviving_values, without=OVERRIDE).items():
        # The record that gave a kept value may have another by now.
        origins[column] = surviving["records"] * (surviving["strategy"] != HELD), strategy_title(surviving["strategy"])
    for column, one in entity.overrides.items():
        source_records = entity.all_overrides.source_records(one)
        why = gettext("typed by %(steward)s") if one.is_typed else gettext("chosen by %(steward)s")
        origins[column] = source_records, why % {"steward": one.decision.steward}
    return origins


def golden_rows(entity: Entity, members: Sequence[Membership]) -> list[GoldenRow]:
    values, origins, rows = shown_values(entity), _value_origins(entity), []
    theirs = [(member.record_id, entity.run.values_of(member.version)) for member in members]
    for column in ordered_columns(entity.run):
        source_records, why = origins[column]
        cells = [(own[column], record in source_records) for record, own in theirs]
        if values[column] or any(value for value, _ in cells):
            rows.append(GoldenRow(column, values[column], why, cells, column in entity.outdated_columns))
    return rows


def strategy_title(name: str) -> str:
    return _STRATEGIES[name]
