"""Invented people, companies, addresses and products whose duplicates are known, to train the starting model on."""

from benchmarks.invented.sets import InventedSet, invented_sets

__all__ = ["InventedSet", "invented_sets"]
