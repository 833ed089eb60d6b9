"""Group the records whose pairs do not simply agree: chains, rivals, vetoes and labels."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from matching.cluster.components import Roots
from matching.cluster.linkage import Entities, Linkage
from matching.cluster.settings import Clustering
from matching.model import points

CLEAR_LEAD = points(0.05)
"""A sparse record goes to the entity that it fits best only if that leads the next by more than this."""
_PARTS_TRIED = 20

Partners = dict[int, dict[int, int]]
"""For each record, those that it would merge with, and the scores."""


class Edge(NamedTuple):
    left: int
    right: int
    score: int
    unseen: str | None
    """For a pair that matches without being compared, why it does."""


@dataclass(frozen=True)
class Facts:
    """What grouping knows of each record, by row."""

    filled: dict[int, int]
    """One bit for each field that has a value."""
    twin: dict[int, int]
    """The first record with the same standardised values."""
    source: dict[int, int] | None
    """Given when linking."""


def cluster_non_cliques(
    edges: list[Edge], entities: Entities, facts: Facts, merge: int, grouping: Clustering
) -> set[tuple[int, int]]:
    """Join `entities` along the edges. Gives the pairs held back because a record fits two entities."""
    held = _tied(edges, entities, facts, merge) if facts.source else set()
    edges = [edge for edge in edges if edge[:2] not in held]
    node = _join_certain(edges, entities, facts, merge)
    between = [(node(left), node(right), score) for left, right, score, _ in edges if node(left) != node(right)]
    linkage = Linkage(entities, between, merge, grouping.support)
    partners = {} if facts.source else _partners(linkage)
    sparse = _sparse(partners, facts, entities)
    linkage.grow(without=sparse)
    rivals = {record: two for record in sparse if (two := _fits_two(record, sparse, partners, entities))}
    bridges = Counter(rivals.values())
    torn = {record for record, two in rivals.items() if not grouping.bridges or bridges[two] < grouping.bridges}
    for record in torn:
        for other in list(linkage.links[record]):
            if entities.of(other) != entities.of(record):
                linkage.cut(record, other)
    if sparse:
        linkage.grow()
    return held | {(left, right) for left, right, *_ in edges if node(left) in torn or node(right) in torn}


def _join_certain(edges: list[Edge], entities: Entities, facts: Facts, merge: int) -> Roots:
    """Join copies, records with one express key, and twins. Each such set then counts as one record."""
    node = Roots()

    def join(one: int, other: int) -> bool:
        if not entities.may_join(one, other):
            return False
        entities.join(one, other)
        if node(one) != node(other):
            node.join(one, other)
        return True

    # A star stands for all the pairs of its members, so those that its centre refuses still try each other.
    refused: dict[tuple[int, str], list[int]] = defaultdict(list)
    for left, right, _, unseen in edges:
        if unseen and not join(left, right) and not facts.source:
            parts = refused[left, unseen]
            if not any(join(part, right) for part in parts[:_PARTS_TRIED]):
                parts.append(right)
    for left, right, score, _ in edges:
        if score >= merge and facts.twin[left] == facts.twin[right]:
            join(left, right)
    return node


def _partners(linkage: Linkage) -> Partners:
    return {
        record: {other: score for other, (score, merges) in links.items() if merges}
        for record, links in linkage.links.items()
    }


def _sparse(partners: Partners, facts: Facts, entities: Entities) -> set[int]:
    """Records that would merge with two fuller ones, which would not merge with each other."""

    def rivals(record: int, one: int, other: int) -> bool:
        """A record that says as much as one of them joins two halves of a thing, unless they are kept apart."""
        fields = [facts.filled[row].bit_count() for row in (record, one, other)]
        return fields[0] < min(fields[1:]) or not entities.may_join(one, other)

    sparse = set()
    for record, scores in partners.items():
        lacks = {other: gap for other in scores if (gap := facts.filled[other] & ~facts.filled[record])}
        if any(
            gap & lacks[rival] and rivals(record, one, rival)
            for one, gap in lacks.items()
            for rival in lacks.keys() - partners[one].keys() - {one}
        ):
            sparse.add(record)
    return sparse


def _fits_two(record: int, sparse: set[int], partners: Partners, entities: Entities) -> frozenset[int]:
    """The two entities that a record fits best, or none if one of them leads or they look like halves of one."""
    fits: dict[int, dict[int, int]] = defaultdict(dict)
    for other, score in partners[record].items():
        if other not in sparse and entities.may_join(record, other):
            fits[entities.of(other)][other] = score
    if len(fits) < 2:
        return frozenset()
    best = {entity: max(scores.values()) for entity, scores in fits.items()}
    first, second = sorted(best, key=lambda entity: (-best[entity], entity))[:2]
    halves = entities.may_join(first, second) and any(partners[one].keys() & fits[second] for one in fits[first])
    return frozenset([] if halves or best[first] - best[second] > CLEAR_LEAD else [first, second])


def _tied(edges: list[Edge], entities: Entities, facts: Facts, merge: int) -> set[tuple[int, int]]:
    """When linking, the pairs of a record that has two different best partners in one source."""
    assert facts.source
    ends = [
        ((record, facts.source[partner]), partner, (bool(edge.unseen), edge.score, twins), edge)
        for edge in edges
        if edge.score >= merge and entities.may_join(edge.left, edge.right)
        for twins in [facts.twin[edge.left] == facts.twin[edge.right]]
        for record, partner in (edge[:2], edge[1::-1])
    ]
    best: dict[tuple[int, int], tuple[bool, int, bool]] = {}
    for choice, _, rank, _ in ends:
        best[choice] = max(best.get(choice, rank), rank)
    rivals = defaultdict(set)
    for choice, partner, rank, _ in ends:
        if rank == best[choice] == best[partner, facts.source[choice[0]]]:
            rivals[choice].add(facts.twin[partner])
    return {edge[:2] for choice, _, _, edge in ends if len(rivals[choice]) > 1}
