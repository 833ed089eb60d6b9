"""Record the golden values that a steward chooses or types, and take them back."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum

from django.utils.text import Truncator
from django.utils.translation import gettext as _

from stewardship.audit.log import log
from stewardship.audit.models import Entry, Event
from stewardship.campaigns.models import Campaign
from stewardship.campaigns.values import MASK
from stewardship.entities.entity import Entity, shown_values
from stewardship.entities.faults import LONGEST_REASON, faults_of
from stewardship.entities.guard.clearances import take_back_clearances
from stewardship.entities.models import Override
from stewardship.entities.staleness import Amendable
from stewardship.labels import decisions
from stewardship.labels.decisions import Refused
from stewardship.labels.models import Action, Decision, Origin
from stewardship.runs.models import Run
from stewardship.sources.models import RecordVersion
from stewardship.storage.rows import Guard, short_transaction, write_batches

LONGEST_TYPED_VALUE = 10_000
_ROWS_FOR_A_DECISION = 5
_OVERRULING = re.compile(r"a typed value \(override (\d+)\) that overrules a check")


@dataclass(frozen=True)
class Choice:
    """A steward's choice for one column: a member's value, a typed one, or neither to leave it to the rules."""

    version: int | None = None
    typed: str | None = None
    reason: str = ""
    """Why a typed value is right though it fails a check."""


class Side(StrEnum):
    """Whose a typed value is, when a record is split off."""

    OTHERS = "others"
    RECORD = "record"
    BOTH = "both"
    NEITHER = "neither"


def choose_values(action: Action, entity: Entity, choices: Mapping[str, Choice], origin: str) -> None:
    """Store an override for each chosen column. It writes a few rows, however large the entity is."""
    source_records, before, earlier = checked_source_records(entity, choices), shown_values(entity), entity.overrides
    decision = _decide(action, entity, origin)
    for column, choice in choices.items():
        if source := source_records.get(choice.version or 0):
            holders, value = {source.record_id}, entity.run.values_of(source)[column]
            told: dict[str, object] = {"value": value, "source_record_id": source.record_id}
        else:
            holders, told = (
                set() if choice.typed is None else set(entity.versions),
                {"value": choice.typed} | _excuse(entity, column, choice),
            )
        made = _store(decision, entity, column, holders, before=before[column], **told)
        _log(action, made, before=earlier.get(column), after=made)


def checked_source_records(entity: Entity, choices: Mapping[str, Choice]) -> dict[int, RecordVersion]:
    """Refuse choices that the entity cannot take, and return the versions whose values are chosen."""
    for column, choice in choices.items():
        if column not in entity.run.columns:
            raise Refused(f"The records have no column “{Truncator(column).chars(100)}”.")
        _excuse(entity, column, choice)
    wanted = {choice.version for choice in choices.values() if choice.version is not None}
    source_records = RecordVersion.objects.select_related("load", "record__source").in_bulk(wanted)
    if not all(pk in source_records and source_records[pk].record_id in entity.versions for pk in wanted):
        raise Refused("A value was chosen from a record that is no longer in this entity.")
    return source_records


def check_typed(campaign: Campaign, run: Run, column: str, choice: Choice) -> list[str]:
    """Refuse a typed value that fails a check and has no reason. Returns the checks that its reason overrules."""
    if choice.typed is None:
        return []
    if (length := len(choice.typed)) > LONGEST_TYPED_VALUE:
        raise Amendable(f"The typed {column} has {length:,} characters; the limit is {LONGEST_TYPED_VALUE:,}.")
    if MASK in choice.typed:
        raise Amendable(_("Nothing was saved, because that is a mask and no %(column)s.") % {"column": column})
    if len(choice.reason) > LONGEST_REASON:
        raise Amendable(_("A reason can have up to %(limit)s characters.") % {"limit": LONGEST_REASON})
    faults = faults_of(campaign, run, column, choice.typed)
    if faults and not choice.reason.strip():
        told = _("Nothing was saved, because the %(column)s fails a check. %(faults)s Correct it, or give a reason.")
        raise Amendable(told % {"column": column, "faults": " ".join(faults.values())})
    return list(faults)


def _excuse(entity: Entity, column: str, choice: Choice) -> dict[str, object]:
    """The checks that a choice overrules, and why. A withheld value that is claimed has been checked before."""
    claimed = (one for one in entity.withheld if one.column == column and one.value == choice.typed)
    if one := next(claimed, None):
        return {"overruled": one.overruled, "reason": one.reason}
    overruled = check_typed(entity.publication.campaign, entity.run, column, choice)
    return {"overruled": overruled, "reason": choice.reason.strip() if overruled else ""}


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
            told = {"value": one.value, "overruled": one.overruled, "reason": one.reason} if holders else {}
            made = _store(decision, entity, one.column, holders, before="", **told)
            _log(action, made, before=one, after=made)


def is_for_like_values(action: Action) -> bool:
    """Whether an action corrected any number of entities, as a batch."""
    return action.kind == Action.Kind.OVERRIDE and hasattr(action, "batch")


def write_reversals(action: Action, undoing: Action, guard: Guard) -> None:
    """For the batch that undoes a correction of like values, write the decisions that have its entities rebuilt."""
    made = list(Decision.stored.filter(action=action).order_by("pk")) if is_for_like_values(action) else []
    for some in write_batches(made, _ROWS_FOR_A_DECISION):
        with short_transaction(guard):
            Decision.stored.bulk_create(decisions.reversal(one, undoing) for one in some)


def take_back_overrides(action: Action, undoing: Action) -> None:
    """Take back what an action decided about golden values."""
    if is_for_like_values(action):
        what = f"Undo: the correction of {action.decisions.count():,} golden records with like values"
        log(action.campaign_id, undoing.by, Event.OVERRIDE, what, before="corrected", after="as they were")
        return
    take_back_clearances(action, undoing)
    overrides = list(Override.objects.filter(decision__action=action).select_related("decision"))
    if not overrides:
        return
    Override.objects.filter(decision__action=action).update(is_undone=True)
    decisions.append(undoing, [decisions.reversal(overrides[0].decision, undoing)])
    for one in overrides:
        same = Override.objects.filter(campaign=one.campaign_id, entity_id=one.entity_id, column=one.column)
        _log(undoing, one, before=one, after=same.filter(is_undone=False).order_by("pk").last())


def request_rebuild(override: Override) -> None:
    """Have a worker rebuild the entities that an override is about, by appending its decision again."""
    first = override.decision
    _append(first.action, first.left_id, first.left_version_id, first.origin)


def _decide(action: Action, entity: Entity, origin: str) -> Decision:
    return _append(action, entity.golden.survivor.record_id, entity.golden.survivor_id, origin)


def _append(action: Action, record: int, version: int, origin: str) -> Decision:
    about = {"campaign_id": action.campaign_id, "left_id": record, "left_version_id": version}
    decision = Decision(**about, action=action, origin=origin, steward=action.by.username, at=action.at)
    decisions.append(action, [decision])
    return decision


def _store(decision: Decision, entity: Entity, column: str, holders: Collection[int], **told: object) -> Override:
    """Store one override. It also decides for the replaced value's dormant holders, so their return revives nothing."""
    dormant = entity.all_overrides.dormant_holders(column)
    about = {"campaign_id": decision.campaign_id, "entity_id": entity.id, "seen": sorted(entity.versions.values())}
    records = {"members": sorted({*entity.versions, *dormant}), "holders": sorted(holders)}
    return Override.objects.create(decision=decision, column=column, **about, **records, **told)


def _log(action: Action, override: Override, before: Override | None, after: Override | None) -> None:
    what = f"{action.get_kind_display()}: {override.column}"
    was, now = in_the_log(before), in_the_log(after)
    log(action.campaign_id, action.by, Event.OVERRIDE, what, before=was, after=now, entity_id=override.entity_id)


def in_the_log(one: Override | None) -> str:
    if one is None or one.value is None:
        return "the rules' choice"
    named = f"{'a member’s' if one.source_record_id else 'a typed'} value (override {one.pk})"
    return named + " that overrules a check" * bool(one.overruled)


def logged_reasons(entries: Iterable[Entry], masked: Collection[str]) -> dict[int, str]:
    """By entry, the reason for overruling a check. It may quote a record, so it is stored where erasure reaches it."""
    told = ((one.pk, _OVERRULING.fullmatch(one.after)) for one in entries if one.event == Event.OVERRIDE)
    ids = {entry: int(found[1]) for entry, found in told if found}
    excused = Override.objects.filter(pk__in=ids.values()).exclude(reason="").exclude(column__in=masked)
    reasons = dict(excused.values_list("pk", "reason"))
    return {entry: reasons[pk] for entry, pk in ids.items() if pk in reasons}
