"""Entities as the API shows them."""

from collections import defaultdict
from collections.abc import Collection
from typing import Self

from pydantic import BaseModel, Field

from stewardship.api.schemas import RecordName, fraction
from stewardship.campaigns.access import Access
from stewardship.campaigns.values import shown_record
from stewardship.entities.entity import WITH_SURVIVOR, golden_values
from stewardship.entities.guard.changes import held_columns
from stewardship.entities.models import Membership, crosswalk, golden_records
from stewardship.runs.models import Publication


class Member(RecordName):
    entity_id: str
    version: int
    is_survivor: bool
    score: float | None
    rule: str = Field(description="With the score, why it is there. `label` stands for a steward's decision.")

    @classmethod
    def shown(cls, one: Membership) -> Self:
        told = {name: getattr(one, name) for name in ("entity_id", "is_survivor", "rule")}
        name = {"source": one.record.source.name, "key": one.record.key}
        return cls(**name, **told, version=one.version_id, score=fraction(one.score))


class Entity(BaseModel):
    id: str
    values: dict[str, str] = Field(description="The golden record.")
    members: list[Member]
    held: list[str] = Field(description="The columns that keep an old value, as their change has not been accepted.")


def entities_by_id(publication: Publication, ids: Collection[str], access: Access) -> dict[str, Entity]:
    """The published entities with these ids. An id that is not in use is left out."""
    assert publication.run
    members = defaultdict(list)
    for one in crosswalk(publication).filter(entity_id__in=ids).select_related("record__source").order_by("record"):
        members[one.entity_id].append(Member.shown(one))
    return {
        one.entity_id: Entity(
            id=one.entity_id,
            values=shown_record(access, golden_values(one, publication.run)),
            members=members[one.entity_id],
            held=held_columns(one.surviving_values),
        )
        for one in golden_records(publication).filter(entity_id__in=ids).select_related(*WITH_SURVIVOR)
    }
