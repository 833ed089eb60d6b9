"""Join two tables on columns that need only be alike."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from matching.core import Floats, InputError, Ints, batch_slices, expand_counts, pair_codes
from matching.io import Formats, Table, write_files
from matching.joins.columns import Fuzzy, FuzzyColumn, exact_keys
from matching.model import PAIRS_IN_A_CHUNK
from matching.normalise import Column
from matching.results import side_by_side

MAX_COMPARISONS = 2_500_000_000
MAX_MATCHES = 20_000_000


@dataclass(frozen=True)
class Joined:
    """What `join` gives. Every left row is in exactly one of the three tables."""

    unique: pl.DataFrame
    """Rows matched one to one."""
    multi: pl.DataFrame
    """The other matched rows, each left row's best match first."""
    unmatched: pl.DataFrame
    """Left rows without a partner."""

    def write(self, folder: str | Path, keep: Iterable[Path] = ()) -> None:
        """Write the three tables as CSV, unless that would replace one of `keep`."""
        write_files(Path(folder), {f"{name}.csv": frame for name, frame in vars(self).items()}, keep)


def join(
    left: pl.DataFrame | Table,
    right: pl.DataFrame | Table,
    fuzzy: Sequence[Fuzzy] = (),
    exact: Sequence[str | tuple[str, str]] = (),
    *,
    best: bool = False,
    prefix: str = "",
    score_column: str = "score",
    formats: Formats | None = None,
    warn: Callable[[str], object] = str,
) -> Joined:
    """Pair the rows of two tables that are equal in the `exact` columns and close in the `fuzzy` ones.

    An exact column is one name for both sides, or the two names. A blank matches nothing. With `best`, `multi`
    keeps only each left row's best match. The right columns take `prefix`, and then `right.` if they clash.
    `warn` is told of each column that holds values which its method cannot read.
    """
    one, other = (t if isinstance(t, Table) else Table.of(name, t) for name, t in (("left", left), ("right", right)))
    if not fuzzy and not exact:
        raise InputError("A join needs at least one fuzzy or exact column.")
    keys = exact_keys([(names, names) if isinstance(names, str) else names for names in exact], one, other)
    columns = [FuzzyColumn(column, one, other, formats or Formats()) for column in fuzzy]
    for warning in (warning for column in columns for warning in column.warnings):
        warn(warning)
    lefts = one.values.height
    matches = _matches(keys, columns, lefts)
    scores = matches.columns[2:]
    ranks = [pl.col(name) * (1 if column.is_distance else -1) for name, column in zip(scores, columns, strict=True)]
    whole = [name for name, column in zip(scores, columns, strict=True) if column.counts]
    matches = matches.sort("left", *ranks, "right").cast(dict.fromkeys(whole, pl.Int64))
    alone = pl.col("left").is_unique() & pl.col("right").is_unique()
    several = matches.filter(~alone)
    others = other.values.rename(lambda name: prefix + name)
    titles = [score_column if at == 0 else f"{score_column}_{at + 1}" for at in range(len(scores))]

    def rows(chosen: pl.DataFrame) -> pl.DataFrame:
        joined = side_by_side(one.values[chosen["left"]], others[chosen["right"] - lefts], "right.")
        measured = chosen.select(scores).rename(dict(zip(scores, titles, strict=True)))
        return side_by_side(joined, measured, "join.") if scores else joined

    return Joined(
        rows(matches.filter(alone)),
        rows(several.filter(pl.col("left").is_first_distinct()) if best else several),
        one.values.filter(np.bincount(matches["left"], minlength=lefts) == 0),
    )


def _matches(keys: list[pl.Series], columns: list[FuzzyColumn], lefts: int) -> pl.DataFrame:
    def compare(left: Ints, right: Ints) -> pl.DataFrame:
        measures: list[Floats] = []
        for column in columns:
            measured, meets = column.compare(left, right)
            left, right, measures = left[meets], right[meets], [known[meets] for known in (*measures, measured)]
        return pl.DataFrame({"left": left, "right": right} | {str(at): found for at, found in enumerate(measures)})

    found, total = [compare(*np.zeros((2, 0), dtype=np.int64))], 0
    for left, right in _candidate_pairs(keys, columns, lefts):
        found.append(compare(left, right))
        if (total := total + found[-1].height) > MAX_MATCHES:
            raise InputError(f"The join gives over {MAX_MATCHES:,} rows. Tighten the threshold or add an exact column.")
    return pl.concat(found)


def _candidate_pairs(keys: list[pl.Series], fuzzy: Sequence[FuzzyColumn], lefts: int) -> Iterator[tuple[Ints, Ints]]:
    """Pair each left row with the right rows of its block, in batches.

    With a distance along a line, the block is sorted and only the stretch within that distance is taken.
    """
    block = _blocks([*keys, *(_bucket(column) for column in fuzzy)])
    rows = np.flatnonzero(block >= 0)
    left, right = rows[rows < lefts], rows[rows >= lefts]
    anywhere = (np.zeros(len(block)), 0.0)
    options = [_stretches(block, left, right, *line) for line in [*filter(None, map(_line, fuzzy))] or [anywhere]]
    order, start, count = min(options, key=lambda option: option[2].sum())
    if count.sum() > MAX_COMPARISONS:
        raise InputError(
            f"The join would compare {count.sum():,} pairs; the limit is {MAX_COMPARISONS:,}. Add an exact column."
        )
    for batch in batch_slices(count, PAIRS_IN_A_CHUNK):
        owner, offset = expand_counts(count[batch])
        yield left[batch][owner], order[start[batch][owner] + offset]


def _bucket(fuzzy: FuzzyColumn) -> pl.Series:
    """What matching rows must share. It is null for a row that can match nothing."""
    method, column = fuzzy.comparer.method, fuzzy.comparer.column
    if not (method.similarity or method.distance):
        return column.spread(column.values)
    if method.bucket and fuzzy.comparer.minimum != 0:
        return column.spread(method.bucket(column.values))
    readable = method.line(column.values) if method.line else column.values
    return column.spread(readable.is_not_null().cast(pl.Int8).replace(0, None))


def _blocks(keys: list[pl.Series]) -> Ints:
    block = np.zeros(len(keys[0]), dtype=np.int64)
    for key in keys:
        codes = Column.of(key).codes
        block = Column.of(pl.Series(pair_codes(block, codes)).set(pl.Series((block < 0) | (codes < 0)), None)).codes
    return block


def _line(fuzzy: FuzzyColumn) -> tuple[Floats, float] | None:
    comparer = fuzzy.comparer
    if comparer.method.line is None or comparer.limit is None:
        return None
    return comparer.column.spread(
        comparer.method.line(comparer.column.values).cast(pl.Float64)
    ).to_numpy(), comparer.limit


def _stretches(block: Ints, left: Ints, right: Ints, points: Floats, reach: float) -> tuple[Ints, Ints, Ints]:
    """The right rows in order, and for each left row where its stretch of them starts and how long it is."""
    distinct, rank = np.unique(points[right], return_inverse=True)
    places = pair_codes(block[right], rank)
    order = np.argsort(places, kind="stable")
    # A little wide, for rounding: the exact comparison follows.
    margin = reach + 1e-14 * (np.abs(points[left]) + reach)
    low, high = (
        np.searchsorted(distinct, points[left] - margin),
        np.searchsorted(distinct, points[left] + margin, "right"),
    )
    start, stop = (np.searchsorted(places[order], pair_codes(block[left], end)) for end in (low, high))
    return right[order], start, stop - start
