"""Fit a Gaussian process to labels, as a logistic correction to the starting model's log odds.

The kernel is a sum of a constant, the prior's log odds, and a linear and a radial part over a pair's inputs. The radial
part is spanned by the labelled pairs, or by a spread of them, so the process is a Bayesian logistic regression.
"""

from dataclasses import dataclass

import numpy as np

from matching.core import Flags, Floats
from matching.model import MOST_CENTRES, SAME, Correction, Judged, closeness, linear_terms, probability

CONSTANT, SLOPE, LINEAR, RADIAL = 1.5, 0.7, 1.2, 1.5
"""The standard deviation, in log odds, that each part of the kernel has before any label."""
_SLIPS = 0.02
"""The share of answers that are taken to be wrong."""
_ROUNDS = 3


@dataclass(frozen=True)
class _Basis:
    """Functions of a pair whose weights are independent and standard normal before any label."""

    middle: Floats
    centres: Floats
    whitening: Floats

    @classmethod
    def spanned_by(cls, labelled: Judged, middle: Floats) -> "_Basis":
        count = len(labelled.prior)
        spread = np.linspace(0, count - 1, min(count, MOST_CENTRES)).astype(np.int64)
        centres = labelled.inputs.T[spread] / SAME - middle
        kernel = closeness(centres, centres.T) + 1e-3 * np.eye(len(centres))
        return cls(middle, centres, RADIAL * np.linalg.inv(np.linalg.cholesky(kernel)))

    @property
    def scales(self) -> Floats:
        return np.array([CONSTANT, SLOPE, *[LINEAR] * len(self.middle)])

    def __call__(self, pairs: Judged) -> Floats:
        centred = pairs.inputs / SAME - self.middle[:, None]
        linear = self.scales[:, None] * linear_terms(pairs.prior, centred)
        return np.vstack([linear, self.whitening @ closeness(self.centres, centred)])


class Posterior:
    """Laplace's approximation to what the labels leave likely. `counts` is how much each of them weighs."""

    def __init__(self, labelled: Judged, matches: Flags, counts: Floats, middle: Floats) -> None:
        self._basis = _Basis.spanned_by(labelled, middle)
        terms, prior, sign = self._basis(labelled), labelled.prior, np.where(matches, 1, -1)
        trust = np.ones(len(prior))
        for _ in range(_ROUNDS):
            self._weights, self._covariance = _newton(terms, prior, sign, counts * trust)
            # What all the other labels predict for each one, by one Newton step back from the fit.
            log_odds, variance = prior + self._weights @ terms, self._variance(terms)
            chance = probability(log_odds)
            leverage = (counts * trust * chance * (1 - chance) * variance).clip(max=0.99)
            without = log_odds - variance * counts * trust * (matches - chance) / (1 - leverage)
            self.agreement = probability(sign * without / np.sqrt(1 + np.pi / 8 * variance / (1 - leverage)))
            trust = self.agreement * (1 - _SLIPS) / (self.agreement * (1 - _SLIPS) + (1 - self.agreement) * _SLIPS)

    @property
    def correction(self) -> Correction:
        basis = self._basis
        linear, radial = np.split(self._weights, [len(basis.scales)])
        return Correction(basis.middle, linear * basis.scales, basis.centres, radial @ basis.whitening)

    def covariance(self, pairs: Judged) -> Floats:
        """How uncertain some pairs' log odds still are, counting the radial part that no labelled pair spans."""
        terms, inputs = self._basis(pairs), pairs.inputs / SAME
        spanned = terms[len(self._basis.scales) :]
        unspanned = RADIAL**2 * closeness(inputs.T, inputs) - spanned.T @ spanned
        return np.asarray(terms.T @ self._covariance @ terms + unspanned)

    def _variance(self, terms: Floats) -> Floats:
        return np.asarray((terms * (self._covariance @ terms)).sum(axis=0))


def _newton(terms: Floats, prior: Floats, sign: Floats, counts: Floats) -> tuple[Floats, Floats]:
    """The most likely weights, and their covariance."""

    def loss(weights: Floats) -> float:
        return float(counts @ np.logaddexp(0, -sign * (prior + weights @ terms)) + weights @ weights / 2)

    weights = np.zeros(len(terms))
    for _ in range(30):
        wrong = probability(-sign * (prior + weights @ terms))
        curvature = (terms * (counts * wrong * (1 - wrong))) @ terms.T + np.eye(len(terms))
        step = np.linalg.solve(curvature, weights - terms @ (counts * sign * wrong))
        weights = min((weights - step * length for length in (1, 1 / 4, 1 / 16, 1 / 64)), key=loss)
        if np.abs(step).max() < 1e-4:
            break
    return weights, np.linalg.inv(curvature).astype(np.float64)
