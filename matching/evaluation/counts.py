"""Plain counts over labelled pairs. They describe those pairs, and not the run as a whole."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import polars as pl

from matching.blocking import CandidatePairs
from matching.cluster import DISTINCT, MATCH
from matching.core import Flags, pair_ends
from matching.model import FULL, NO_VETO, Vetoes, points

THRESHOLDS = [hundredths / 100 for hundredths in range(50, 101, 2)]


@dataclass(frozen=True)
class Counts:
    """True positives, false positives and false negatives among the labelled pairs, at one threshold."""

    threshold: float
    tp: int
    fp: int
    fn: int

    @property
    def precision(self) -> float | None:
        return self.tp / (self.tp + self.fp) if self.tp + self.fp else None

    @property
    def recall(self) -> float | None:
        return self.tp / (self.tp + self.fn) if self.tp + self.fn else None

    @property
    def f1(self) -> float | None:
        return 2 * self.tp / (2 * self.tp + self.fp + self.fn) if self.tp + self.fp + self.fn else None


def count_by_threshold(tallies: Iterable[tuple[str, int | None, int]], also: Iterable[float] = ()) -> list[Counts]:
    """Count labelled pairs at each of THRESHOLDS and `also`.

    `tallies` says how many pairs have each label and score. A pair that is vetoed or was never compared has no score.
    """
    by_score = {MATCH: np.zeros(FULL + 2, dtype=np.int64), DISTINCT: np.zeros(FULL + 2, dtype=np.int64)}
    for label, score, count in tallies:
        if label in by_score:
            by_score[label][0 if score is None else score + 1] += count
    matches, others = by_score[MATCH], by_score[DISTINCT]
    return [
        Counts((at - 1) / FULL, int(matches[at:].sum()), int(others[at:].sum()), int(matches[:at].sum()))
        for at in sorted({points(threshold) + 1 for threshold in (*THRESHOLDS, *also)})
    ]


def scores_of(pairs: pl.DataFrame, kept: pl.DataFrame, candidates: CandidatePairs, vetoes: Vetoes) -> pl.Series:
    """The run's score for any pairs of rows: null if vetoed, below the floor, or never compared."""
    left, right = pair_ends(pairs)
    # An exact copy was compared through the first of its kind.
    one, other = (side if candidates.link else candidates.by_row["merged_copy"][side] for side in (left, right))
    asked = pl.DataFrame({"left": np.minimum(one, other), "right": np.maximum(one, other)})
    found = asked.join(kept.select("left", "right", "score"), ["left", "right"], "left", maintain_order="left")
    allowed = vetoes.first(left, right) == NO_VETO
    if candidates.link:
        allowed &= candidates.by_row["source"][left] != candidates.by_row["source"][right]
    score = pl.when(pl.Series(candidates.is_deterministic_match(left, right))).then(FULL).otherwise("score")
    return found.select(score=pl.when(pl.Series(allowed)).then(score)).to_series()


def were_compared(pairs: pl.DataFrame, candidates: CandidatePairs) -> Flags:
    """Whether the run gave each pair a score. An exact copy has its original's, and is a sure match for that."""
    left, right = pair_ends(pairs)
    one, other = (
        (left, right) if candidates.link else np.sort(candidates.by_row["merged_copy"][np.array([left, right])], axis=0)
    )
    found = np.logical_or.reduce(
        [candidates.is_deterministic_match(left, right), *(held.holds(one, other) for held in candidates.pair_sets)]
    )
    return np.asarray(
        found & (candidates.by_row["source"][left] != candidates.by_row["source"][right]) if candidates.link else found
    )
