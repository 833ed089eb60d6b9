"""Key columns: which could be one, which is likely to be, and keys that differ only in how they are written."""

import re
from collections.abc import Callable
from dataclasses import replace

import polars as pl

from matching.errors import InputError
from matching.proposing.columns import hints, profile
from matching.tables.records import checked_keys
from matching.tables.table import Table

_ROWS_TO_INSPECT = 1_000
_NUMBER_OF_SOMETHING = re.compile(r"(?i)(?:id|no|nr|num|number|nummer|code|ref|reference|#)\W*$")
_NUMBER_OF_THE_ROW = re.compile(r"(?i)(?:row|line|index|unnamed|column \d)")
_CODE = r"^(?:\p{L}{1,6}[ /_.-]?)?\d[\d\p{L}/_-]*$|^[[:xdigit:]-]{16,}$"
_NO_KEYS = ("phone", "postcode", "date", "datetime", "time", "street")
_RESPELLINGS: dict[str, Callable[[pl.Series], pl.Series]] = {
    "without their spaces": lambda text: text.str.replace_all(r"\s+", ""),
    "in lower case": lambda text: text.str.to_lowercase(),
    "without a final .0": lambda text: text.str.replace(r"(\d)[.,]0+$", "${1}"),
    "without their leading zeros": lambda text: text.str.replace_all(r"(^|\D)0+(\d)", "${1}${2}"),
}
"""What a spreadsheet or another export does to a key."""


def key_fault(table: Table, column: str) -> str:
    """Why the column cannot be the key, if it cannot. Most show it in their first rows."""
    top = table.lines if table.lines is None else table.lines.head(_ROWS_TO_INSPECT)
    try:
        checked_keys(replace(table, values=table.values.head(_ROWS_TO_INSPECT), lines=top), column)
        checked_keys(table, column)
    except InputError as error:
        return str(error)
    return ""


def likely_key(unique: list[pl.Series]) -> str | None:
    """Of the columns that tell every row apart, the one that a system gave out.

    A phone or tax number can be unique too, but it changes when it is corrected. A count of the rows comes last.
    """

    def is_given_out(column: pl.Series) -> bool:
        if hints(column.name, "official"):
            return False
        are_codes = column.head(_ROWS_TO_INSPECT).str.strip_chars().str.contains(_CODE).all()
        return hints(column.name, "key") or (are_codes and profile(column).type not in _NO_KEYS)

    def rank(name: str) -> tuple[bool, bool, bool]:
        return bool(_NUMBER_OF_THE_ROW.match(name)), not hints(name, "key"), not _NUMBER_OF_SOMETHING.search(name)

    return min((column.name for column in unique if is_given_out(column)), key=rank, default=None)


def normalised(text: pl.Series, but: str = "") -> pl.Series:
    """Equal for all the ways of writing one key or value. `but` names a respelling to leave out."""
    for name, respell in _RESPELLINGS.items():
        text = text if name == but else respell(text)
    return text


def respelling(one: str, other: str) -> str:
    """How two spellings of a key look the same, in words."""
    both = pl.Series([one, other])
    return " and ".join(name for name in _RESPELLINGS if normalised(both, but=name).n_unique() > 1)
