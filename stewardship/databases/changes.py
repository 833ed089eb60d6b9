"""Find the rows that have changed since a source's last load, by a column that says when each last changed.

A high-water mark would lose a row whose transaction commits late, and would never see a deletion. So every row's key
and stamp are read, and compared with those that the source has stored.
"""

from datetime import datetime, timedelta
from typing import Any

import polars as pl
from sqlalchemy import bindparam, column
from sqlalchemy.types import NullType

from matching.io import find_column
from stewardship.databases.reading import Rows
from stewardship.sources.deltas import REMOVED
from stewardship.sources.models import Load
from stewardship.sources.tables import stored_tables

MOST_CHANGES = 20_000
"""Beyond this, one pass over all the rows is quicker than asking for each."""
_KEYS_IN_A_QUERY = 1_000
_RECENT = timedelta(days=2)
"""A row can change twice under one stamp. This allows for stamps that are dates, in any time zone."""


def changed_rows(rows: Rows, before: Load, stamp: str) -> pl.DataFrame | None:
    """The delta since `before`, with its removals marked. None if the rows must be read whole."""
    assert before.source
    key = before.source.key_column and find_column(rows.columns, before.source.key_column)
    if not key or set(rows.columns) != set(before.columns) or find_column(rows.columns, REMOVED):
        return None
    held = _stored_stamps(before, stamp)
    given_keys, present = _present_stamps(rows, key, stamp)
    if present["key"].is_duplicated().any() or (present["key"] == "").any():
        # The whole load says which row is at fault.
        return None
    if 2 * held.join(present, ["key", "stamp"], "anti").height > held.height:
        # These may be another system's rows, which only a snapshot is checked for.
        return None
    settled = held.filter(_is_settled(held["stamp"], before.uploaded_at))
    wanted = present.with_row_index().join(settled, ["key", "stamp"], "anti", maintain_order="left")
    if wanted.height > MOST_CHANGES:
        return None
    found = _rows_with(rows, key, [given_keys[at] for at in wanted["index"]])
    # The database may take a and A for one key, or fail to find a key by its own text.
    keys = found[key].str.strip_chars()
    found = found.filter(keys.is_in(wanted["key"].implode()) & keys.is_first_distinct())
    if found.height != wanted.height:
        return None
    gone = pl.DataFrame({key: held.join(present, "key", "anti")["key"]}).with_columns(pl.lit("yes").alias(REMOVED))
    return pl.concat([found, gone], how="diagonal").fill_null("")


def _stored_stamps(before: Load, stamp: str) -> pl.DataFrame:
    (stored,) = stored_tables([before])
    return pl.DataFrame({"key": stored.keys, "stamp": stored.table.values[stamp]})


def _present_stamps(rows: Rows, key: str, stamp: str) -> tuple[list[Any], pl.DataFrame]:
    """Every key as the driver gives it, and as text with its stamp."""
    given, frames = list[Any](), [pl.DataFrame(schema={"key": pl.String, "stamp": pl.String})]
    for keys, stamps in rows.batches(rows.select(column(key).label("row_key"), column(stamp).label("row_stamp"))):
        given += keys
        frames.append(pl.DataFrame({"key": rows.texts(keys).str.strip_chars(), "stamp": rows.texts(stamps)}))
    return given, pl.concat(frames)


def _is_settled(stamps: pl.Series, read_at: datetime) -> pl.Series:
    """Whether a later change would have another stamp. A blank or unreadable one gives no such promise."""
    days = stamps.str.slice(0, 10).str.to_date("%Y-%m-%d", strict=False)
    numbers = stamps.cast(pl.Float64, strict=False)
    day, number = pl.col("day"), pl.col("number")
    is_old = day < pl.min_horizontal(day.max(), pl.lit(read_at.date())) - _RECENT
    is_settled = (is_old | (number < number.max())).fill_null(False)
    return pl.DataFrame({"day": days, "number": numbers}).select(is_settled).to_series()


def _rows_with(rows: Rows, key: str, keys: list[Any]) -> pl.DataFrame:
    # Without a type, so that the server reads each key as its column's.
    statement = rows.select().where(column(key).in_(bindparam("keys", expanding=True, type_=NullType())))
    batches = (keys[at : at + _KEYS_IN_A_QUERY] for at in range(0, len(keys), _KEYS_IN_A_QUERY))
    empty = pl.DataFrame(schema=dict.fromkeys(rows.columns, pl.String))
    return pl.concat([empty, *(frame for some in batches for frame in rows.frames(statement, keys=some))])
