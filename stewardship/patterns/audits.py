"""Audit what a settlement has settled, and count what stewards have since said of it."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import polars as pl
from django.db.models import Exists, QuerySet, Subquery
from django.utils.translation import gettext as _

from stewardship.campaigns.access import Access
from stewardship.campaigns.models import Role
from stewardship.entities.models import crosswalk
from stewardship.labels.decisions import Refused
from stewardship.labels.models import IS_ANSWERED, Label, Origin, SettledPair, Settlement, Verdict
from stewardship.review.models import Queue
from stewardship.review.pair_tasks import ask
from stewardship.runs.models import SAME_PAIR, Publication
from stewardship.runs.pairs import fitting
from stewardship.storage.rows import read_rows

AUDITED = 20


def populations(settlement: Settlement, publication: Publication) -> list[QuerySet[Any]]:
    """A settlement's own pairs and, once a run has used its kept pattern, the later ones that fit that."""
    own, run = settlement.pairs.holding(), publication.run
    kept = run.rules.patterns if run else []
    places = [at for at, one in enumerate(kept) if one.name in settlement.kept_as]
    if not (run and places):
        return [own]
    ours, before = [kept[at].conditions for at in places], [one.conditions for one in kept[: places[0]]]
    later = (
        publication.pairs().exclude(signature="").filter(fitting(ours, run.rules)).exclude(fitting(before, run.rules))
    )
    # A pair that was answered outside an audit, as its own draws were, is not one that the pattern settled.
    was_asked = Exists(Label.objects.filter(**SAME_PAIR).exclude(decision__origin=Origin.AUDIT))
    return [own, later.filter(~was_asked, ~Exists(SettledPair.objects.holding().filter(**SAME_PAIR)))]


def audit(settlement: Settlement, access: Access) -> list[int]:
    """Put some pairs of each of its `populations`, drawn at random, in the audit queue. Returns their tasks' ids."""
    access.require(Role.VALIDATOR, changing=True)
    publication = Publication.of(access.campaign)
    present = {f"{side}__in": crosswalk(publication).values("record") for side in ("left", "right")}
    unanswered = (
        read_rows(some.filter(~Exists(Label.objects.filter(**SAME_PAIR)), **present), left=pl.Int64, right=pl.Int64)
        for some in populations(settlement, publication)
    )
    drawn = pl.concat(pairs.sample(min(AUDITED, pairs.height), shuffle=True) for pairs in unanswered)
    if drawn.is_empty():
        raise Refused(_("None of that settlement's pairs is left to audit."))
    return ask(access.campaign, drawn.sample(fraction=1, shuffle=True), Queue.AUDIT)


@dataclass(frozen=True)
class Said:
    """A steward's answer about a settled pair."""

    agrees: bool | None
    """None for "Unsure"."""
    is_audit: bool
    is_in_sample: bool
    """Whether the campaign's audit sample drew the pair, which it does with a chance that depends on the score."""


def answers_about(pairs: QuerySet[Any], settlement: Settlement) -> Counter[Said]:
    label = Label.objects.filter(IS_ANSWERED, **SAME_PAIR)
    found = pairs.filter(Exists(label)).values_list(
        Subquery(label.values("verdict")[:1]),
        Subquery(label.values("decision__origin")[:1]),
        Exists(settlement.campaign.draws.filter(**SAME_PAIR)),
    )
    return Counter(
        Said(None if verdict == Verdict.UNSURE else verdict == settlement.verdict, origin == Origin.AUDIT, is_drawn)
        for verdict, origin, is_drawn in found
    )


@dataclass(frozen=True)
class Checked:
    """What stewards have since said of a settlement's pairs."""

    audited: int
    audited_wrong: int
    overruled: int
    """By any answer, in an audit or not."""

    @classmethod
    def of(cls, settlement: Settlement, publication: Publication) -> "Checked":
        found = (answers_about(pairs, settlement).elements() for pairs in populations(settlement, publication))
        firm = [said for some in found for said in some if said.agrees is not None]
        audited = [said for said in firm if said.is_audit]
        return cls(len(audited), sum(not said.agrees for said in audited), sum(not said.agrees for said in firm))
