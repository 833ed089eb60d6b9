"""Whether two records hold the same address, name or account, so that one may fill the other's gaps."""

from collections.abc import Mapping, Sequence

import polars as pl

from matching.compare import without_digraphs
from matching.io import Formats
from matching.normalise import FIELD_TYPES, Column, FieldSettings, any_of, compact, country_codes, fold

_CODES = ("postcode", "iban", "identifier", "national_id", "vat_number", "phone")
_PARTS = {"all": ""} | {part: part for part in ("name", "number", "flat", "postcode")}


def are_the_same(
    one: pl.DataFrame, other: pl.DataFrame, keys: Sequence[str], readers: Mapping[str, FieldSettings]
) -> pl.Series:
    """For each row, whether `other` says what `one` does in the key columns, and contradicts it in no other column.

    Placeholders must be blank. `readers` gives the field that says how a column is cleaned.
    """
    differs = {name: _differ(one[name], other[name], readers.get(name)) for name in one.columns}
    may_be = _any([one[name] != "" for name in keys])
    for name in differs.keys() - keys:
        may_be &= ~differs[name]
    same = may_be & ~_any([differs[name] | (one[name] != "") & (other[name] == "") for name in keys])
    # Where two records share out the same words differently among the same columns, filling would repeat some.
    overlap = _any([(one[name] != "") & (other[name] != "") for name in keys])
    adds = _any([(one[name] == "") & (other[name] != "") for name in keys])
    if len(rows := (may_be & ~same & ~(overlap & adds)).arg_true()):
        field = next((readers[name] for name in keys if name in readers and readers[name].type == "street"), None)
        sides = one[rows], other[rows]
        same.scatter(rows, _same_street(*sides, keys, field) if field else _same_words(*sides, keys))
    return same


def _any(flags: Sequence[pl.Series]) -> pl.Series:
    return pl.select(pl.any_horizontal(*flags)).to_series()


def _holds(text: pl.Series, part: pl.Series) -> pl.Series:
    return pl.select(pl.lit(text).str.contains(pl.lit(part), literal=True)).to_series()


def _joined(values: pl.DataFrame, columns: Sequence[str]) -> pl.Series:
    return pl.select(pl.concat_str([values[name] for name in columns], separator=" ").str.strip_chars()).to_series()


def _differ(one: pl.Series, other: pl.Series, field: FieldSettings | None) -> pl.Series:
    differs = (one != "") & (other != "") & (one != other)
    if len(rows := differs.arg_true()):
        text = pl.concat([one.gather(rows), other.gather(rows)])
        if field and field.type == "country":
            text = country_codes(text).fill_null(fold(text))
        else:
            text = compact(text) if field and field.type in _CODES else fold(text)
        differs.scatter(rows, text.head(len(rows)) != text.tail(len(rows)))
    return differs


def _same_words(one: pl.DataFrame, other: pl.DataFrame, keys: Sequence[str]) -> pl.Series:
    first, second = (fold(_joined(side, keys)).str.split(" ").list.sort().list.join(" ") for side in (one, other))
    return first == second


def _same_street(one: pl.DataFrame, other: pl.DataFrame, keys: Sequence[str], field: FieldSettings) -> pl.Series:
    lines = [_joined(side, keys) for side in (one, other)]
    # Cleaning is slow, and most streets that differ already do so in their first number.
    numbers = [line.str.extract(r"([1-9]\d*)") for line in lines]
    same = numbers[0].eq_missing(numbers[1]) | _any([_holds(lines[at], numbers[1 - at]) for at in (0, 1)])
    if not len(rows := same.fill_null(False).arg_true()):
        return same.fill_null(False)
    sides = one[rows], other[rows]
    own = (_without_places(lines[at].gather(rows), sides[1 - at].drop(keys)) for at in (0, 1))
    column = Column.of(pl.concat(own))
    cleaned = FIELD_TYPES["street"].clean(column.values, field.vocabulary, Formats())
    parts = pl.DataFrame({name: column.spread(cleaned[part]) for name, part in _PARTS.items()}).fill_null("")
    first, second = parts.head(len(rows)), parts.tail(len(rows))
    agrees = _same_name(first["name"], second["name"], list(field.vocabulary.spellings("street_kinds")))
    agrees &= ~_any([first[part] != second[part] for part in ("number", "flat")])
    # What else an address on one line says may stand in columns of their own in the other record.
    for ours, theirs, values in ((first, second, sides[1]), (second, first, sides[0])):
        text = _joined(values, values.columns)
        told = _words(ours["name"] + " " + ours["number"] + " " + ours["flat"] + " " + theirs["all"] + " " + fold(text))
        names_no_other_town = _words(ours["all"]).list.set_difference(told).list.len() == 0
        agrees &= _holds(compact(text), ours["postcode"]) & ((ours["postcode"] != "") | names_no_other_town)
    return same.fill_null(False).scatter(rows, agrees)


def _words(text: pl.Series) -> pl.Series:
    return text.str.split(" ")


def _without_places(line: pl.Series, places: pl.DataFrame) -> pl.Series:
    """Take out what the other record has as its town or the like, which could be read as a part of the street."""
    text = pl.lit(line).str.to_lowercase() + " "
    for place in places:
        # A postcode stays, since it shows where the street ends.
        town = pl.lit(place).str.to_lowercase().str.replace(r".*\d.*", "")
        text = text.str.split(", " + town + " ").list.join(", ")
    return pl.select(text.str.strip_chars(", ")).to_series()


def _same_name(one: pl.Series, other: pl.Series, kinds: list[str]) -> pl.Series:
    """One may leave out the kind of street, but a road is no avenue."""
    bare = [side.str.replace_all(rf"\b(?:{any_of(kinds)})\b", "").str.strip_chars() for side in (one, other)]
    one, other, first, second = map(without_digraphs, (one, other, *bare))
    return (one != "") & (other != "") & ((one == other) | (one == second) | (first == other))
