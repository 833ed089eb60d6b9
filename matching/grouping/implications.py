"""What labels say of a pair through other records: A = B and B = C make A = C, and A = B and B ≠ C make A ≠ C.

That holds whether or not B still exists.
"""

from collections import defaultdict

import polars as pl

from matching.grouping.components import Roots
from matching.grouping.labels import DISTINCT, MATCH, UNSURE, shortest_chain

Ends = tuple[int, int]
"""Two records, the lower first."""


class Implications:
    """The closure of the labels that have been added."""

    def __init__(self) -> None:
        self.same = Roots()
        self._matches: list[Ends] = []
        self._enemies: dict[int, dict[int, Ends]] = defaultdict(dict)

    def add(self, pair: Ends, label: str) -> None:
        one, other = map(self.same, pair)
        if label == DISTINCT:
            self._enemies[one][other] = self._enemies[other][one] = pair
        elif label == MATCH:
            self._matches.append(pair)
            if one != other:
                kept, gone = self.same.join(one, other)
                for enemy, apart in self._enemies.pop(gone, {}).items():
                    del self._enemies[enemy][gone]
                    self._enemies[enemy][kept] = self._enemies[kept][enemy] = apart

    def verdict(self, pair: Ends) -> str | None:
        one, other = map(self.same, pair)
        return MATCH if one == other else DISTINCT if other in self._enemies[one] else None

    def proof(self, pair: Ends) -> tuple[list[int], Ends | None]:
        """Why a pair has its `verdict`: the records on the way, and the link among them that is no match, if any."""
        left, right = pair
        if self.verdict(pair) == MATCH:
            return shortest_chain(self._matches, left, right), None
        apart = self._enemies[self.same(left)][self.same(right)]
        near, far = apart if self.same(apart[0]) == self.same(left) else apart[::-1]
        return shortest_chain(self._matches, left, near) + shortest_chain(self._matches, far, right), apart

    def between_lowest(self) -> list[tuple[int, int, str]]:
        """Labels that imply the same, each with the lowest record of a set of matches on its left."""
        members = {record for pair in self._matches for record in pair}
        matches = [(self.same(record), record, MATCH) for record in members if self.same(record) != record]
        apart = [(one, other, DISTINCT) for one, enemies in self._enemies.items() for other in enemies if one < other]
        return matches + apart


def binding_labels(labels: pl.DataFrame, size: int) -> pl.DataFrame:
    """The labels among `size` rows, and those that follow for them through records that are gone.

    A gone record has any number from `size` up. The labels must not contradict each other.
    """
    remains, through_gone = pl.col("right") < size, Implications()
    for left, right, label in labels.filter(~remains).select("left", "right", "label").iter_rows():
        through_gone.add((left, right), label)
    # A set's lowest record is one that remains, if any does.
    implied = pl.DataFrame(through_gone.between_lowest(), labels.select("left", "right", "label").schema, orient="row")
    # Nobody has compared these two, so the label binds and teaches nothing, as an audit label does.
    both = pl.concat([labels, implied.with_columns(origin=pl.lit("audit"))], how="diagonal").filter(remains)
    ordered = both.sort("left", "right", pl.col("label") == UNSURE, maintain_order=True)
    return ordered.unique(["left", "right"], keep="first", maintain_order=True)
