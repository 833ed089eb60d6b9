"""Split a record off, merge two entities, and choose golden values. A worker then rebuilds the entities."""

from collections.abc import Collection, Mapping

from django.db import transaction
from django.db.models import Q

from stewardship.campaigns.access import Access
from stewardship.entities.corrections import Choice, Side, choose_values, share_out
from stewardship.entities.entity import Entity, find_entity
from stewardship.entities.staleness import refuse_if_changed
from stewardship.labels import decisions
from stewardship.labels.corrections import record_claims
from stewardship.labels.decisions import Claim, Refused, begin
from stewardship.labels.implications import LABEL_DETAILS, Known, ends
from stewardship.labels.models import Action, Label, Origin, Verdict
from stewardship.runs.models import Publication
from stewardship.storage.rows import narrowed


def split_off(
    entity: Entity,
    record: int,
    access: Access,
    seen: Collection[int] | None = None,
    sides: Mapping[int, Side] | None = None,
) -> Action:
    """Label a record different from each other member. Members that labels joined only through it stay joined.

    `seen` are the members' versions that the steward saw, and `sides` says whose the typed values are.
    """
    return record_claims(
        access,
        Action.Kind.SPLIT,
        lambda: _split_claims(_as_seen(entity, seen), record),
        lambda action: share_out(action, _as_seen(entity, seen), record, sides or {}),
    )


def _split_claims(entity: Entity, record: int) -> list[Claim]:
    if record not in entity.versions or len(entity.versions) < 2:
        raise Refused("That record is no longer in this entity.")
    matches = list(
        Label.objects.filter(Q(left=record) | Q(right=record), verdict=Verdict.MATCH).select_related("decision")
    )
    versions = {end: pk for label in matches for end, pk in label.decision.versions.items()} | entity.versions
    claims = _claims([(record, other) for other in versions if other != record], versions, Verdict.DISTINCT)
    if _already_hold(claims):
        raise Refused("That record has already been split off.")
    partners = sorted({end for label in matches for end in label.ends} - {record})
    known = Known(partners, without={label.ends for label in matches})
    heads = list({known.same(partner): partner for partner in partners}.values())
    return claims + _claims([(heads[0], other) for other in heads[1:]], versions, Verdict.MATCH)


def merge(one: Entity, other: Entity, access: Access) -> Action:
    """Label every member the same as one survivor, superseding the labels that held the two apart."""

    def both() -> tuple[Entity, Entity]:
        return _as_seen(one, None), _as_seen(other, None)

    return record_claims(access, Action.Kind.MERGE, lambda: _merge_claims(*both()), lambda _: both())


def _merge_claims(one: Entity, other: Entity) -> list[Claim]:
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
    return _claims(sorted(pairs), answered | seen, Verdict.MATCH)


def labels_between(one: Entity, other: Entity) -> list[Label]:
    """The labels that hold two entities apart, among them those of removed records that were the same as a member."""
    both = Known(one.versions | other.versions).records
    queries = narrowed(Label.objects.filter(verdict=Verdict.DISTINCT).select_related(*LABEL_DETAILS), "left", both)
    return [label for rows in queries for label in rows if label.right_id in both]


@transaction.atomic
def override(
    entity: Entity,
    choices: Mapping[str, Choice],
    access: Access,
    seen: Collection[int] | None = None,
    shown: Mapping[str, str] | None = None,
) -> Action:
    """Record a steward's choices of golden values. `refuse_if_changed` describes `seen` and `shown`."""
    access.require_seeing(choices)
    action = begin(access, Action.Kind.OVERRIDE)
    choose_values(action, _as_seen(entity, seen, shown), choices, Origin.SEARCH)
    return action


def _as_seen(entity: Entity, seen: Collection[int] | None, shown: Mapping[str, str] | None = None) -> Entity:
    """Read the entity again, and refuse if it is not as the steward saw it."""
    now = find_entity(Publication.of(entity.publication.campaign), entity.id)
    refuse_if_changed(now, entity.versions.values() if seen is None else seen, shown)
    return now


def _claims(pairs: list[tuple[int, int]], versions: Mapping[int, int], verdict: Verdict) -> list[Claim]:
    return [Claim({end: versions[end] for end in pair}, verdict, Origin.SEARCH) for pair in pairs]


def _already_hold(claims: list[Claim]) -> bool:
    held = decisions.labels_of([claim.ends for claim in claims])
    return all(claim.ends in held and held[claim.ends].verdict == claim.verdict for claim in claims)
