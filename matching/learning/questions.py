"""Choose the questions whose answers would remove the most doubt about all the other pairs."""

from dataclasses import dataclass

import numpy as np

from matching.core import Floats, Ints
from matching.learning.active import FIRST_QUESTIONS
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
    """About how many of the pairs are judged wrongly now and would be judged rightly after a round of questions."""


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
    variance = covariance.diagonal().clip(min=0)
    wrong = probability(-np.abs(log_odds[listed]) / np.sqrt(1 + np.pi / 8 * variance))
    weight, information = doubt[listed] / inclusion, wrong * (1 - wrong)
    freshness, chosen = np.ones(len(listed)), []
    ends = np.array([left[listed], right[listed]])
    learned = np.zeros(len(listed))
    for turn in range(min(max(count, FIRST_QUESTIONS), len(listed))):
        step = information / (1 + information * covariance.diagonal())
        best = int(np.argmax((weight @ covariance**2 * step + 1e-30) * freshness))
        if turn < FIRST_QUESTIONS:
            learned += step[best] * covariance[best] ** 2
        covariance -= step[best] * np.outer(covariance[best], covariance[best])
        freshness[np.isin(ends, ends[:, best]).any(axis=0)] *= 1e-3
        freshness[best] = -1
        chosen.append(best)
    mendable = float((_gain(log_odds[listed], learned, variance) / inclusion).sum())
    return Questions(np.append(listed[np.array(chosen[:count], np.int64)], order[_SHORTLIST:count]), mendable)


def _gain(log_odds: Floats, learned: Floats, variance: Floats) -> Floats:
    """By how much each pair's chance of being judged wrongly falls, if answers remove `learned` of its variance.

    The answers move its log odds by a normal amount, and it gains only where that takes it across even odds.
    """
    moves, weights = np.polynomial.hermite_e.hermegauss(32)
    after = np.abs(log_odds) + moves[:, None] * np.sqrt(learned)
    right = probability(after / np.sqrt(1 + np.pi / 8 * (variance - learned).clip(min=0)))
    return np.asarray(weights @ (1 - 2 * right).clip(min=0) / weights.sum())
