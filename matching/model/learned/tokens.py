"""Values as sparse vectors of tokens, the rare ones weighing most."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from matching.compare import dot_products, gram_counts
from matching.core import Floats, Ints
from matching.normalise import Column

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix


class Tokens:
    """Sets of tokens weighted by inverse frequency, one for each row of `counts`."""

    def __init__(self, counts: "csr_matrix[Any]") -> None:
        # A token weighs the same wherever it is, so a byte says all that a cell need say.
        self._held = type(counts)((counts.data != 0, counts.indices, counts.indptr), shape=counts.shape)
        term_frequency = sum(
            np.bincount(some, minlength=counts.shape[1]) for some in np.array_split(counts.indices, 16)
        )
        self._weights = np.log((1 + counts.shape[0]) / (0.5 + term_frequency)) ** 2
        every = np.arange(counts.shape[0])
        self._squares = np.concatenate([self._held[some] @ self._weights for some in np.array_split(every, 16)])

    def overlap(self, left: Ints, right: Ints) -> tuple[Floats, Floats]:
        """The cosine, and how much of the lesser vector is in the other. NaN where either has no token."""
        shared = dot_products(self._held, left, right, self._weights)
        one, other = self._squares[left], self._squares[right]
        with np.errstate(invalid="ignore"):
            return shared / np.sqrt(one * other), shared / np.minimum(one, other)


def letter_runs(values: pl.Series) -> Tokens:
    """The values' character trigrams, ignoring spaces, since `ab 12` and `ab12` are written for the same thing."""
    return Tokens(gram_counts(values.str.replace_all(" ", "", literal=True), 3))


def listed(lists: Iterable[pl.Series], owners: Sequence[Ints]) -> Tokens:
    """A set of tokens for each record, pooled from several columns of token lists.

    For each column, `owners` has the position of each record's list in it, or MISSING.
    """
    from scipy.sparse import csr_matrix

    # Each is numbered by itself first, so that only one is in memory as text.
    numbered = [(Column.of(one.explode().drop_nulls()), one.list.len().to_numpy()) for one in lists]
    shared = Column.of(pl.concat(tokens.values for tokens, _ in numbered))
    width, start = max(len(shared.values), 1), 0
    counts = csr_matrix((len(owners[0]), width)).astype(np.bool_)
    for owner in owners:
        tokens, sizes = numbered.pop(0)
        # The empty row at the end is the one that a missing value points to.
        ends = np.concatenate([[0], np.cumsum(sizes, dtype=np.int64), [len(tokens.codes)]])
        held = (np.ones(len(tokens.codes), np.bool_), shared.codes[start:].take(tokens.codes), ends)
        counts = counts + csr_matrix(held, shape=(len(sizes) + 1, width))[owner]
        start += len(tokens.values)
    counts.sum_duplicates()
    return Tokens(counts)
