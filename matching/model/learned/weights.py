"""Match weights: the log odds that each field adds to two records being the same.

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
"""The number of similarity levels, the last being equality, and of coarser states: different, alike, much the same."""
STATE_OF_LEVEL = np.array([0, 0, 0, 1, 1, 1, 2, 2, STATES], np.uint8)
_EDGES = np.array([0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 1]) * SAME
_MIDDLES = np.array([0.03, 0.15, 0.27, 0.42, 0.57, 0.72, 0.9]) * SAME
_LEVEL_OF = np.append(np.searchsorted(_EDGES, np.arange(BLANK), "right"), LEVELS).astype(np.uint8)
_INDEPENDENT = 0.95
NO_CEILING = 1_000
STEPS = np.arange(0, 48, 2)
"""The summed weights of the household fields at which `household_weight` is tabulated."""


def similarity_levels(vectors: Bytes) -> Bytes:
    """Each field's similarity level for each pair. A blank is at LEVELS."""
    return _LEVEL_OF[by_field(vectors, SIMILARITY)]


def probability(log_odds: NDArray[np.floating]) -> Floats:
    return np.asarray(1 / (1 + np.exp(-log_odds.astype(np.float64).clip(-40, 40))))


def added(rows: Singles) -> Singles:
    """Sum rows one by one. The order in which NumPy adds depends on an array's shape, and a score must not."""
    return sum(rows, np.zeros(rows.shape[1], np.float32))


@dataclass(frozen=True)
class MatchWeights:
    """The parameters that turn a comparison vector into a match weight for each field."""

    prior: float
    """The log odds that two records drawn at random are the same."""
    weights: Floats
    """By field, the log odds that each level of similarity adds."""
    usual_term_frequency: Floats
    """By field, the log term frequency at which equality has just its listed weight. Rarer values weigh more."""
    importance: Floats
    """By field, its mean match weight among matches."""
    kept: Floats
    """At [f, g, state of f, state of g], the share of its weight that f keeps when g says the same more strongly."""
    household: Floats
    """By field, 1 for a household field, which different things share as tenants do an address, else 0."""
    household_weight: Floats
    """At each of STEPS, what the household fields count for together, which can be less than their sum."""
    ceilings: Floats
    """By field and level, the most log odds that a pair can have, however well the other fields agree."""

    def total(self, vectors: Bytes) -> Singles:
        """Each pair's log odds of being a match: the prior plus its fields' match weights."""
        return added(self.by_field(vectors)) + np.float32(self.prior)

    def by_field(self, vectors: Bytes) -> Singles:
        """Each field's match weight for each pair, after the corrections for dependence and the ceilings."""
        return self._under_ceilings(self._without_repeats(vectors), similarity_levels(vectors))

    def credited(self, vectors: Bytes) -> Singles:
        """Each field's match weight as people are shown it, with the same total as `by_field`.

        In `by_field`, a name that an e-mail address repeats adds nothing. Here the fields for a match, and those
        against, share their side's total in proportion to what each would weigh alone.
        """
        alone, counted = self._alone(vectors), self._without_repeats(vectors)
        parts = np.zeros_like(alone)
        for sign in (1, -1):
            said = (sign * alone).clip(min=0)
            parts += sign * said * (added((sign * counted).clip(min=0)) / added(said).clip(min=1e-6))
        return self._under_ceilings(parts, similarity_levels(vectors))

    def claimed(self, discounted: Singles) -> Singles:
        """The sum of the household fields' match weights, or 0 where it is negative."""
        return added(discounted[self.household > 0]).clip(min=0)

    def discounted(self, vectors: Bytes) -> Singles:
        """Each field's match weight, less what a stronger field that it depends on already says."""
        parts, states = self._alone(vectors), STATE_OF_LEVEL[similarity_levels(vectors)]
        # Of two equally strong fields the first counts as stronger, or each would discount the other.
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

    def _without_repeats(self, vectors: Bytes) -> Singles:
        """The discounted weights, with the household fields scaled down to `household_weight`."""
        parts, household = self.discounted(vectors), self.household > 0
        favouring = parts[household].clip(min=0)
        excess = np.interp(self.claimed(parts), STEPS, STEPS - self.household_weight)
        parts[household] -= favouring * (excess / added(favouring).clip(min=1e-3))
        return parts

    def _under_ceilings(self, parts: Singles, level: Bytes) -> Singles:
        """Cap each pair's total at its ceilings, taking the excess off the field that imposes each."""
        total = added(parts) + np.float32(self.prior)
        for field in np.flatnonzero(self.ceilings.min(axis=1) < NO_CEILING):
            capped = np.minimum(total, np.append(self.ceilings[field], NO_CEILING).astype(np.float32)[level[field]])
            parts[field] -= total - capped
            total = capped
        return parts

    def _alone(self, vectors: Bytes) -> Singles:
        """Each field's match weight as if the fields were independent, adjusted for term frequency."""
        similarity, term_frequency = by_field(vectors, SIMILARITY), by_field(vectors, TERM_FREQUENCY)
        alone, steps = np.empty(similarity.shape, np.float32), np.arange(BLANK)
        for field, weights in enumerate(self.weights):
            near = np.append(np.interp(steps, _MIDDLES, weights[:-1]), 0)
            equal = np.maximum(
                weights[-1] + self.usual_term_frequency[field] - steps / TERM_FREQUENCY_SCALE, min(weights[-1], 0.1)
            )
            at = np.where(similarity[field] == SAME, term_frequency[field] + np.int16(len(near)), similarity[field])
            alone[field] = np.concatenate([near, equal]).astype(np.float32).take(at)
        return alone
