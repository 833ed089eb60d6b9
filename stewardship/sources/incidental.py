"""Columns that describe an export and not its records: row counters, export stamps and numbers derived from the key."""

import re

import polars as pl

_UNNAMED = re.compile(r"(?i)column 1|unnamed: ?0(?:\.\d+)?|__index_level_0__|\.\.\.1")
_ROW_NUMBER = re.compile(r"(?i)(?:row|line|zeile|index|idx|seq|lfd|s\.|sl|sr)[\W_]*(?:no|nr|num|number)?\.?|#|level_0")
_FEWEST_IN_A_SEQUENCE = 3


def names_a_row_counter(name: str) -> bool:
    return bool(_UNNAMED.fullmatch(name) or _ROW_NUMBER.fullmatch(name))


def is_row_counter(column: pl.Series) -> bool:
    """Whether the column numbers the rows, as the index that pandas writes does. Filtering can leave gaps in it."""
    if not names_a_row_counter(column.name):
        return False
    numbers = column.str.strip_chars().str.extract(r"^(0|[1-9]\d{0,8})$").cast(pl.Int64)
    if numbers.has_nulls() or not numbers.is_unique().all():
        return False
    return bool(_UNNAMED.fullmatch(column.name) or (numbers <= 2 * len(numbers)).all())


def row_counters(values: pl.DataFrame) -> list[str]:
    """Name the columns that number the rows, unless the table has no others."""
    counters = [column.name for column in values if is_row_counter(column)]
    return counters if len(counters) < values.width else []


def stamps(old: pl.DataFrame, new: pl.DataFrame) -> list[str]:
    """Name the columns with one value in each table, such as the day of an export, if other columns vary in both."""
    constant = []
    for values in (old, new):
        columns = values.drop(row_counters(values))
        constant.append([column.name for column in columns if (column == column.first()).all()])
        if values.is_empty() or len(constant[-1]) == columns.width:
            return []
    return [name for name in constant[0] if name in constant[1]]


def sequences(keys: pl.Series, values: pl.DataFrame) -> list[str]:
    """Name the columns whose numbers mostly rise in equal steps, or lie at one distance from the key.

    Two systems that number their records alike agree in such columns, whatever their records are.
    """

    def numbers(text: pl.Series) -> pl.Series:
        return text.str.strip_chars().str.extract(r"^[^\d\s]*(\d{1,18})[^\d\s@]*$").cast(pl.Int64)

    def is_mostly_one(found: pl.Series) -> bool:
        return 2 * int(found.is_in(found.drop_nulls().mode().head(1).implode()).sum()) > len(found)

    def is_sequence(column: pl.Series) -> bool:
        steps = column.sort().diff()
        return is_mostly_one(steps.set(steps == 0, None)) or is_mostly_one(column - of_keys)

    of_keys = numbers(keys)
    return [column.name for column in values if len(column) >= _FEWEST_IN_A_SEQUENCE and is_sequence(numbers(column))]
