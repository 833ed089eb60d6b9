"""The scorer of a weighted rule: the weighted mean of its comparisons' similarities."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from matching.compare import MEASURED, RecordComparer
from matching.core import Flags, Floats, Ints
from matching.model.rule_scorer import Part, RuleSettings, Scored, ratio
from matching.normalise import NormalisedRecords

MATCHED_FROM = 0.85
"""The similarity from which a field is among a pair's matched fields."""


class WeightedScorer:
    def __init__(self, rule: RuleSettings, normalised: NormalisedRecords) -> None:
        self._comparers = [RecordComparer(comparison, normalised) for comparison in rule.compare]
        self._least_evidence = rule.min_evidence * sum(comparison.weight for comparison in rule.compare) - 1e-9

    def score(self, left: Ints, right: Ints) -> Scored:
        earned, counted, evidence = np.zeros((3, len(left)))
        for comparer in self._comparers:
            compared, weight = comparer.compare(left, right), comparer.settings.weight
            counts = ~np.isnan(compared.similarity)
            earned += weight * np.where(counts, compared.similarity, 0)
            counted += weight * counts
            evidence += weight * compared.both_present
        return Scored(ratio(earned, counted) * (evidence > 0), evidence >= self._least_evidence)

    def may_reach(self, left: Ints, right: Ints, least: float) -> Flags:
        """Flag the pairs whose mean may reach `least`, making the cheapest comparisons first.

        No comparison exceeds `least` by more than 1 - least. So a pair is ruled out once the comparisons made so far
        fall short by more than the others could make up.
        """
        by_cost = sorted(self._comparers, key=lambda one: (one.values.cost, -one.settings.weight))
        rest, hopeful = sum(one.settings.weight for one in by_cost), np.zeros(len(left), dtype=bool)
        rows, short = np.arange(len(left)), np.zeros(len(left))
        # Measuring the last would be as dear as scoring.
        for comparer in by_cost[:-1] if by_cost[-1].values.cost == MEASURED else by_cost:
            short += comparer.best_case(partial(_shortfall, comparer.settings.weight, least), left, right)
            rest -= comparer.settings.weight
            if not (within := short <= rest * (1 - least) + 1e-9).all():
                kept = np.flatnonzero(within)
                rows, left, right, short = rows.take(kept), left.take(kept), right.take(kept), short.take(kept)
        hopeful[rows] = True
        return hopeful

    def explain(self, left: Ints, right: Ints) -> Iterator[Part]:
        results = [comparer.compare(left, right) for comparer in self._comparers]
        weights = [c.settings.weight * ~np.isnan(r.similarity) for c, r in zip(self._comparers, results, strict=True)]
        counted = np.sum(weights, axis=0)
        for comparer, result, weight in zip(self._comparers, results, weights, strict=True):
            possible = ratio(weight, counted)
            similarity = np.where(result.both_present, result.similarity, np.nan)
            least = comparer.settings.min_similarity or MATCHED_FROM
            earned = possible * np.nan_to_num(result.similarity)
            yield Part(comparer.field, similarity, earned, possible, similarity.round(4) >= least)


def _shortfall(weight: float, least: float, similarity: Floats) -> Floats:
    return weight * np.where(np.isnan(similarity), 0, least - similarity)
