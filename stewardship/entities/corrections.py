"""Record the golden values that a steward chooses or types, and take them back."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from enum import StrEnum

from django.utils.text import Truncator

from stewardship.audit.log import log
from stewardship.audit.models import Event
from stewardship.entities.entity import Entity, shown_values
from stewardship.entities.models import Membership, Override, OverrideMember
from stewardship.entities.staleness import Amendable
from stewardship.labels import decisions
from stewardship.labels.decisions import Refused
from stewardship.labels.models import Action, Decision, Origin
from stewardship.runs.models import Publication
from stewardship.sources.models import RecordVersion
from stewardship.storage.rows import narrowed

LONGEST_TYPED_VALUE = 10_000


@dataclass(frozen=True)
class Choice:
    """For one column: a member's value, or a typed one, or neither to leave it to the rules."""

    version: int | None = None
    typed: str | None = None


class Side(StrEnum):
    """Whose a typed value is, when a record is split off."""

    OTHERS = "others"
    RECORD = "record"
    BOTH = "both"
    NEITHER = "neither"


def choose_values(action: Action, entity: Entity, choices: Mapping[str, Choice], origin: str) -> None:
    source_records, before, members = (
        checked_source_records(entity, choices),
        shown_values(entity),
        set(entity.versions),
    )
    earlier, offered = entity.overrides, _members_values(entity) if source_records else {}
    decision = _decide(action, entity, origin)
    for column, choice in choices.items():
        if source_record := source_records.get(choice.version or 0):
            value: str | None = entity.run.values_of(source_record)[column]
            alike = (record for record, own in offered.items() if own[column].strip() == str(value).strip())
            holders = {source_record.record_id, *alike}
        else:
            value, holders = choice.typed, set() if choice.typed is None else members
        told = {
            "value": value,
            "before": before[column],
            "source_record_id": source_record.record_id if source_record else None,
        }
        _log(action, made := _store(decision, entity, column, holders, **told), before=earlier.get(column), after=made)


def checked_source_records(entity: Entity, choices: Mapping[str, Choice]) -> dict[int, RecordVersion]:
    """Refuse choices that the entity cannot take. Gives the versions whose values are chosen."""
    for column, choice in choices.items():
        if column not in entity.run.columns:
            raise Refused(f"The records have no column “{Truncator(column).chars(100)}”.")
        if (length := len(choice.typed or "")) > LONGEST_TYPED_VALUE:
            raise Amendable(f"The typed {column} has {length:,} characters; the limit is {LONGEST_TYPED_VALUE:,}.")
    wanted = {choice.version for choice in choices.values() if choice.version is not None}
    source_records = RecordVersion.objects.select_related("load", "record__source").in_bulk(wanted)
    if not all(pk in source_records and source_records[pk].record_id in entity.versions for pk in wanted):
        raise Refused("A value was chosen from a record that is no longer in this entity.")
    return source_records


def parted_by_split(entity: Entity, record: int) -> list[Override]:
    """The typed values in force that were typed both for this record and for others."""
    typed = (one for one in entity.overrides.values() if one.is_typed)
    return [one for one in typed if {record} < entity.all_overrides.holders(one)]


def share_out(action: Action, entity: Entity, record: int, sides: Mapping[int, Side]) -> None:
    """Give typed values, by their overrides' ids, to the parts of a split. Any that is left out becomes a task."""
    if not (answered := [one for one in parted_by_split(entity, record) if one.pk in sides]):
        return
    decision, others = _decide(action, entity, Origin.SEARCH), entity.versions.keys() - {record}
    parts = {Side.OTHERS: [others], Side.RECORD: [{record}], Side.BOTH: [others, {record}], Side.NEITHER: [set[int]()]}
    for one in answered:
        for holders in parts[sides[one.pk]]:
            made = _store(decision, entity, one.column, holders, value=one.value if holders else None, before="")
            _log(action, made, before=one, after=made)


def take_back_overrides(action: Action, undoing: Action) -> None:
    overrides = list(Override.objects.filter(decision__action=action).select_related("decision"))
    if not overrides:
        return
    Override.objects.filter(decision__action=action).update(is_undone=True)
    decision = overrides[0].decision
    members = set(OverrideMember.objects.filter(override__decision__action=action).values_list("record", flat=True))
    decisions.append(undoing, [decisions.reversal(decision, undoing)])
    rebuild_entities_of(members - {decision.left_id}, undoing, decision.origin)
    for one in overrides:
        same = Override.objects.filter(campaign=one.campaign_id, entity_id=one.entity_id, column=one.column)
        _log(undoing, one, before=one, after=same.filter(is_undone=False).order_by("pk").last())


def rebuild_entities_of(records: Collection[int], action: Action, origin: str) -> None:
    """Append a decision on each published record, since a worker rebuilds only the entities that decisions name."""
    published = narrowed(Membership.objects.at(Publication.of(action.campaign).generation), "record", records)
    members = sorted(row for rows in published for row in rows.values_list("record", "version"))
    decisions.append(action, [_decision(action, record, version, origin) for record, version in members])


def _decide(action: Action, entity: Entity, origin: str) -> Decision:
    """Gives the survivor's decision. The others get one too, as a run that is being published may part them."""
    survivor = entity.golden.survivor
    decisions.append(action, [decision := _decision(action, survivor.record_id, survivor.pk, origin)])
    rebuild_entities_of(entity.versions.keys() - {survivor.record_id}, action, origin)
    return decision


def _decision(action: Action, record: int, version: int, origin: str) -> Decision:
    about = {"campaign": action.campaign, "left_id": record, "left_version_id": version}
    return Decision(**about, action=action, origin=origin, steward=action.by.username, at=action.at)


def _store(decision: Decision, entity: Entity, column: str, holders: Collection[int], **told: object) -> Override:
    about = {"campaign_id": decision.campaign_id, "entity_id": entity.id, "seen": sorted(entity.versions.values())}
    made = Override.objects.create(decision=decision, column=column, **about, **told)
    OverrideMember.objects.bulk_create(
        OverrideMember(campaign_id=made.campaign_id, override=made, record_id=one, is_holder=one in holders, since=0)
        for one in entity.versions
    )
    return made


def _members_values(entity: Entity) -> dict[int, dict[str, str]]:
    return {one.record_id: entity.run.values_of(one.version) for one in entity.members(count=entity.golden.size)}


def _log(action: Action, override: Override, before: Override | None, after: Override | None) -> None:
    def named(one: Override | None) -> str:
        if one is None or one.value is None:
            return "the rules' choice"
        return f"{'a member’s' if one.source_record_id else 'a typed'} value (override {one.pk})"

    what = f"{action.get_kind_display()}: {override.column}"
    was, now = named(before), named(after)
    log(action.campaign_id, action.by, Event.OVERRIDE, what, before=was, after=now, entity_id=override.entity_id)
