"""The tables of survivorship strategies. Each ranks a cluster's records, lowest first and null last.

They read the columns `group`, `created`, `updated`, `trust` and `filled`, and for values also `value`.
"""

from collections import Counter
from dataclasses import dataclass
from typing import Annotated, Self

import polars as pl
from pydantic import Field, model_validator

from matching.core import ColumnName, Names, OneOf, Settings
from matching.io import header_key
from matching.normalise import OneOrMore

ALL_DISTINCT = "all_distinct"
BETWEEN_VALUES = " | "


@dataclass(frozen=True, eq=False)
class Strategy:
    title: str
    rank: pl.Expr


_OLDEST = Strategy("The oldest", pl.col("created"))
_MOST_RECENT = Strategy("The most recently updated", -pl.col("updated").dt.epoch())
_MOST_TRUSTED = Strategy("From the most trusted source", pl.col("trust"))

RECORD_STRATEGIES = {
    "oldest": _OLDEST,
    "most_recent": _MOST_RECENT,
    "most_complete": Strategy("The most complete", -pl.col("filled")),
    "most_trusted_source": _MOST_TRUSTED,
}
VALUE_STRATEGIES = {
    "most_trusted_source": _MOST_TRUSTED,
    "most_recent": _MOST_RECENT,
    "oldest": _OLDEST,
    "longest": Strategy("The longest", -pl.col("value").str.len_chars().cast(pl.Int64)),
    "most_frequent": Strategy("The most frequent", -pl.len().over("group", "value").cast(pl.Int64)),
    ALL_DISTINCT: Strategy("All distinct values", pl.col("group")),
}


class ValueRule(Settings):
    columns: Annotated[list[ColumnName], OneOrMore] = Field(
        min_length=1, title="Columns", description="Several survive together, from one record."
    )
    strategies: Annotated[list[Annotated[str, OneOf(VALUE_STRATEGIES)]], OneOrMore] = Field(
        min_length=1, title="Take", description="Each later one settles the ties that those before it leave."
    )

    @model_validator(mode="after")
    def _all_distinct_takes_one_column(self) -> Self:
        if ALL_DISTINCT in self.strategies and (len(self.columns) > 1 or self.strategies[0] != ALL_DISTINCT):
            raise ValueError(f"{ALL_DISTINCT} takes one column, and comes first. Later strategies order its values.")
        return self


class Survivorship(Settings):
    record: Annotated[list[Annotated[str, OneOf(RECORD_STRATEGIES)]], OneOrMore] = Field(
        ["oldest"],
        min_length=1,
        title="Surviving record",
        description="Each later strategy settles ties, and then source and key do.",
    )
    fill_gaps: bool = Field(
        False, title="Fill its gaps", description="Fill the survivor's blanks and placeholders from the group."
    )
    source_ranking: Annotated[list[Annotated[str, Names("source")]], OneOrMore] = Field(
        [], title="Sources by trust", description="The most trusted first. Those not listed come last."
    )
    values: list[ValueRule] = Field(
        [], title="Columns with their own rule", description="These do not simply come from the survivor."
    )

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        for column, count in Counter(header_key(name) for rule in self.values for name in rule.columns).items():
            if count > 1:
                raise ValueError(f"The column {column!r} is in {count} rules; it can be in one.")
        used = {*self.record, *(name for rule in self.values for name in rule.strategies)}
        if "most_trusted_source" in used and not self.source_ranking:
            raise ValueError("most_trusted_source needs source_ranking to list the sources by trust.")
        return self
