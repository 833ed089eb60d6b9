"""The tables of survivorship strategies. Each ranks a cluster's records, lowest first and null last.

They read the columns `group`, `created`, `updated`, `trust` and `filled`, and for values also `value` and `place`.
"""

from dataclasses import dataclass

import polars as pl

from matching.core import Option

ALL_DISTINCT = "all_distinct"
BETWEEN_VALUES = " | "
FILLED_GAP, FILLED_FROM_SAME, ONLY_RECORD, PREFERRED = "fill_gaps", "fill_if_same", "only_record", "prefer"
ANY, ALL, ASK, SURVIVOR, UNDECIDED = "any", "all", "ask", "survivor", "undecided"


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
    "survivor_first": Strategy("The survivor, or else the next record", pl.col("place")),
    ALL_DISTINCT: Strategy("All distinct values", pl.col("group")),
}
HOLDS = {
    ANY: Option("If any record has it"),
    ALL: Option("Only if all records have it"),
    SURVIVOR: Option("If the survivor has it"),
    ASK: Option("Not decided: as the survivor, and ask where records disagree"),
}
REASONS = {name: strategy.title.lower() for name, strategy in (RECORD_STRATEGIES | VALUE_STRATEGIES).items()} | {
    FILLED_GAP: "fills a gap",
    FILLED_FROM_SAME: "fills a gap, from a record that agrees",
    ONLY_RECORD: "the only record",
    PREFERRED: "preferred by a condition",
    ANY: "holds if any record has it",
    ALL: "holds only if all records have it",
    SURVIVOR: "the survivor has this flag, in its own source's column",
    UNDECIDED: "the survivor's, as the records disagree and no rule says which holds",
}
"""Every name that a golden value can give for its choice, in words."""
