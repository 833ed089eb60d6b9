"""Deterministic matches, which need no comparing: exact copies, and records that share the express key."""

import numpy as np
import polars as pl

from matching.core import Flags, Ints, first_equal, pair_ends, splitmix64
from matching.normalise import FIELD_TYPES, NormalisedRecords

_WORDS_THAT_TELL = 3
_INDIVIDUAL_TYPES = ("date", "email", "identifier", "national_id")


def first_alike(keys: pl.DataFrame, eligible: Flags) -> Ints:
    """For each record, the first eligible one with the same keys: itself where there is none."""
    first = np.arange(keys.height)
    if not keys.width:
        return first
    keys = pl.DataFrame({str(at): column for at, column in enumerate(keys)})
    # Hashes pick out the few rows that can have a copy, and the values themselves then decide.
    alike = first_equal(keys.hash_rows())
    rows = np.flatnonzero(eligible & (np.bincount(alike)[alike] > 1))
    first[rows] = keys[rows].with_columns(row=rows).select(pl.col("row").min().over(keys.columns)).to_series()
    return first


def first_copies(values: pl.DataFrame, eligible: Flags) -> Ints:
    """For each record, the first eligible one with the same values, ignoring spaces around them."""
    first = np.arange(len(eligible))
    rows = np.flatnonzero(eligible)
    # Most records are told apart by a few columns, so the others are read only for those that are left.
    hashes = np.zeros(len(rows), np.uint64)
    for column in values:
        text = column if len(rows) == len(column) else column.gather(rows)
        hashes = splitmix64(hashes) ^ text.str.strip_chars().hash().to_numpy()
        alike = first_equal(pl.Series(hashes))
        shared = np.bincount(alike)[alike] > 1
        rows, hashes = rows[shared], hashes[shared]
    stripped = pl.DataFrame(column.gather(rows).str.strip_chars() for column in values)
    if stripped.width:
        first[rows] = rows[first_alike(stripped, np.ones(len(rows), dtype=bool))]
    return first


def identifiable(normalised: NormalisedRecords) -> Flags:
    """Which records say enough for an exact copy to be the same thing.

    They need two fields with values, one of which points to few records. A person's name alone is not enough, and
    nor is a surname with an address, which a whole family has.
    """
    filled, telling = np.zeros((2, len(normalised)), np.int16)
    only_a_name = np.ones(len(normalised), dtype=bool)
    for name, settings in normalised.fields.items():
        present = normalised.present(name)
        filled += present
        only_a_name &= ~present | (settings.type == "person_name")
        if settings.type == "text":
            spaces = normalised.text(name).str.count_matches(" ", literal=True).fill_null(0)
            telling += (spaces + 1 >= _WORDS_THAT_TELL).to_numpy()
        else:
            telling += present & FIELD_TYPES[settings.type].telling
    return np.asarray((filled >= 2) & (telling >= 1) & ~only_a_name & _tells_the_individual(normalised))


def _tells_the_individual(normalised: NormalisedRecords) -> Flags:
    """In a file of people, which records have two whole names, or something else that is one person's own."""
    fields = normalised.fields
    if next(iter(fields.values())).type != "person_name":
        return np.ones(len(normalised), dtype=bool)
    words = np.zeros(len(normalised), np.int64)
    for name, settings in fields.items():
        if settings.type == "person_name":
            # One character of Chinese or Korean is a name, and any other lone letter an initial.
            words += normalised.text(name).str.count_matches(r"[\p{Han}\p{Hangul}]|\S{2,}").fill_null(0).to_numpy()
        elif settings.type in _INDIVIDUAL_TYPES:
            words += 2 * normalised.present(name)
    return words >= 2


def star_pairs(first: Ints, sources: Ints | None) -> tuple[Ints, Ints]:
    """Pair each record with the first of its set or, given sources, with the set's first from each other source.

    A star connects a set with far fewer pairs than a clique does.
    """
    rows = np.flatnonzero(np.bincount(first, minlength=len(first))[first] > 1)
    if sources is None:
        spokes = rows[first[rows] != rows]
        return first[spokes], spokes
    members = pl.DataFrame({"row": rows, "group": first[rows], "source": sources[rows]})
    heads = members.group_by("group", "source").agg(head=pl.col("row").min())
    pairs = members.join(heads, "group").filter(pl.col("source") != pl.col("source_right"))
    pairs = pairs.select(left=pl.min_horizontal("row", "head"), right=pl.max_horizontal("row", "head")).unique()
    return pair_ends(pairs)
