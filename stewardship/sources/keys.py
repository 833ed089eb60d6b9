"""The keys of records: which column could hold them, and those made from content where none does."""

import re
from collections.abc import Callable
from dataclasses import replace

import polars as pl
from django.db.models import Count, IntegerField, Max
from django.db.models.functions import Cast

from matching.autoconfig import hints, profile
from matching.core import InputError
from matching.io import Table, checked_keys
from stewardship.sources.models import Load, RecordVersion
from stewardship.sources.tables import StoredTable, as_cells, stored_tables

_ROWS_TO_INSPECT = 1_000
_NUMBER_OF_SOMETHING = re.compile(r"(?i)(?:id|no|nr|num|number|nummer|code|ref|reference|#)\W*$")
_NUMBER_OF_THE_ROW = re.compile(r"(?i)(?:row|line|index|unnamed|column \d)")
_CODE = r"^(?:\p{L}{1,6}[ /_.-]?)?\d[\d\p{L}/_-]*$|^[[:xdigit:]-]{16,}$"
_NO_KEYS = ("phone", "postcode", "date", "datetime", "time", "street")
_RESPELLINGS: dict[str, Callable[[pl.Series], pl.Series]] = {
    "without their spaces": lambda text: text.str.replace_all(r"\s+", ""),
    "in lower case": lambda text: text.str.to_lowercase(),
    "without a final .0": lambda text: text.str.replace(r"(\d)[.,]0+$", "${1}"),
    "without their leading zeros": lambda text: text.str.replace_all(r"(^|\D)0+(\d)", "${1}${2}"),
}
"""What a spreadsheet or another export does to a key."""


def key_fault(table: Table, column: str) -> str:
    """Why the column cannot be the key, if it cannot. Most show it in their first rows."""
    top = table.lines if table.lines is None else table.lines.head(_ROWS_TO_INSPECT)
    try:
        checked_keys(replace(table, values=table.values.head(_ROWS_TO_INSPECT), lines=top), column)
        checked_keys(table, column)
    except InputError as error:
        return str(error)
    return ""


def likely_key(unique: list[pl.Series]) -> str | None:
    """Of the columns that tell every row apart, the one that a system gave out.

    A phone or tax number can be unique too, but it changes when it is corrected. A count of the rows comes last.
    """

    def is_given_out(column: pl.Series) -> bool:
        if hints(column.name, "official"):
            return False
        are_codes = column.head(_ROWS_TO_INSPECT).str.strip_chars().str.contains(_CODE).all()
        return hints(column.name, "key") or (are_codes and profile(column).type not in _NO_KEYS)

    def rank(name: str) -> tuple[bool, bool, bool]:
        return bool(_NUMBER_OF_THE_ROW.match(name)), not hints(name, "key"), not _NUMBER_OF_SOMETHING.search(name)

    return min((column.name for column in unique if is_given_out(column)), key=rank, default=None)


def normalised(text: pl.Series, but: str = "") -> pl.Series:
    """Equal for all the ways of writing one key or value. `but` names a respelling to leave out."""
    for name, respell in _RESPELLINGS.items():
        text = text if name == but else respell(text)
    return text


def respelling(one: str, other: str) -> str:
    """How two spellings of a key look the same, in words."""
    both = pl.Series([one, other])
    return " and ".join(name for name in _RESPELLINGS if normalised(both, but=name).n_unique() > 1)


def known_keys(before: Load, held: StoredTable, values: pl.DataFrame) -> pl.Series:
    """For each row the key of the record with its values, or null. One that had left the source gets its key back."""
    keys = pl.repeat(None, values.height, dtype=pl.String, eager=True)
    if not (columns := _comparable(held.table.values, values)):
        return keys
    content = as_cells(values[list(columns.values())])
    keys = _in_order(content, held, list(columns))
    if len(unknown := keys.is_null().arg_true()):
        keys = keys.scatter(unknown, _in_order(content.gather(unknown), _departed(before, held), list(columns)))
    return keys


def with_new_keys(before: Load | None, keys: pl.Series) -> pl.Series:
    """Fill the nulls with numbers that the source has never given out. In a first load they are the row numbers."""
    if not keys.null_count():
        return keys
    return keys.fill_null((keys.is_null().cum_sum().cast(pl.Int64) + _last_key(before)).cast(pl.String))


def _last_key(before: Load | None) -> int:
    """An erased record has lost its key, but it still counts."""
    if before is None or before.source is None:
        return 0
    records = before.source.records.exclude(first_load__generation=None)
    highest = records.exclude(key__startswith="(").aggregate(last=Max(Cast("key", IntegerField())))["last"]
    return int(max(highest or 0, records.aggregate(given=Count("pk"))["given"]))


def _comparable(old: pl.DataFrame, new: pl.DataFrame) -> dict[str, str]:
    """The source's columns that the file still has, each with its name there. Empty if they say too little."""
    columns = {name: name for name in old.columns if name in new.columns}
    added = [name for name in new.columns if name not in columns]
    for name in old.columns:
        if name not in columns and (renamed := _renamed(old[name], new, added)):
            columns[name] = renamed
            added.remove(renamed)
    dropped = old.width - len(columns)
    if dropped and (len(columns) <= min(dropped, len(added)) or 2 * old[list(columns)].n_unique() < old.n_unique()):
        return {}
    return columns


def _renamed(column: pl.Series, new: pl.DataFrame, added: list[str]) -> str | None:
    """The added column that holds most of a dropped one's values."""
    distinct = column.filter(column != "").unique()
    shared = {name: int(distinct.is_in(new[name].implode()).sum()) for name in added}
    return max((name for name in added if 2 * shared[name] > len(distinct)), key=shared.__getitem__, default=None)


def _in_order(content: pl.Series, stored: StoredTable, columns: list[str]) -> pl.Series:
    """Identical rows take the keys of identical records, the lowest first."""
    turn = pl.int_range(pl.len()).over("content").alias("turn")
    records = pl.DataFrame({"content": as_cells(stored.table.values[columns]), "key": stored.table.keys})
    records = records.sort(pl.col("key").str.len_bytes(), "key").with_columns(turn)
    rows = content.to_frame("content").with_columns(turn)
    return rows.join(records, ["content", "turn"], "left", maintain_order="left")["key"]


def _departed(before: Load, held: StoredTable) -> StoredTable:
    """The last version of each record that has left the source and was not erased."""
    ended = RecordVersion.objects.filter(record__source=before.source_id, until__lte=before.generation)
    (stored,) = stored_tables([before], [ended.exclude(record__key__startswith="(")])
    is_last = pl.col("version") == pl.col("version").max().over("record")
    return stored.filter(stored.ids.select(is_last & ~pl.col("record").is_in(held.ids["record"].implode()))[:, 0])
