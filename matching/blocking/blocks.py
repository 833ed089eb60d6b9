"""Blocks of records that share a key, and what is reported of them."""

from dataclasses import dataclass, field

import numpy as np
import polars as pl

from matching.blocking.keys import display_key
from matching.blocking.pair_sets import Neighbours, PairSet
from matching.core import first_equal, pair_codes, pair_rows
from matching.normalise import NormalisedRecords

BLOCKS_REPORTED = 10


@dataclass(frozen=True)
class Block:
    """One block, as reports show it."""

    key: str
    records: int
    pairs: int
    """The number of pairs in the whole block, before any limit."""
    oversized: bool


@dataclass(frozen=True)
class FoundPairs:
    """The pairs that one blocking rule finds, with the figures for its report."""

    pairs: PairSet
    keyed: int
    """How many records have a key."""
    largest: list[Block] = field(default_factory=list)
    """The largest blocks, and every oversized one."""


def sized_blocks(entries: pl.DataFrame) -> pl.DataFrame:
    """Sort entries (row, key) into blocks, adding `block` and its `size`. Blocks of one record are dropped."""
    first = first_equal(entries["key"])
    sizes = np.bincount(first)
    shared = np.flatnonzero(sizes[first] > 1)
    block, at = pair_rows(np.sort(pair_codes(first[shared], shared)))
    return entries[at].with_columns(block=block, size=sizes[block])


def within_blocks(entries: pl.DataFrame, normalised: NormalisedRecords, max_block: int, window: int) -> Neighbours:
    """All pairs in each block. In an oversized one, records are sorted by their values and paired in a window."""
    order, size, block = (entries[name].to_numpy() for name in ("row", "size", "block"))
    if len(large := np.flatnonzero(size > max_block)):
        crowded, order = entries[large], order.copy()
        fields = {str(at): normalised.text(name, order[large]) for at, name in enumerate(normalised.fields)}
        values = pl.DataFrame(fields).to_struct("values")
        order[large] = crowded.with_columns(values).sort("block", "values", "row")["row"]
    starts = np.flatnonzero(np.diff(block, prepend=-1))
    after = np.repeat(starts, size[starts]) + size - np.arange(len(size)) - 1
    return Neighbours(order, np.where(size > max_block, np.minimum(after, window), after))


def largest_blocks(entries: pl.DataFrame, max_block: int) -> list[Block]:
    blocks = entries.filter(pl.col("block").ne_missing(pl.col("block").shift()))
    count = max(BLOCKS_REPORTED, int((blocks["size"] > max_block).sum()))
    largest = blocks.top_k(count, by=["size", "key"], reverse=[False, True])
    return [
        Block(display_key(key), size, size * (size - 1) // 2, size > max_block)
        for key, size in largest.sort("size", "key", descending=[True, False]).select("key", "size").iter_rows()
    ]
