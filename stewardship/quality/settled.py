"""How right the pairs are that patterns have settled. The figures by threshold judge scores, and cannot show it."""

from collections import Counter
from dataclasses import dataclass, field

from matching.evaluation import Audited, Interval, share_right
from stewardship.labels.models import Verdict
from stewardship.patterns.audits import Said, answers_about, populations
from stewardship.runs.models import Publication


@dataclass
class Settled:
    """All the pairs that are settled with one verdict."""

    verdict: str
    pairs: int = 0
    answered: int = 0
    wrong: int = 0
    strata: list[Audited] = field(default_factory=list)

    @property
    def measured(self) -> int:
        """How many of the pairs are in settlements that have been audited. `right` speaks for those alone."""
        return sum(one.pairs for one in self.strata)

    @property
    def right(self) -> Interval | None:
        return share_right(self.strata) if self.strata else None

    def add(self, pairs: int, answers: Counter[Said]) -> None:
        """Add a population. Only its own audits draw evenly from it, so any other answer stands for just its pair."""
        drawn = Counter(said.agrees for said in answers.elements() if said.is_audit and not said.is_in_sample)
        others = Counter(said.agrees for said in answers.elements()) - drawn
        known = others[True] + others[False]
        self.pairs += pairs
        self.answered += known + drawn[True] + drawn[False]
        self.wrong += others[False] + drawn[False]
        if drawn[True] or drawn[False]:
            self.strata.append(Audited(pairs - known, drawn[True], drawn[False], drawn[None]))
            if known:
                self.strata.append(Audited(known, others[True], others[False]))


def settled_by_patterns(publication: Publication) -> list[Settled]:
    found = {verdict.value: Settled(verdict.value) for verdict in (Verdict.MATCH, Verdict.DISTINCT)}
    for settlement in publication.campaign.settlements.holding().order_by("pk"):
        for pairs in populations(settlement, publication):
            found[settlement.verdict].add(pairs.count(), answers_about(pairs, settlement))
    return [one for one in found.values() if one.pairs]
