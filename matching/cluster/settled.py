"""Join clusters along the pairs that a pattern has settled as the same.

Nobody has looked at such a pair, so it gives way to every label and veto, and to pairs that are settled as different.
"""

import numpy as np
import polars as pl

from matching.cluster.components import connected_components
from matching.cluster.linkage import Entities
from matching.core import Flags, Ints, pair_ends
from matching.model import Linking, Vetoes


def best_between(pairs: pl.DataFrame, cluster: Ints) -> pl.DataFrame:
    """For any two clusters `one` and `other`, the best of these pairs between them, best first."""
    best = pairs.hstack(between(*pair_ends(pairs), cluster)).filter(pl.col("one") != pl.col("other"))
    return best.sort(-pl.col("score"), "left", "right").unique(["one", "other"], keep="first", maintain_order=True)


def between(left: Ints, right: Ints, cluster: Ints) -> pl.DataFrame:
    one, other = cluster[left], cluster[right]
    return pl.DataFrame({"one": np.minimum(one, other), "other": np.maximum(one, other)})


def join_settled(
    cluster: Ints,
    same: pl.DataFrame,
    apart: tuple[Ints, Ints],
    vetoes: Vetoes,
    linking: Linking | None,
    largest: int | None,
) -> tuple[Ints, pl.DataFrame]:
    """The clusters once the pairs `same` have joined them, best first, and those pairs that now lie inside one.

    `apart` are the pairs of rows that must not come together.
    """
    same = same.filter(cluster[same["left"]] != cluster[same["right"]])
    same = same.sort(-pl.col("score").fill_null(0), "left", "right")
    left, right = (cluster[side] for side in pair_ends(same))
    joined = connected_components(len(cluster), left, right)[cluster]
    # Most chains meet no obstacle, and are clusters as they stand.
    is_checked: Flags = np.zeros(len(cluster), bool)
    is_checked[joined[apart[0]][joined[apart[0]] == joined[apart[1]]]] = True
    is_checked |= bool(vetoes.comparers or linking or largest)
    is_checked &= np.bincount(joined[left], minlength=len(cluster)) > 0
    rows, checked = np.flatnonzero(is_checked[joined]), is_checked[joined[left]]

    entities, size = Entities(rows, vetoes, linking), np.bincount(cluster, minlength=len(cluster))
    for row in rows.tolist():
        entities.join(row, int(cluster[row]))
    inside = is_checked[joined[apart[0]]] & (joined[apart[0]] == joined[apart[1]])
    for one, other in zip(apart[0][inside].tolist(), apart[1][inside].tolist(), strict=True):
        entities.keep_apart(one, other)
    for ends in zip(left[checked].tolist(), right[checked].tolist(), strict=True):
        one, other = map(entities.of, ends)
        if one != other and size[one] + size[other] <= (largest or len(cluster)) and entities.may_join(one, other):
            entities.join(one, other)
            size[min(one, other)] = size[one] + size[other]
    joined[rows] = [entities.of(row) for row in rows.tolist()]
    return joined, same.filter(joined[left] == joined[right])
