"""Apply vetoes: comparisons that keep two records apart when both have a value and the values differ."""

from collections.abc import Sequence

import numpy as np

from matching.compare import Comparer
from matching.core import Flags, Ints
from matching.model.settings import Veto
from matching.normalise import NormalisedRecords

NO_VETO = -1


class Vetoes:
    def __init__(self, vetoes: Sequence[Veto], normalised: NormalisedRecords) -> None:
        self.comparers = [Comparer(veto, normalised) for veto in vetoes]

    def first(self, left: Ints, right: Ints) -> Ints:
        """For pairs of records, the position of the first veto that holds them apart, or NO_VETO."""
        found = np.full(len(left), NO_VETO)
        for index, comparer in enumerate(self.comparers):
            column = comparer.column
            both = np.flatnonzero(column.present[left] & column.present[right] & (found == NO_VETO))
            found[both[self.conflict(index, column.codes[left[both]], column.codes[right[both]])]] = index
        return found

    def conflict(self, index: int, left: Ints, right: Ints) -> Flags:
        """For pairs of values, whether one veto holds them apart."""
        comparer = self.comparers[index]
        return ~comparer.meets(comparer.similarity(left, right))
