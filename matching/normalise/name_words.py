"""The words of many names as flat arrays, so that names are parsed without a loop over them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from matching.core import Flags, Ints


@dataclass(frozen=True)
class NameWords:
    """Every word of every name, in order. Masks and results have an item for each word, unless they say otherwise."""

    text: pl.Series
    owner: Ints
    """The position of the name that each word is of."""
    names: int

    @classmethod
    def of(cls, folded: pl.Series) -> "NameWords":
        split = folded.str.split(" ")
        owner = np.repeat(np.arange(len(folded), dtype=np.int32), split.list.len().to_numpy())
        return cls(split.explode().drop_nulls(), owner, len(folded))

    def only(self, mask: Flags) -> "NameWords":
        return NameWords(self.text.filter(mask), self.owner[mask], self.names)

    @cached_property
    def _bounds(self) -> Ints:
        return np.append(0, np.cumsum(np.bincount(self.owner, minlength=self.names))).astype(np.int32)

    @cached_property
    def _start(self) -> Ints:
        return self._bounds.take(self.owner)

    @cached_property
    def position(self) -> Ints:
        return np.arange(len(self.owner), dtype=np.int32) - self._start

    @cached_property
    def following(self) -> Ints:
        """How many words of its name come after each word."""
        return np.asarray(np.diff(self._bounds).take(self.owner) - 1 - self.position)

    def before(self, mask: Flags) -> Ints:
        """How many earlier words of the same name are in the mask."""
        if not mask.any():
            return np.zeros(len(mask), np.int32)
        total = np.cumsum(mask, dtype=np.int32) - mask
        return np.asarray(total - total.take(self._start))

    def after(self, mask: Flags) -> Ints:
        """How many later words of the same name are in the mask."""
        total = np.cumsum(mask, dtype=np.int32)
        return np.asarray(total.take(self._start + self.position + self.following) - total)

    def onward(self, mask: Flags) -> Flags:
        """The words from the first of their name that is in the mask."""
        return mask | (self.before(mask) > 0)

    def having(self, mask: Flags) -> Flags:
        """For each name, whether it has a word in the mask."""
        found = np.zeros(self.names, bool)
        found[self.owner[mask]] = True
        return found

    def beside(self, mask: Flags) -> Flags:
        """All the words of the names that have a word in the mask."""
        return self.having(mask).take(self.owner)

    def previous(self, mask: Flags) -> Flags:
        return np.asarray(np.roll(mask, 1) & (self.position > 0))

    def next(self, mask: Flags) -> Flags:
        return np.asarray(np.roll(mask, -1) & (self.following > 0))

    def joined(self, mask: Flags) -> pl.Series:
        """For each name, its words that are in the mask, or null if it has none."""
        owner, text = self.owner[mask], self.text.filter(mask)
        counts = np.bincount(owner, minlength=self.names)
        joined = text.gather(
            pl.Series(np.where(counts > 0, np.cumsum(counts) - counts, -1)).cast(pl.UInt32, strict=False)
        )
        if not (several := counts.take(owner) > 1).any():
            return joined
        words = pl.DataFrame({"owner": owner, "text": text}).filter(several)
        lists = words.set_sorted("owner").group_by("owner", maintain_order=True).agg("text")
        return joined.scatter(lists["owner"], lists["text"].list.join(" "))

    def after_marks(self, written: pl.Series, mark: str, fold: Callable[[pl.Series], pl.Series]) -> Flags:
        """The words that follow a mark of punctuation in the names as they were written, before `fold` removed it."""
        found, rows = np.zeros(len(self.owner), bool), written.str.contains(mark).arg_true()
        if not len(rows):
            return found
        split = written.gather(rows).str.replace_all(mark, "\n").str.split("\n")
        sizes, folded = split.list.len().cast(pl.Int64).to_numpy(), fold(split.explode())
        words = (folded.str.count_matches(" ", literal=True) + (folded != "")).cast(pl.Int64).to_numpy()
        earlier, first = np.cumsum(words) - words, np.cumsum(sizes) - sizes
        owner = np.repeat(rows.to_numpy(), sizes)
        at = np.delete(self._bounds[owner] + earlier - np.repeat(earlier[first], sizes), first)
        found[at[at < self._bounds[np.delete(owner, first) + 1]]] = True
        return found
