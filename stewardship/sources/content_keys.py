"""Keys for a source without a key column, whose records are known by their values and never by their places."""

import polars as pl
from django.db.models import Count, IntegerField, Max
from django.db.models.functions import Cast

from stewardship.sources.models import Load, RecordVersion
from stewardship.sources.tables import StoredTable, as_cells, stored_tables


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
