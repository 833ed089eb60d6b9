"""Each field's evidence that two records are the same, in log odds.

This is the model of Fellegi and Sunter, except that a field which usually agrees or differs along with another, as a
postcode does with a street, counts only for what it adds.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from matching.core import Floats
from matching.model.learned.vectors import (
    BLANK,
    SAME,
    SIMILARITY,
    TERM_FREQUENCY,
    TERM_FREQUENCY_SCALE,
    Bytes,
    Singles,
    by_field,
)

LEVELS, STATES = 8, 3
"""Likeness is counted in levels, the last being equality, and in states: different, somewhat alike, much the same."""
STATE_OF_LEVEL = np.array([0, 0, 0, 1, 1, 1, 2, 2, STATES], np.uint8)
_EDGES = np.array([0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 1]) * SAME
_MIDDLES = np.array([0.03, 0.15, 0.27, 0.42, 0.57, 0.72, 0.9]) * SAME
_LEVEL_OF = np.append(np.searchsorted(_EDGES, np.arange(BLANK), "right"), LEVELS).astype(np.uint8)
_INDEPENDENT = 0.95
NO_CEILING = 1_000
STEPS = np.arange(0, 48, 2)
"""The amounts of evidence at which `shared_worth` is given."""


def similarity_levels(measures: Bytes) -> Bytes:
    """By field. A blank is at LEVELS."""
    return _LEVEL_OF[by_field(measures, SIMILARITY)]


def probability(log_odds: NDArray[np.floating]) -> Floats:
    return np.asarray(1 / (1 + np.exp(-log_odds.astype(np.float64).clip(-40, 40))))


def added(rows: Singles) -> Singles:
    """Row by row, since the order in which numpy adds depends on an array's shape, and a score must not."""
    return sum(rows, np.zeros(rows.shape[1], np.float32))


@dataclass(frozen=True)
class MatchWeights:
    prior: float
    """The log odds that two records drawn at random are the same."""
    weights: Floats
    """By field, the log odds that each level of likeness adds."""
    usual_holders: Floats
    """By field, the logarithm of the records that hold a value for which equality adds just that."""
    importance: Floats
    """By field, what it adds to the average match."""
    kept: Floats
    """At [f, g, state of f, state of g], the share of its evidence that f keeps when g says the same more strongly."""
    shared: Floats
    """By field, 1 if different things can have it in common, as tenants do an address, and 0 if it is a thing's own."""
    shared_worth: Floats
    """What the agreement of all shared fields together is worth, which can be less than any two of them show."""
    ceilings: Floats
    """By field and level, the most log odds that a pair can have, however well the other fields agree."""

    def total(self, measures: Bytes) -> Singles:
        return added(self.by_field(measures)) + np.float32(self.prior)

    def by_field(self, measures: Bytes) -> Singles:
        return self._under_ceilings(self._without_repeats(measures), similarity_levels(measures))

    def credited(self, measures: Bytes) -> Singles:
        """The total of `by_field`, shared out for people to read.

        There, a name that an e-mail address repeats adds nothing. Here, the fields on each side share what that side
        adds, by what each would say alone.
        """
        alone, counted = self._alone(measures), self._without_repeats(measures)
        parts = np.zeros_like(alone)
        for sign in (1, -1):
            said = (sign * alone).clip(min=0)
            parts += sign * said * (added((sign * counted).clip(min=0)) / added(said).clip(min=1e-6))
        return self._under_ceilings(parts, similarity_levels(measures))

    def claimed(self, discounted: Singles) -> Singles:
        """The evidence for a match that the shared fields add up to."""
        return added(discounted[self.shared > 0]).clip(min=0)

    def discounted(self, measures: Bytes) -> Singles:
        parts, states = self._alone(measures), STATE_OF_LEVEL[similarity_levels(measures)]
        # Of two equally strong fields the first leads, or each would discount the other.
        strength = np.abs(parts) - np.arange(len(parts), dtype=np.float32)[:, None] * 1e-4
        tables = np.pad(self.kept, [(0, 0), (0, 0), (0, 1), (0, 1)], constant_values=1).astype(np.float32)
        for field, state in enumerate(states * (STATES + 1)):
            keeps = np.ones(len(state), np.float32)
            for other in np.flatnonzero(self.kept[field].min(axis=(1, 2)) < _INDEPENDENT):
                # Where the other field is the weaker, this points at the table's last entry, which keeps all.
                weaker = (strength[other] <= strength[field]) * np.uint8((STATES + 1) ** 2 - 1)
                np.minimum(keeps, tables[field, other].take((state + states[other]) | weaker), out=keeps)
            parts[field] *= keeps
        return parts

    def _without_repeats(self, measures: Bytes) -> Singles:
        parts, shared = self.discounted(measures), self.shared > 0
        favouring = parts[shared].clip(min=0)
        excess = np.interp(self.claimed(parts), STEPS, STEPS - self.shared_worth)
        parts[shared] -= favouring * (excess / added(favouring).clip(min=1e-3))
        return parts

    def _under_ceilings(self, parts: Singles, level: Bytes) -> Singles:
        """What a ceiling takes off a pair is put down to the field that imposes it."""
        total = added(parts) + np.float32(self.prior)
        for field in np.flatnonzero(self.ceilings.min(axis=1) < NO_CEILING):
            capped = np.minimum(total, np.append(self.ceilings[field], NO_CEILING).astype(np.float32)[level[field]])
            parts[field] -= total - capped
            total = capped
        return parts

    def _alone(self, measures: Bytes) -> Singles:
        likeness, holders = by_field(measures, SIMILARITY), by_field(measures, TERM_FREQUENCY)
        alone, steps = np.empty(likeness.shape, np.float32), np.arange(BLANK)
        for field, weights in enumerate(self.weights):
            near = np.append(np.interp(steps, _MIDDLES, weights[:-1]), 0)
            equal = np.maximum(
                weights[-1] + self.usual_holders[field] - steps / TERM_FREQUENCY_SCALE, min(weights[-1], 0.1)
            )
            at = np.where(likeness[field] == SAME, holders[field] + np.int16(len(near)), likeness[field])
            alone[field] = np.concatenate([near, equal]).astype(np.float32).take(at)
        return alone
