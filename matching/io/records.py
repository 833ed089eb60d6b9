"""Put tables together as one set of records, in an order that does not depend on the order of their rows."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import polars as pl

from matching.core import InputError
from matching.io.settings import Roles, SourceSettings
from matching.io.table import Table, find_column

MAX_KEY_CHARACTERS = 255


@dataclass(frozen=True)
class Records:
    """Records by row number, sorted by source and key. Every tie in the engine is broken by this order."""

    ids: pl.DataFrame
    """source, source_key, table, position (in its table), line, first_loaded, last_loaded"""
    values: pl.DataFrame
    """The columns of all tables under their shared names, as given."""

    def __len__(self) -> int:
        return self.ids.height

    def column(self, name: str) -> pl.Series:
        return self.values[find_column(self.values.columns, name) or name]

    def name(self, row: int) -> str:
        return f"{self.ids['source'][row]} {self.ids['source_key'][row]}"

    def place(self, row: int) -> str:
        line = self.ids["line"][row]
        return f"record {self.name(row)}" if line is None else f"{self.ids['table'][row]}, line {line:,}"


def gather_records(tables: Sequence[Table], roles: Roles, sources: Sequence[SourceSettings] = ()) -> Records:
    if not tables:
        raise InputError("There are no records to match.")
    for name, count in Counter(table.name for table in tables).items():
        if count > 1:
            raise InputError(f"{count} files would be the source {name!r}. Give them different names.")
    settings = {source.name: source for source in sources}
    ids, values, shared = [], [], list[str]()
    for table in sorted(tables, key=lambda table: table.name):
        own = settings.get(table.name) or SourceSettings(name=table.name or "records")
        names = shared_names(table.values.columns, own.rename, shared, table.title)
        shared += [name for name in names if name not in shared]
        renamed = replace(table, values=table.values.rename(dict(zip(table.values.columns, names, strict=True))))
        ids.append(_identify(renamed, _keys(table, renamed, own.key or roles.key), roles.source))
        values.append(renamed.values)
    all_ids = pl.concat(ids)
    _refuse_keys_in_two_tables(all_ids)
    # Shorter keys first, so that 9 comes before 10.
    order = all_ids.select(pl.arg_sort_by("source", pl.col("source_key").str.len_bytes(), "source_key")).to_series()
    all_values = pl.concat(values, how="diagonal", rechunk=True).fill_null("")
    return Records(all_ids.rechunk(), all_values) if order.is_sorted() else Records(all_ids[order], all_values[order])


def shared_names(columns: list[str], rename: dict[str, str], known: list[str], title: str) -> list[str]:
    """Give one source's columns the names that they have among all sources' columns."""
    renamed = {find_column(columns, theirs): ours for theirs, ours in rename.items()}
    names = [renamed.get(column, column) for column in columns]
    unclaimed = [name for name in known if name not in names]
    names = [name if name in known else find_column(unclaimed, name) or name for name in names]
    for name, count in Counter(names).items():
        if count > 1:
            raise InputError(f"{title}: {count} columns would be called {name!r}. Change the source's column names.")
    return names


def checked_keys(table: Table, column: str | None) -> pl.Series:
    """Return the key of each row, refusing blank and repeated ones."""
    keys = _keys(table, table, column)
    _identify(table, keys, None)
    return keys


def _keys(table: Table, renamed: Table, column: str | None) -> pl.Series:
    if table.keys is not None:
        return table.keys
    if column is None:
        return pl.int_range(1, table.values.height + 1, eager=True).cast(pl.String)
    holder = renamed if find_column(renamed.values.columns, column) else table
    keys = holder.column(column, "the key").str.strip_chars()
    if len(blank := (keys == "").arg_true()):
        raise InputError(f"{table.title}, {table.place(blank[0])}: the key column {column!r} is blank.")
    if len(long := (keys.str.len_chars() > MAX_KEY_CHARACTERS).arg_true()):
        raise InputError(f"{table.title}, {table.place(long[0])}: the key is over {MAX_KEY_CHARACTERS} characters.")
    return keys


def _identify(table: Table, keys: pl.Series, source_column: str | None) -> pl.DataFrame:
    named = find_column(table.values.columns, source_column) if source_column else None
    ids = pl.DataFrame({"source_key": keys}).select(
        source=table.values[named].str.strip_chars().replace("", table.name) if named else pl.lit(table.name),
        source_key="source_key",
        table=pl.lit(table.name),
        position=pl.int_range(pl.len()),
        line=pl.lit(None, pl.Int64) if table.lines is None else table.lines,
        first_loaded=table.times(table.first_loaded),
        last_loaded=table.times(table.last_loaded),
    )
    if repeat := _first_repeat(ids):
        first, second = repeat
        raise InputError(
            f"{table.title}, {table.place(second)}: the key {keys[second]!r} is already on {table.place(first)}. "
            "Choose a key column whose values do not repeat."
        )
    return ids


def _refuse_keys_in_two_tables(ids: pl.DataFrame) -> None:
    if ids["table"].n_unique() > 1 and (repeat := _first_repeat(ids)):
        first, second = (ids.row(row, named=True) for row in repeat)
        raise InputError(
            f"The key {first['source_key']!r} of source {first['source']!r} is in both {first['table']} "
            f"and {second['table']}."
        )


def _first_repeat(ids: pl.DataFrame) -> tuple[int, int] | None:
    if ids["source_key"].n_unique() == ids.height:
        return None
    first = ids.select(pl.int_range(pl.len()).alias("row"), "source", "source_key").with_columns(
        first=pl.col("row").min().over("source", "source_key")
    )
    repeats = first.filter(pl.col("row") != pl.col("first"))
    return (repeats["first"][0], repeats["row"][0]) if repeats.height else None
