"""The limit on an account's calls in a minute.

The web processes share the counts through a small SQLite file of their own. In the database, every call would be a
write, and would wait in line with stewards' answers.
"""

import logging
import sqlite3
from contextlib import closing, suppress
from time import time

from django.conf import settings
from django.http import HttpRequest
from ninja.throttling import BaseThrottle

from stewardship import limits

_COUNT = """
INSERT INTO calls VALUES (:account, :minute, 1)
ON CONFLICT (account) DO UPDATE SET made = CASE WHEN minute = :minute THEN made + 1 ELSE 1 END, minute = :minute
"""
_SET_UP = """
PRAGMA synchronous = OFF;
PRAGMA journal_mode = MEMORY;
CREATE TABLE IF NOT EXISTS calls (account INTEGER PRIMARY KEY, minute INTEGER, made INTEGER);
"""
logger = logging.getLogger(__name__)


class CallsInAMinute(BaseThrottle):
    def allow_request(self, request: HttpRequest) -> bool:
        return count_call(request.user.pk or 0) <= limits.MAX_API_CALLS

    def wait(self) -> float:
        return 60 - time() % 60


def count_call(account: int) -> int:
    """Count a call, and return the account's calls in this minute. A call that cannot be counted is let through."""
    path = settings.HOME / "api-calls.sqlite3"
    try:
        with closing(sqlite3.connect(path, timeout=2)) as counts, counts:
            counts.executescript(_SET_UP)
            counts.execute(_COUNT, {"account": account, "minute": int(time() // 60)})
            return int(counts.execute("SELECT made FROM calls WHERE account = ?", [account]).fetchone()[0])
    except sqlite3.DatabaseError as error:
        logger.warning("A call of the API could not be counted in the data folder: %s", error)
        if not isinstance(error, sqlite3.OperationalError):
            # A power cut can damage it, as it is never synced.
            with suppress(OSError):
                path.unlink()
        return 0
