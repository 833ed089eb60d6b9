"""What the model reads of a pair: its measures, their evidence, and how it stands among its records' other pairs."""

from dataclasses import dataclass

import numpy as np

from matching.compare import dot_products
from matching.core import Ints
from matching.model.learned import vectors
from matching.model.learned.vectors import BLANK, Bytes, Singles, by_field, decode_similarity
from matching.model.learned.weights import MatchWeights, added, probability

SIGNALS = (
    *("constant", "evidence", "against"),
    *("likeness", "contained", "other_numbers", "words", "words_contained", "codes"),
    *("least_lead", "most_lead", "least_evidence_lead", "most_evidence_lead", "behind", "behind_in_evidence"),
    *("share_of_fewer", "share_of_more", "unshared_of_fewer", "unshared_of_more"),
)
TERMS_OF_A_FIELD = 7
_NEIGHBOUR_FROM = 0.05


@dataclass(frozen=True)
class ComparedPairs:
    """Measured pairs, with a column for each in `measures`."""

    left: Ints
    right: Ints
    measures: Bytes


def competition_ids(left: Ints, right: Ints, sources: Ints | None) -> tuple[Ints, Ints]:
    """A number for each end of each pair, equal for ends that compete: those of one record towards one source."""
    if sources is None:
        return left, right
    count = sources.max(initial=0) + 1
    return left * count + sources[right], right * count + sources[left]


def read_features(pairs: ComparedPairs, evidence: MatchWeights, sources: Ints | None) -> Singles:
    """A row for each of SIGNALS, then each field's evidence. A pair's depend only on pairs that share a record."""
    measures, parts = pairs.measures, evidence.by_field(pairs.measures)
    log_odds = added(parts) + np.float32(evidence.prior)
    overall = _overall(measures, evidence)
    alike = (2 * (overall[0] + overall[3]) + overall[5] * 2 / 3).astype(np.float32)
    ends = competition_ids(pairs.left, pairs.right, sources)
    leads, evidence_leads = _leads(ends, alike, 0), _leads(ends, _tempered(log_odds), -8)
    rows = [
        *(np.ones(len(log_odds)), _tempered(log_odds), _tempered(added(parts.clip(max=0)))),
        *overall,
        *(*leads, *evidence_leads, leads[0].clip(max=0), evidence_leads[0].clip(max=0)),
        *_company(pairs, log_odds),
    ]
    return np.array([*rows, *parts], np.float32)


def field_terms(measures: Bytes, signals: Singles) -> Singles:
    """By field, TERMS_OF_A_FIELD rows whose weights only labels can teach. All are 0 for a blank."""
    likeness = by_field(measures, vectors.SIMILARITY)
    kinds = (vectors.SIMILARITY, vectors.SPELLING, vectors.CONTAINED, vectors.NUMBERS)
    centred = [4 * decode_similarity(by_field(measures, kind), 0.5) - 2 for kind in kinds]
    equal = np.where(likeness == BLANK, 0, np.where(likeness == vectors.SAME, 1, -1))
    return np.stack([_tempered(signals[len(SIGNALS) :]) / 2, *centred, equal, likeness != BLANK], 1, dtype=np.float32)


def _tempered(log_odds: Singles) -> Singles:
    """Unchanged near 0, and growing ever more slowly, so that no one signal can drown the others."""
    return np.arcsinh(log_odds / 4) * 4


def _overall(measures: Bytes, evidence: MatchWeights) -> list[Singles]:
    """How alike the records are as a whole, on a scale of about 10."""
    weights = (evidence.importance**2).astype(np.float32)[:, None] * (by_field(measures, vectors.SIMILARITY) != BLANK)
    weights *= 10 / (added(weights) + 1e-6)
    return [
        added(weights * decode_similarity(by_field(measures, vectors.SIMILARITY))),
        added(weights * decode_similarity(by_field(measures, vectors.CONTAINED))),
        added(weights * (1 - decode_similarity(by_field(measures, vectors.NUMBERS), 1))),
        10 * decode_similarity(measures[vectors.WORDS]),
        10 * decode_similarity(measures[vectors.WORDS_CONTAINED]),
        6 * decode_similarity(measures[vectors.CODES], 0.5) - 3,
    ]


def _leads(ends: tuple[Ints, Ints], values: Singles, unrivalled: float) -> tuple[Singles, Singles]:
    """How far a pair is ahead of the best other pair of each of its records: the lesser lead, and the greater."""
    owner, both = np.concatenate(ends), np.tile(values, 2)
    best, second = np.full((2, owner.max(initial=0) + 1), unrivalled, np.float32)
    np.maximum.at(best, owner, both)
    leading = both == best[owner]
    sole = leading & (np.bincount(owner[leading], minlength=len(best)) == 1)[owner]
    np.maximum.at(second, owner[~sole], both[~sole])
    lead = _tempered(both - np.where(sole, second[owner], best[owner])).reshape(2, -1)
    return lead.min(axis=0), lead.max(axis=0)


def _company(pairs: ComparedPairs, log_odds: Singles) -> list[Singles]:
    """How far the two records are likely matches of the same other records."""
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
