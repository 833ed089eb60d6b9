"""The scorer of a conditions rule: comparisons with minimums, combined by all or any."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce

import numpy as np

from matching.compare import MEASURED, RecordComparer, RuleComparison
from matching.core import Flags, Floats, Ints
from matching.model.rule_scorer import ConditionGroup, Part, RuleSettings, Scored, ratio
from matching.normalise import FIELD_TYPES, NormalisedRecords


@dataclass(frozen=True)
class _Outcome:
    holds: Flags
    left_out: Flags
    evidence: Floats
    """How much of the outcome rests on values that both records have, from 0 to 1."""


class _Condition:
    def __init__(self, comparison: RuleComparison, normalised: NormalisedRecords) -> None:
        self.comparer = RecordComparer(comparison, normalised)
        self.weight = FIELD_TYPES[normalised.field_of(comparison.field).type].weight
        self.conditions = [self]

    def check(self, left: Ints, right: Ints) -> _Outcome:
        compared = self.comparer.compare(left, right)
        holds = self.comparer.values.meets(compared.similarity)
        return _Outcome(holds, np.isnan(compared.similarity), compared.both_present.astype(np.float64))

    def may_hold(self, left: Ints, right: Ints, *, or_left_out: bool) -> Flags:
        if self.comparer.values.cost == MEASURED:
            return np.ones(len(left), dtype=bool)
        meets = self.comparer.values.meets
        return self.comparer.best_case(lambda best: meets(best) | (np.isnan(best) & or_left_out), left, right)


class _Group:
    def __init__(self, group: ConditionGroup | RuleSettings, normalised: NormalisedRecords) -> None:
        self._all = group.require == "all"
        self._members: list[_Condition | _Group] = [_Condition(comparison, normalised) for comparison in group.compare]
        self._members += [_Group(inner, normalised) for inner in group.groups]
        self._weights = [member.weight for member in self._members]
        self.weight: float = sum(self._weights) if self._all else max(self._weights)
        self.conditions: list[_Condition] = [one for member in self._members for one in member.conditions]

    def check(self, left: Ints, right: Ints) -> _Outcome:
        outcomes = [member.check(left, right) for member in self._members]
        left_out = np.logical_and.reduce([outcome.left_out for outcome in outcomes])
        evidence = np.array([outcome.evidence * outcome.holds for outcome in outcomes])
        if self._all:
            holds = np.logical_and.reduce([outcome.holds | outcome.left_out for outcome in outcomes]) & ~left_out
            return _Outcome(holds, left_out, np.average(evidence, axis=0, weights=self._weights))
        return _Outcome(np.logical_or.reduce([outcome.holds for outcome in outcomes]), left_out, evidence.max(axis=0))

    def may_hold(self, left: Ints, right: Ints, *, or_left_out: bool) -> Flags:
        """Which pairs can still meet the group, judging by its cheap conditions alone."""
        members = (member.may_hold(left, right, or_left_out=or_left_out or self._all) for member in self._members)
        return reduce(np.logical_and if self._all else np.logical_or, members)


class ConditionsScorer:
    def __init__(self, rule: RuleSettings, normalised: NormalisedRecords) -> None:
        self._rule, self._group = rule, _Group(rule, normalised)

    def score(self, left: Ints, right: Ints) -> Scored:
        outcome = self._group.check(left, right)
        passes = outcome.holds & (outcome.evidence > 0)
        return Scored(np.where(passes, self._rule.score, 0), outcome.evidence >= self._rule.min_evidence - 1e-9, passes)

    def may_reach(self, left: Ints, right: Ints, least: float) -> Flags:
        return self._group.may_hold(left, right, or_left_out=False)

    def explain(self, left: Ints, right: Ints) -> Iterator[Part]:
        """Each condition's part in the score, which the conditions that hold share equally."""
        comparers = [condition.comparer for condition in self._group.conditions]
        results = [comparer.compare(left, right) for comparer in comparers]
        met = [c.values.meets(r.similarity) & r.both_present for c, r in zip(comparers, results, strict=True)]
        each = ratio(np.full(len(left), self._rule.score), np.sum(met, axis=0))
        for comparer, result, holds in zip(comparers, results, met, strict=True):
            yield Part(
                comparer.field, np.where(result.both_present, result.similarity, np.nan), each * holds, each, holds
            )
