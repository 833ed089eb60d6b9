"""A table of text, and the lookup of its columns by name.

Numbers, dates and lists become the text that a CSV would hold, so that every kind of file gives the same table.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import date, datetime, time, timedelta
from decimal import Decimal

import polars as pl

from matching.core import InputError, not_among
from matching.io.settings import Layout

_IDENTIFIER = re.compile(
    r"(?:(?i:(?<![a-z])(?:id|no|num|ref|key|account|konto|zip)|nr|number|nummer|code|reference|#)|(?<=[a-z])(?:I[dD]|No))\W*$"
)


def as_text(value: object) -> str:
    match value:
        case None:
            return ""
        case bool():
            return "true" if value else "false"
        case float():
            # Fifteen digits are all that a spreadsheet shows, and the rest is noise.
            return str(int(value)) if value.is_integer() else f"{Decimal(f'{value:.15g}'):f}"
        case datetime():
            return value.isoformat(" ").removesuffix(" 00:00:00")
        case date() | time():
            return value.isoformat()
        case timedelta():
            minutes, seconds = divmod(round(abs(value).total_seconds()), 60)
            return f"{'-' * (value.days < 0)}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
        case list():
            return "; ".join(filter(None, map(as_text, value)))
        case dict():
            return ", ".join(f"{name}: {text}" for name, one in value.items() if (text := as_text(one)))
    return str(value)


def text_columns(column: pl.Series, origin: str) -> Iterator[pl.Series]:
    """Yield a typed column as text, or a column for each field of a struct."""
    if column.dtype == pl.Struct:
        for member in column.struct.unnest():
            yield from text_columns(member.rename(f"{column.name}.{member.name}"), origin)
        return
    try:
        # Polars takes a name such as ^a$ for a pattern, even a series' own.
        yield _text(column.rename("")).fill_null("").rename(column.name)
    except pl.exceptions.PolarsError:
        raise InputError(
            f"{origin}: the column {column.name!r} holds {column.dtype} values, which cannot be read as text."
        ) from None


def _text(column: pl.Series) -> pl.Series:
    if column.dtype.is_nested() or column.dtype == pl.Duration:
        return pl.Series(column.name, map(as_text, column.to_list()), pl.String)
    if column.dtype.is_float():
        # Whole numbers become floats wherever a column of them has a gap.
        return column.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
    if column.dtype == pl.Datetime:
        zone = "%:z" if getattr(column.dtype, "time_zone", None) else ""
        return column.dt.to_string(f"%F %T%.f{zone}").str.strip_suffix(" 00:00:00")
    return column.cast(pl.String)


@dataclass(frozen=True)
class Total:
    """A last row that was left out because it only sums the rows above it."""

    cells: tuple[str, ...]
    line: int
    summed: list[str]
    warning: str


@dataclass(frozen=True)
class Table:
    """One source's rows. Every value is text, exactly as given; an empty cell is the empty string."""

    name: str
    values: pl.DataFrame
    origin: str = ""
    """The file's name, for messages."""
    lines: pl.Series | None = None
    """The line on which each row starts, for messages."""
    keys: pl.Series | None = None
    """The rows' keys, where they were settled at an earlier load."""
    first_loaded: pl.Series | None = None
    last_loaded: pl.Series | None = None
    warnings: tuple[str, ...] = ()
    """What reading had to guess, for whoever supplied the file."""
    sheets: tuple[str, ...] = ()
    """All the sheets of the workbook that it came from."""
    shown: Layout = field(default_factory=Layout)
    """What the file showed that a fuller one may not: the sheet that was read."""
    total: Total | None = None

    def __post_init__(self) -> None:
        names = [_plain(name) or f"column {at}" for at, name in enumerate(self.values.columns, 1)]
        if names != self.values.columns:
            object.__setattr__(self, "values", pl.DataFrame(map(pl.Series.rename, self.values, names)))

    @classmethod
    def of(cls, name: str, frame: pl.DataFrame) -> "Table":
        """Make a table from a frame of any column types."""
        named = (column.rename(column.name or f"column {at}") for at, column in enumerate(frame, 1))
        columns = [text for column in named for text in text_columns(column, name)]
        for column, count in Counter(column.name for column in columns).items():
            if count > 1:
                raise InputError(f"{name}: {count} columns would be called {column!r}.")
        return cls(name, pl.DataFrame(columns))

    @property
    def title(self) -> str:
        return self.origin or self.name

    def keyed_by(self, key: str) -> "Table":
        """Put back a row of totals that sums the key column, since a row with a key is a record."""
        if (total := self.total) is None or self.lines is None or not find_column(total.summed, key):
            return self
        values = pl.concat([self.values, pl.DataFrame([total.cells], self.values.schema, orient="row")])
        warnings = tuple(warning for warning in self.warnings if warning != total.warning)
        lines = pl.concat([self.lines, pl.Series([total.line])])
        return replace(self, values=values, lines=lines, warnings=warnings, total=None)

    def place(self, row: int) -> str:
        return f"row {row + 1:,}" if self.lines is None else f"line {self.lines[row]:,}"

    def column(self, name: str, purpose: str) -> pl.Series:
        found = find_column(self.values.columns, name)
        if found is None:
            raise InputError(f"{self.title} has no column for {purpose}: {not_among(name, self.values.columns)}")
        return self.values[found]

    def times(self, given: pl.Series | None) -> pl.Series:
        if given is None:
            return pl.repeat(datetime.min, self.values.height, dtype=pl.Datetime("us"), eager=True)
        return given


def is_pattern(name: str) -> bool:
    """Whether Polars would take a column's name for a regular expression, and so not find the column."""
    return name.startswith("^") and name.endswith("$")


def _plain(name: str) -> str:
    return f"input.{name}" if is_pattern(name) else name


def names_an_identifier(name: str) -> bool:
    """Whether a column's name says that its numbers identify something, as `supplier_no` does, and are no amounts."""
    return bool(_IDENTIFIER.search(name))


def header_key(name: str) -> str:
    return " ".join(name.split()).casefold()


def find_column(columns: list[str], name: str) -> str | None:
    """Find the column of that name, whatever its case and spacing. Failing that, an underscore counts as a space."""
    name = _plain(name)
    if name in columns:
        return name
    for key in (header_key, lambda text: header_key(text.replace("_", " "))):
        if found := next((column for column in columns if key(column) == key(name)), None):
            return found
    return None
