"""The database, for commands that use it but leave setting it up to `serve`."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.core.management import CommandError
from django.db import OperationalError, ProgrammingError


@contextmanager
def usable_database() -> Iterator[None]:
    """Turn a database that cannot be reached, or that lacks its tables, into a message that says what to check."""
    try:
        yield
    except (OperationalError, ProgrammingError) as error:
        reason, hint = str(error).partition("\n")[0], "Set STEWARDSHIP_HOME and DATABASE_URL as `serve` has them."
        raise CommandError(f"The database cannot be used: {reason}. {hint}") from error
