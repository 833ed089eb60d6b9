"""Recognise a last row that only sums the rows above it."""

import re
from math import sqrt

import polars as pl

from matching.io.numbers import number_readings

TOTAL = re.compile(r"(?i)(?:grand )?(?:totals?|sum|summe|gesamt|totaal|totale)\W*")
_CODE = r"^\S*\d\S*$"


def summed_columns(values: pl.DataFrame) -> list[str]:
    """The columns that the last row sums, or none if that row could be a record.

    A sum alone may be a coincidence. So the row must hold nothing else but one label, and either that is a word for a
    total, or the row lacks the key that every other row starts with. The first cell never counts as a sum.
    """
    if values.height < 3:
        return []
    last = {name: cell.strip() for name, cell in values.row(-1, named=True).items() if cell.strip()}
    labels = [name for name, cell in last.items() if name == values.columns[0] or not re.search(r"\d", cell)]
    if len(labels) > 1 or len(labels) == len(last):
        return []
    first, label = values[:-1, 0].str.strip_chars(), last[labels[0]] if labels else ""
    is_called_a_total = bool(TOTAL.fullmatch(label))
    if labels == values.columns[:1]:
        lacks_a_key = len(last) < values.width and not re.search(r"\d", label) and first.str.contains(_CODE).all()
    else:
        lacks_a_key = (first != "").all() and (not label or first.n_unique() == len(first))
    if not (is_called_a_total or lacks_a_key):
        return []
    addends = {}
    for name in (name for name in last if name not in labels):
        if (count := _addends(values[name])) is None:
            return []
        addends[name] = count
    # An unknown label could be the name of a record that has no key, so it takes a longer sum.
    return list(addends) if max(addends.values()) >= (2 if is_called_a_total or not label else 3) else []


def _addends(column: pl.Series) -> int | None:
    """How many numbers other than 0 add up to the last value, with either decimal mark. None if they do not."""
    for reading in number_readings(column).values():
        numbers = reading.cast(pl.Float64)
        total, parts = numbers[-1], numbers[:-1].drop_nulls()
        if total is None or numbers.head(4).to_list() == [1, 2, 3]:
            continue
        # A spreadsheet sums exact amounts, and saves them rounded to cents.
        rounding = min(0.01 * sqrt(len(parts)), 1e-4 * abs(total))
        if abs(float(parts.sum()) - total) <= rounding + 1e-9:
            return int((parts != 0).sum())
    return None
