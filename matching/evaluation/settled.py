"""The share of settled pairs that are right, from random draws in each of several settlements."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from matching.evaluation.bounds import at_least, at_most
from matching.evaluation.estimates import TWO_SIDED, Interval


class Audited(NamedTuple):
    """Some pairs, and the answers to those that were drawn from them at random. At least one is right or wrong."""

    pairs: int
    right: int
    wrong: int
    unsure: int = 0


def share_right(strata: Sequence[Audited]) -> Interval:
    """With its 95% interval, which an unsure answer widens."""
    sizes, right, wrong, unsure = np.array(strata, float).T
    draws, total = right + wrong + unsure, sizes.sum()
    value = (sizes * right / (right + wrong)).sum() / total
    low = 1 - at_most(sizes, draws, wrong + unsure).at(TWO_SIDED) / total
    high = 1 - at_least(sizes, draws, wrong).at(1 - TWO_SIDED) / total
    return Interval(*(round(float(end), 6) for end in (min(low, value), value, max(high, value))))
