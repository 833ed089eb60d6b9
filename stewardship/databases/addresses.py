"""A database's URL, checked. No message here quotes it, as it may hold a password."""

from dataclasses import dataclass, field
from pathlib import Path

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from matching.core import InputError
from stewardship.databases.dialects import DIALECTS, SQLITE, Dialect
from stewardship.databases.own_data import outside_path

_FORM = "Write the URL as postgresql://USER@HOST:PORT/DATABASE, or as sqlite:////PATH."
_FILE_OPTIONS = ("sslrootcert", "sslcert", "sslkey", "ssl_ca", "ssl_cert", "ssl_key")


@dataclass(frozen=True)
class Address:
    dialect: Dialect
    url: URL
    """Without its password."""
    password: str = field(default="", repr=False)
    is_operators: bool = False
    """It was given to a command, by someone who could use its account without this program."""

    def __str__(self) -> str:
        return self.url.render_as_string()

    def for_driver(self) -> URL:
        """The URL to connect by. Its files are checked each time, as a link can come to lead elsewhere."""
        url = self.url.set(drivername=self.dialect.driver, password=self.password or None)
        for name in _FILE_OPTIONS:
            for path in url.normalized_query.get(name, ()):
                outside_path(path)
        return url.set(database=str(outside_path(url.database or ""))) if self.dialect is SQLITE else url


def parse_address(given: str, *, is_operators: bool = False) -> Address:
    try:
        url = make_url(given.strip())
    except (ArgumentError, ValueError):
        raise InputError(f"That is not the URL of a database. {_FORM}") from None
    if not all(str(part).isprintable() for part in (given.strip(), url.database, url.username, *url.query.values())):
        raise InputError(f"The URL holds a control character. {_FORM}")
    if (dialect := DIALECTS.get(scheme := url.get_backend_name().lower())) is None:
        raise InputError(f"The URL must start with one of {', '.join(f'{name}://' for name in DIALECTS)}.")
    if url.query.keys() - dialect.options:
        allowed = f"only the options {', '.join(sorted(dialect.options))}" if dialect.options else "no options"
        raise InputError(f"A URL of {dialect.title} takes {allowed}.")
    if dialect is SQLITE:
        _check_file(url, is_operators)
    elif "@" in f"{url.host}{url.database}{dict(url.query)}":
        raise InputError("In a URL, an @ in the password is written %40.")
    elif not (url.host or url.query.keys() & {"host", "unix_socket"}):
        raise InputError(f"The URL names no host. {_FORM}")
    bare = URL.create(scheme, url.username, None, url.host, url.port, url.database, url.query)
    address = Address(dialect, bare, url.password or "", is_operators)
    address.for_driver()
    return address


def _check_file(url: URL, is_operators: bool) -> None:
    path = url.database or ""
    if url.host or url.username or not path or path.lower().startswith(("file:", ":memory:")):
        raise InputError("A URL of SQLite is the path of a file: sqlite:////srv/erp.db.")
    if not (is_operators or Path(path).is_absolute()):
        raise InputError("Give the file's whole path, after four slashes in all: sqlite:////srv/erp.db.")
