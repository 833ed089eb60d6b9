"""Sets of pairs that can be counted, sliced and tested for a pair without being listed."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from matching.core import Flags, Ints, expand_counts, in_sorted, pair_codes, pair_rows


@dataclass(frozen=True)
class Neighbours:
    """A pair set held as an order of records, each paired with the `reach` records after it. No record repeats."""

    order: Ints
    reach: Ints

    def __len__(self) -> int:
        return int(self._before[-1])

    def slice(self, start: int, stop: int) -> tuple[Ints, Ints]:
        first, last = self._places(start, stop)
        counts = np.diff(self._before[first : last + 1].clip(start, stop))
        # The pair numbered n joins a place with the one that is n - before + 1 further on.
        partners = np.repeat(np.arange(first, last) + 1 - self._before[first:last], counts) + np.arange(start, stop)
        one, other = np.repeat(self.order[first:last], counts), self.order.take(partners)
        return np.minimum(one, other), np.maximum(one, other)

    def rows_in(self, start: int, stop: int) -> Ints:
        """The records of a slice, and perhaps a few more."""
        first, last = self._places(start, stop)
        return self.order[first : last + self.reach[last - 1]] if start < stop else self.order[:0]

    def holds(self, left: Ints, right: Ints) -> Flags:
        if not len(self.order):
            return np.zeros(len(left), dtype=bool)
        one, other = self._position.take(left, mode="clip"), self._position.take(right, mode="clip")
        first = np.minimum(one, other)
        return np.asarray((first >= 0) & (np.abs(one - other) <= self.reach[first]))

    def count_across(self, sources: Ints) -> int:
        """How many pairs have records of different sources."""
        places = np.argsort(sources[self.order], kind="stable")
        codes = pair_codes(sources[self.order][places], places)
        within = np.searchsorted(codes, codes + self.reach[places], "right") - np.arange(len(codes)) - 1
        return len(self) - int(within.sum())

    def of_records(self, chosen: Flags) -> tuple[Ints, Ints]:
        """The pairs that have a chosen record."""
        return self._around(chosen[self.order], chosen[self.order])

    def beyond(self, other: "PairSet", rows: Ints) -> tuple[Ints, Ints]:
        """Every pair that `other` lacks, and perhaps a few more. `rows` has each record's row in `other`, or -1."""
        if not isinstance(other, Neighbours) or not len(other.order):
            return self.slice(0, len(self))
        there = np.where(rows[self.order] < 0, -1, other._position.take(rows[self.order], mode="clip"))
        absent = there < 0
        known = np.flatnonzero(~absent)
        there, last = there[known], np.cumsum(~absent)[known + self.reach[known]] - 1
        # A record's pairs are all there if those that it reaches come in the same order there, and within its reach.
        turns = np.cumsum(np.diff(there, prepend=-1) < 0)
        doubtful = absent.copy()
        doubtful[known] = (turns[last] != turns) | (there[last] - there > other.reach[there])
        return self._around(doubtful, absent)

    def to_frame(self) -> pl.DataFrame:
        return pl.DataFrame({"order": self.order, "reach": self.reach})

    def _places(self, start: int, stop: int) -> tuple[int, int]:
        return int(np.searchsorted(self._before, start, "right")) - 1, int(np.searchsorted(self._before, stop))

    def _around(self, forwards: Flags, backwards: Flags) -> tuple[Ints, Ints]:
        """The pairs that start at some places in the order, and those that end at some."""
        starts, ends = np.flatnonzero(forwards), np.flatnonzero(backwards)
        owner, offset = expand_counts(self.reach[starts])
        # No record reaches less far than the one before it.
        reached, back = expand_counts(ends - np.searchsorted(np.arange(len(self.reach)) + self.reach, ends))
        one = self.order[np.concatenate([starts[owner], ends[reached] - back - 1])]
        other = self.order[np.concatenate([starts[owner] + offset + 1, ends[reached]])]
        return np.minimum(one, other), np.maximum(one, other)

    @cached_property
    def _before(self) -> Ints:
        return np.concatenate([[0], np.cumsum(self.reach)])

    @cached_property
    def _position(self) -> Ints:
        position = np.full(self.order.max() + 2, -1, np.int32)
        position[self.order] = np.arange(len(self.order))
        return position


@dataclass(frozen=True)
class ListedPairs:
    """A pair set held as a sorted array of pair codes."""

    codes: Ints

    @classmethod
    def of(cls, one: Ints, other: Ints) -> "ListedPairs":
        differ = one != other
        codes = pair_codes(np.minimum(one, other)[differ], np.maximum(one, other)[differ])
        return cls(pl.Series(codes).unique().sort().to_numpy())

    def __len__(self) -> int:
        return len(self.codes)

    def slice(self, start: int, stop: int) -> tuple[Ints, Ints]:
        return pair_rows(self.codes[start:stop])

    def rows_in(self, start: int, stop: int) -> Ints:
        return np.concatenate(self.slice(start, stop))

    def holds(self, left: Ints, right: Ints) -> Flags:
        return in_sorted(pair_codes(left, right), self.codes)

    def count_across(self, sources: Ints) -> int:
        left, right = pair_rows(self.codes)
        return int((sources[left] != sources[right]).sum())

    def of_records(self, chosen: Flags) -> tuple[Ints, Ints]:
        left, right = pair_rows(self.codes)
        return pair_rows(self.codes[chosen[left] | chosen[right]])

    def beyond(self, other: "PairSet", rows: Ints) -> tuple[Ints, Ints]:
        left, right = (rows[side] for side in pair_rows(self.codes))
        return pair_rows(self.codes[(left < 0) | (right < 0) | ~other.holds(left, right)])

    def to_frame(self) -> pl.DataFrame:
        return pl.DataFrame({"codes": self.codes})


PairSet = Neighbours | ListedPairs


def pair_set(frame: pl.DataFrame) -> PairSet:
    """Rebuild a pair set from the frame that its `to_frame` gave."""
    arrays = [column.to_numpy() for column in frame]
    return ListedPairs(*arrays) if "codes" in frame.columns else Neighbours(*arrays)
