"""Apply a learned rule. A shard sees each pair alone; those that come close are judged again, among their rivals."""

from collections.abc import Iterator
from threading import Lock

import numpy as np

from matching.core import Flags, Floats, InputError, Ints
from matching.model.learned.features import SIGNALS, ComparedPairs, read_features
from matching.model.learned.vectors import BLANK, SIMILARITY, Bytes, by_field, decode_similarity, vectoriser
from matching.model.learned.weights import probability
from matching.model.rule_scorer import Part, RuleSettings, Scored
from matching.normalise import NormalisedRecords, field_name

_MATCHED_FROM = 0.7


class LearnedScorer:
    def __init__(self, rule: RuleSettings, normalised: NormalisedRecords) -> None:
        if rule.fitted_model is None:
            raise InputError(f"The learned rule {rule.name!r} has not been fitted to its comparisons.")
        self._rule, self.model = rule, rule.fitted_model.unpacked()
        self._is_taught = bool(rule.fitted_model.labels)
        self._normalised, self._building = normalised, Lock()
        self.sources = normalised.sources if self.model.link else None

    def measure(self, left: Ints, right: Ints) -> Bytes:
        """Settling and explaining measured pairs need no measurer, which is as large as the values."""
        with self._building:
            measure = vectoriser(self._rule.compare, self._normalised)
        return measure(left, right)

    def score(self, left: Ints, right: Ints) -> Scored:
        return self.alone(self.measure(left, right))[0]

    def may_reach(self, left: Ints, right: Ints, least: float) -> Flags:
        return np.ones(len(left), dtype=bool)

    def alone(self, measures: Bytes) -> tuple[Scored, Flags]:
        """The scores by the fields' evidence, and which pairs are close enough to be judged again."""
        log_odds = self.model.evidence.total(measures)
        return Scored(probability(log_odds), enough_evidence(self._rule, measures)), log_odds >= self.model.cut

    def together(self, close: ComparedPairs) -> Scored:
        """Exact for those pairs whose two records have all their close pairs here."""
        chances = self.model.chances(close.measures, read_features(close, self.model.evidence, self.sources))
        return Scored(chances, enough_evidence(self._rule, close.measures))

    def explain(self, left: Ints, right: Ints, measures: Bytes | None = None) -> Iterator[Part]:
        """A field's part is its evidence in log odds, for or against, and `possible` is the pair's strongest."""
        measures = self.measure(left, right) if measures is None else measures
        parts: Floats = self.model.evidence.credited(measures).astype(np.float64)
        if self._is_taught:
            evidence = self.model.evidence.by_field(measures)
            parts += self.model.taught(measures, np.pad(evidence, [(len(SIGNALS), 0), (0, 0)]))
        likeness = decode_similarity(by_field(measures, SIMILARITY), np.nan).astype(np.float64)
        fields = np.array([field_name(comparison.field) for comparison in self._rule.compare])
        totals = {name: parts[fields == name].sum(axis=0) for name in dict.fromkeys(fields.tolist())}
        strongest = np.abs(list(totals.values())).max(axis=0).clip(min=1)
        for name, total in totals.items():
            similarity = np.fmax.reduce(likeness[fields == name])
            yield Part(name, similarity, total, strongest, similarity >= _MATCHED_FROM)


def enough_evidence(rule: RuleSettings, measures: Bytes) -> Flags:
    weights = [comparison.weight for comparison in rule.compare]
    shared = sum(weight * (row != BLANK) for weight, row in zip(weights, by_field(measures, SIMILARITY), strict=True))
    return np.asarray(shared >= rule.min_evidence * sum(weights) - 1e-9)
