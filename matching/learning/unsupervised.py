"""Fit a first model to seeded samples of pairs, without labels."""

from dataclasses import replace

import numpy as np

from matching.blocking import CandidatePairs
from matching.core import Flags, Ints, pair_codes
from matching.learning.em import Population, estimate, revised
from matching.learning.keys import count_pairs
from matching.model import (
    LEVELS,
    ComparedPairs,
    MatchWeights,
    Model,
    Rule,
    Vectoriser,
    competition_ids,
    read_features,
    similarity_levels,
    vectoriser,
)
from matching.normalise import MISSING, NormalisedRecords

_RANDOM_PAIRS = 20_000
_PAIRS_LISTED = 2_000_000
_STRETCHES = 50
_CANDIDATES_SAMPLED = 40_000
_NAMES = ("person_name", "company_name")
_IDENTIFYING_TYPES = (*_NAMES, "date", "identifier", "email")
_TELL_BRANCHES_APART = ("street", "postcode", "phone", "email", "identifier")
_NEARLY_EQUAL = (LEVELS - 3, LEVELS - 2)
_PAIRS_OF_A_LARGE_FIRMS_RECORD = 3
_HOPELESS, _UNLIKELY = -30, -8
_CLOSE_PAIRS = 300_000
"""The most pairs that are rescored. Beyond it, the least likely are scored by their match weights alone."""


def random_pairs(rows: Ints, sources: Ints | None) -> tuple[Ints, Ints, float]:
    """Pairs among some records, across sources if they are given, and how many pairs each stands for."""
    draws = _RANDOM_PAIRS * (1 if sources is None else 2) * (len(rows) > 0)
    one, other = rows[np.random.default_rng(0).integers(max(len(rows), 1), size=(2, draws))]
    usable = one != other if sources is None else sources[one] != sources[other]
    return np.minimum(one, other)[usable], np.maximum(one, other)[usable], len(rows) ** 2 / 2 / max(draws, 1)


def candidate_sample(candidates: CandidatePairs, size: int) -> tuple[Ints, Ints, float]:
    """At most about `size` of the candidate pairs, and how many each stands for."""
    share = size / candidates.size if candidates.size > size else 1
    random, found = np.random.default_rng(0), [np.zeros((2, 0), np.int64)]
    # Of very many candidate pairs, only some stretches are listed at all.
    stretches = max(1, candidates.size // _PAIRS_LISTED)
    shards = 1 if stretches == 1 else stretches * _STRETCHES
    for index in range(0, shards, stretches):
        for left, right in candidates.shard(index, shards, _PAIRS_LISTED // 10):
            found.append(np.array([left, right])[:, random.random(len(left)) < share * stretches])
    left, right = np.hstack(found)
    return left, right, max(1 / share, stretches)


def first_model(rule: Rule, normalised: NormalisedRecords, candidates: CandidatePairs) -> Model:
    vectorise = vectoriser(rule.compare, normalised)
    population = _population(rule, normalised, candidates)
    types = [normalised.field_of(one.field).type for one in rule.compare]
    by_name = not candidates.link and (len(types) == 1 or _of_large_firms(types, population, len(normalised)))
    match_weights = estimate(population, _identifying(types), np.isin(types, _NAMES), len(normalised), by_name=by_name)
    if candidates.link and candidates.size <= _CLOSE_PAIRS:
        match_weights = _by_margins(match_weights, population, vectorise, normalised, candidates)
    return Model.untrained(match_weights, _cut(match_weights, population), link=candidates.link)


def _identifying(types: list[str]) -> Flags:
    """Which comparisons are of identifying fields. The first is, if it is text or no other is."""
    identifying = np.isin(types, _IDENTIFYING_TYPES)
    identifying[0] |= not identifying.any() or types[0] == "text"
    return identifying


def _of_large_firms(types: list[str], population: Population, records: int) -> bool:
    """Whether firms' names are much repeated, with nothing beside them that could tell branches apart.

    They must come in many spellings too: a tidy column of makers is there to describe products.
    """
    if types[0] != "company_name" or not set(types).isdisjoint(_TELL_BRANCHES_APART):
        return False
    respelled = population.sampling_weight @ np.isin(similarity_levels(population.vectors)[0], _NEARLY_EQUAL)
    return bool(min(population.equal[0], respelled) >= _PAIRS_OF_A_LARGE_FIRMS_RECORD * records)


def _population(rule: Rule, normalised: NormalisedRecords, candidates: CandidatePairs) -> Population:
    sources = normalised.sources if candidates.link else None
    rows = np.flatnonzero(
        ~normalised.excluded & (candidates.link | (candidates.by_row["merged_copy"] == np.arange(len(normalised))))
    )
    left, right, each = candidate_sample(candidates, _CANDIDATES_SAMPLED)
    one, other, each_other = random_pairs(rows, sources)
    outside = candidates.comparable(one, other) & ~np.logical_or.reduce(
        [pairs.holds(one, other) for pairs in candidates.pair_sets]
    )
    return Population(
        vectoriser(rule.compare, normalised)(np.append(left, one[outside]), np.append(right, other[outside])),
        np.repeat([each, each_other], [len(left), outside.sum()]),
        *competition_ids(left, right, sources),
        candidates.link,
        np.array([_equal_pairs(normalised.column(one.field).codes, rows, sources) for one in rule.compare]),
    )


def _equal_pairs(codes: Ints, rows: Ints, sources: Ints | None) -> float:
    rows = rows[codes[rows] != MISSING]
    within = 0 if sources is None else count_pairs(pair_codes(sources[rows], codes[rows]))
    return float(count_pairs(codes[rows]) - within)


def _by_margins(
    match_weights: MatchWeights,
    sample: Population,
    vectorise: Vectoriser,
    normalised: NormalisedRecords,
    candidates: CandidatePairs,
) -> MatchWeights:
    """Revise the match weights by the pairs' margins over their competing candidates.

    Where one field says nearly everything, as a product's name does, only a clear margin shows what a match is.
    """
    left, right, _ = candidate_sample(candidates, candidates.size)
    pairs, outside = ComparedPairs(left, right, vectorise(left, right)), np.s_[len(sample.left) :]
    vectors = np.hstack([pairs.vectors, sample.vectors[:, outside]])
    sampling_weight = np.append(np.ones(len(left)), sample.sampling_weight[outside])
    everything = replace(sample, vectors=vectors, sampling_weight=sampling_weight, left=left, right=right)
    for _ in range(2):
        signals = read_features(pairs, match_weights, normalised.sources)
        matching = Model.untrained(match_weights, 0, link=True).chances(pairs.vectors, signals)
        match_weights = revised(
            match_weights,
            everything,
            match_weights.by_field(vectors),
            np.pad(matching, (0, vectors.shape[1] - len(left))),
        )
    return match_weights


def _cut(match_weights: MatchWeights, population: Population) -> float:
    log_odds = np.sort(match_weights.total(population.vectors[:, : len(population.left)]))[::-1]
    beyond = log_odds[np.cumsum(population.sampling_weight[: len(log_odds)]) > _CLOSE_PAIRS]
    return float(np.clip(beyond.max(initial=_HOPELESS), _HOPELESS, _UNLIKELY))
