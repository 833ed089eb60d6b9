"""Split a record off, merge two entities, and choose golden values. A worker then rebuilds the entities."""

from collections.abc import Mapping
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Q

from stewardship.audit.log import log
from stewardship.audit.models import Event
from stewardship.campaigns.access import Access
from stewardship.entities.finding import Entity
from stewardship.entities.models import Override
from stewardship.entities.overrides import OVERRIDE
from stewardship.entities.showing import golden_values
from stewardship.labels import recording
from stewardship.labels.implying import LABEL_DETAILS, Known, ends
from stewardship.labels.models import Action, Decision, Label, Origin, Verdict
from stewardship.labels.recording import Claim, Refused
from stewardship.sources.models import RecordVersion
from stewardship.storing.rows import narrowed


@dataclass(frozen=True)
class Choice:
    """For one column: a member's value, or a typed one, or neither to leave it to the rules."""

    version: int | None = None
    typed: str | None = None


def begin(access: Access, kind: Action.Kind) -> Action:
    """For a change outside any task, inside its transaction."""
    access.require_deciding_alone()
    access.campaign.lock()
    return access.campaign.actions.create(kind=kind, by=access.user)


@transaction.atomic
def split_off(entity: Entity, record: int, access: Access) -> Action:
    """Label it different from each other member. What was known to be the same only through it stays so."""
    action = begin(access, Action.Kind.SPLIT)
    if record not in entity.versions or len(entity.versions) < 2:
        raise Refused("That record is no longer in this entity.")
    matches = list(
        Label.objects.filter(Q(left=record) | Q(right=record), verdict=Verdict.MATCH).select_related("decision")
    )
    seen = {end: version for label in matches for end, version in label.decision.versions.items()} | entity.versions
    claims = _claims([(record, other) for other in seen if other != record], seen, Verdict.DISTINCT)
    if _already_hold(claims):
        raise Refused("That record has already been split off.")
    partners = sorted({end for label in matches for end in label.ends} - {record})
    known = Known(partners, without={label.ends for label in matches})
    heads = list({known.same(partner): partner for partner in partners}.values())
    recording.record(action, claims + _claims([(heads[0], other) for other in heads[1:]], seen, Verdict.MATCH))
    return action


@transaction.atomic
def merge(one: Entity, other: Entity, access: Access) -> Action:
    """Label every member the same as one survivor, superseding the labels that held the two apart."""
    action = begin(access, Action.Kind.MERGE)
    if one.id == other.id:
        raise Refused("These are already one entity.")
    seen, centre = one.versions | other.versions, one.golden.survivor.record_id
    apart = labels_between(one, other)
    pairs = {label.ends for label in apart}
    known = Known(seen, without=pairs)
    pairs |= {ends(centre, record) for record in seen if known.same(record) != known.same(centre)}
    if not pairs:
        raise Refused("These have already been merged.")
    answered = {end: version for label in apart for end, version in label.decision.versions.items()}
    recording.record(action, _claims(sorted(pairs), answered | seen, Verdict.MATCH))
    return action


def labels_between(one: Entity, other: Entity) -> list[Label]:
    """The labels that hold two entities apart, among them those of removed records that were the same as a member."""
    both = Known(one.versions | other.versions).records
    queries = narrowed(Label.objects.filter(verdict=Verdict.DISTINCT).select_related(*LABEL_DETAILS), "left", both)
    return [label for rows in queries for label in rows if label.right_id in both]


@transaction.atomic
def override(entity: Entity, choices: Mapping[str, Choice], seen: list[int], access: Access) -> Action:
    action = begin(access, Action.Kind.OVERRIDE)
    choose_values(action, entity, choices, seen, Origin.SEARCH)
    return action


def choose_values(action: Action, entity: Entity, choices: Mapping[str, Choice], seen: list[int], origin: str) -> None:
    """`seen` are the members' versions that the choices were made among."""
    survivor, givers = entity.golden.survivor, checked_givers(entity, choices)
    about = {"campaign": action.campaign, "left_id": survivor.record_id, "left_version": survivor}
    decision = Decision(**about, action=action, origin=origin, steward=action.by.username, at=action.at)
    recording.append(action, [decision])
    for column, choice in choices.items():
        giver, earlier = givers.get(choice.version or 0), entity.overrides.get(column)
        made = action.campaign.overrides.create(
            decision=decision,
            entity_id=entity.id,
            column=column,
            value=entity.run.values_of(giver)[column] if giver else choice.typed,
            before=(earlier.value or "") if earlier else golden_values(entity.golden, entity.run, OVERRIDE)[column],
            giver_id=giver.record_id if giver else None,
            seen=seen,
        )
        _log(action, made, before=earlier, after=made)


def checked_givers(entity: Entity, choices: Mapping[str, Choice]) -> dict[int, RecordVersion]:
    for column in choices.keys() - set(entity.run.columns):
        raise Refused(f"The records have no column “{column}”.")
    wanted = {choice.version for choice in choices.values() if choice.version is not None}
    givers = RecordVersion.objects.select_related("load", "record__source").in_bulk(wanted)
    if not all(pk in givers and givers[pk].record_id in entity.versions for pk in wanted):
        raise Refused("A value was chosen from a record that is no longer in this entity.")
    return givers


def take_back_overrides(action: Action, undoing: Action) -> None:
    overrides = list(Override.objects.filter(decision__action=action).select_related("decision"))
    recording.append(undoing, [recording.reversal(one, undoing) for one in {one.decision for one in overrides}])
    Override.objects.filter(decision__action=action).update(is_undone=True)
    for one in overrides:
        same = Override.objects.filter(campaign=one.campaign_id, entity_id=one.entity_id, column=one.column)
        _log(undoing, one, before=one, after=same.filter(is_undone=False).order_by("pk").last())


def _log(action: Action, override: Override, before: Override | None, after: Override | None) -> None:
    def named(one: Override | None) -> str:
        if one is None or one.value is None:
            return "the rules' choice"
        return f"{'a member’s' if one.giver_id else 'a typed'} value (override {one.pk})"

    what = f"{action.get_kind_display()}: {override.column}"
    was, now = named(before), named(after)
    log(action.campaign_id, action.by, Event.OVERRIDE, what, before=was, after=now, entity_id=override.entity_id)


def _claims(pairs: list[tuple[int, int]], versions: Mapping[int, int], verdict: Verdict) -> list[Claim]:
    return [Claim({end: versions[end] for end in pair}, verdict, Origin.SEARCH) for pair in pairs]


def _already_hold(claims: list[Claim]) -> bool:
    held = recording.labels_of([claim.ends for claim in claims])
    return all(claim.ends in held and held[claim.ends].verdict == claim.verdict for claim in claims)
