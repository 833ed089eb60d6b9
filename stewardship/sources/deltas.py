"""Deltas: files of new rows, changed rows, and rows that mark their record as removed."""

from dataclasses import dataclass

import polars as pl

from matching.core import InputError
from matching.io import Table, checked_keys, find_column

REMOVED = "_removed"
"""The column that marks removals, unless another is named."""
_REMOVES = ("1", "true", "yes", "y", "x", "d", "delete", "deleted", "remove", "removed")
_KEEPS = ("", "0", "false", "no", "n", "i", "insert", "a", "add", "u", "update", "c", "change", "upsert")


@dataclass(frozen=True)
class Delta:
    keys: pl.Series
    """The key of every row, removals included."""
    removes: pl.Series
    values: pl.DataFrame
    """The rows, in the source's columns."""


def read_delta(table: Table, key: str, columns: list[str], marker: str = "") -> Delta:
    """Check a delta against its source's `key` and `columns`. A file of removals needs only the key and the marker."""
    if not key:
        raise InputError("This source has no key column, so a file of changes cannot name its records. Load it whole.")
    marked = table.column(marker, "removals").name if marker else marker_of(table, columns)
    if marked and find_column(columns, marked):
        raise InputError(f"{marked!r} is one of the source's own columns, so it cannot mark removals.")
    keys, removes = checked_keys(table, key), _removals(table, marked)
    given = [name for name in table.values.columns if name != marked]
    theirs = {name: find_column(given, name) for name in columns}
    if extra := [name for name in given if name not in theirs.values()]:
        raise InputError(
            f"{table.title} has the column {extra[0]!r}, which the source has not. If it marks removals, say so. "
            "To change a source's columns, load it whole."
        )
    if (lacking := [name for name in columns if theirs[name] is None]) and not removes.all():
        raise InputError(f"{table.title} lacks the column {lacking[0]!r}. Each new or changed row must be whole.")
    blank = pl.repeat("", len(keys), eager=True)
    values = {name: table.values.get_column(found) if found else blank for name, found in theirs.items()}
    return Delta(keys, removes, pl.DataFrame(values))


def marker_of(table: Table, columns: list[str]) -> str | None:
    named = (name for name in table.values.columns if name.strip().lower() == REMOVED)
    return next((name for name in named if name not in columns), None)


def _removals(table: Table, marker: str | None) -> pl.Series:
    if marker is None:
        return pl.repeat(False, table.values.height, eager=True)
    marks = table.values.get_column(marker).str.strip_chars().str.to_lowercase()
    for row in (~marks.is_in([*_REMOVES, *_KEEPS])).arg_true().head(1):
        raise InputError(
            f"{table.title}, {table.place(row)}: {marks[row][:40]!r} in the column {marker!r} does not say whether "
            "the record is removed. Write yes or no, or leave it blank."
        )
    return marks.is_in(_REMOVES)
