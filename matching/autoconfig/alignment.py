"""Find the columns of two sources that hold the same thing, by their kinds and the words that they have in common."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from string import digits

import polars as pl

from matching.autoconfig.sheet import read_sheet
from matching.io import find_column, header_key
from matching.normalise import fold, read_dates
from matching.survivorship import meaning_of

LEAST_FIT = 0.5
_OPEN_KINDS = ("text", "integer", "number", "identifier", "status", "date", "datetime")
"""Two columns of such a kind need not hold the same thing."""
_CONFUSABLE = (
    {"text", "company_name", "person_name"},
    {"text", "surname"},
    {"text", "given"},
    {"text", "street"},
    {"identifier", "vat_number", "national_id"},
    {"identifier", "integer", "postcode"},
    {"identifier", "phone"},
    {"identifier", "iban"},
    {"birth_date", "date", "datetime", "year"},
)
"""Kinds that one thing can be taken for, so that shared values pair them."""
_CODES = ("identifier", "vat_number", "national_id", "phone", "iban")


@dataclass(frozen=True)
class Described:
    kind: str
    words: frozenset[str]
    headers: Sequence[str]

    @classmethod
    def of(cls, kind: str, text: pl.Series, headers: Sequence[str] = ()) -> "Described":
        text = text.drop_nulls()
        if kind in _CODES:
            # Prefixes and spacing differ between systems, and the last digits do not.
            words = text.str.replace_all("[^0-9]", "").str.tail(7).str.strip_chars_start("0")
        elif kind in ("birth_date", "date", "datetime"):
            words = read_dates(text, None).cast(pl.String).fill_null(text)
        else:
            words = fold(text).str.split(" ").explode()
        return cls(kind, frozenset(words.drop_nulls().unique()) - {""}, headers)


def fit(one: Described, other: Described) -> float:
    """How well two columns go together. From `LEAST_FIT` on, they hold the same thing."""
    kinds = {one.kind, other.kind}
    if len(kinds) > 1 and not any(kinds <= group for group in _CONFUSABLE):
        return 0
    # A yes under "newsletter" is a no under "opt-out", however alike the values are.
    if kinds <= set(_OPEN_KINDS) and {*map(meaning_of, one.headers)} != {*map(meaning_of, other.headers)}:
        return 0
    shared = len(one.words & other.words)
    overlap = shared / max(1, len(one.words) * len(other.words)) ** 0.5
    # Long codes are never shared by chance, however few of them are.
    if kinds <= set(_CODES) and sum(len(word) >= 6 for word in one.words & other.words) >= max(2, len(one.words) / 50):
        overlap = max(overlap, 0.35)
    same_kind = 0 if len(kinds) > 1 else 0.15 if one.kind in _OPEN_KINDS else LEAST_FIT
    names = max((_header_likeness(a, b) for a in one.headers for b in other.headers), default=0)
    return float(1.5 * overlap + same_kind + 0.5 * names**2)


def _header_likeness(one: str, other: str) -> float:
    first, second = sorted((header_key(one), header_key(other)))
    # Headers that only number their columns, such as c2 and c12, say nothing.
    numbered = first.rstrip(digits) == second.rstrip(digits)
    return 0 if numbered else SequenceMatcher(None, first, second).ratio()


def guess_renames(known: pl.DataFrame, further: pl.DataFrame) -> dict[str, str]:
    """Pair a further source's columns with the known ones of other names that hold the same thing.

    A column that holds what several others do, as a full name does, keeps its name: a field reads them all.
    """
    theirs = [name for name in further.columns if not find_column(known.columns, name)]
    ours = [name for name in known.columns if not find_column(further.columns, name)]
    if not theirs or not ours:
        return {}
    own, others = _described(further, theirs), _described(known, ours)
    fits = [(fit(own[their], others[our]), their, our) for their in own for our in others]
    renames: dict[str, str] = {}
    for closeness, their, our in sorted(fits, key=lambda found: -found[0]):
        if closeness >= LEAST_FIT and their not in renames and our not in renames.values():
            renames[their] = our
    return {name: renames[name] for name in further.columns if name in renames}


def _described(values: pl.DataFrame, names: list[str]) -> dict[str, Described]:
    sheet = read_sheet(values)
    wanted = (column for column in sheet.columns if column.name in names)
    return {one.name: Described.of(one.kind, sheet.sample[one.name], one.headers) for one in wanted}
