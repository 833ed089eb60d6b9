"""The array types of the engine, and the index arithmetic that stands in for loops over pairs."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

Ints = NDArray[np.signedinteger[Any]]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

_CHECKED_AT_ONCE = 200_000


def expand_counts(counts: Ints) -> tuple[Ints, Ints]:
    """For counts [2, 3], give the owner [0, 0, 1, 1, 1] and the offset [0, 1, 0, 1, 2] of every item."""
    owner = np.repeat(np.arange(len(counts)), counts)
    return owner, np.arange(len(owner)) - (np.cumsum(counts) - counts)[owner]


def batch_slices(costs: Ints, budget: int) -> Iterator[slice]:
    """Cut consecutive items into slices that each cost about `budget`."""
    batch = (np.cumsum(costs) - costs) // budget
    starts = np.flatnonzero(np.diff(batch, prepend=-1)).tolist()
    return map(slice, starts, [*starts[1:], len(costs)])


def pair_ends(pairs: pl.DataFrame) -> tuple[Ints, Ints]:
    """The `left` and `right` columns of a frame of pairs, as arrays of row numbers."""
    return pairs["left"].to_numpy(), pairs["right"].to_numpy()


def pair_codes(left: Ints, right: Ints) -> Ints:
    """One integer for each pair of row numbers, which sorts as the pairs do."""
    return (left.astype(np.int64) << 32) | right


def pair_rows(codes: Ints) -> tuple[Ints, Ints]:
    """The left and right row numbers that `pair_codes` packed into each code."""
    return codes >> 32, codes & 0xFFFFFFFF


def splitmix64(numbers: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """Hash numbers by the finishing steps of SplitMix64. Samples are drawn by it, so it must never change."""
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        numbers = numbers ^ (numbers >> np.uint64(shift))
        numbers *= np.uint64(factor)
    return numbers ^ (numbers >> np.uint64(31))


def in_sorted(codes: Ints, ordered: Ints) -> Flags:
    """Which codes occur in a sorted array."""
    if not len(ordered):
        return np.zeros(len(codes), dtype=bool)
    found: Flags = ordered[np.searchsorted(ordered, codes).clip(max=len(ordered) - 1)] == codes
    return found


def first_equal(values: pl.Series, seed: int = 0) -> Ints:
    """For each value, the position of the first that equals it. The values must not be null."""
    first = _first_of_hash(values.hash(seed).to_numpy())
    later, found = np.flatnonzero(first != np.arange(len(first))), [np.zeros(0, np.int64)]
    for at in range(0, len(later), _CHECKED_AT_ONCE):
        some = later[at : at + _CHECKED_AT_ONCE]
        found.append(some[(values.gather(first[some]) != values.gather(some)).to_numpy()])
    if len(clashes := np.concatenate(found)):
        first[clashes] = clashes[first_equal(values.gather(clashes), seed + 1)]
    return first


def _first_of_hash(hashes: NDArray[np.uint64]) -> Ints:
    """For each hash, the position of its first occurrence.

    It sorts the hashes, each with its position in its low bits, which is several times as fast as a hash table of text.
    """
    bits, first = np.uint64(len(hashes).bit_length()), np.arange(len(hashes))
    packed = hashes << bits
    packed |= first.view(np.uint64)
    packed.sort()
    repeats = np.flatnonzero((packed[1:] ^ packed[:-1]) < np.uint64(1) << bits) + 1
    packed &= (np.uint64(1) << bits) - np.uint64(1)
    order, starts = packed.view(np.int64), np.flatnonzero(np.diff(repeats, prepend=-1) != 1)
    first[order[repeats]] = np.repeat(order[repeats[starts] - 1], np.diff(starts, append=len(repeats)))
    return first
