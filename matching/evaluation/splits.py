"""Split labelled pairs into parts that share no entity, so that no model is tested on what it was trained on."""

from collections.abc import Sequence

import numpy as np

from matching.cluster import connected_components
from matching.core import Ints

LEFT_OUT = -1
_KEPT_WHOLE = 0.5
"""A connected component no larger than this share of the smallest part is never cut."""


def split_pairs(left: Ints, right: Ints, shares: Sequence[float], seed: int) -> Ints:
    """Assign each pair of entities, which are numbered from 0, to a part. `shares` are the parts' sizes.

    The connected components are laid end to end in a seeded order, and the line is cut at the shares. Only a cut
    through a large component has pairs across it, and those are `LEFT_OUT`.
    """
    if not len(left):
        return np.zeros(0, np.int64)
    size, wanted = int(max(left.max(), right.max())) + 1, np.array(shares) / sum(shares)
    component = connected_components(size, left, right)
    # Unlike NumPy's newer generators, this one gives the same numbers in every version.
    lots = np.random.RandomState(seed).permutation(size)
    weight = np.bincount(np.append(left, right), minlength=size) / (2 * len(left))
    order = np.lexsort((lots, _walk_order(left, right, component, lots), lots[component]))
    place = (np.cumsum(weight[order]) - weight[order] / 2)[np.argsort(order)]

    component_weight = np.bincount(component, weight)[component]
    middle = np.bincount(component, weight * place)[component] / np.maximum(component_weight, 1e-18)
    is_small = component_weight <= max(_KEPT_WHOLE * wanted[wanted > 0].min(), 1.5 / len(left))
    part = np.searchsorted(np.cumsum(wanted)[:-1], np.where(is_small, middle, place), "right")
    return np.where(part[left] == part[right], part[left], LEFT_OUT)


def _walk_order(left: Ints, right: Ints, component: Ints, lots: Ints) -> Ints:
    """Each entity's place in a depth-first walk, so that neighbours tend to fall on one side of a cut."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import depth_first_order

    size = len(component)
    by_lot = np.argsort(lots)
    starts = by_lot[np.unique(component[by_lot], return_index=True)[1]]
    # One more node, joined to an entity of each component, lets one walk cover them all.
    ends = np.append(left, np.full(len(starts), size)), np.append(right, starts)
    graph = csr_array((np.ones(len(ends[0])), ends), shape=(size + 1, size + 1))
    return np.argsort(depth_first_order(graph, size, directed=False, return_predecessors=False))[:size]
