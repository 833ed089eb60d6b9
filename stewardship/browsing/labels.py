"""Find labels, and correct one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from django import forms
from django.db import transaction
from django.db.models import Q, QuerySet

from stewardship.browsing.log import DayField, between
from stewardship.campaigns.access import Access
from stewardship.entities.changing import begin
from stewardship.entities.searching import LONGEST_QUERY, find_records
from stewardship.labels import recording
from stewardship.labels.batches import Work, needs_a_batch, write_batch
from stewardship.labels.implying import Ends
from stewardship.labels.models import Action, Label, Origin, Verdict
from stewardship.labels.recording import Changes, Claim, Refused
from stewardship.runs.models import Publication

_ANY = {"": "Any"}


class LabelFilter(forms.Form):
    q = forms.CharField(label="Value or key", required=False, max_length=LONGEST_QUERY)
    verdict = forms.ChoiceField(label="Answer", required=False, choices=_ANY | dict(Verdict.choices))
    origin = forms.ChoiceField(label="Asked in", required=False, choices=_ANY | dict(Origin.choices))
    steward = forms.CharField(required=False, max_length=150)
    since = DayField(label="From", required=False)
    until = DayField(label="To", required=False)
    stale = forms.BooleanField(label="Stale only", required=False)

    def labels(self, publication: Publication) -> QuerySet[Label]:
        """None, if a filter is wrong."""
        if not self.is_valid():
            return Label.objects.none()
        given = self.cleaned_data
        records = find_records(publication, given["q"])[0] if given["q"] and publication.run else []
        conditions = {
            "q": Q(left__in=records) | Q(right__in=records),
            "verdict": Q(verdict=given["verdict"]),
            "origin": Q(decision__origin=given["origin"]),
            "steward": Q(decision__steward__iexact=given["steward"]),
            "stale": Q(is_stale=True),
        }
        labels = publication.campaign.labels.filter(between("decision__at", given["since"], given["until"]))
        return labels.filter(*(condition for name, condition in conditions.items() if given[name]))


@transaction.atomic
def correct(versions: dict[int, int], verdict: str, superseding: int | None, access: Access) -> Action:
    """Label any pair. `superseding` is the decision that was its label when the person looked."""
    action, claim = begin(access, Action.Kind.CORRECTION), Claim(versions, verdict, Origin.SEARCH)
    held = recording.labels_of([claim.ends]).get(claim.ends)
    if (held and held.decision_id) != superseding:
        raise Refused("The pair's label changed after you looked at it, so nothing was recorded.")
    recording.record(action, _with_first_origins([claim]))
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
            recording.record(action, _with_first_origins(list(claims.values())))
    return action


@dataclass
class _Labelling(Work):
    claims: dict[Ends, Claim]

    def plan(self) -> Changes:
        changes = recording.claimed(self.action, _with_first_origins(list(self.claims.values())))
        recording.refuse_contradictions(changes)
        return changes

    def revise(self, pairs: set[Ends]) -> Changes:
        again = [self.claims[pair] for pair in sorted(pairs) if pair in self.claims]
        return recording.claimed(self.action, _with_first_origins(again))


def _with_first_origins(claims: list[Claim]) -> list[Claim]:
    """A pair keeps the origin under which it was first asked."""
    origins = {pair: one.decision.origin for pair, one in recording.labels_of([c.ends for c in claims]).items()}
    return [replace(claim, origin=origins.get(claim.ends, claim.origin)) for claim in claims]
