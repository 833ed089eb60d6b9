"""The pairs that a first model takes for matches, and the vetoes and clustering that they suggest."""

from collections.abc import Iterator, Mapping

import numpy as np

from matching import pipeline
from matching.autoconfig.headers import hints
from matching.blocking import CandidatePairs
from matching.cluster import Clustering
from matching.core import Ints
from matching.learning import candidate_sample
from matching.model import NO_VETO, SIMILARITY, Veto, Vetoes, by_field, decode_similarity, points, vectoriser
from matching.rules import RuleSet

_PAIRS_TO_TRY = 50_000
_LIKELY = points(0.8)
_MUCH_THE_SAME, _ENOUGH_FIELDS = 0.7, 3
_ENOUGH_CHAINS = 100
_FULL_SUPPORT, _LEAST_SUPPORT = 0.6, 0.1
_STEEPNESS = 14
"""Likely matches are the pairs that blocking finds most easily, so a few left out among them mean many overall."""
_TOLERATED, _ALWAYS_TOLERATED = 0.01, 5
"""The share and the number of likely matches that a veto may hold apart."""


def likely_matches(prepared: pipeline.Prepared, candidates: CandidatePairs) -> tuple[Ints, Ints]:
    """The likely matches in a sample of the candidate pairs. Written rules are guesses themselves, and give none."""
    if not prepared.rules.learned_rule:
        return np.zeros(0, np.int64), np.zeros(0, np.int64)
    left, right, _ = candidate_sample(candidates, _PAIRS_TO_TRY)
    likely = np.asarray(prepared.scorer.rescore(prepared.scorer.score(left, right))["score"] >= _LIKELY)
    return left[likely], right[likely]


def choose_clustering(candidates: CandidatePairs, left: Ints, right: Ints) -> Clustering:
    """Choose the clustering settings from the likely matches.

    A pair that is never compared lends a cluster no support, so less is asked where blocking leaves many out.
    """
    middle, end = np.append(left, right), np.append(right, left)
    order = np.random.default_rng(0).permutation(len(middle))
    order = order[np.argsort(middle[order], kind="stable")]
    chained = np.flatnonzero(np.diff(middle[order]) == 0)
    if candidates.link or len(chained) < _ENOUGH_CHAINS:
        return Clustering()
    one, other = np.sort([end[order[chained]], end[order[chained + 1]]], axis=0)
    compared = np.logical_or.reduce([pairs.holds(one, other) for pairs in candidates.pair_sets]).mean()
    return Clustering(support=round(max(_LEAST_SUPPORT, _FULL_SUPPORT * float(compared) ** _STEEPNESS), 2), bridges=3)


def choose_vetoes(
    prepared: pipeline.Prepared, candidates: CandidatePairs, weights: Mapping[str, float], matches: tuple[Ints, Ints]
) -> Iterator[Veto]:
    """The vetoes that the fields' types suggest, less those that would hold too many likely matches apart."""
    for alternatives in _suggestions(prepared.rules, weights):
        field, (left, right) = alternatives[0].field, matches
        if field in prepared.normalised.fields:
            # The first model doubts pairs whose numbers differ, and so cannot be their only judge.
            left, right = np.unique(np.hstack([matches, _alike_but_for(field, prepared, candidates)]), axis=1)
        present = prepared.normalised.column(field).present
        tolerated = max(_ALWAYS_TOLERATED, _TOLERATED * (present[left] & present[right]).sum())
        for veto in alternatives:
            if (Vetoes([veto], prepared.normalised).first(left, right) != NO_VETO).sum() <= tolerated:
                yield veto
                break


def _alike_but_for(field: str, prepared: pipeline.Prepared, candidates: CandidatePairs) -> tuple[Ints, Ints]:
    """Pairs of the same sample that are much the same in all their other fields, whatever the model makes of them."""
    rule = prepared.rules.learned_rule
    if rule is None:
        return np.zeros(0, np.int64), np.zeros(0, np.int64)
    left, right, _ = candidate_sample(candidates, _PAIRS_TO_TRY)
    others = [comparison.field != field for comparison in rule.compare]
    similarity = decode_similarity(
        by_field(vectoriser(rule.compare, prepared.normalised)(left, right), SIMILARITY)[others], np.nan
    )
    alike = ((similarity >= _MUCH_THE_SAME).sum(axis=0) >= _ENOUGH_FIELDS) & ~(similarity < _MUCH_THE_SAME).any(axis=0)
    return left[alike], right[alike]


def _suggestions(rules: RuleSet, weights: Mapping[str, float]) -> Iterator[list[Veto]]:
    """Lists of vetoes from strict to lenient."""
    for field in rules.fields:
        if field.type == "identifier" and hints(field.name, "official"):
            lenient = (Veto(field=field.name, method="levenshtein", max_distance=edits, swaps=True) for edits in (1, 2))
            yield [Veto(field=field.name), *lenient]
        elif field.type == "company_name" and weights[field.name] > 1:
            yield [Veto(field=f"{field.name}.numerals")]
        elif field.type == "person_name" and weights[field.name] > 1:
            yield [Veto(field=f"{field.name}.generation")]
