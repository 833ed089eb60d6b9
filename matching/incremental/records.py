"""Put the records that arrive among those that stay, and map the old row numbers to the new."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from matching import pipeline
from matching.core import Flags, InputError, Ints, in_sorted, pair_codes, pair_ends
from matching.io import Records
from matching.normalise import NormalisedRecords
from matching.pipeline import Prepared

ABSENT = -1


@dataclass(frozen=True)
class Change:
    """The records that leave and those that arrive. A changed record does both."""

    leaving: Flags
    """By row of the earlier run."""
    arriving: Records
    """In the earlier run's columns."""


def merged_records(earlier: Records, change: Change) -> tuple[Records, Ints]:
    """The records as they are now, and the place of each among the earlier ones followed by those that arrive."""
    ids = pl.concat([earlier.ids, change.arriving.ids])
    present = np.flatnonzero(np.append(~change.leaving, np.ones(len(change.arriving), dtype=bool)))
    names = ids.select("source", "source_key")[present]
    order = present[names.select(pl.arg_sort_by("source", pl.col("source_key").str.len_bytes(), "source_key"))[:, 0]]
    records = Records(ids[order], pl.concat([earlier.values, change.arriving.values])[order])
    _refuse_repeats(records)
    return records, order


def merged_normalised(earlier: Prepared, records: Records, change: Change, order: Ints) -> NormalisedRecords:
    """The normalised records after a change. Only those that arrive are normalised afresh."""
    frames = [earlier.normalised.frame]
    if len(change.arriving):
        frames.append(pipeline.normalised_by(change.arriving, earlier.rules).normalised.frame)
    sources = records.ids["source"].rle_id().cast(pl.Int64).rename(".source")
    return NormalisedRecords(pl.concat(frames)[order].with_columns(sources), earlier.normalised.fields)


def earlier_rows(order: Ints, earlier: Records) -> Ints:
    return np.where(order < len(earlier), order, ABSENT)


def prepared_subset(prepared: Prepared, chosen: Flags) -> Prepared:
    rows, records, normalised = np.flatnonzero(chosen), prepared.records, prepared.normalised
    part = Records(records.ids[rows], records.values[rows])
    return Prepared(prepared.rules, part, NormalisedRecords(normalised.frame[rows], normalised.fields))


def subset_rows(chosen: Flags) -> Ints:
    """Each record's row among the chosen ones."""
    return np.where(chosen, np.cumsum(chosen) - 1, ABSENT)


def inverse_rows(rows: Ints, size: int) -> Ints:
    """Invert a mapping of row numbers, for a target set of `size` records."""
    back = np.full(size, ABSENT)
    back[rows[rows != ABSENT]] = np.flatnonzero(rows != ABSENT)
    return back


def renumbered(frame: pl.DataFrame, rows: Ints, columns: tuple[str, ...] = ("left", "right")) -> pl.DataFrame:
    """Replace the row numbers in some columns, dropping the lines that name an absent record.

    Both sets of records are in the same order, so a pair's left record stays left.
    """
    frame = frame.with_columns(pl.Series(name, rows[frame[name].to_numpy()]) for name in columns)
    return frame.filter(pl.col(name) != ABSENT for name in columns)


def is_among(pairs: pl.DataFrame, codes: Ints) -> Flags:
    return in_sorted(pair_codes(*pair_ends(pairs)), codes)


def in_order(*frames: pl.DataFrame) -> pl.DataFrame:
    pairs = pl.concat(frames, how="diagonal")
    # The stable sort makes use of the runs that are in order already.
    return pairs[np.argsort(pair_codes(*pair_ends(pairs)), kind="stable")]


def _refuse_repeats(records: Records) -> None:
    name = pl.col("source", "source_key")
    for row in records.ids.select(pl.all_horizontal(name == name.shift())).to_series().arg_true().head(1):
        first, second = (records.ids.row(at, named=True) for at in (row - 1, row))
        raise InputError(
            f"The key {first['source_key']!r} of source {first['source']!r} is in both {first['table']} "
            f"and {second['table']}."
        )
