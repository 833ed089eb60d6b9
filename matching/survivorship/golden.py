"""Golden records, and what survivorship needs to know of the source records to build them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np
import polars as pl

from matching.core import Ints, threaded
from matching.io import Formats, Records, Roles, find_column
from matching.normalise import Column, FieldSettings, Placeholders, find_placeholders, read_moments
from matching.survivorship.strategies import (
    ALL_DISTINCT,
    BETWEEN_VALUES,
    RECORD_STRATEGIES,
    VALUE_STRATEGIES,
    Strategy,
    Survivorship,
)

FILLED_GAP, ONLY_RECORD = "fill_gaps", "only_record"
_SURVIVING_VALUES = pl.Schema(
    {
        "group": pl.Int64(),
        "column": pl.String(),
        "value": pl.String(),
        "rows": pl.List(pl.Int64()),
        "strategy": pl.String(),
    }
)


@dataclass(frozen=True)
class Members:
    """The records that are in clusters of several, in row order."""

    facts: pl.DataFrame
    """Each member's row, group (its cluster), source, and when it was created and updated."""
    values: pl.DataFrame
    real: pl.DataFrame
    """Like `values`: whether each is neither blank nor a placeholder."""


@dataclass(frozen=True)
class Golden:
    """The golden records, each held as its surviving record and the values that replace that record's own."""

    survivors: pl.DataFrame
    """A row for each cluster, in order: group (its lowest row), size, survivor (a row) and the deciding strategy."""
    surviving_values: pl.DataFrame
    """The values that a rule or a gap chose: group, column, value, rows (its source records) and strategy."""

    def values(self, originals: pl.DataFrame) -> pl.DataFrame:
        """The golden records as a table with the columns of `originals`, in the order of `survivors`."""
        golden = originals[self.survivors["survivor"]]
        for (column,), surviving_values in self.surviving_values.partition_by("column", as_dict=True).items():
            at = self.survivors["group"].search_sorted(surviving_values["group"])
            golden = golden.with_columns(golden.get_column(str(column)).scatter(at, surviving_values["value"]))
        return golden


def describe_members(
    cluster: Ints,
    records: Records,
    roles: Roles,
    fields: Sequence[FieldSettings],
    placeholders: Placeholders,
    formats: Mapping[str, Formats],
) -> Members:
    """Collect what the strategies rank by, for the records in clusters of several."""
    rows = np.flatnonzero(np.bincount(cluster)[cluster] > 1)
    ids, values = records.ids[rows], records.values[rows]
    readers = {find_column(values.columns, name): field for field in reversed(fields) for name in field.read_from}

    def real(text: pl.Series) -> pl.Series:
        field = readers.get(text.name)
        # A column that no field reads may hold amounts, so its zeros are values.
        kind, changes = (field.type, [placeholders, field.placeholders]) if field else ("number", [placeholders])
        return (text.str.strip_chars() != "") & ~find_placeholders(text, kind, *changes)

    def moments(role: str | None, loaded: str) -> pl.Series:
        if role is None:
            return ids[loaded]
        text = records.column(role).gather(rows)
        column = Column.of(text.set(~real(text), None))
        month_first = ids["table"].is_in([table for table, its in formats.items() if its.date_order == "mdy"])
        orders = ("mdy", "dmy") if month_first.any() else ("dmy",)
        return reduce(
            lambda one, other: one.zip_with(month_first, other),
            (column.spread(read_moments(column.values, order)) for order in orders),
        )

    facts = ids.select(
        "source",
        row=rows,
        group=cluster[rows],
        created=moments(roles.created, "first_loaded"),
        updated=moments(roles.updated, "last_loaded"),
    )
    return Members(facts, values, pl.DataFrame(threaded(real, values, len(rows))))


