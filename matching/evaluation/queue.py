"""What a run leaves for people to decide, and what it would leave with other thresholds or a refitted model.

Every count of the queue comes from `review_queue`. The pairs between the two thresholds are no measure of it, since
clustering holds back pairs that score more, and two clusters are asked about only once.
"""

from dataclasses import replace

import numpy as np
import polars as pl

from matching import pipeline
from matching.blocking import CandidatePairs
from matching.cluster import pairs_to_ask
from matching.core import Ints, pair_ends
from matching.evaluation.counts import were_compared
from matching.io import Records
from matching.learning import matrix_scores
from matching.model import NO_VETO, Thresholds, deterministic_matches, points, rescored
from matching.pipeline import Prepared
from matching.rules import RuleSet

_PAIR = ["left", "right"]


def review_queue(
    records: Records, rules: RuleSet, pairs: pl.DataFrame, cluster: Ints, labels: pl.DataFrame, *, every: bool = False
) -> pl.DataFrame:
    """The pairs to ask under these rules, best first. `labels` are the binding ones.

    With `every`, it has the questions too that wait behind others.
    """
    pairs = pairs.with_columns(settled=rules.kept_verdict)
    if not rules.link:
        return pairs_to_ask(pairs, cluster, labels, None, every=every)
    limited = pl.when(~pl.col("source").is_in(rules.repeating_sources)).then("source")
    return pairs_to_ask(pairs, cluster, labels, records.ids.select(limited).to_series(), every=every)


def queue_at_thresholds(
    prepared: Prepared, candidates: CandidatePairs, kept: pl.DataFrame, labels: pl.DataFrame, thresholds: Thresholds
) -> pl.DataFrame:
    """The review queue that a run would leave with other thresholds.

    Some scores depend on the thresholds, and are worked out again: a pair with too little evidence stays just under
    the merge threshold, and the review threshold decides which of several rules scores a pair. A review
    threshold below the run's floor takes pairs that were not kept, so then all are scored again.
    """
    was, score = prepared.rules.thresholds, pl.col("score")
    moved = replace(prepared, rules=prepared.rules.model_copy(update={"thresholds": thresholds}))
    if points(thresholds.review) < was.lowest_kept:
        scores = rescored(pipeline.score(moved, candidates), moved.scorer, thresholds.lowest_kept)
        return _queue(moved, candidates, scores.kept, labels)
    may_change = score.is_between(min(points(was.merge) - 1, points(thresholds.merge)), points(was.merge), "left")
    if len(prepared.rules.rules) > 1 and thresholds.review != was.review:
        may_change = score >= points(min(was.review, thresholds.review))
    if (changing := kept.filter(may_change).select(_PAIR)).is_empty():
        return _queue(moved, candidates, kept, labels)
    left, right = pair_ends(changing)
    if prepared.rules.learned_rule:
        left, right = candidates.pairs_of(np.append(left, right))
    scored = moved.scorer.rescore(moved.scorer.score(left, right)).join(changing, _PAIR, "semi")
    return _queue(moved, candidates, _updated(kept, scored), labels)


def queue_after_teaching(
    taught: Prepared, candidates: CandidatePairs, kept: pl.DataFrame, labels: pl.DataFrame, matrix: pl.DataFrame
) -> pl.DataFrame:
    """The review queue that a run would leave with the model that was refitted from its feature matrix.

    `taught` has the refitted rules, and `kept` are the run's own scores.
    """
    scored = matrix_scores(matrix.filter(were_compared(matrix, candidates)), taught.scorer)
    return _queue(taught, candidates, _updated(kept, scored), labels)


def _updated(kept: pl.DataFrame, scored: pl.DataFrame) -> pl.DataFrame:
    parts = kept.join(scored, _PAIR, "anti"), scored
    return pl.concat([part.select(*_PAIR, "score", "veto") for part in parts], how="vertical_relaxed")


def _queue(prepared: Prepared, candidates: CandidatePairs, scored: pl.DataFrame, labels: pl.DataFrame) -> pl.DataFrame:
    """The queue that follows from final scores, as in a run, but without their explanations and golden records."""
    rules = prepared.rules
    banded = scored.filter(pl.col("score") >= points(rules.thresholds.review), pl.col("veto") == NO_VETO)
    certain = deterministic_matches(candidates, prepared.normalised, [])
    parts = banded.select(*_PAIR, "score", rule=pl.lit("")), certain.select(*_PAIR, "score", "rule")
    clusters = pipeline.cluster(prepared, pl.concat(parts, how="vertical_relaxed"), labels)
    return review_queue(prepared.records, rules, clusters.pairs, clusters.cluster, labels)
