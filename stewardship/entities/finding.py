"""One entity, as the published results have it."""

from dataclasses import dataclass
from functools import cached_property

from django.http import Http404

from stewardship.entities.models import GoldenRecord, Membership, Override, crosswalk, entity_ids, golden_records
from stewardship.entities.overrides import EntityOverrides, outdated, overrides_by_entity
from stewardship.runs.models import Publication, Run

WITH_SURVIVOR = ("survivor__load", "survivor__record__source")
WITH_VALUES = ("record__source", "partner__source", "version__load", "version__record__source")
MEMBERS_SHOWN = 50


@dataclass(frozen=True)
class Entity:
    publication: Publication
    run: Run
    golden: GoldenRecord

    @property
    def id(self) -> str:
        return self.golden.entity_id

    @cached_property
    def name(self) -> str:
        """Its first value, to know it by."""
        values = self.run.values_of(self.golden.survivor) | {c: one.value for c, one in self.overrides.items()}
        return next(filter(None, ((values[column] or "").strip() for column in self.run.field_columns)), self.id)

    @cached_property
    def versions(self) -> dict[int, int]:
        """Each member's record id and version id."""
        return dict(crosswalk(self.publication).filter(entity_id=self.id).values_list("record", "version"))

    def members(self, start: int = 0, count: int = MEMBERS_SHOWN) -> list[Membership]:
        """The survivor first."""
        found = crosswalk(self.publication).filter(entity_id=self.id).select_related(*WITH_VALUES)
        return list(found.order_by("-is_survivor", "record")[start : start + count])

    @cached_property
    def all_overrides(self) -> EntityOverrides:
        return overrides_by_entity(self.publication, self.versions).get(self.id, EntityOverrides())

    @cached_property
    def overrides(self) -> dict[str, Override]:
        """These can be ahead of `golden`, until a worker has applied them."""
        return {column: one for column, one in self.all_overrides.holding.items() if column in self.run.columns}

    @property
    def withheld(self) -> list[Override]:
        return [one for one in self.all_overrides.withheld if one.column in self.run.columns]

    @cached_property
    def outdated_columns(self) -> set[str]:
        return outdated(self.publication, {self.id: self.all_overrides}).get(self.id, set()) & self.overrides.keys()


def find_entity(publication: Publication, entity_id: str) -> Entity:
    """The entity that has this id, or that the id leads to."""
    given = entity_ids(publication).filter(entity_id=entity_id).first()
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
