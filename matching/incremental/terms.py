"""An inverted index from blocking keys, words and numbers to the records that have them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from matching.blocking import Blocking, KeyPart, key_parts
from matching.core import Flags, Ints, expand_counts, threaded
from matching.incremental.records import ABSENT
from matching.incremental.resemblance import number_terms
from matching.normalise import NormalisedRecords

Terms = NDArray[np.uint64]
"""Each has 32 bits of a term's hash, and below them room for a row. A clash only adds a candidate."""
ROW = np.uint64(2**32 - 1)
_MARK = "\x1f"
_ROWS_AT_ONCE = 100_000


def hashed(terms: pl.Series) -> Terms:
    return np.asarray(terms.hash().to_numpy() & ~ROW)


def indexed_keys(blocking: Blocking) -> list[list[KeyPart]]:
    """The express key and the keys of the blocking rules, such that a run pairs the records that share one.

    A record's rarest word depends on the other records, so the whole value stands in for it.
    """
    keys = [blocking.express_key, *(one.key for one in blocking.passes if one.method != "nearest")]
    return [[KeyPart(field=one.field) if one.take == "rare_token" else one for one in key] for key in keys if key]


def key_entries(normalised: NormalisedRecords, keys: list[list[KeyPart]]) -> Terms:
    """The blocking keys of the records, each with its row."""
    joined = [
        pl.concat_str(pl.lit(str(at)), *map(pl.lit, key_parts(key, normalised)), separator=_MARK).alias(str(at))
        for at, key in enumerate(keys)
    ]
    if not joined:
        return np.zeros(0, np.uint64)
    rows = np.tile(np.arange(len(normalised)), len(keys))
    return _entries(pl.concat(pl.select(joined).get_columns()), rows, normalised.excluded)


def word_entries(normalised: NormalisedRecords) -> Terms:
    """The words of the records, and what all spellings of their numbers share, each with its row."""
    # Marked, so that a number's end does not count as another field's word.
    numbers = [
        _MARK + pl.lit(terms).str.replace_all(" ", f" {_MARK}", literal=True)
        for terms in number_terms(normalised).values()
    ]
    words = (pl.lit(normalised.text(name)) for name in normalised.fields)
    lists = pl.select(pl.concat_str(*words, *numbers, separator=" ", ignore_nulls=True).str.split(" ")).to_series()
    rows = np.repeat(np.arange(len(normalised)), lists.list.len().to_numpy())
    return _entries(lists.explode(), rows, normalised.excluded)


def _entries(terms: pl.Series, rows: Ints, excluded: Flags) -> Terms:
    kept = terms.ne_missing("").to_numpy() & terms.is_not_null().to_numpy() & ~excluded[rows]
    return np.asarray((hashed(terms) | rows.astype(np.uint64))[kept])


@dataclass(frozen=True)
class TermIndex:
    entries: Terms
    """In order, so that a term's rows stand together."""

    @classmethod
    def of(cls, normalised: NormalisedRecords, blocking: Blocking) -> "TermIndex":
        entries = np.concatenate([np.zeros(0, np.uint64), *_all_entries(normalised, blocking)])
        entries.sort()
        return cls(entries)

    def updated(self, now: Ints, arrived: Ints, normalised: NormalisedRecords, blocking: Blocking) -> "TermIndex":
        """The index after a change. `now` has each earlier record's row, and `normalised` all present records."""
        rows = now[(self.entries & ROW).view(np.int64)]
        new = TermIndex.of(normalised.subset(arrived), blocking).entries
        new = new & ~ROW | arrived[(new & ROW).view(np.int64)].astype(np.uint64)
        # Records keep their order, so both parts are sorted already, which the stable sort makes use of.
        entries = np.append((self.entries & ~ROW | rows.astype(np.uint64))[rows != ABSENT], new)
        entries.sort(kind="stable")
        return TermIndex(entries)

    def spans(self, terms: Terms) -> tuple[Ints, Ints]:
        """Where each term's entries start, and how many there are."""
        starts = np.searchsorted(self.entries, terms)
        counts = np.zeros(len(terms), np.int64)
        if len(self.entries):
            known = np.flatnonzero(self.entries[starts.clip(max=len(self.entries) - 1)] & ~ROW == terms)
            counts[known] = np.searchsorted(self.entries, terms[known] | ROW, "right") - starts[known]
        return starts, counts

    def rows(self, starts: Ints, counts: Ints) -> tuple[Ints, Ints]:
        """The rows in some spans, after the position of the span that each is in."""
        span, offset = expand_counts(counts)
        return span, (self.entries[starts[span] + offset] & ROW).view(np.int64)

    def holds(self, terms: Terms, rows: Ints) -> Flags:
        """By term and row, whether the record has the term."""
        wanted = terms[:, None] | rows.astype(np.uint64)
        if not len(self.entries):
            return np.zeros(wanted.shape, bool)
        return np.asarray(self.entries[np.searchsorted(self.entries, wanted).clip(max=len(self.entries) - 1)] == wanted)


def _all_entries(normalised: NormalisedRecords, blocking: Blocking) -> Iterator[Terms]:
    def of_part(start: int) -> Terms:
        part = NormalisedRecords(frame.slice(start, _ROWS_AT_ONCE), normalised.fields)
        return np.append(key_entries(part, keys), word_entries(part)) + np.uint64(start)

    frame, keys = normalised.frame, indexed_keys(blocking)
    return threaded(of_part, range(0, len(normalised), _ROWS_AT_ONCE), len(normalised))
