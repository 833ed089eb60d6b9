"""Confidence bounds on how many pairs are of some kind, from random draws in strata of known sizes.

Clopper and Pearson's bounds are quantiles of the beta distribution that one more draw would give: a hit for the upper
bound, and no hit for the lower. Here that draw is put in the stratum where it weighs most, and one beta is fitted to
the mean and variance of the sum. With one large stratum the result is exactly theirs.
"""

from dataclasses import dataclass

import numpy as np

from matching.core import Floats


@dataclass(frozen=True)
class Bound:
    """A distribution of a count: `least`, plus a beta-distributed share of the `open` pairs that were not drawn."""

    least: Floats
    open: Floats
    mean: Floats
    variance: Floats

    def at(self, quantile: float) -> Floats:
        from scipy.special import betaincinv

        room = np.maximum(self.open, 1)
        share = np.clip(self.mean / room, 1e-15, 1 - 1e-15)
        weight = np.clip(share * (1 - share) / np.maximum(self.variance / room**2, 1e-30) - 1, 0.01, 1e15)
        return np.asarray(self.least + np.rint(self.open * betaincinv(share * weight, (1 - share) * weight, quantile)))


def at_most(sizes: Floats, draws: Floats, hits: Floats, heaviest: Floats | float = np.inf) -> Bound:
    """The distribution that gives upper bounds on the number of hits. The last axis runs over strata.

    A stratum without draws may be all hits. `heaviest` limits the sampling weight of the one more draw.
    """
    return _with_one_more(sizes, draws, hits, 1, heaviest)


def at_least(sizes: Floats, draws: Floats, hits: Floats) -> Bound:
    """The distribution that gives lower bounds on the number of hits."""
    return _with_one_more(sizes, draws, hits, 0, np.inf)


def _with_one_more(sizes: Floats, draws: Floats, hits: Floats, hit: int, heaviest: Floats | float) -> Bound:
    undrawn, some = np.where(draws > 0, np.maximum(sizes - draws, 0), 0), np.maximum(draws, 1)
    means = undrawn * hits / some
    # The + 1 keeps a stratum whose few draws are all hits from passing for certain.
    variances = undrawn * sizes * hits * (draws - hits + 1) / (some**2 * (draws + 1))

    rate = (hits + hit) / (draws + 1)
    shifts = undrawn * rate - means
    scale = np.minimum(1, heaviest / np.maximum(np.abs(shifts), 1e-9))
    worst = np.arange(sizes.shape[-1]) == np.abs(shifts * scale).argmax(axis=-1)[..., None]
    shifted = scale**2 * undrawn * (sizes + 1) * rate * (1 - rate) / (draws + 2)
    return Bound(
        least=np.where(draws > 0, hits, hit * sizes).sum(axis=-1),
        open=undrawn.sum(axis=-1),
        mean=(means + worst * shifts * scale).sum(axis=-1),
        variance=np.where(worst, shifted, variances).sum(axis=-1),
    )
