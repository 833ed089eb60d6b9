"""Find and score the candidate pairs that a change adds, drop those that it takes away, and keep the others."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from matching import pipeline
from matching.blocking import (
    BlockingRule,
    BlockingScope,
    CandidatePairs,
    FoundPairs,
    ListedPairs,
    PairSet,
    blank_parts,
    nearest_rows,
    nearness_entries,
)
from matching.core import Flags, Ints, in_sorted, pair_codes, pair_ends
from matching.incremental.records import (
    ABSENT,
    in_order,
    inverse_rows,
    is_among,
    prepared_subset,
    renumbered,
    subset_rows,
)
from matching.model import LEARNED_COLUMNS, NO_VETO, PAIRS_IN_A_CHUNK, SAMPLE_BELOW_FLOOR, Scores, points
from matching.pipeline import Prepared


@dataclass(frozen=True)
class Rescored:
    scores: Scores
    """Of the whole run."""
    banded: pl.DataFrame
    """The pairs scored anew that clustering reads, as `pipeline.finish` gives them."""
    lost: Ints
    """The codes, by earlier rows and in order, of the pairs whose scores no longer hold."""
    count: int
    """How many pairs were scored anew."""


def nearest_again(earlier: dict[str, PairSet], now: Ints, settings: BlockingRule, scope: BlockingScope) -> FoundPairs:
    """Apply a nearest blocking rule, searching only for the records that a change touches.

    `earlier` has each blocking rule's pairs by its name, and `now` the present row of each earlier record.
    """
    entries, known = nearness_entries(settings, scope), earlier[settings.name]
    rows = entries["row"].to_numpy()
    left, right = (now[side] for side in known.slice(0, len(known)))
    # The extra place is the one that a record that has left points to.
    keyed, unchanged = np.zeros((2, len(scope.normalised) + 1), dtype=bool)
    keyed[rows] = True
    stays = keyed[left] & keyed[right]
    unchanged[left[stays]] = unchanged[right[stays]] = True
    unchanged[left[~stays]] = unchanged[right[~stays]] = False
    # A new record searches however complete it is, as the sparse ones that would find it do not search again.
    is_known = np.zeros(len(unchanged), dtype=bool)
    is_known[now] = True
    asks = ~unchanged & (~is_known | (blank_parts(entries, len(unchanged)) >= settings.min_blanks))
    one, other = nearest_rows(entries, settings.neighbours, scope.normalised.sources if scope.link else None, asks)
    return FoundPairs(ListedPairs.of(np.append(left[stays], one), np.append(right[stays], other)), len(rows))


def rescore(
    prepared: Prepared, candidates: CandidatePairs, earlier_candidates: CandidatePairs, earlier: Scores, was: Ints
) -> Rescored:
    """Score the candidate pairs that are new. `was` has the earlier row of each record that has not changed."""
    was = np.where(_stand_as_before(candidates, earlier_candidates, was), was, ABSENT)
    if prepared.rules.learned_rule:
        was = np.where(_have_other_competitors(prepared, candidates, earlier_candidates, earlier, was), ABSENT, was)
    now = inverse_rows(was, earlier_candidates.records.height)
    gained, lost = candidates.beyond(earlier_candidates, was), pair_codes(*earlier_candidates.beyond(candidates, now))
    scored, banded = (_among_competitors if prepared.rules.learned_rule else _by_themselves)(
        prepared, candidates, *gained
    )

    kept, sample = (renumbered(frame.filter(~is_among(frame, lost)), now) for frame in (earlier.kept, earlier.sample))
    above = scored["score"] >= prepared.rules.thresholds.lowest_kept
    share = earlier.sample.height / (earlier.compared - earlier.kept.height) if earlier.sample.height else 1
    compared = earlier.compared - len(lost) + scored.height
    sample = _sampled_alike(sample, scored.filter(~above), share, seed=compared)
    return Rescored(Scores(in_order(kept, scored.filter(above)), sample, compared), banded, lost, scored.height)


def _stand_as_before(candidates: CandidatePairs, earlier: CandidatePairs, was: Ints) -> Flags:
    """Whether a record still has the same first copy and the same first record of its express key."""
    same = [was[candidates.by_row[first]] == earlier.by_row[first][was] for first in ("merged_copy", "express")]
    return np.asarray(same[0] & same[1])


def _have_other_competitors(
    prepared: Prepared, candidates: CandidatePairs, earlier_candidates: CandidatePairs, earlier: Scores, was: Ints
) -> Flags:
    """Which records have gained or lost a close pair, and so need rescoring under a learned rule."""
    now = inverse_rows(was, earlier_candidates.records.height)
    gained = _scored(prepared, *candidates.beyond(earlier_candidates, was)).filter("close")
    lost = earlier.kept.filter(is_among(earlier.kept, pair_codes(*earlier_candidates.beyond(candidates, now))))
    return np.isin(np.arange(len(was)), np.concatenate([*pair_ends(gained), *(now[side] for side in pair_ends(lost))]))


def _by_themselves(
    prepared: Prepared, candidates: CandidatePairs, left: Ints, right: Ints
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Score pairs by written rules, which read only a pair's two records, so that only those are prepared."""
    paired = np.zeros(len(prepared.records), dtype=bool)
    paired[left] = paired[right] = True
    part, there, back = prepared_subset(prepared, paired), subset_rows(paired), np.flatnonzero(paired)
    scored = _scored(part, there[left], there[right])
    return renumbered(scored, back), renumbered(_banded(part, scored), back)


def _among_competitors(
    prepared: Prepared, candidates: CandidatePairs, left: Ints, right: Ints
) -> tuple[pl.DataFrame, pl.DataFrame]:
    scored = _scored(prepared, left, right)
    one, other = candidates.pairs_of(np.concatenate(pair_ends(scored.filter("close"))))
    further = ~in_sorted(pair_codes(one, other), pair_codes(left, right))
    competitors = _scored(prepared, one[further], other[further]).filter("close")
    scored = prepared.scorer.rescore(pl.concat([scored, competitors])).head(len(left))
    return scored.drop(LEARNED_COLUMNS, strict=False), _banded(prepared, scored)


def _scored(prepared: Prepared, left: Ints, right: Ints) -> pl.DataFrame:
    cuts = (np.s_[at : at + PAIRS_IN_A_CHUNK] for at in range(0, max(len(left), 1), PAIRS_IN_A_CHUNK))
    return pl.concat(prepared.scorer.score(left[cut], right[cut]) for cut in cuts)


def _banded(prepared: Prepared, scored: pl.DataFrame) -> pl.DataFrame:
    review = points(prepared.rules.thresholds.review)
    return pipeline.explained(prepared, scored.filter(pl.col("score") >= review, pl.col("veto") == NO_VETO))


def _sampled_alike(sample: pl.DataFrame, below: pl.DataFrame, share: float, seed: int) -> pl.DataFrame:
    """Add new pairs below the floor to the sample at the earlier ones' rate, so that it stays uniform."""
    random = np.random.default_rng(seed)
    both = pl.concat([sample, below.filter(random.random(below.height) < share)])
    return both[random.permutation(both.height)[:SAMPLE_BELOW_FLOOR]].sort("left", "right")
