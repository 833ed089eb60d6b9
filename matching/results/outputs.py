"""The scenarios' outputs and the ready-made ones."""

import numpy as np
import polars as pl

from matching.cluster import ERROR, UNIQUE, Clusters, Output, open_pairs, route_clusters
from matching.core import Ints
from matching.model import as_fraction
from matching.pipeline import Prepared
from matching.results.frames import side_by_side

_ROWS = {"groups": pl.lit(True), "survivors": pl.col("is_survivor"), "duplicates": ~pl.col("is_survivor")}


def named_outputs(prepared: Prepared, clusters: Clusters, members: pl.DataFrame) -> dict[str, pl.DataFrame]:
    """The scenarios' outputs with `unique` and `error`, by name.

    Every record is routed to exactly one of them. Without scenarios there is only `error`.
    """
    rules = prepared.rules
    errors = prepared.normalised.excluded & (np.bincount(clusters.cluster)[clusters.cluster] == 1)
    outputs = {ERROR: _with_records(prepared, _errors(prepared, np.flatnonzero(errors)))}
    if not rules.scenarios and not rules.outputs:
        return outputs
    routed = route_clusters(clusters, rules.scenarios).with_columns(
        group_id=members["entity_id"],
        group_size="size",
        confidence=as_fraction(pl.col("score")),
        match_rule="rule",
        is_survivor=members["is_survivor"],
        matched_fields=pl.col("matched_fields").list.join(";"),
    )
    routed = routed.filter(~errors).sort("group", ~pl.col("is_survivor"), "row")
    described = {output.name: output for output in rules.outputs}
    for name in dict.fromkeys([*(scenario.output for scenario in rules.scenarios), UNIQUE]):
        output = described.get(name) or Output(name=name)
        rows = routed.filter(pl.col("output") == name, _ROWS[output.rows])
        outputs[name] = _with_records(prepared, rows.select("row", *dict.fromkeys(output.columns)))
    return outputs


def ready_made_outputs(prepared: Prepared, clusters: Clusters, copy: Ints) -> dict[str, pl.DataFrame]:
    """The outputs that every run has: unique_rows, exact_duplicates and suspect_pairs."""
    suspects = open_pairs(clusters.pairs).sort(-pl.col("score"), "left", "right")
    suspects = suspects.select(
        row=pl.concat_list("left", "right"), PAIR_ID=pl.int_range(1, pl.len() + 1), SCORE=as_fraction(pl.col("score"))
    ).explode("row")
    counts = np.bincount(copy, minlength=len(copy))
    alone = (np.bincount(clusters.cluster)[clusters.cluster] == 1) & (counts[copy] == 1) & ~prepared.normalised.excluded
    alone[suspects["row"].to_numpy()] = False
    copied = np.flatnonzero(counts > 1)
    return {
        "unique_rows": _with_records(prepared, pl.DataFrame({"row": np.flatnonzero(alone)})),
        "exact_duplicates": _with_records(prepared, pl.DataFrame({"row": copied, "COUNT": counts[copied]})),
        "suspect_pairs": _with_records(prepared, suspects),
    }


def _errors(prepared: Prepared, rows: Ints) -> pl.DataFrame:
    return pl.DataFrame({"row": rows, "reason": prepared.normalised.exclusions(rows)})


def _with_records(prepared: Prepared, rows: pl.DataFrame) -> pl.DataFrame:
    names = prepared.records.ids.select("source", "source_key")[rows["row"]]
    return side_by_side(names.hstack(rows.drop("row").get_columns()), prepared.records.values[rows["row"]])
