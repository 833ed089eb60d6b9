"""Record decisions as labels, and take them back. Callers hold the campaign's lock, so contradictions cannot race."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache

from django.db.models import F, Max
from django.utils.translation import gettext

from matching.model import FULL
from stewardship.audit.models import Entry, Event
from stewardship.campaigns.access import Access
from stewardship.campaigns.models import Campaign
from stewardship.jobs.broker import DECISIONS, send_soon
from stewardship.labels.implications import Chain, Ends, Known, ends
from stewardship.labels.models import Action, Batch, Decision, Label, Origin, Verdict
from stewardship.runs.models import Pair, Publication
from stewardship.storage.rows import in_batches, narrowed

APPLY_DECISIONS = "stewardship.apply_decisions"
_BATCH = 2_000


class Refused(Exception):
    """A request was refused, and nothing was changed. The message says why."""

    chain: Chain | None = None


class Contradiction(Refused):
    def __init__(self, chain: Chain) -> None:
        said = gettext("That was not recorded, because stewards have answered that %(chain)s.")
        super().__init__(said % {"chain": chain})
        self.chain = chain


@dataclass(frozen=True)
class Claim:
    """What someone says of a pair."""

    versions: dict[int, int]
    """The two record ids, each with the id of the version that was seen."""
    verdict: str
    origin: str
    score: int | None = None
    """For a pair whose score the published run has not stored."""
    steward: str = ""
    at: datetime | None = None
    """With `steward`, given where it was answered elsewhere."""
    relation: str = ""

    @property
    def ends(self) -> Ends:
        return ends(*self.versions)


@dataclass(frozen=True)
class Change:
    """What an action does to one pair's label. Nothing of it is stored yet."""

    decision: Decision
    held: Label | None
    standing: Decision | None
    """The label afterwards: `decision` itself or, where that takes another back, an earlier one or none."""

    @property
    def verdict(self) -> str:
        return self.standing.verdict if self.standing else ""


Changes = dict[Ends, Change]


def contradictions(claims: Sequence[Claim]) -> dict[int, Chain]:
    """By position, the claims that the other labels and the claims before them rule out."""
    known = _known_besides({claim.ends for claim in claims})
    return _contradictions([(claim.ends, claim.verdict) for claim in claims], known)


def refuse_contradictions(verdicts: Mapping[Ends, Change | Label]) -> None:
    """Raises `Contradiction` unless these pairs can have these verdicts beside the labels of all other pairs."""
    _refuse_contradictions(verdicts, _known_besides(verdicts))


def record(action: Action, claims: Sequence[Claim]) -> None:
    """Store claims, one for each pair, in place of the labels that those pairs have."""
    known = _known_besides(pairs := {claim.ends for claim in claims})
    changes = _changes(action, claims, labels_of(pairs & known.labelled))
    _refuse_contradictions(changes, known)
    write(action, changes)


def take_back(action: Action, undoing: Action) -> None:
    """Replace those of an action's labels that still hold with the ones that they superseded."""
    changes = reversed_labels(action, undoing)
    refuse_contradictions(changes)
    write(undoing, changes)


def claimed(action: Action, claims: Sequence[Claim]) -> Changes:
    return _changes(action, claims, labels_of([claim.ends for claim in claims]))


def _changes(action: Action, claims: Sequence[Claim], held: Mapping[Ends, Label]) -> Changes:
    rule_set_id, scores = _published(action.campaign_id, {claim.ends for claim in claims if claim.at is None})
    changes = {}
    for claim in claims:
        (left, right), label = claim.ends, held.get(claim.ends)
        was_drawn = label and label.decision.origin == Origin.AUDIT
        decision = Decision(
            campaign_id=action.campaign_id,
            action=action,
            left_id=left,
            right_id=right,
            left_version_id=claim.versions[left],
            right_version_id=claim.versions[right],
            verdict=claim.verdict,
            relation=claim.relation,
            supersedes_id=label.decision_id if label else None,
            # No model may learn from a drawn pair, whoever answers it later.
            origin=Origin.AUDIT if was_drawn and claim.origin != Origin.IMPLIED else claim.origin,
            score=scores.get(claim.ends, claim.score),
            rule_set_id=rule_set_id if claim.at is None else None,
            steward=claim.steward or action.by.username,
            at=claim.at or action.at,
        )
        changes[left, right] = Change(decision, label, decision)
    return changes


def reversed_labels(action: Action, undoing: Action, pairs: Collection[Ends] | None = None) -> Changes:
    """What undoing an action does to its labels that still hold, or to those of them that are about `pairs`."""
    labels = Label.objects.filter(decision__action=action).select_related("decision__supersedes")
    found = narrowed(labels, "left", None if pairs is None else {left for left, _ in pairs})
    held = [label for rows in found for label in rows if pairs is None or label.ends in pairs]
    is_undone = cache(lambda action_id: Action.objects.filter(undoes=action_id).exists())

    def standing(decision: Decision | None) -> Decision | None:
        # An action can be undone while a later one covers it, and its decisions must not return with that one's undo.
        while decision and is_undone(decision.action_id):
            decision = decision.supersedes
        return decision

    return {one.ends: Change(reversal(one.decision, undoing), one, standing(one.decision.supersedes)) for one in held}


