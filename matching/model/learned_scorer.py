"""The scorer of a learned rule, which works in two stages.

A shard scores each pair by its match weight alone. The pairs that come close to matching are then rescored among their
competing candidates.
"""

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

    def vectorise(self, left: Ints, right: Ints) -> Bytes:
        """The comparison vectors of some pairs.

        The vectoriser is as large as the values and rescoring does not need it, so it is built only on first use.
        """
        with self._building:
            vectorise = vectoriser(self._rule.compare, self._normalised)
        return vectorise(left, right)

    def score(self, left: Ints, right: Ints) -> Scored:
        return self.alone(self.vectorise(left, right))[0]

    def may_reach(self, left: Ints, right: Ints, least: float) -> Flags:
        return np.ones(len(left), dtype=bool)

    def alone(self, vectors: Bytes) -> tuple[Scored, Flags]:
        """Score pairs by their match weights, and say which are close enough to be rescored."""
        log_odds = self.model.match_weights.total(vectors)
        return Scored(probability(log_odds), enough_evidence(self._rule, vectors)), log_odds >= self.model.cut

    def together(self, close: ComparedPairs) -> Scored:
        """Rescore close pairs among their competing candidates.

        A pair's score is exact if all the close pairs of its two records are given.
        """
        chances = self.model.chances(close.vectors, read_features(close, self.model.match_weights, self.sources))
        return Scored(chances, enough_evidence(self._rule, close.vectors))

    def explain(self, left: Ints, right: Ints, vectors: Bytes | None = None) -> Iterator[Part]:
        """Each field's part in the score: its match weight, for or against. `possible` is the pair's largest."""
        vectors = self.vectorise(left, right) if vectors is None else vectors
        parts: Floats = self.model.match_weights.credited(vectors).astype(np.float64)
        if self._is_taught:
            by_fields = self.model.match_weights.by_field(vectors)
            parts += self.model.taught(vectors, np.pad(by_fields, [(len(SIGNALS), 0), (0, 0)]))
        similarities = decode_similarity(by_field(vectors, SIMILARITY), np.nan).astype(np.float64)
        fields = np.array([field_name(comparison.field) for comparison in self._rule.compare])
        totals = {name: parts[fields == name].sum(axis=0) for name in dict.fromkeys(fields.tolist())}
        strongest = np.abs(list(totals.values())).max(axis=0).clip(min=1)
        for name, total in totals.items():
            similarity = np.fmax.reduce(similarities[fields == name])
            yield Part(name, similarity, total, strongest, similarity >= _MATCHED_FROM)


def enough_evidence(rule: RuleSettings, vectors: Bytes) -> Flags:
    """Which pairs have values on both sides for at least `min_evidence` of the rule's weight."""
    weights = [comparison.weight for comparison in rule.compare]
    present = sum(weight * (row != BLANK) for weight, row in zip(weights, by_field(vectors, SIMILARITY), strict=True))
    return np.asarray(present >= rule.min_evidence * sum(weights) - 1e-9)
