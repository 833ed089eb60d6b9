"""Estimate match weights without labels, by expectation maximisation.

It runs over all pairs, random ones standing for those that blocking leaves out. Over the candidates alone it would
learn what looks alike, and take that for being the same wherever duplicates are rare.
"""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from matching.core import Flags, Floats, Ints
from matching.model import (
    LEVELS,
    NO_CEILING,
    STATE_OF_LEVEL,
    STATES,
    STEPS,
    TERM_FREQUENCY,
    TERM_FREQUENCY_SCALE,
    Bytes,
    MatchWeights,
    Singles,
    by_field,
    probability,
    similarity_levels,
)

_USUAL_MATCHES = 20 * np.array([0.04, 0.02, 0.03, 0.04, 0.06, 0.09, 0.12, 0.6])
"""Imagined matches at each level of similarity, which the data soon outweighs."""
_ROUNDS, _FREE_ROUNDS = 6, 2
"""The rounds with the anchor, and those after without it, which learn how often identifying fields do differ."""
_CLEARLY_AGAINST = 5
"""The log odds against a match from which a pair counts as refuted."""
_MISTAKEN = 0.045
"""The share of matches that may be among the other pairs, where they would make any two fields seem dependent."""
_IMAGINED_INDEPENDENT = 5
_RELATIVES, _IMAGINED_RELATIVES = 0.005, 10
"""How many seeming matches may be twins or the like: this share, and this many more."""
_IN_CONFLICT = 3
"""The highest level of similarity that is no typing error."""
_UNLIKE = 1
"""The highest level of similarity at which values have next to nothing in common."""
_BY_CHANCE = -0.5
"""Higher levels count as that too while their weight is below this: any two dates share some digits."""
_GOES_WITH_HOUSEHOLD = 0.4
"""A name that keeps less than this of its weight beside a household field is one too, as a surname is."""
_BY_NAME = np.array([0, 0, 0, 0.02, 0.2, 0.6, 0.95, 0.99, 0])
"""The chance of a match at each level of similarity, and for a blank, where there is only a name to go by."""


@dataclass(frozen=True)
class Population:
    """Pairs that together stand for all pairs of records: first some candidates, then random other pairs."""

    vectors: Bytes
    sampling_weight: Floats
    left: Ints
    right: Ints
    """Of the candidates. When linking, a record has a number for each source in which it can have a partner."""
    link: bool
    equal: Floats
    """By field, how many of all pairs have equal values. Too few do for a sample to tell."""


def first_guess(vectors: Bytes, sampling_weight: Floats, matches: float) -> MatchWeights:
    """Starting weights, from the cautious view that none of these pairs is a match, though about `matches` are."""
    return _maximise(vectors, 0 * sampling_weight, sampling_weight, sampling_weight, matches, np.zeros(1))


def estimate(population: Population, identifying: Flags, names: Flags, records: int, *, by_name: bool) -> MatchWeights:
    """Estimate the match weights of a population of pairs.

    `identifying` marks the identifying fields. The others are household fields, such as an address, and those among
    `names` may turn out to be. With `by_name` it starts from the view that records are the same if their first fields
    are much alike.
    """
    vectors, sampling_weight = population.vectors, population.sampling_weight
    match_weights = replace(
        first_guess(vectors, sampling_weight, records / 10), household=(~identifying).astype(np.float64)
    )
    # Without this anchor, the larger and easier class of households, tenants or albums would be learned instead.
    unlike = np.maximum(_UNLIKE, (match_weights.weights < _BY_CHANCE).sum(axis=1) - 1)[identifying, None]
    identifying_levels = similarity_levels(vectors)[identifying]
    related = 2 * (identifying_levels <= unlike).sum(axis=0) >= (identifying_levels < LEVELS).sum(axis=0).clip(min=1)
    match_weights = _bounded(match_weights, vectors, sampling_weight * ~related, sampling_weight * related)
    if by_name:
        match_weights = revised(
            match_weights, population, match_weights.by_field(vectors), _BY_NAME[similarity_levels(vectors)[0]]
        )
        # One field has no other to be checked against, and further rounds would only wear its matches away.
        if len(identifying) == 1:
            return match_weights
    for round_number in range(_ROUNDS + _FREE_ROUNDS):
        parts = match_weights.by_field(vectors)
        matching = _expect(match_weights.prior + parts.sum(axis=0), population)
        match_weights = revised(
            match_weights, population, parts, matching * ~related if round_number < _ROUNDS else matching
        )
        if round_number == 0:
            kept = match_weights.kept[:, ~identifying, -1, -1].min(axis=1, initial=1)
            match_weights = replace(
                match_weights, household=(~identifying | names & (kept < _GOES_WITH_HOUSEHOLD)).astype(np.float64)
            )
    return (
        match_weights
        if population.link
        else replace(match_weights, ceilings=_ceilings(population, matching, identifying))
    )


