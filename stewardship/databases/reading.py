"""Read a table or a query as text, some rows at a time, into the Parquet file that a load takes."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from types import NoneType
from typing import Any

import polars as pl
from sqlalchemy import Connection, Select, TableClause, TextClause, select, text

from matching.core import MB, InputError, not_among
from matching.io import find_column, header_key
from stewardship.databases.addresses import Address
from stewardship.databases.dialects import Dialect, Use
from stewardship.databases.sessions import opened
from stewardship.databases.statements import columns_of, relation
from stewardship.limits import LIMITS

ROWS_AT_ONCE = 5_000
_BYTES_IN_AN_EMPTY_CELL = 8


@dataclass(frozen=True)
class Rows:
    """The rows of a table or a query, as they stood at one moment."""

    session: Connection
    dialect: Dialect
    relation: TableClause | TextClause
    columns: list[str]
    check: Callable[[], object]
    """Called for each batch. It raises if the work has been cancelled."""

    def column(self, name: str, purpose: str) -> str:
        if (found := find_column(self.columns, name)) is None:
            raise InputError(f"There is no column for {purpose}: {not_among(name, self.columns)}")
        return found

    def select(self, *columns: Any) -> Select[Any]:
        return select(*columns or [text("*")]).select_from(self.relation)

    def batches(self, statement: Select[Any], **parameters: object) -> Iterator[list[tuple[Any, ...]]]:
        """Yield the columns of each batch, as the driver gives their values."""
        size = 0
        result = self.session.execute(statement, parameters, execution_options={"yield_per": ROWS_AT_ONCE})
        for rows in result.partitions(ROWS_AT_ONCE):
            self.check()
            size += len(rows) * len(rows[0]) * _BYTES_IN_AN_EMPTY_CELL
            _check_size(size)
            yield list(zip(*rows, strict=True))

    def frames(self, statement: Select[Any], **parameters: object) -> Iterator[pl.DataFrame]:
        """Yield whole rows as text, after an empty frame that has the columns."""
        yield pl.DataFrame(schema=dict.fromkeys(self.columns, pl.String))
        for batch in self.batches(statement, **parameters):
            yield pl.DataFrame(dict(zip(self.columns, map(self.texts, batch), strict=True)))

    def texts(self, values: Sequence[Any]) -> pl.Series:
        is_text = set(map(type, values)) <= {str, NoneType}
        return pl.Series(values if is_text else list(map(self.dialect.text, values)), dtype=pl.String).fill_null("")


@contextmanager
def rows_of(address: Address, table: str, query: str, check: Callable[[], object]) -> Iterator[Rows]:
    wanted = relation(table, query)
    with opened(address, Use()) as session:
        if isinstance(wanted, TextClause) and not address.is_operators and address.dialect.reaches_files(session):
            raise InputError(
                "This connection's account can read the server's files, so it takes no query. Name a table or a view, "
                "or ask an admin for a connection whose account can only read tables."
            )
        address.dialect.give_text(session.connection.driver_connection)
        columns = columns_of(session, wanted)
        keys = list(map(header_key, columns))
        for name in (name for at, name in enumerate(columns) if keys.index(keys[at]) < at):
            raise InputError(f"Two columns are called {name!r}. In a query, give one another name with AS.")
        yield Rows(session, address.dialect, wanted, columns, check)


def spool(frames: Iterable[pl.DataFrame], folder: Path) -> Path:
    """Write frames as one file, with only one of them in memory."""
    parts, size = list[Path](), 0
    for frame in frames:
        _check_size(size := size + int(frame.estimated_size()))
        parts.append(folder / f"{len(parts)}.parquet")
        frame.write_parquet(parts[-1], compression="lz4", statistics=False)
    whole = folder / "whole.parquet"
    pl.scan_parquet(parts, glob=False).sink_parquet(whole, statistics=False, row_group_size=4 * ROWS_AT_ONCE)
    return whole


def _check_size(size: int) -> None:
    LIMITS.check("max_unpacked_mb", size / MB, f"The rows come to {-(-size // MB):,} MB or more")
