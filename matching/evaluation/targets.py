"""The threshold at which a sample shows a wanted precision, or the labels that it would take."""

from dataclasses import dataclass, replace
from itertools import takewhile
from math import ceil, log

import numpy as np
import polars as pl

from matching.core import Floats, Ints
from matching.evaluation.estimates import ONE_SIDED, TWO_SIDED, Audit, Side
from matching.evaluation.samples import MOST_DRAWS, Design, proof_draws
from matching.model import FULL

_LOWEST, _STEP = 5000, 100


@dataclass(frozen=True)
class ProvenThreshold:
    """A threshold, in points, at which a sample shows the wanted precision."""

    threshold: int
    at_least: float
    """The one-sided 95% bound on precision there."""


@dataclass(frozen=True)
class LabelsNeeded:
    labels: int
    """How many more answers, if they are right as often as those so far."""
    design: Design
    """The sample that holds them."""


def faultless_labels_needed(precision: float) -> int:
    """How many random merges of a large run must all be right to show this precision: 299 for 99%."""
    return ceil(log(1 - ONE_SIDED) / log(precision))


def lowest_threshold(
    sizes: pl.DataFrame, draws: pl.DataFrame, design: Design, precision: float
) -> ProvenThreshold | None:
    """The lowest threshold at which the sample shows this precision, if there is one.

    Trying every threshold until one passes would find one by luck. So they are tried downwards from the one that the
    sample was drawn for, until one fails; any other has to pass with the stricter, two-sided bound.
    """
    thresholds = sorted({*range(_LOWEST, FULL + 1, _STEP), design.aim}, reverse=True)
    merged = Audit.of(sizes, draws, thresholds).merged
    if not merged.answers.any():
        return None
    bound, strict = _at_least(merged, ONE_SIDED), _at_least(merged, TWO_SIDED)
    in_turn = takewhile(lambda at: bound[at] >= precision, range(thresholds.index(design.aim), len(thresholds)))
    passed = [*in_turn, *np.flatnonzero(strict >= precision).tolist()]
    if not passed:
        return None
    # A lower threshold that adds no pair of this run would only be a guess about the next.
    merges = merged.sizes.sum(axis=1)
    alike = (at for at in passed if merges[at] == merges[max(passed)])
    at = min(alike, key=lambda at: abs(thresholds[at] - design.aim))
    return ProvenThreshold(thresholds[at], float(bound[at]))


def labels_needed(sizes: pl.DataFrame, draws: pl.DataFrame, design: Design, precision: float) -> LabelsNeeded | None:
    """How many more answers would show this precision. None if even the largest sample would not.

    It aims at the lowest threshold that takes at most twice as many answers as the cheapest one.
    """
    starts = sizes.filter(pl.col("stratum") >= min(_LOWEST, design.merge))["stratum"].unique().sort().to_list()
    if not starts:
        return None
    merged = Audit.of(sizes, draws, starts).merged
    low, high = np.zeros(len(starts), np.int64), np.full(len(starts), MOST_DRAWS)
    while (high - low > 1).any():
        middle = (low + high) // 2
        enough = _at_least(_grown(merged, middle), ONE_SIDED) >= precision
        low, high = np.where(enough, low, middle), np.where(enough, middle, high)
    grown = _grown(merged, high)
    more = np.rint((_reached(grown) - _reached(merged)).sum(axis=1))
    possible = _at_least(grown, ONE_SIDED) >= precision
    if not (merging := possible & (np.array(starts) >= design.merge)).any():
        merging = possible
    if not merging.any():
        return None
    at = int(np.flatnonzero(merging & (more <= 2 * more[merging].min()))[0])
    return LabelsNeeded(int(more[at]), replace(design, proof=int(high[at]), proof_from=starts[at]))


def _at_least(merged: Side, confidence: float) -> Floats:
    merges = merged.sizes.sum(axis=1)
    return np.asarray((merges - merged.most_wrong(confidence)) / np.maximum(merges, 1))


def _reached(side: Side) -> Floats:
    return side.answers + side.unknown + side.taught


def _grown(side: Side, proof: Ints) -> Side:
    """Project the tallies after `proof` draws, answered as each stratum's have been, or all right if it has none."""
    reached = _reached(side)
    more = np.maximum(proof_draws(proof[:, None], side.sizes) - reached, 0)
    wrong, unknown, taught = (kind * more / np.maximum(reached, 1) for kind in (side.wrong, side.unknown, side.taught))
    right = side.right + more - wrong - unknown - taught
    return Side(side.sizes, right, side.wrong + wrong, side.unknown + unknown, side.taught + taught)
