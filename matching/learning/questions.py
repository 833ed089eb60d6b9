"""Choose the questions whose answers would remove the most doubt about all the other pairs."""

from dataclasses import dataclass

import numpy as np

from matching.core import Floats, Ints
from matching.learning.posterior import Posterior
from matching.model import Judged, probability

_SHORTLIST = 600
_SPREAD = 1.5
"""Log odds are divided by this in judging how doubtful a pair is, since the threshold itself is uncertain."""


@dataclass(frozen=True)
class Questions:
    places: Ints
    """Positions among the pairs, the most telling first."""
    mendable: float
    """About how many of the pairs are judged wrongly now and could be judged rightly with more labels."""


def best_questions(
    left: Ints, right: Ints, pairs: Judged, log_odds: Floats, posterior: Posterior, count: int, seed: int
) -> Questions:
    """A greedy choice among a sample of the doubtful pairs, about different records as far as possible.

    Each question is the one that most reduces the variance of the sample's log odds, given the questions before it.
    """
    chances = probability(log_odds / _SPREAD)
    doubt = (chances * (1 - chances)) ** 2
    # Pairs that are unlikely to match are far more numerous, and would otherwise take every question.
    for side in (log_odds > 0, log_odds <= 0):
        doubt[side] /= np.sqrt(doubt[side].sum() + 1e-9)
    race = np.random.default_rng(seed).exponential(size=len(doubt)) / (doubt + 1e-30)
    order = np.argsort(race, kind="stable")
    listed = order[:_SHORTLIST]
    inclusion = -np.expm1(-doubt[listed] * race[listed].max(initial=0)) if len(doubt) > _SHORTLIST else 1
    covariance = posterior.covariance(pairs[listed])
    moderation = np.sqrt(1 + np.pi / 8 * covariance.diagonal().clip(min=0))
    wrong = probability(-np.abs(log_odds[listed]) / moderation)
    mendable = float(((wrong - probability(-np.abs(log_odds[listed]))) / inclusion).sum())
    weight, information = doubt[listed] / inclusion, wrong * (1 - wrong)
    freshness, chosen = np.ones(len(listed)), []
    ends = np.array([left[listed], right[listed]])
    for _ in range(min(count, len(listed))):
        step = information / (1 + information * covariance.diagonal())
        best = int(np.argmax((weight @ covariance**2 * step + 1e-30) * freshness))
        covariance -= step[best] * np.outer(covariance[best], covariance[best])
        freshness[np.isin(ends, ends[:, best]).any(axis=0)] *= 1e-3
        freshness[best] = -1
        chosen.append(best)
    return Questions(np.append(listed[np.array(chosen, np.int64)], order[_SHORTLIST:count]), mendable)