def _ceilings(population: Population, matching: Floats, identifying: Flags) -> Floats:
    """Cap the log odds of pairs that conflict in an identifying field, unless many matches do.

    Twins, or a father and son, agree in all but one such field.
    """
    candidates = len(population.left)
    matches, level = (
        (population.sampling_weight * matching)[:candidates],
        similarity_levels(population.vectors[:, :candidates]),
    )
    this_unlike = np.array([np.bincount(row, matches, LEVELS + 1)[:-1] for row in level]).cumsum(axis=1)
    relatives = _RELATIVES * this_unlike[:, -1:] + _IMAGINED_RELATIVES
    ceilings = (3 * np.log((this_unlike + 1) / relatives)).clip(min=-1)
    return np.where(identifying[:, None] & (np.arange(LEVELS) <= _IN_CONFLICT) & (ceilings < 3), ceilings, NO_CEILING)


def _expect(log_odds: Singles, population: Population) -> Floats:
    """Each pair's chance of being a match. When linking, a record's candidates compete."""
    if not population.link:
        return probability(log_odds)
    odds = np.exp(log_odds[: len(population.left)].astype(np.float64).clip(-40, 40))
    competing = np.maximum(*(np.bincount(side, odds)[side] for side in (population.left, population.right)))
    return np.pad(odds / (1 + competing), (0, len(log_odds) - len(odds)))


def revised(match_weights: MatchWeights, population: Population, parts: Singles, matching: Floats) -> MatchWeights:
    candidates = len(population.left)
    matches, others = population.sampling_weight * matching, population.sampling_weight * (1 - matching)
    # One random pair can stand for millions, and must not outvote the candidates.
    matches[candidates:] = matches[candidates:].clip(max=matches[:candidates].sum() / 200) * (
        matching[candidates:] > 0.5
    )
    # Dependence is judged only where something else speaks against a match, or doubt would confirm itself.
    refuted = others * probability(-parts.clip(max=0).sum(axis=0) - _CLEARLY_AGAINST)
    match_weights = replace(
        _maximise(population.vectors, matches, others, refuted, 1, population.equal), household=match_weights.household
    )
    return _bounded(match_weights, population.vectors, matches, refuted)


def _bounded(match_weights: MatchWeights, vectors: Bytes, matches: Floats, refuted: Floats) -> MatchWeights:
    """Limit the household fields' joint weight to the odds of a match among the pairs in which they agree that much."""
    step = (
        np.rint(match_weights.claimed(match_weights.discounted(vectors)) / STEPS[1])
        .astype(np.int64)
        .clip(max=len(STEPS) - 1)
    )
    match, other = (np.bincount(step, counts, len(STEPS)) for counts in (matches, refuted))
    other = other - (_MISTAKEN * match + _IMAGINED_INDEPENDENT)
    seen = np.log((match + 1) / other.clip(min=1e-30)) - match_weights.prior
    return replace(match_weights, household_weight=np.maximum.accumulate(np.clip(seen, 0, STEPS)))


