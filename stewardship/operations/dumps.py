"""The database as one file: a snapshot of it while it is in use, and loading that into an empty one."""

import os
import sqlite3
import subprocess
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from django.db import connection
from psycopg.conninfo import make_conninfo

from matching.core import InputError
from stewardship.storage.sessions import is_pooled, side_transaction

FILE_NAMES = {"sqlite": "database.sqlite3", "postgresql": "database.dump"}


def check_tools(program: str) -> None:
    """Refuse early what would fail after the files have been copied."""
    if connection.vendor != "postgresql":
        return
    if is_pooled():
        # Its settings for the session, an empty search path among them, would reach the pool's other clients.
        raise InputError(f"{program} cannot work through a pooler. Give this command the server's own DATABASE_URL.")
    _run(program, "--version")


@contextmanager
def snapshot() -> Iterator[Callable[[Path], None]]:
    """Fix the database's state as of now, and give a function that writes that state to a file. No writer waits."""
    if connection.vendor == "postgresql":
        with side_transaction("BEGIN ISOLATION LEVEL REPEATABLE READ") as cursor:
            name = cursor.execute("SELECT pg_export_snapshot()").fetchone()[0]
            yield lambda path: _run("pg_dump", "--format=custom", f"--snapshot={name}", f"--file={path}", _database())
    else:
        with side_transaction() as cursor:
            cursor.execute("SELECT count(*) FROM sqlite_master").fetchall()
            yield lambda path: _copy(cursor.db.connection, path)


def load(path: Path) -> None:
    """Load a dump in one transaction."""
    if connection.vendor == "postgresql":
        _run("pg_restore", "--no-owner", "--no-privileges", "--single-transaction", _database(), str(path))
        return
    connection.close()
    # As immutable, it can be read from a folder that cannot be written.
    with closing(sqlite3.connect(f"{path.resolve().as_uri()}?immutable=1", uri=True)) as dump:
        _copy(dump, connection.settings_dict["NAME"])


def _copy(source: sqlite3.Connection, path: Path) -> None:
    try:
        with closing(sqlite3.connect(path)) as target:
            source.backup(target)
    except sqlite3.Error as error:
        raise InputError(f"The database could not be copied to {path}: {error}.") from error


def _database() -> str:
    """The argument that names the database. It leaves out the password, as other users can see arguments."""
    given = connection.get_connection_params()
    libpq = {name: str(value) for name, value in given.items() if isinstance(value, str | int) and name != "password"}
    return f"--dbname={make_conninfo(**libpq)}"


def _run(program: str, *arguments: str) -> None:
    password = connection.settings_dict["PASSWORD"]
    environment = {**os.environ, **({"PGPASSWORD": password} if password else {})}
    try:
        done = subprocess.run([program, *arguments], env=environment, capture_output=True, text=True, errors="replace")
    except FileNotFoundError:
        raise InputError(f"{program} is not on the PATH. Install a PostgreSQL client as new as the server.") from None
    if done.returncode:
        raise InputError(f"{program} failed: {done.stderr.strip()}")
