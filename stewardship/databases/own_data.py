"""The checks that keep every connection out of this program's own database and data folder."""

import os
from contextlib import suppress
from pathlib import Path

from django.conf import settings
from django.db import connection
from sqlalchemy import Connection, text

from matching.core import InputError
from stewardship.databases.dialects import Dialect
from stewardship.sources.models import RecordVersion
from stewardship.storage.models import Installation


class OwnData(InputError):
    def __init__(self) -> None:
        super().__init__("No connection may open a database of Stewardship itself, or a file in its data folder.")


def outside_path(given: str) -> Path:
    """Resolve a path's links, and refuse it if it leads to our own data.

    Files are compared by identity, which sees through hard links, second mounts and other cases of a name.
    """
    path = Path(os.path.realpath(given))
    home: Path = settings.HOME
    own = [home, *home.iterdir()]
    if connection.vendor == "sqlite":
        database = os.path.realpath(connection.settings_dict["NAME"])
        own += [Path(database + ending) for ending in ("", "-wal", "-shm", "-journal")]
    if path in own or _identities(own) & _identities([path, *path.parents]):
        raise OwnData
    return path


def refuse_own_database(session: Connection, dialect: Dialect) -> None:
    """Refuse a database by the tables in it, since no address shows an alias, a pooler, a replica or a copy."""
    ours = {"one": RecordVersion._meta.db_table, "other": Installation._meta.db_table}
    if dialect.has_tables and session.scalar(text(dialect.has_tables), ours) == len(ours):
        raise OwnData


def _identities(paths: list[Path]) -> set[tuple[int, int]]:
    found = set()
    for path in paths:
        with suppress(OSError):
            status = path.stat()
            found.add((status.st_dev, status.st_ino))
    return found
