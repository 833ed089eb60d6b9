"""Label pairs outside a task, in place of the labels that they have."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from django.db import transaction
from django.utils.translation import gettext

from stewardship.campaigns.access import Access
from stewardship.labels import decisions
from stewardship.labels.batches import Work, needs_a_batch, write_batch
from stewardship.labels.decisions import Changes, Claim, Refused, begin
from stewardship.labels.implications import Ends
from stewardship.labels.models import PAIR_ANSWERS, Action, Origin


@transaction.atomic
def correct(versions: dict[int, int], answer: str, superseding: int | None, access: Access) -> Action:
    """Give a pair one of `PAIR_ANSWERS`. `superseding` is the decision that was its label when the person looked."""
    action, claim = begin(access, Action.Kind.CORRECTION), _claim(versions, answer)
    held = decisions.labels_of([claim.ends]).get(claim.ends)
    if (held and held.decision_id) != superseding:
        raise Refused(gettext("The pair's label changed after you looked at it, so nothing was recorded."))
    decisions.record(action, _with_first_origins(action, [claim]))
    return action


def label_pairs(pairs: Sequence[dict[int, int]], answers: Sequence[str], access: Access) -> Action:
    """Label pairs, each two record ids with their versions. One that is given twice needs the same answer."""
    claims = dict[Ends, Claim]()
    for at, claim in enumerate(_claim(*given) for given in zip(pairs, answers, strict=True)):
        if claims.setdefault(claim.ends, claim) != claim:
            raise Refused(f"Pair {at} is given twice, with different verdicts. Nothing was recorded.")
    return record_claims(access, Action.Kind.CORRECTION, lambda: list(claims.values()))


def _claim(versions: dict[int, int], answer: str) -> Claim:
    verdict, relation = PAIR_ANSWERS[answer]
    return Claim(versions, verdict, Origin.SEARCH, relation=relation)


def record_claims(
    access: Access,
    kind: Action.Kind,
    claims: Callable[[], list[Claim]],
    finish: Callable[[Action], object] = lambda _: None,
) -> Action:
    """Record claims as one action: in one transaction if they are few, and otherwise as a batch.

    `claims` is called again once it is this action's turn to write, and `finish` in the transaction in which the labels
    take effect. Either may raise `Refused`. Call it outside any transaction.
    """
    access.require_deciding_alone()
    if needs_a_batch(len(claims())):
        action = Action(campaign=access.campaign, kind=kind, by=access.user)
        write_batch(_Labelling(action, claims, finish))
        return action
    with transaction.atomic():
        action = begin(access, kind)
        decisions.record(action, _with_first_origins(action, claims()))
        finish(action)
    return action


@dataclass
class _Labelling(Work):
    make_claims: Callable[[], list[Claim]]
    last_step: Callable[[Action], object]
    claims: dict[Ends, Claim] = field(init=False)

    def plan(self) -> Changes:
        self.claims = {claim.ends: claim for claim in self.make_claims()}
        changes = self.revise(set(self.claims))
        decisions.refuse_contradictions(changes)
        return changes

    def revise(self, pairs: set[Ends]) -> Changes:
        claims = [claim for pair, claim in self.claims.items() if pair in pairs]
        return decisions.claimed(self.action, _with_first_origins(self.action, claims))

    def finish(self) -> None:
        self.last_step(self.action)


def _with_first_origins(action: Action, claims: list[Claim]) -> list[Claim]:
    """Give a correction's claims the origins under which their pairs were first asked."""
    if action.kind != Action.Kind.CORRECTION:
        return claims
    held = decisions.labels_of([claim.ends for claim in claims])
    origins = {pair: one.decision.origin for pair, one in held.items() if one.decision.origin != Origin.IMPLIED}
    return [replace(claim, origin=origins.get(claim.ends, claim.origin)) for claim in claims]
