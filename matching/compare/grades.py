"""How two records stand on one aspect of a field, such as the given name or the house number."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from matching.core import Ints
from matching.normalise import Column

Grades = NDArray[np.uint8]
Grader = Callable[[Ints, Ints], list[Grades]]
"""From pairs of rows that both have the field, to their grades on each of its type's aspects."""

UNSTATED = 0
"""One of the two says nothing of it."""
CONFLICT = 1
"""Each is a real value and they name different things: John and Joan, North and South, flat 2 and flat 7."""
UNLIKE = 2
"""They differ by more than a slip, and nothing more is known."""
SLIP = 3
"""A typing error would explain the difference."""
PARTIAL = 4
"""One says less than the other and does not contradict it, as an initial or a name that is cut short."""
VARIANT = 5
"""Another way of writing the same: a nickname, another spelling, an abbreviation."""
EQUAL = 6


def equal_or_conflict(column: Column, left: Ints, right: Ints) -> Grades:
    """Grade a column in which any difference is a conflict."""
    grades = np.where(column.codes[left] == column.codes[right], EQUAL, CONFLICT).astype(np.uint8)
    return grades * (column.present[left] & column.present[right])
