"""An entity's changes for people to read: the old value, the new one, and where each came from."""

from collections.abc import Sequence
from dataclasses import dataclass

from stewardship.entities.entity import Entity
from stewardship.entities.faults import faults_of
from stewardship.entities.guard.changes import Standing, Value
from stewardship.entities.models import Membership, crosswalk
from stewardship.sources.models import Record


@dataclass(frozen=True)
class Earlier:
    entity_id: str
    text: str
    records: list[Record]
    has_left: bool
    """None of the records that gave it is in the entity any more."""


@dataclass(frozen=True)
class Description:
    standing: Standing
    earlier: list[Earlier]
    givers: list[Membership]
    """The members that give the new value, each with the load that brought its version."""
    faults: list[str]
    """What is wrong with the new value in itself."""

    @property
    def column(self) -> str:
        return self.standing.change.column

    @property
    def kept(self) -> str:
        return self.standing.change.kept.text

    @property
    def new(self) -> str:
        return self.standing.change.new.text


def describe_changes(entity: Entity, changes: Sequence[Standing]) -> list[Description]:
    if not changes:
        return []
    olds = [one.change.earlier or {entity.id: one.change.kept} for one in changes]
    named = Record.objects.select_related("source").in_bulk(
        {pk for old in olds for v in old.values() for pk in v.records}
    )
    members = crosswalk(entity.publication).filter(record__in={pk for one in changes for pk in one.change.new.records})
    givers = list(members.select_related("record__source", "version__load__uploaded_by").order_by("record"))

    def earlier(entity_id: str, value: Value) -> Earlier:
        has_left = bool(value.records) and entity.versions.keys().isdisjoint(value.records)
        return Earlier(entity_id, value.text, [named[pk] for pk in value.records if pk in named], has_left)

    return [
        Description(
            one,
            [earlier(*each) for each in old.items()],
            [member for member in givers if member.record_id in one.change.new.records],
            list(faults_of(entity.publication.campaign, entity.run, one.change.column, one.change.new.text).values()),
        )
        for one, old in zip(changes, olds, strict=True)
    ]
