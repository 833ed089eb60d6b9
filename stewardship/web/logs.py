"""Log lines without record values, which an exception's message or an address's query can quote."""

import json
import logging
import re
from collections.abc import Iterator, Mapping
from copy import copy
from datetime import UTC, datetime
from traceback import format_tb
from types import TracebackType

_QUERY = re.compile(r"\?\S+")
_NEVER_QUOTE_DATA = {
    "ModuleNotFoundError",
    "django.core.exceptions.ImproperlyConfigured",
    "kombu.exceptions.OperationalError",
    "psycopg.OperationalError",
    "redis.exceptions.ConnectionError",
    "stewardship.storage.backends.StorageError",
    "stewardship.storage.backends.UnreadableFile",
}
"""The exact types of exception whose messages are logged. They say what is not installed, set up or reachable."""


class DiscreetFormatter(logging.Formatter):
    """A formatter that gives an exception's type, code and frames, and leaves out its message."""

    def format(self, record: logging.LogRecord) -> str:
        lines = [f"{self.formatTime(record)} {record.levelname} {record.name}: {_message(record)}"]
        if record.exc_info and (error := record.exc_info[1]):
            lines += _traceback(_unwrapped(error), record.exc_info[2])
        return "\n".join(lines)


class JsonFormatter(logging.Formatter):
    """What `DiscreetFormatter` tells, as one JSON object on one line."""

    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
            "process": record.process,
            "message": _message(record),
        }
        if record.exc_info and (error := record.exc_info[1]):
            line["exception"] = _described(_unwrapped(error))
            line["traceback"] = "\n".join(_traceback(_unwrapped(error), record.exc_info[2]))
        return json.dumps(line)


def _message(record: logging.LogRecord) -> str:
    told = copy(record)
    told.msg = _discreet(record.msg)
    if isinstance(record.args, Mapping):
        # Celery passes a task's exception as text, under this name.
        told.args = {name: _discreet(value) for name, value in record.args.items()} | {"exc": "an exception"}
    elif record.args:
        told.args = tuple(map(_discreet, record.args))
    return _QUERY.sub("?...", told.getMessage())


def _discreet(value: object) -> object:
    return _described(value) if isinstance(value, BaseException) else value


def _unwrapped(error: BaseException) -> BaseException:
    """A task's own exception, which Celery wraps to send it between processes."""
    inner = getattr(error, "exc", None)
    return inner if isinstance(inner, BaseException) else error


def _traceback(error: BaseException, frames: TracebackType | None) -> Iterator[str]:
    chain = [(error, frames)]
    while (earlier := _cause(chain[-1][0])) and all(earlier is not seen for seen, _ in chain):
        chain.append((earlier, earlier.__traceback__))
    for at, (raised, where) in enumerate(reversed(chain)):
        heading = "That led to:" if at else "Traceback (most recent call last):"
        yield f"{heading}\n{''.join(format_tb(where))}{_described(raised)}"


def _cause(error: BaseException) -> BaseException | None:
    return error.__cause__ if error.__suppress_context__ else error.__context__


def _described(error: BaseException) -> str:
    name = f"{type(error).__module__}.{type(error).__qualname__}".removeprefix("builtins.")
    if name in _NEVER_QUOTE_DATA:
        return f"{name}: {error}"
    codes = (getattr(error, attribute, None) for attribute in ("strerror", "sqlstate", "sqlite_errorname"))
    return ": ".join([name, *map(str, filter(None, codes))])
