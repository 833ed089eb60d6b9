"""Label any pair outside a task, in place of the label that it has."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from django.db import transaction

from stewardship.campaigns.access import Access
from stewardship.labels import decisions
from stewardship.labels.batches import Work, needs_a_batch, write_batch
from stewardship.labels.decisions import Changes, Claim, Refused, begin
from stewardship.labels.implications import Ends
from stewardship.labels.models import Action, Origin


@transaction.atomic
def correct(versions: dict[int, int], verdict: str, superseding: int | None, access: Access) -> Action:
    """Label any pair. `superseding` is the decision that was its label when the person looked."""
    action, claim = begin(access, Action.Kind.CORRECTION), Claim(versions, verdict, Origin.SEARCH)
    held = decisions.labels_of([claim.ends]).get(claim.ends)
    if (held and held.decision_id) != superseding:
        raise Refused("The pair's label changed after you looked at it, so nothing was recorded.")
    decisions.record(action, _with_first_origins([claim]))
    return action


def label_pairs(pairs: Sequence[dict[int, int]], verdicts: Sequence[str], access: Access) -> Action:
    """Each pair is two record ids with their versions. One that is given twice needs the same verdict."""
    access.require_deciding_alone()
    claims = dict[Ends, Claim]()
    for at, claim in enumerate(Claim(*given, Origin.SEARCH) for given in zip(pairs, verdicts, strict=True)):
        if claims.setdefault(claim.ends, claim).verdict != claim.verdict:
            raise Refused(f"Pair {at} is given twice, with different verdicts. Nothing was recorded.")
    if needs_a_batch(len(claims)):
        action = Action(campaign=access.campaign, kind=Action.Kind.CORRECTION, by=access.user)
        write_batch(_Labelling(action, claims))
    else:
        with transaction.atomic():
            action = begin(access, Action.Kind.CORRECTION)
            decisions.record(action, _with_first_origins(list(claims.values())))
    return action


@dataclass
class _Labelling(Work):
    claims: dict[Ends, Claim]

    def plan(self) -> Changes:
        changes = decisions.claimed(self.action, _with_first_origins(list(self.claims.values())))
        decisions.refuse_contradictions(changes)
        return changes

    def revise(self, pairs: set[Ends]) -> Changes:
        again = [self.claims[pair] for pair in sorted(pairs) if pair in self.claims]
        return decisions.claimed(self.action, _with_first_origins(again))


def _with_first_origins(claims: list[Claim]) -> list[Claim]:
    """A pair keeps the origin under which it was first asked."""
    origins = {pair: one.decision.origin for pair, one in decisions.labels_of([c.ends for c in claims]).items()}
    return [replace(claim, origin=origins.get(claim.ends, claim.origin)) for claim in claims]
