"""Bring a table up to date in one transaction, writing only the rows that differ from what it holds."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

import polars as pl
import sqlalchemy as sql

from matching.core import InputError
from matching.io import as_text
from stewardship.accounts.models import User
from stewardship.audit.log import log
from stewardship.audit.models import Event
from stewardship.databases.addresses import Address
from stewardship.databases.dialects import Use
from stewardship.databases.sessions import opened
from stewardship.databases.targets import Target, prepared

_ROWS_AT_ONCE = 5_000
_TYPES: dict[type | None, Any] = {int: pl.Int64, float: pl.Float64, None: pl.String}


def write_table(address: Address, target: Target, user: User | None, check: Callable[[], object]) -> dict[str, int]:
    """Write the campaign's present rows, and count them. `check` raises if the work has been cancelled."""
    with opened(address, Use(writes=True)) as session:
        # The rows are read under the lock, so that of two writers the later one has the later rows.
        if (lock := address.dialect.lock) and not session.scalar(sql.text(lock), {"number": int(target.digest, 16)}):
            raise InputError(f"{target.name} is being written by another process. Try again when that has finished.")
        header, rows = target.shape.export(target.campaign, user)
        schema = {f"c{at}": _TYPES[target.shape.numbers.get(title)] for at, title in enumerate(header)}
        wanted = pl.concat([pl.DataFrame(schema=schema), *_frames(rows, schema)])
        wanted = wanted.with_columns(pl.col(pl.String).replace("", None))
        compared = [name for name, title in zip(schema, header, strict=True) if title not in target.shape.incidental]
        with prepared(session, target, header) as table:
            counts = _apply(session, table, wanted, compared, check)
            check()
    what = f"Wrote the {target.content} table {target.name}: {report(counts)}"
    log(target.campaign.pk, user, Event.EXPORT, what, after=f"{counts['rows']:,} rows")
    return counts


def report(counts: dict[str, int]) -> str:
    return ", ".join(f"{counts[name]:,} {name}" for name in ("new", "changed", "removed"))


def _apply(
    session: sql.Connection, table: sql.Table, wanted: pl.DataFrame, compared: list[str], check: Callable[[], object]
) -> dict[str, int]:
    key = [column.key for column in table.primary_key]
    digest = pl.struct(compared).hash().alias("digest")
    stored = session.execute(sql.select(table), execution_options={"yield_per": _ROWS_AT_ONCE})
    frames = _frames(stored, dict(wanted.schema))
    held = pl.concat([wanted.clear().select(*key, digest), *(frame.select(*key, digest) for frame in frames)])
    differing = wanted.with_columns(digest).join(held, [*key, "digest"], "anti", maintain_order="left").drop("digest")
    new, changed = (differing.join(held, key, how, maintain_order="left") for how in ("anti", "semi"))
    removed = held.join(wanted, key, "anti").select(key)
    # SQLAlchemy keeps a column's own name for the value that is set.
    named = {name: f"key_{name}" for name in key}
    is_row = sql.and_(*(table.c[name] == sql.bindparam(parameter) for name, parameter in named.items()))
    for statement, rows in (
        (table.delete().where(is_row), removed.rename(named)),
        (table.update().where(is_row), changed.rename(named)),
        (table.insert(), new),
    ):
        for batch in rows.iter_slices(_ROWS_AT_ONCE):
            check()
            session.execute(statement, batch.to_dicts())
    return {"rows": wanted.height, "new": new.height, "changed": changed.height, "removed": removed.height}


def _frames(rows: Iterable[Sequence[object]], schema: dict[str, Any]) -> Iterator[pl.DataFrame]:
    rest = iter(rows)
    while batch := list(islice(rest, _ROWS_AT_ONCE)):
        columns = zip(schema.items(), zip(*batch, strict=True), strict=True)
        yield pl.DataFrame([_series(name, kind, values) for (name, kind), values in columns])


def _series(name: str, kind: Any, values: Sequence[object]) -> pl.Series:
    if kind == pl.String and not set(map(type, values)) <= {str, type(None)}:
        values = [None if value is None else as_text(value) for value in values]
    return pl.Series(name, values, kind, strict=False)
