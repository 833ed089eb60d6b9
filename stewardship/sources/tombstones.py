"""An erased record leaves an empty shell, for ids and decisions to point at, and digests by which loads know it."""

import json
from collections.abc import Iterable, Iterator
from hashlib import blake2b

import polars as pl

from matching.io import find_column, header_key
from stewardship.sources.keys import normalised
from stewardship.sources.models import Record, RecordVersion, Source, Tombstone


def bury(record: Record) -> None:
    """Take away its key and all its values. The caller makes this the source's next generation."""
    source, versions = record.source, list(record.versions.select_related("load"))
    names = [record.key] if source.key_column else []
    names += [name for version in versions for name in _names_of(version, source)]
    Tombstone.objects.filter(record=record).update(digests=sorted(set(_digests(source, names))))
    Record.objects.filter(pk=record.pk).update(key=f"(erased record {record.pk})")
    record.versions.filter(until=None).update(until=source.generation + 1)
    for version in versions:
        record.versions.filter(pk=version.pk).update(cells=json.dumps([""] * len(version.load.columns)))


def are_erased(source: Source, keys: pl.Series, values: pl.DataFrame) -> pl.Series:
    buried = {digest for digests in source.tombstones.values_list("digests", flat=True) for digest in digests}
    found = pl.repeat(False, len(keys), eager=True)
    if buried and len(keys):
        for names in (keys.to_list(), _respelt(values)) if source.key_column else _contents(source, values):
            found |= pl.Series([digest in buried for digest in _digests(source, names)])
    return found


def _names_of(version: RecordVersion, source: Source) -> list[str]:
    """With a key, a row is also known if that is respelt. Without one, it is also known if it loses a column."""
    values = version.values
    if source.key_column:
        return _respelt(pl.DataFrame([values]))
    partial = (_content((values[other] for other in values if other != name), lacking=name) for name in values)
    return [_content(values.values()), *partial]


def _contents(source: Source, values: pl.DataFrame) -> Iterator[list[str]]:
    """The rows as they are, and in the columns of each load that gave an erased record, where at most one is gone."""
    yield [_content(row) for row in values.iter_rows()]
    versions = RecordVersion.objects.filter(record__tombstone__source=source)
    for columns in set(map(tuple, versions.values_list("load__columns", flat=True))) - {tuple(values.columns)}:
        found = {name: find_column(values.columns, name) for name in columns}
        lacking = [name for name in columns if not found[name]]
        if len(lacking) < min(2, len(columns)):
            rows = values[list(set(filter(None, found.values())))].iter_rows()
            yield [_content(row, *lacking) for row in rows]


def _respelt(values: pl.DataFrame) -> list[str]:
    return [_content(row) for row in pl.DataFrame(map(normalised, values)).iter_rows()]


def _content(cells: Iterable[str], lacking: str = "") -> str:
    return header_key(lacking) + json.dumps(sorted(filter(None, (cell.strip() for cell in cells))))


def _digests(source: Source, names: Iterable[str]) -> list[str]:
    salt = source.pk.to_bytes(8)
    return [blake2b(name.encode(), digest_size=16, salt=salt).hexdigest() for name in names]