def build_golden(cluster: Ints, members: Members, settings: Survivorship) -> Golden:
    """Choose each cluster's surviving record and surviving values."""
    trust = {source: rank for rank, source in reversed(list(enumerate(map(str.lower, settings.source_ranking))))}
    facts = members.facts.with_row_index("member").with_columns(
        trust=pl.col("source").str.to_lowercase().replace_strict(trust, default=None, return_dtype=pl.Int64),
        filled=members.real.sum_horizontal().cast(pl.Int64),
    )
    ranked = _ranked(facts, settings.record, RECORD_STRATEGIES, "row").with_row_index("place")
    firsts = np.flatnonzero(cluster == np.arange(len(cluster)))
    survivors = pl.DataFrame({"group": firsts, "size": np.bincount(cluster)[firsts]})
    survivors = survivors.join(
        _winners(ranked).select("group", "strategy", survivor="row"), "group", "left", maintain_order="left"
    )
    survivors = survivors.with_columns(
        pl.col("survivor").fill_null(pl.col("group")), pl.col("strategy").fill_null(ONLY_RECORD)
    )
    surviving_values = [
        pl.DataFrame(schema=_SURVIVING_VALUES),
        *_surviving_values(ranked.drop("strategy"), members, settings),
    ]
    return Golden(survivors, pl.concat(surviving_values).sort("group", maintain_order=True))


def _ranked(facts: pl.DataFrame, names: Sequence[str], table: Mapping[str, Strategy], tie: str) -> pl.DataFrame:
    """Sort records by cluster and rank, adding the `strategy` that puts each ahead of the next in its cluster."""
    ranks = [f"rank {at}" for at in range(len(names))]
    ranked = facts.with_columns(table[name].rank.alias(rank) for name, rank in zip(names, ranks, strict=True))
    ranked = ranked.sort("group", *ranks, tie, nulls_last=True)
    has_next = pl.col("group") == pl.col("group").shift(-1)
    decisive = (
        pl.when(has_next & pl.col(rank).ne_missing(pl.col(rank).shift(-1))).then(pl.lit(name))
        for name, rank in zip(names, ranks, strict=True)
    )
    return ranked.with_columns(strategy=pl.coalesce(*decisive, pl.lit(names[0]))).drop(ranks)


def _winners(ranked: pl.DataFrame) -> pl.DataFrame:
    return ranked.filter(pl.col("group").ne_missing(pl.col("group").shift()))


def _surviving_values(ranked: pl.DataFrame, members: Members, settings: Survivorship) -> Iterator[pl.DataFrame]:
    values, real = members.values[ranked["member"]], members.real[ranked["member"]]
    free = list(values.columns)

    def taken(chosen: pl.DataFrame, column: str, strategy: pl.Expr) -> pl.DataFrame:
        value = values.get_column(column).gather(chosen["place"])
        return chosen.select("group", column=pl.lit(column), value=value, rows=pl.concat_list("row"), strategy=strategy)

    for rule in settings.values:
        columns = [find_column(values.columns, name) or name for name in rule.columns]
        free = [column for column in free if column not in columns]
        text = pl.concat_str(pl.when(real[c]).then(values[c].str.strip_chars()).otherwise(pl.lit("")) for c in columns)
        offered = ranked.with_columns(value=text).filter(pl.col("value") != "")
        offered = _ranked(offered, rule.strategies, VALUE_STRATEGIES, "place")
        if rule.strategies[0] == ALL_DISTINCT:
            yield _all_distinct(offered, columns[0])
        else:
            yield from (taken(_winners(offered), column, pl.col("strategy")) for column in columns)
    if settings.fill_gaps:
        survivors = _winners(ranked)["place"].implode()
        for column in free:
            donors = _winners(ranked.filter(real[column])).filter(~pl.col("place").is_in(survivors))
            yield taken(donors, column, pl.lit(FILLED_GAP))


def _all_distinct(offered: pl.DataFrame, column: str) -> pl.DataFrame:
    distinct = offered.unique(["group", "value"], keep="first", maintain_order=True)
    joined = distinct.group_by("group", maintain_order=True).agg(pl.col("value").str.join(BETWEEN_VALUES), rows="row")
    return joined.select("group", column=pl.lit(column), value="value", rows="rows", strategy=pl.lit(ALL_DISTINCT))
