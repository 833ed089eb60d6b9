"""Put each cluster's records in order."""

from collections.abc import Sequence

import polars as pl


def ranked_by(facts: pl.DataFrame, ranks: Sequence[tuple[str, pl.Expr]], tie: str, otherwise: str) -> pl.DataFrame:
    """Sort records by cluster and rank, adding the `strategy` that puts each ahead of the next in its cluster."""
    columns = {f"rank {at}": name for at, (name, _) in enumerate(ranks)}
    ranked = facts.with_columns(rank.alias(column) for column, (_, rank) in zip(columns, ranks, strict=True))
    ranked = ranked.sort("group", *columns, tie, nulls_last=True)
    has_next = pl.col("group") == pl.col("group").shift(-1)
    decisive = (
        pl.when(has_next & pl.col(column).ne_missing(pl.col(column).shift(-1))).then(pl.lit(name))
        for column, name in columns.items()
    )
    return ranked.with_columns(strategy=pl.coalesce(*decisive, pl.lit(otherwise))).drop(*columns)


def winners(ranked: pl.DataFrame) -> pl.DataFrame:
    return ranked.filter(pl.col("group").ne_missing(pl.col("group").shift()))


def taken(chosen: pl.DataFrame, column: str, value: pl.Series | pl.Expr, strategy: pl.Expr) -> pl.DataFrame:
    """Surviving values, each from the one record of its row."""
    return chosen.select("group", column=pl.lit(column), value=value, rows=pl.concat_list("row"), strategy=strategy)
