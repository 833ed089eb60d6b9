"""The features of a pair: its overall similarity, its match weights, and its margins over competing candidates."""

from dataclasses import dataclass

import numpy as np

from matching.compare import dot_products
from matching.core import Ints
from matching.model.learned.vectors import (
    BLANK,
    CODES,
    CONTAINED,
    NUMBERS,
    SAME,
    SIMILARITY,
    SPELLING,
    WORDS,
    WORDS_CONTAINED,
    Bytes,
    Singles,
    by_field,
    decode_similarity,
)
from matching.model.learned.weights import MatchWeights, added, probability

SIGNALS = (
    *("constant", "match_weight", "against"),
    *("similarity", "contained", "other_numbers", "words", "words_contained", "codes"),
    *("least_margin", "most_margin", "least_weight_margin", "most_weight_margin", "behind", "behind_in_weight"),
    *("share_of_fewer", "share_of_more", "unshared_of_fewer", "unshared_of_more"),
)
TERMS_OF_A_FIELD = 7
_NEIGHBOUR_FROM = 0.05


@dataclass(frozen=True)
class ComparedPairs:
    """Pairs with their comparison vectors, one column of `vectors` for each."""

    left: Ints
    right: Ints
    vectors: Bytes


def competition_ids(left: Ints, right: Ints, sources: Ints | None) -> tuple[Ints, Ints]:
    """Number both ends of each pair so that competing ends are equal: those of one record towards one source."""
    if sources is None:
        return left, right
    count = sources.max(initial=0) + 1
    return left * count + sources[right], right * count + sources[left]


def read_features(pairs: ComparedPairs, match_weights: MatchWeights, sources: Ints | None) -> Singles:
    """The pairs' features: a row for each of SIGNALS, then one for each field's match weight.

    A pair's features depend only on the pairs that share a record with it.
    """
    vectors, parts = pairs.vectors, match_weights.by_field(pairs.vectors)
    log_odds = added(parts) + np.float32(match_weights.prior)
    overall = _overall(vectors, match_weights)
    alike = (2 * (overall[0] + overall[3]) + overall[5] * 2 / 3).astype(np.float32)
    ends = competition_ids(pairs.left, pairs.right, sources)
    margins, weight_margins = _margins(ends, alike, 0), _margins(ends, _tempered(log_odds), -8)
    rows = [
        *(np.ones(len(log_odds)), _tempered(log_odds), _tempered(added(parts.clip(max=0)))),
        *overall,
        *(*margins, *weight_margins, margins[0].clip(max=0), weight_margins[0].clip(max=0)),
        *_common_neighbours(pairs, log_odds),
    ]
    return np.array([*rows, *parts], np.float32)


def field_terms(vectors: Bytes, signals: Singles) -> Singles:
    """By field, TERMS_OF_A_FIELD regression inputs whose coefficients only labels can set. All are 0 for a blank."""
    similarity = by_field(vectors, SIMILARITY)
    kinds = (SIMILARITY, SPELLING, CONTAINED, NUMBERS)
    centred = [4 * decode_similarity(by_field(vectors, kind), 0.5) - 2 for kind in kinds]
    equal = np.where(similarity == BLANK, 0, np.where(similarity == SAME, 1, -1))
    return np.stack([_tempered(signals[len(SIGNALS) :]) / 2, *centred, equal, similarity != BLANK], 1, dtype=np.float32)


def _tempered(log_odds: Singles) -> Singles:
    """Compress log odds, leaving those near 0 unchanged, so that no one signal can drown the others."""
    return np.arcsinh(log_odds / 4) * 4


def _overall(vectors: Bytes, match_weights: MatchWeights) -> list[Singles]:
    """How alike the records are as a whole, on a scale of about 10."""
    weights = (match_weights.importance**2).astype(np.float32)[:, None] * (by_field(vectors, SIMILARITY) != BLANK)
    weights *= 10 / (added(weights) + 1e-6)
    return [
        added(weights * decode_similarity(by_field(vectors, SIMILARITY))),
        added(weights * decode_similarity(by_field(vectors, CONTAINED))),
        added(weights * (1 - decode_similarity(by_field(vectors, NUMBERS), 1))),
        10 * decode_similarity(vectors[WORDS]),
        10 * decode_similarity(vectors[WORDS_CONTAINED]),
        6 * decode_similarity(vectors[CODES], 0.5) - 3,
    ]


def _margins(ends: tuple[Ints, Ints], values: Singles, uncontested: float) -> tuple[Singles, Singles]:
    """A pair's margin over the best competing candidate of each of its records: the lesser, and the greater."""
    owner, both = np.concatenate(ends), np.tile(values, 2)
    best, second = np.full((2, owner.max(initial=0) + 1), uncontested, np.float32)
    np.maximum.at(best, owner, both)
    leading = both == best[owner]
    sole = leading & (np.bincount(owner[leading], minlength=len(best)) == 1)[owner]
    np.maximum.at(second, owner[~sole], both[~sole])
    margin = _tempered(both - np.where(sole, second[owner], best[owner])).reshape(2, -1)
    return margin.min(axis=0), margin.max(axis=0)


def _common_neighbours(pairs: ComparedPairs, log_odds: Singles) -> list[Singles]:
    """Four features of how far a pair's two records are likely matches of the same other records."""
    from scipy.sparse import csr_matrix

    # Whole numbers add up to the same in any order.
    chance = np.rint(probability(log_odds) * 64) / 64
    chance[chance < _NEIGHBOUR_FROM] = 0
    likely, size = np.flatnonzero(chance), pairs.right.max(initial=0) + 1
    edges = csr_matrix((chance[likely], (pairs.left[likely], pairs.right[likely])), shape=(size, size))
    edges = csr_matrix(edges + edges.T)
    others = (edges @ np.ones(size))[np.array([pairs.left, pairs.right])] - chance
    fewer, more, shared = others.min(axis=0), others.max(axis=0), np.zeros(len(chance))
    some = np.flatnonzero(fewer)
    shared[some] = dot_products(edges, pairs.left[some], pairs.right[some])
    rows = [5 * shared / (count + 0.5) for count in (fewer, more)] + [2 * np.log1p(n - shared) for n in (fewer, more)]
    return [row.astype(np.float32) for row in rows]