def write(action: Action, changes: Changes, batch: Batch | None = None) -> None:
    """Store changes with their entries in the log. They take effect at once or, given a batch, when that does."""
    decisions = [one.decision for one in changes.values()]
    for some in in_batches(one.held.pk for one in changes.values() if one.held):
        leaving = Label.stored.filter(pk__in=some)
        if batch:
            leaving.update(batch=batch, is_arriving=False)
        else:
            leaving.delete()
    if batch:
        Decision.stored.bulk_create(decisions, _BATCH)
    else:
        append(action, decisions)
    common = {"campaign_id": action.campaign_id, "batch": batch, "is_arriving": batch is not None}
    labels = (
        Label(**common, left_id=left, right_id=right, verdict=one.verdict, decision=one.standing)
        for (left, right), one in changes.items()
        if one.standing
    )
    Label.stored.bulk_create(labels, _BATCH)
    Entry.objects.bulk_create((_entry(action, one, batch) for one in changes.values()), _BATCH)


def reversal(decision: Decision, undoing: Action) -> Decision:
    kept = ("campaign_id", "left_id", "right_id", "left_version_id", "right_version_id", "origin")
    about = {name: getattr(decision, name) for name in kept}
    return Decision(**about, action=undoing, supersedes=decision, steward=undoing.by.username, at=undoing.at)


def append(action: Action, decisions: Sequence[Decision]) -> None:
    """Store decisions, and have a worker rebuild the entities that they touch."""
    if Decision.stored.bulk_create(decisions, _BATCH):
        request_applying(action.campaign_id)


def request_applying(campaign_id: int) -> None:
    send_soon(APPLY_DECISIONS, campaign_id, DECISIONS)


def newest_decision(campaign: Campaign) -> int:
    """The id of the latest one made, even while a batch keeps `DecisionLog` from showing it."""
    return Decision.made.filter(campaign=campaign).aggregate(last=Max("pk"))["last"] or 0


def labels_of(pairs: Collection[Ends]) -> dict[Ends, Label]:
    if not pairs:
        return {}
    wanted, labels = set(pairs), Label.objects.select_related("decision")
    found = (label for rows in narrowed(labels, "left", {left for left, _ in wanted}) for label in rows)
    return {label.ends: label for label in found if label.ends in wanted}


def _published(campaign_id: int, pairs: Collection[Ends]) -> tuple[int | None, dict[Ends, int | None]]:
    """The id of the published run's rule set, and the scores that it has stored for any of these pairs."""
    stored = Pair.objects.at(F("campaign__publication__generation"))
    columns = ("left", "right", "score", "campaign__publication__run__rule_set")
    found = [
        row for rows in narrowed(stored, "left", {left for left, _ in pairs}) for row in rows.values_list(*columns)
    ]
    if not found:
        return Publication.objects.filter(campaign=campaign_id).values_list("run__rule_set", flat=True).first(), {}
    return found[0][-1], {(left, right): score for left, right, score, _ in found if (left, right) in pairs}


def _known_besides(pairs: Collection[Ends]) -> Known:
    return Known({end for pair in pairs for end in pair}, without=pairs)


def _refuse_contradictions(verdicts: Mapping[Ends, Change | Label], known: Known) -> None:
    for chain in _contradictions([(pair, one.verdict) for pair, one in verdicts.items()], known).values():
        raise Contradiction(chain)


def _contradictions(verdicts: Sequence[tuple[Ends, str]], known: Known) -> dict[int, Chain]:
    found = {}
    for at, (pair, verdict) in enumerate(verdicts):
        if {verdict, known.verdict(pair)} == {Verdict.MATCH, Verdict.DISTINCT}:
            found[at] = known.chain(pair)
        else:
            known.add(pair, verdict)
    return found


def _entry(action: Action, change: Change, batch: Batch | None) -> Entry:
    decision, what = change.decision, action.get_kind_display()
    if change.standing is decision:
        scored = "" if decision.score is None else f", scored {decision.score / FULL:g}"
        what += f" ({decision.origin}{scored})"
    return Entry(
        campaign_id=action.campaign_id,
        by_id=action.by_id,
        at=action.at,
        event=Event.DECISION,
        what=what,
        left=decision.left_id,
        right=decision.right_id,
        before=_logged(change.held.decision if change.held else None),
        after=_logged(change.standing),
        batch=batch.pk if batch else None,
    )


def _logged(decision: Decision | None) -> str:
    if decision is None:
        return ""
    return f"{decision.verdict} ({decision.relation})" if decision.relation else decision.verdict


def begin(access: Access, kind: Action.Kind) -> Action:
    """Lock the campaign and create the action of a change outside any task. Call it inside a transaction."""
    access.require_deciding_alone()
    access.campaign.lock()
    return access.campaign.actions.create(kind=kind, by=access.user)
