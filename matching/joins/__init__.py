"""The fuzzy join of two tables."""

from matching.joins.columns import JOIN_METHODS, Fuzzy, threshold_unit
from matching.joins.fuzzy_join import Joined, join

__all__ = ["JOIN_METHODS", "Fuzzy", "Joined", "join", "threshold_unit"]
