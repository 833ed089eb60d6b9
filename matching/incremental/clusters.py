"""Resolve again the components that a change touches, and carry the others over."""

from collections.abc import Iterable

import numpy as np
import polars as pl

from matching import pipeline
from matching.cluster import MATCH, SETTLED_SAME, Clusters, connected_components
from matching.core import Flags, Ints, pair_ends
from matching.incremental.records import ABSENT, in_order, prepared_subset, renumbered, subset_rows
from matching.model import points
from matching.pipeline import Prepared, Resolved
from matching.rules import RuleSet
from matching.survivorship import Golden


def possible_links(rules: RuleSet, pairs: pl.DataFrame, labels: pl.DataFrame) -> list[pl.DataFrame]:
    """The pairs that can put two records in one cluster."""
    may_join = (pl.col("score") >= points(rules.thresholds.merge)) | rules.kept_verdict.eq_missing(SETTLED_SAME)
    return [pairs.filter(may_join), labels.filter(pl.col("label").is_in([MATCH, SETTLED_SAME]))]


def connected_records(size: int, seeds: Ints, links: Iterable[pl.DataFrame]) -> Flags:
    """The records that pairs connect to any of the seeds."""
    component = connected_components(size, *pair_ends(pl.concat(pairs.select("left", "right") for pairs in links)))
    reached = np.zeros(size, dtype=bool)
    reached[component[seeds]] = True
    return reached[component]


def recluster(
    prepared: Prepared, pairs: pl.DataFrame, labels: pl.DataFrame, touched: Flags, earlier: Resolved, now: Ints
) -> Resolved:
    """Resolve the touched records again, and carry over the clusters of the others.

    Pairs that are not between two touched records must have kept their band from the earlier run.
    """
    inside, there = touched[pairs["left"]] & touched[pairs["right"]], subset_rows(touched)
    others = renumbered_clusters(earlier, np.where(touched[now], ABSENT, now), len(touched))
    if not touched.any():
        return others
    asked = renumbered(pairs.filter(inside).drop("label", "band", "held"), there)
    part = pipeline.resolve(prepared_subset(prepared, touched), asked, renumbered(labels, there))
    part = renumbered_clusters(part, np.flatnonzero(touched), len(touched))
    clusters = Clusters(
        np.maximum(others.clusters.cluster, part.clusters.cluster),
        in_order(pairs.filter(~inside), part.clusters.pairs),
        pl.concat([others.clusters.reasons, part.clusters.reasons]).sort("row"),
    )
    survivors = pl.concat([others.golden.survivors, part.golden.survivors]).sort("group")
    surviving_values = pl.concat([others.golden.surviving_values, part.golden.surviving_values]).sort(
        "group", maintain_order=True
    )
    return Resolved(clusters, Golden(survivors, surviving_values))


def renumbered_clusters(resolved: Resolved, rows: Ints, size: int) -> Resolved:
    """Whole clusters under other row numbers, of which there are `size`. Any other row has no cluster."""
    cluster = np.full(size, ABSENT)
    cluster[rows[rows != ABSENT]] = rows[resolved.clusters.cluster[rows != ABSENT]]
    # The partner that explains a record's place can be outside its cluster, but not outside its component.
    reasons = renumbered(resolved.clusters.reasons, rows, ("row", "partner"))
    surviving_values = renumbered(resolved.golden.surviving_values, rows, ("group",))
    # Not `list.eval`, which would copy all of `rows` for each list.
    source_records = renumbered(surviving_values.select("rows").with_row_index().explode("rows"), rows, ("rows",))
    surviving_values = surviving_values.with_columns(
        source_records.group_by("index", maintain_order=True).agg("rows")["rows"]
    )
    survivors = renumbered(resolved.golden.survivors, rows, ("group", "survivor"))
    return Resolved(
        Clusters(cluster, renumbered(resolved.clusters.pairs, rows), reasons), Golden(survivors, surviving_values)
    )
