"""What the pairs that a first model takes for matches say of how records should be clustered."""

import numpy as np

from matching import pipeline
from matching.blocking import CandidatePairs
from matching.cluster import Clustering
from matching.core import pair_codes
from matching.learning import neighbourhoods
from matching.model import Goal, LearnedScorer

_SURE, _AS_GOOD = 0, 2.5
"""In log odds: from where a pair is a likely match by itself, and how far below its record's best it may be."""
_REPEATING_SHARE, _ENOUGH_RECORDS = 0.22, 20
_LARGEST = 50
"""The largest plausible cluster in a file of pairs. It grows with the number of partners that records have."""


def repeating_sources(prepared: pipeline.Prepared, candidates: CandidatePairs) -> list[str]:
    """The sources in which many records of another source have several sure partners, each with no better one."""
    rule, sources = prepared.rules.learned_rule, prepared.normalised.sources
    if rule is None or not candidates.link:
        return []
    scorer = LearnedScorer(rule, prepared.normalised, Goal())
    pairs, drawn = neighbourhoods(scorer, candidates)
    alone = scorer.model.alone(pairs)
    sure = (alone.log_odds >= _SURE) & ~alone.opposed
    record, partner = np.append(pairs.left[sure], pairs.right[sure]), np.append(pairs.right[sure], pairs.left[sure])
    log_odds, best = np.tile(alone.log_odds[sure], 2), np.zeros(len(sources))
    np.maximum.at(best, record, log_odds)
    chosen = drawn[record] & (log_odds >= best[partner]) & (log_odds >= best[record] - _AS_GOOD)
    ends, counts = np.unique(pair_codes(sources[partner], record)[chosen], return_counts=True)
    several, some = np.bincount(ends >> 32, counts > 1), np.bincount(ends >> 32)
    shares = several / np.maximum(some, 1) * (several >= _ENOUGH_RECORDS)
    if shares.max(initial=0) < _REPEATING_SHARE:
        return []
    return [prepared.records.ids["source"][int(np.searchsorted(sources, shares.argmax()))]]


def choose_clustering(prepared: pipeline.Prepared) -> Clustering:
    """Let clusters grow as large as the size of the file's entities makes plausible."""
    rule = prepared.rules.learned_rule
    adaptation = rule and rule.fitted_model and rule.fitted_model.unpacked().adaptation
    if prepared.rules.link or not adaptation:
        return Clustering(support=0) if prepared.rules.repeating_sources else Clustering()
    return Clustering(bridges=3, largest=_LARGEST * (1 + adaptation.partners))
