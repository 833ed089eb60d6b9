"""What a table's maker may have meant otherwise. Every such row is kept, since it could be a record."""

import re

import polars as pl

from matching.tables.totals import TOTAL

Doubt = tuple[int, str]
"""A line, and what to check there."""

_ROWS_TO_COMPARE = 50


def looks_like_data(cell: str) -> bool:
    """A number, a date or an email address, which seldom names a column."""
    return "@" in cell or (any(map(str.isdigit, cell)) and not any(map(str.isalpha, cell)))


def header_doubts(
    line: int, names: list[str], values: pl.DataFrame, lines: pl.Series, *, is_below_title: bool
) -> list[Doubt]:
    remedy = "If that is wrong, give the header's line."
    if is_below_title:
        return [(line, f"this is taken as the header, and what is above it as a title. {remedy}")]
    rows = values.head(_ROWS_TO_COMPARE).rows()
    if rows and sum(map(bool, names)) == 1 < sum(bool(cell.strip()) for cell in rows[0]) - 1:
        return [(line, f"this is taken as the header, though it names only one column. {remedy}")]
    if len(rows) > 2 and _names_columns(rows[0], rows[1:]):
        return [(lines[0], f"this is read as a record, though it looks like a header. {remedy}")]
    return []


def _names_columns(first: tuple[str, ...], rest: list[tuple[str, ...]]) -> bool:
    is_words = all(cell.strip() and not re.search(r"[\d@]", cell) for cell in first)
    return len(first) > 2 and is_words and any(all(map(looks_like_data, column)) for column in zip(*rest, strict=True))


def row_doubts(names: list[str], values: pl.DataFrame, lines: pl.Series) -> list[Doubt]:
    doubts, named = [], max((at for at, name in enumerate(names, 1) if name), default=0)
    beyond = [row for column in values.get_columns()[named:] for row in (column.str.strip_chars() != "").arg_true()[:1]]
    if beyond:
        cause = "there is a value beyond the last named column, and it gets a column of its own"
        doubts.append((lines[min(beyond)], f"{cause}. If it is part of another value, put quotes around that."))
    last = [[cell.strip() for cell in row if cell.strip()] for row in values.tail(4).rows()]
    if (
        len(last) == 4
        and last[-1]
        and (TOTAL.fullmatch(last[-1][0]) or len(last[-1]) == 1 < min(map(len, last[:-1])) - 1)
    ):
        doubts.append((lines[-1], "this is read as a record. If it is a total or a footer, delete it."))
    return doubts
