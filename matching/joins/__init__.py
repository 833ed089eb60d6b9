"""The fuzzy join of two tables."""

from matching.joins.columns import Fuzzy, threshold_unit
from matching.joins.fuzzy_join import Joined, join

__all__ = ["Fuzzy", "Joined", "join", "threshold_unit"]