def _maximise(
    vectors: Bytes, matches: Floats, others: Floats, refuted: Floats, more_matches: float, equal: Floats
) -> MatchWeights:
    level = similarity_levels(vectors)
    match, other = (np.array([np.bincount(row, n, LEVELS + 1)[:-1] for row in level]) for n in (matches, others))
    other[:, -1] = np.maximum(np.maximum(other[:, -1], equal - match[:, -1]), _MISTAKEN * match[:, -1])
    # A level that no pair of the sample reached may still be held by part of what one pair stands for.
    smoothing = 1 + others.max(initial=1) * np.append(np.full(LEVELS - 1, 0.2), 0)
    match, other = _as_shares(match + _USUAL_MATCHES), _as_shares(other + smoothing)
    weights = np.array([_rising(*field) for field in zip(match, other, strict=True)])
    return MatchWeights(
        prior=float(np.log((matches.sum() + more_matches) / (others.sum() + 1))),
        weights=weights,
        usual_term_frequency=_usual_term_frequency(vectors, (level == LEVELS - 1) * (others + _MISTAKEN * matches)),
        importance=(match * weights).sum(axis=1).clip(min=0.01),
        kept=_dependence(STATE_OF_LEVEL[level], matches, refuted, match, other),
        household=np.zeros(len(level)),
        household_weight=STEPS.astype(np.float64),
        ceilings=np.full_like(weights, NO_CEILING),
    )


def _rising(match: Floats, other: Floats) -> Floats:
    """Each level's log odds. Levels that are out of order are pooled, so that a thinly held one drags no other down."""
    pools: list[Floats] = []
    for pool in np.column_stack([match, other, np.ones(LEVELS)]):
        while pools and pools[-1][0] / pools[-1][1] > pool[0] / pool[1]:
            pool += pools.pop()
        pools.append(pool)
    matches, others, widths = np.transpose(pools)
    return np.repeat(np.log(matches / others), widths.astype(np.int64))


def _as_shares(counts: Floats) -> Floats:
    return np.asarray(counts / counts.sum(axis=1, keepdims=True))


def _usual_term_frequency(vectors: Bytes, equal: Floats) -> Floats:
    rarity = np.exp(np.arange(256) / -TERM_FREQUENCY_SCALE)[by_field(vectors, TERM_FREQUENCY)]
    return np.asarray(-np.log(((equal * rarity).sum(axis=1) + 0.5) / (equal.sum(axis=1) + 1)))


def _dependence(states: Bytes, matches: Floats, refuted: Floats, match: Floats, other: Floats) -> Floats:
    """Estimate `MatchWeights.kept`, from how fields agree together in non-matches and differ together in matches."""
    in_state = STATE_OF_LEVEL[:-1, None] == np.arange(STATES)
    match, other = match @ in_state, other @ in_state
    in_matches, in_others = _together(states, matches), _together(states, refuted)
    in_others[:, 1:] = (in_others - _MISTAKEN * in_matches)[:, 1:].clip(min=0)
    kept = np.ones((len(states), len(states), STATES, STATES))
    kept[:, :, 1:, 1:] = _surprise_left(in_others, other, match)[:, :, 1:, 1:]
    kept[:, :, 0, 0] = _surprise_left(in_matches, match, other)[:, :, 0, 0]
    kept[np.arange(len(states)), np.arange(len(states))] = 1
    return kept


def _together(states: Bytes, counts: Floats) -> NDArray[np.float64]:
    """At [f, state of f, g, state of g], the number of pairs."""
    fields, counted = len(states), np.flatnonzero(counts > 1e-3)
    shows = (states[:, None, counted] == np.arange(STATES)[:, None]).reshape(fields * STATES, len(counted))
    return np.asarray((shows * counts[counted]) @ shows.T.astype(np.float64)).reshape(fields, STATES, fields, STATES)


def _surprise_left(together: Floats, rare: Floats, usual: Floats) -> Floats:
    """The share of a field's weight that is left once another field's state is known.

    `rare` is how often each field is in each state among the counted pairs, and `usual` among the rest.
    """
    rare, usual = rare[:, :, None, None], usual[:, :, None, None]
    given = (together + _IMAGINED_INDEPENDENT * rare) / (together.sum(axis=1, keepdims=True) + _IMAGINED_INDEPENDENT)
    left = (np.log(usual / given) / np.log(usual / rare).clip(min=1e-3)).clip(0, 1)
    return np.where(usual > rare, left, 1).transpose(0, 2, 1, 3)
