"""Groups from the pairs of the merge and review bands, the labels and the vetoes.

No other pair is read, and ties break on row order. Grouping one connected component alone therefore
gives exactly what grouping everything gives for it.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from matching.blocking import first_alike
from matching.cluster.components import connected_components
from matching.cluster.labels import DISTINCT, MATCH, pairs_labelled
from matching.cluster.linkage import Entities
from matching.cluster.non_cliques import Edge, Facts, cluster_non_cliques
from matching.cluster.settings import Clustering
from matching.core import Ints, in_sorted, pair_codes, pair_ends
from matching.model import COPY_RULE, EXPRESS_RULE, FULL, LABEL_RULE, NO_VETO, Thresholds, Vetoes, points
from matching.normalise import NormalisedRecords

MERGE, REVIEW = "merge", "review"
FITS_TWO, KEPT_APART, WEAK_CHAIN = "fits two entities", "kept apart", "weak chain"
"""Why a pair that scores enough to merge was not joined, and is in the review band."""

_ROWS_IN_A_BATCH = 4_000
_UNSEEN = pl.col("rule").is_in([COPY_RULE, EXPRESS_RULE])


@dataclass(frozen=True)
class Clusters:
    cluster: Ints
    """For each row, the lowest row of its group."""
    pairs: pl.DataFrame
    """The given pairs, with `label`, `band` and `held`."""
    reasons: pl.DataFrame
    """For each row in a group of several: `row`, and the `partner`, `score` and `rule` that best explain it."""


def form_clusters(
    pairs: pl.DataFrame,
    labels: pl.DataFrame,
    normalised: NormalisedRecords,
    vetoes: Vetoes,
    thresholds: Thresholds,
    grouping: Clustering,
    *,
    link: bool,
) -> Clusters:
    """`pairs` has left, right, score and rule, and `labels` must not contradict each other."""
    merge = points(thresholds.merge)
    # Pairs come with many columns, which are not copied unless they have to be sorted.
    if (np.diff(pair_codes(*pair_ends(pairs))) < 0).any():
        pairs = pairs.sort("left", "right")
    named = pairs.select("left", "right").join(labels, ["left", "right"], "left", maintain_order="left")
    pairs = pairs.with_columns(named["label"])
    left, right, merges = pairs["left"].to_numpy(), pairs["right"].to_numpy(), (pairs["score"] >= merge).to_numpy()
    vetoed = vetoes.first(left, right) != NO_VETO
    matches, enemies = pairs_labelled(labels, MATCH), pairs_labelled(labels, DISTINCT)
    joining = [np.concatenate([side[merges], more]) for side, more in zip((left, right), matches, strict=True)]
    group = connected_components(len(normalised), *joining)

    # Most components are sets in which every pair merges and nothing objects. They are their own groups.
    size = np.bincount(group, minlength=len(group))
    tangled = np.bincount(group[left[merges & ~vetoed]], minlength=len(group)) != size * (size - 1) // 2
    tangled[group[enemies[0]][group[enemies[0]] == group[enemies[1]]]] = True
    inside = np.flatnonzero(tangled[group[left]] & (group[left] == group[right]))
    component, held = group.copy(), pl.repeat(None, pairs.height, dtype=pl.String, eager=True)
    is_distinct = pairs["label"].eq_missing(DISTINCT).to_numpy()
    usable = ~is_distinct | pairs.select(_UNSEEN).to_series().to_numpy()
    as_edges = pairs.select("left", "right", "score", pl.when(_UNSEEN).then("rule"))
    unjoined = np.zeros(pairs.height, dtype=bool)

    for rows, among_pairs in _batches(np.flatnonzero(tangled[group]), inside, component, left):
        entities = Entities(rows, vetoes, normalised.sources if link else None)
        _constrain(entities, rows, component, matches, enemies)
        edges = list(map(Edge._make, as_edges[among_pairs[usable[among_pairs]]].iter_rows()))
        torn = cluster_non_cliques(edges, entities, _facts(rows, normalised, link=link), merge, grouping)
        group[rows] = [entities.of(row) for row in rows.tolist()]
        apart = among_pairs[group[left[among_pairs]] != group[right[among_pairs]]]
        apart = apart[merges[apart] & ~vetoed[apart] & ~is_distinct[apart]]
        unjoined[apart] = True
        held = held.scatter(apart, _why_held(left[apart], right[apart], torn, entities))

    band = pl.Series([REVIEW, MERGE, DISTINCT]).gather(np.where(vetoed, 2, merges & ~unjoined))
    pairs = pairs.with_columns(band=band, held=held)
    return Clusters(group, pairs, _reasons(pairs, labels, group))


def _batches(rows: Ints, pairs: Ints, component: Ints, left: Ints) -> Iterator[tuple[Ints, Ints]]:
    """Whole components, as their rows and the places of their pairs. Untangling needs kilobytes for each record."""
    sizes = np.bincount(component[rows], minlength=len(component))
    batch = (np.cumsum(sizes) - sizes) // _ROWS_IN_A_BATCH
    of_row, of_pair = batch[component[rows]], batch[component[left[pairs]]]
    return ((rows[of_row == number], pairs[of_pair == number]) for number in np.unique(of_row))


def _constrain(
    entities: Entities, rows: Ints, component: Ints, matches: tuple[Ints, Ints], enemies: tuple[Ints, Ints]
) -> None:
    for (left, right), apply in ((matches, entities.join), (enemies, entities.keep_apart)):
        inside = in_sorted(left, rows) & (component[left] == component[right])
        for one, other in zip(left[inside].tolist(), right[inside].tolist(), strict=True):
            apply(one, other)


def _facts(rows: Ints, normalised: NormalisedRecords, *, link: bool) -> Facts:
    stored = [
        name for field in normalised.fields.values() for name in field.references if not normalised.is_derived(name)
    ]
    values = pl.DataFrame(normalised.text(name, rows) for name in stored)
    present = np.column_stack([values[name].is_not_null().to_numpy() for name in normalised.fields])
    filled = [int.from_bytes(bits.tobytes()) for bits in np.packbits(present, axis=1)]
    twin = first_alike(values, np.ones(len(rows), dtype=bool)).tolist()
    filled_by_row, twin_by_row, source_by_row = (
        dict(zip(rows.tolist(), facts, strict=True)) for facts in (filled, twin, normalised.sources[rows].tolist())
    )
    return Facts(filled_by_row, twin_by_row, source_by_row if link else None)


def _why_held(left: Ints, right: Ints, torn: set[tuple[int, int]], entities: Entities) -> pl.Series:
    reasons = [
        KEPT_APART if not entities.may_join(*pair) else FITS_TWO if pair in torn else WEAK_CHAIN
        for pair in zip(left.tolist(), right.tolist(), strict=True)
    ]
    return pl.Series(reasons, dtype=pl.String)


def _reasons(pairs: pl.DataFrame, labels: pl.DataFrame, group: Ints) -> pl.DataFrame:
    """A label explains a record's place best, then a match without comparing, then its highest score."""
    together = pl.Series(group[pairs["left"]] == group[pairs["right"]])
    rank = pl.when(~together).then(3).when(_UNSEEN).then(1).otherwise(2)
    scored = pairs.select("left", "right", "score", "rule", "band", rank=rank).filter(
        (together & (pl.col("band") == MERGE)) | _UNSEEN
    )
    decided = labels.filter(pl.col("label") == MATCH).with_columns(
        score=pl.lit(FULL, pairs.schema["score"]), rule=pl.lit(LABEL_RULE), rank=0
    )
    links = pl.concat(frame.select("left", "right", "score", "rule", "rank") for frame in (decided, scored))
    sides = pl.concat(
        links.select("score", "rule", "rank", row=row, partner=partner)
        for row, partner in (("left", "right"), ("right", "left"))
    )
    sides = sides.filter(np.bincount(group)[group[sides["row"]]] > 1).sort("row", "rank", -pl.col("score"), "partner")
    best = sides.filter(pl.col("row").ne_missing(pl.col("row").shift()))
    return best.select("row", "partner", "score", "rule")
