"""Report an unusable database to a command's user, and migrate the database at start-up."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from time import sleep

from django.core.management import CommandError, call_command
from django.db import OperationalError, ProgrammingError, connection
from django.db.migrations.loader import MigrationLoader

from stewardship.storage.sessions import side_transaction

_LOCK = int.from_bytes(b"stewards")


@contextmanager
def usable_database() -> Iterator[None]:
    """Turn a database that cannot be reached, or that lacks its tables, into a message that says what to check."""
    try:
        yield
    except (OperationalError, ProgrammingError) as error:
        reason, hint = str(error).partition("\n")[0], "Set STEWARDSHIP_HOME and DATABASE_URL as `serve` has them."
        raise CommandError(f"The database cannot be used: {reason}. {hint}") from error


@contextmanager
def start_up_lock() -> Iterator[None]:
    """Hold a lock on PostgreSQL, so that web processes that start together set up the database in turn.

    It is a transaction's, on a second connection, as a pooler may give a session's lock to its next client.
    """
    with closing(connection):
        while connection.vendor == "postgresql":
            with side_transaction() as cursor:
                if cursor.execute("SELECT pg_try_advisory_xact_lock(%s)", [_LOCK]).fetchone()[0]:
                    yield
                    return
            # Outside a transaction, so that those who wait leave the pool's connections to the one who works.
            sleep(0.5)
        yield


def migrate() -> None:
    """Apply the migrations, unless a newer version of the program has upgraded the database."""
    loader = MigrationLoader(connection)
    applied = {(app, name) for app, name in loader.applied_migrations if app in loader.migrated_apps}
    if unknown := applied - loader.disk_migrations.keys():
        raise CommandError(
            f"A newer version has upgraded this database (migration {'.'.join(min(unknown))}). "
            "Install that version, or restore a backup from before the upgrade."
        )
    call_command("migrate", verbosity=0)
