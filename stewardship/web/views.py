"""The health check."""

import shutil
from pathlib import Path
from tempfile import TemporaryFile, gettempdir

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError, InterfaceError, connection
from django.http import HttpRequest, HttpResponse

from matching.core import MB

_LEAST_FREE_BYTES = 20 * MB
"""A write that fills a disk is removed again, so a disk that is too full to use seldom has nothing left."""


@login_not_required
def health(request: HttpRequest) -> HttpResponse:
    fault = _database_fault() or _folder_fault("temporary", Path(gettempdir()))
    if connection.vendor == "sqlite" or not (settings.BUCKET and settings.REDIS_URL):
        fault = _folder_fault("data", settings.HOME) or fault
    return HttpResponse(f"{fault or 'ok'}\n", status=503 if fault else 200, content_type="text/plain")


def _database_fault() -> str | None:
    # A managed PostgreSQL turns read-only when its disk fills.
    query = "SHOW transaction_read_only" if connection.vendor == "postgresql" else "SELECT 'off'"
    try:
        with connection.cursor() as cursor:
            cursor.execute(query)
            return "The database is read-only." if cursor.fetchone()[0] == "on" else None
    except (DatabaseError, InterfaceError):
        return "The database does not answer."


def _folder_fault(name: str, folder: Path) -> str | None:
    try:
        if shutil.disk_usage(folder).free < _LEAST_FREE_BYTES:
            return f"The disk of the {name} folder is full."
        # A quota, or a disk that has turned read-only, shows only in a write.
        with TemporaryFile(dir=folder) as file:
            file.write(bytes(4096))
    except OSError as error:
        return f"The {name} folder cannot be written: {error.strerror}."
    return None
