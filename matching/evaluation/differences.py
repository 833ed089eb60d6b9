"""What would change if one run took the place of another. Only the records that both have are counted."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from matching.cluster import DISTINCT, MATCH
from matching.core import Ints
from matching.evaluation.counts import scores_of
from matching.evaluation.queue import review_queue
from matching.incremental import ABSENT, inverse_rows, renumbered
from matching.model import Vetoes, points
from matching.pipeline import Finished


@dataclass(frozen=True)
class Contrast:
    """The differences between a live run and a draft. Records are known by their rows in the draft."""

    merges: pl.DataFrame
    """For each of the draft's entities that joins live ones, `parts`: the rows from each. The most parts come first."""
    splits: pl.DataFrame
    """For each live entity that the draft parts, `parts` likewise."""
    values: pl.DataFrame
    """The golden values that differ in entities that keep their members: row (the survivor), column, live, draft"""
    labels: pl.DataFrame
    """The labels, with `live_score` and `draft_score`, and `live_against` and `draft_against` if that contradicts."""
    queue: pl.DataFrame
    """The pairs that wait for review in either: left, right, `live` and `draft` (the score, where it waits there)"""


def contrast_runs(live: Finished, draft: Finished, was: Ints, labels: pl.DataFrame) -> Contrast:
    """Work out what would change if the draft run replaced the live one.

    `was` has each draft record's row in the live run, or -1. `labels` are by the draft's rows.
    """
    rows, now = np.flatnonzero(was != ABSENT), inverse_rows(was, len(live.prepared.records))
    members = pl.DataFrame(
        {"row": rows, "live": live.resolved.clusters.cluster[was[rows]], "draft": draft.resolved.clusters.cluster[rows]}
    )
    shared = labels.filter((was[labels["left"]] != ABSENT) & (was[labels["right"]] != ABSENT))
    judged = shared.with_columns(*_judged(live, renumbered(shared, was), "live"), *_judged(draft, shared, "draft"))
    waiting = renumbered(_queue(live, renumbered(shared, was)).select("left", "right", live="score"), now)
    would_wait = _queue(draft, labels).select("left", "right", draft="score")
    return Contrast(
        _reclustered(members, whole="draft", part="live"),
        _reclustered(members, whole="live", part="draft"),
        _golden_changes(live, draft, members),
        judged,
        waiting.join(would_wait, ["left", "right"], "full", coalesce=True).sort("left", "right"),
    )


def _queue(run: Finished, labels: pl.DataFrame) -> pl.DataFrame:
    clusters = run.resolved.clusters
    return review_queue(run.prepared.records, run.prepared.rules, clusters.pairs, clusters.cluster, labels)


def _reclustered(members: pl.DataFrame, whole: str, part: str) -> pl.DataFrame:
    mixed = members.filter(pl.col(part).min().over(whole) != pl.col(part).max().over(whole))
    parts = mixed.group_by(whole, part, maintain_order=True).agg("row")
    wholes = parts.group_by(whole, maintain_order=True).agg(parts="row")
    return wholes.sort(pl.col("parts").list.len(), descending=True, maintain_order=True).select("parts")


def _golden_changes(live: Finished, draft: Finished, members: pl.DataFrame) -> pl.DataFrame:
    kept = members.group_by("live", "draft").agg(size=pl.len().cast(pl.Int64)).filter(pl.col("size") > 1)
    for side, run in (("live", live), ("draft", draft)):
        numbered = run.resolved.golden.survivors.with_row_index(f"{side}_at")
        kept = kept.join(numbered.select("size", f"{side}_at", pl.col("group").alias(side)), [side, "size"])
    kept = kept.sort("draft")
    before = live.resolved.golden.values(live.prepared.records.values)[kept["live_at"]]
    after = draft.resolved.golden.values(draft.prepared.records.values)[kept["draft_at"]]
    survivors = draft.resolved.golden.survivors["survivor"].gather(kept["draft_at"])
    blank = pl.repeat("", kept.height, eager=True)
    cells = (
        pl.DataFrame(
            {"row": survivors, "live": before.get_column(name, default=blank), "draft": after.get_column(name)}
        ).with_columns(column=pl.lit(name))
        for name in after.columns
    )
    return pl.concat(cells).filter(pl.col("live") != pl.col("draft")).sort("row", maintain_order=True)


def _judged(run: Finished, labels: pl.DataFrame, side: str) -> tuple[pl.Series, pl.Series]:
    """A run's score for each labelled pair, and whether the score alone would have decided against the label."""
    rules = run.prepared.rules
    score = scores_of(labels, run.scores.kept, run.candidates, Vetoes(rules.vetoes, run.prepared.normalised))
    merges, is_asked = (score.fill_null(-1) >= points(at) for at in (rules.thresholds.merge, rules.thresholds.review))
    against = ((labels["label"] == DISTINCT) & merges) | ((labels["label"] == MATCH) & ~is_asked)
    return score.rename(f"{side}_score"), against.rename(f"{side}_against")
