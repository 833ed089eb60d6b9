"""Resolve again the components that a change touches, and carry the others over."""

from collections.abc import Iterable

import numpy as np
import polars as pl

from matching import pipeline
from matching.cluster import Clusters, connected_components
from matching.core import Flags, Ints, ends
from matching.incremental.records import ABSENT, in_order, moved, numbered, part_of
from matching.pipeline import Prepared, Resolved
from matching.survivorship import Golden


def reach(size: int, seeds: Ints, links: Iterable[pl.DataFrame]) -> Flags:
    """The records that pairs connect to any of the seeds."""
    component = connected_components(size, *ends(pl.concat(pairs.select("left", "right") for pairs in links)))
    reached = np.zeros(size, dtype=bool)
    reached[component[seeds]] = True
    return reached[component]


def recluster(
    prepared: Prepared, pairs: pl.DataFrame, labels: pl.DataFrame, touched: Flags, earlier: Resolved, now: Ints
) -> Resolved:
    """Pairs that are not between two touched records must have kept their band from the earlier run."""
    inside, there = touched[pairs["left"]] & touched[pairs["right"]], numbered(touched)
    others = moved_clusters(earlier, np.where(touched[now], ABSENT, now), len(touched))
    if not touched.any():
        return others
    asked = moved(pairs.filter(inside).drop("label", "band", "held"), there)
    part = pipeline.resolve(part_of(prepared, touched), asked, moved(labels, there))
    part = moved_clusters(part, np.flatnonzero(touched), len(touched))
    groups = Clusters(
        np.maximum(others.groups.group, part.groups.group),
        in_order(pairs.filter(~inside), part.groups.pairs),
        pl.concat([others.groups.reasons, part.groups.reasons]).sort("row"),
    )
    survivors = pl.concat([others.golden.groups, part.golden.groups]).sort("group")
    surviving_values = pl.concat([others.golden.surviving_values, part.golden.surviving_values]).sort(
        "group", maintain_order=True
    )
    return Resolved(groups, Golden(survivors, surviving_values))


def moved_clusters(resolved: Resolved, rows: Ints, size: int) -> Resolved:
    """Whole groups under other row numbers, of which there are `size`. A row that none of them gets has no group."""
    group = np.full(size, ABSENT)
    group[rows[rows != ABSENT]] = rows[resolved.groups.group[rows != ABSENT]]
    # The partner that explains a record's place can be outside its group, but not outside its component.
    reasons = moved(resolved.groups.reasons, rows, ("row", "partner"))
    surviving_values = moved(resolved.golden.surviving_values, rows, ("group",))
    # Not `list.eval`, which would copy all of `rows` for each list.
    source_records = moved(surviving_values.select("rows").with_row_index().explode("rows"), rows, ("rows",))
    surviving_values = surviving_values.with_columns(
        source_records.group_by("index", maintain_order=True).agg("rows")["rows"]
    )
    survivors = moved(resolved.golden.groups, rows, ("group", "survivor"))
    return Resolved(Clusters(group, moved(resolved.groups.pairs, rows), reasons), Golden(survivors, surviving_values))
