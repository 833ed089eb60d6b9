"""Labels as must-link and cannot-link constraints on clusters, and what they imply.

A = B and B = C make A = C, and A = B and B ≠ C make A ≠ C. That holds whether or not B still exists.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable

import numpy as np
import polars as pl

from matching.cluster.components import Roots, connected_components
from matching.core import InputError, Ints, pair_ends

MATCH, DISTINCT, UNSURE = "match", "distinct", "unsure"
SETTLED_SAME, SETTLED_DIFFERENT = SETTLED = "settled same", "settled different"
"""What a pattern says of a pair that has no label. Only clustering and the queue take these among the labels."""
LABEL_COLUMNS = pl.Schema({"left": pl.Int64(), "right": pl.Int64(), "label": pl.String(), "origin": pl.String()})
"""Labels by row number, with left below right."""
Ends = tuple[int, int]
"""Two records, the lower first."""


def no_labels() -> pl.DataFrame:
    return pl.DataFrame(schema=LABEL_COLUMNS)


def answers_among(labels: pl.DataFrame) -> pl.DataFrame:
    """The labels without the pairs that are only settled."""
    return labels.filter(~pl.col("label").is_in(SETTLED))


def pairs_labelled(labels: pl.DataFrame, label: str) -> tuple[Ints, Ints]:
    """The left and right rows of the pairs that have this label."""
    chosen = labels.filter(pl.col("label") == label)
    return pair_ends(chosen)


def refuse_contradictions(labels: pl.DataFrame, size: int, name: Callable[[int], str]) -> None:
    """Raise an InputError if a chain of matches joins two records that are labelled distinct."""
    matches = pairs_labelled(labels, MATCH)
    same, (left, right) = connected_components(size, *matches), pairs_labelled(labels, DISTINCT)
    for at in np.flatnonzero(same[left] == same[right]):
        chain = _shortest_chain(zip(*(side.tolist() for side in matches), strict=True), int(left[at]), int(right[at]))
        raise InputError(
            f"The labels contradict each other: {' = '.join(map(name, chain))}, "
            f"yet {name(chain[0])} and {name(chain[-1])} are labelled distinct."
        )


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


class Implications:
    """The transitive closure of the labels that have been added."""

    def __init__(self) -> None:
        self.same = Roots()
        self._matches: list[Ends] = []
        self._cannot_link: dict[int, dict[int, Ends]] = defaultdict(dict)

    def add(self, pair: Ends, label: str) -> None:
        one, other = map(self.same, pair)
        if label == DISTINCT:
            self._cannot_link[one][other] = self._cannot_link[other][one] = pair
        elif label == MATCH:
            self._matches.append(pair)
            if one != other:
                kept, gone = self.same.join(one, other)
                for opposite, apart in self._cannot_link.pop(gone, {}).items():
                    del self._cannot_link[opposite][gone]
                    self._cannot_link[opposite][kept] = self._cannot_link[kept][opposite] = apart

    def verdict(self, pair: Ends) -> str | None:
        """MATCH or DISTINCT if the labels imply it of the pair, and otherwise None."""
        one, other = map(self.same, pair)
        return MATCH if one == other else DISTINCT if other in self._cannot_link[one] else None

    def proof(self, pair: Ends) -> tuple[list[int], Ends | None]:
        """Why a pair has its `verdict`: the records on the way, and the link among them that is no match, if any."""
        left, right = pair
        if self.verdict(pair) == MATCH:
            return _shortest_chain(self._matches, left, right), None
        apart = self._cannot_link[self.same(left)][self.same(right)]
        near, far = apart if self.same(apart[0]) == self.same(left) else apart[::-1]
        return _shortest_chain(self._matches, left, near) + _shortest_chain(self._matches, far, right), apart

    def between_lowest(self) -> list[tuple[int, int, str]]:
        """An equivalent set of labels, each with the lowest record of a set of matches on its left."""
        members = {record for pair in self._matches for record in pair}
        matches = [(self.same(record), record, MATCH) for record in members if self.same(record) != record]
        apart = [(one, other, DISTINCT) for one, others in self._cannot_link.items() for other in others if one < other]
        return matches + apart


def _shortest_chain(matches: Iterable[tuple[int, int]], start: int, end: int) -> list[int]:
    """The fewest matches that lead from one record to another, as the records on the way. Empty if none do."""
    neighbours = defaultdict(list)
    for one, other in matches:
        neighbours[one].append(other)
        neighbours[other].append(one)
    towards_end, queue = {end: end}, deque([end])
    while queue and start not in towards_end:
        at = queue.popleft()
        for reached in sorted(set(neighbours[at]) - towards_end.keys()):
            towards_end[reached] = at
            queue.append(reached)
    chain = [start] if start in towards_end else []
    while chain and chain[-1] != end:
        chain.append(towards_end[chain[-1]])
    return chain
