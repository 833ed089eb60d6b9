"""The kinds of database. To add one, add an entry to `DIALECTS` and an extra for its driver."""

import re
import sqlite3
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from time import monotonic
from typing import Any

from psycopg.types.string import TextLoader
from sqlalchemy import URL, Connection

from matching.io import as_text

CONNECT_SECONDS = 15
LOCK_SECONDS = 60
_MYSQL_BIT = 16


@dataclass(frozen=True)
class Use:
    """What a session is opened for."""

    writes: bool = False
    seconds: int = 3600
    """The longest that one statement may take."""


def _plain_text(value: object) -> str:
    if isinstance(value, bytes):
        text = value.decode(errors="replace")
        is_text = "\ufffd" not in text and "".join(text.split()).isprintable()
        return text if is_text else f"0x{value.hex().upper()}"
    return as_text(value)


@dataclass(frozen=True)
class Dialect:
    title: str
    driver: str
    extra: str
    options: frozenset[str] = frozenset()
    """The options that a URL may have. Others could name a file, another database or a statement to run."""
    engine_arguments: Callable[[URL, Use], dict[str, Any]] = field(default=lambda url, use: {})
    begin: Callable[[Connection, Use], object] = field(default=lambda session, use: None)
    """Starts the session's one transaction, which is read-only unless the use writes."""
    give_text: Callable[[Any], object] = field(default=lambda driver: None)
    """Has the driver's connection hand over values as the server writes them, not as Python's types."""
    text: Callable[[object], str] = _plain_text
    """Writes a value that has not come as text."""
    reaches_files: Callable[[Connection], bool] = field(default=lambda session: False)
    """Whether the account can read files on the server, where this program's own may lie."""
    has_tables: str = ""
    """Counts the tables named :one or :other, in any schema."""
    lock: str = ""
    """Waits for the other writers of the table with the number :number. Gives 0 if they take too long."""


def _postgresql_begin(session: Connection, use: Use) -> None:
    if not use.writes:
        session.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
    session.exec_driver_sql(f"SET LOCAL statement_timeout = '{use.seconds}s'")
    session.exec_driver_sql(f"SET LOCAL lock_timeout = '{LOCK_SECONDS}s'")


def _postgresql_text(driver: Any) -> None:
    for kind in driver.adapters.types:
        for oid in filter(None, (kind.oid, kind.array_oid)):
            driver.adapters.register_loader(oid, TextLoader)


def _postgresql_reaches_files(session: Connection) -> bool:
    roles = "'pg_read_server_files', 'pg_write_server_files', 'pg_execute_server_program'"
    powerful = f"(rolsuper OR rolname IN ({roles})) AND pg_has_role(session_user, oid, 'member')"
    return bool(session.exec_driver_sql(f"SELECT count(*) FROM pg_catalog.pg_roles WHERE {powerful}").scalar())


def _mysql_arguments(url: URL, use: Use) -> dict[str, Any]:
    waits = {"connect_timeout": CONNECT_SECONDS, "read_timeout": use.seconds, "write_timeout": use.seconds}
    return {"connect_args": waits | {"charset": "utf8mb4"}}


def _mysql_begin(session: Connection, use: Use) -> None:
    is_mariadb = getattr(session.dialect, "is_mariadb", False)
    limit = f"max_statement_time = {use.seconds}" if is_mariadb else f"max_execution_time = {1000 * use.seconds}"
    session.exec_driver_sql(f"SET SESSION {limit}, lock_wait_timeout = {LOCK_SECONDS}")
    if use.writes:
        # Otherwise a value that does not fit is cut short, and a table may be made without transactions.
        session.exec_driver_sql("SET SESSION sql_mode = 'STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION'")
    else:
        session.exec_driver_sql("SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        session.exec_driver_sql("START TRANSACTION READ ONLY")


def _mysql_text(driver: Any) -> None:
    driver.decoders = {_MYSQL_BIT: int.from_bytes}


def _mysql_reaches_files(session: Connection) -> bool:
    grants = session.exec_driver_sql("SHOW GRANTS").scalars()
    return any(re.match(r"GRANT .*\b(FILE|ALL PRIVILEGES)\b.* ON \*\.\* ", grant) for grant in list(grants))


def _sqlite_arguments(url: URL, use: Use) -> dict[str, Any]:
    def connect() -> sqlite3.Connection:
        place = f"{Path(url.database or '').as_uri()}?mode={'rwc' if use.writes else 'ro'}"
        # The module's own transactions leave out CREATE TABLE.
        made = sqlite3.connect(place, uri=True, timeout=LOCK_SECONDS, isolation_level=None)
        made.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)
        deadline = monotonic() + use.seconds
        made.set_progress_handler(lambda: monotonic() > deadline, 100_000)
        return made

    return {"creator": connect}


def _sqlite_text(value: object) -> str:
    if isinstance(value, float):
        # As SQLite writes it: fifteen digits, and always with a point.
        return re.sub(r"^(-?\d+)(?=e|$)", r"\1.0", f"{value + 0.0:.15g}").replace("inf", "Inf")
    return _plain_text(value)


def _oracle_begin(session: Connection, use: Use) -> None:
    if not use.writes:
        session.exec_driver_sql("SET TRANSACTION READ ONLY")


SQLITE = Dialect(
    "SQLite",
    "sqlite+pysqlite",
    "sqlite",
    engine_arguments=_sqlite_arguments,
    begin=lambda session, use: session.exec_driver_sql("BEGIN IMMEDIATE" if use.writes else "BEGIN"),
    text=_sqlite_text,
    has_tables="SELECT count(*) FROM sqlite_master WHERE name IN (:one, :other)",
)
POSTGRESQL = Dialect(
    "PostgreSQL",
    "postgresql+psycopg",
    "postgresql",
    frozenset(
        {"host", "port", "options", "application_name", "target_session_attrs", "channel_binding", "gssencmode"}
        | {"sslmode", "sslrootcert", "sslcert", "sslkey"}
    ),
    lambda url, use: {
        "connect_args": {"connect_timeout": CONNECT_SECONDS, "prepare_threshold": None},
        "client_encoding": "utf8",
    },
    _postgresql_begin,
    _postgresql_text,
    reaches_files=_postgresql_reaches_files,
    has_tables="SELECT count(DISTINCT relname) FROM pg_catalog.pg_class WHERE relname IN (:one, :other)",
    lock="SELECT 1 FROM pg_advisory_xact_lock(:number)",
)
MYSQL = Dialect(
    "MariaDB or MySQL",
    "mysql+pymysql",
    "mysql",
    frozenset({"unix_socket", "charset", "ssl_ca", "ssl_cert", "ssl_key", "ssl_check_hostname"}),
    _mysql_arguments,
    _mysql_begin,
    _mysql_text,
    reaches_files=_mysql_reaches_files,
    lock=f"SELECT GET_LOCK(CONCAT('stewardship ', :number), {LOCK_SECONDS})",
)
DIALECTS = {
    "postgresql": POSTGRESQL,
    "postgres": POSTGRESQL,
    "mariadb": MYSQL,
    "mysql": MYSQL,
    "sqlite": SQLITE,
    "mssql": Dialect("SQL Server", "mssql+pymssql", "sqlserver", frozenset({"charset", "tds_version", "encryption"})),
    "oracle": Dialect("Oracle", "oracle+oracledb", "oracle", frozenset({"service_name"}), begin=_oracle_begin),
    "snowflake": Dialect("Snowflake", "snowflake", "snowflake", frozenset({"warehouse", "role"})),
}
"""By the scheme of a URL."""
