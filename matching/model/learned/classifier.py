"""A fitted model and the probability that it gives a pair. Its forest is plain arrays, so only NumPy is needed."""

from dataclasses import dataclass

import numpy as np

from matching.core import Floats, Ints
from matching.model.learned.features import SIGNALS, TERMS_OF_A_FIELD, field_terms
from matching.model.learned.vectors import Bytes, Singles
from matching.model.learned.weights import MatchWeights, added, probability

DEPTH = 8
_PAIRS_IN_A_WALK = 4_000
_UNTRAINED = {
    False: {"match_weight": 1.0},
    True: {
        "match_weight": 0.1,
        "against": 1.0,
        "other_numbers": -0.1,
        "codes": 0.25,
        "least_margin": 0.3,
        "most_margin": 0.35,
    },
}
"""The signals' weights before any label, when deduping and when linking. docs/learning.md gives their origin."""
_PAIRS_IN_A_BATCH = 50_000
_BEYOND_DOUBT = 9
"""Log odds beyond which the forest is not asked."""
_FOREST_SHARE = 0.65


@dataclass(frozen=True)
class Forest:
    """A forest of randomised regression trees, as arrays with a row for each tree.

    The trees are complete: the children of node n are 2n and 2n + 1.
    """

    reads: Ints
    splits: Singles
    leaves: Singles

    @classmethod
    def empty(cls) -> "Forest":
        return cls(np.zeros((0, 2**DEPTH), np.int64), *np.zeros((2, 0, 2**DEPTH), np.float32))

    def __len__(self) -> int:
        return len(self.leaves)

    def predict(self, inputs: Singles) -> Floats:
        """The trees' mean prediction for each pair. `inputs` has a column for each pair."""
        starts = range(0, max(inputs.shape[1], 1), _PAIRS_IN_A_WALK)
        return np.concatenate([self._mean(inputs[:, at : at + _PAIRS_IN_A_WALK]) for at in starts])

    def _mean(self, inputs: Singles) -> Floats:
        flat, count = inputs.ravel(), inputs.shape[1]
        pair, total = np.arange(count), np.zeros(count)
        for offsets, splits, leaves in zip(self.reads * count, self.splits, self.leaves, strict=True):
            node = np.ones(count, np.int64)
            for _ in range(DEPTH):
                node = 2 * node + (flat.take(offsets.take(node) + pair) > splits.take(node))
            total += leaves.take(node - 2**DEPTH)
        return total / len(self)


def grow_forest(inputs: Singles, targets: Floats, weights: Floats, trees: int) -> Forest:
    """Fit extremely randomised trees with scikit-learn, and copy them into plain arrays."""
    from sklearn.ensemble import ExtraTreesRegressor

    grower = ExtraTreesRegressor(trees, max_depth=DEPTH, max_features=0.3, random_state=0)
    reads, splits, leaves = [], [], []
    for tree in (one.tree_ for one in grower.fit(inputs.T, targets, weights).estimators_):
        # A leaf that comes early is repeated down to the full depth.
        nodes = np.zeros(2 ** (DEPTH + 1), np.int64)
        for depth in range(DEPTH):
            above = nodes[2**depth : 2 ** (depth + 1)]
            below = np.column_stack([tree.children_left[above], tree.children_right[above]])
            nodes[2 ** (depth + 1) : 2 ** (depth + 2)] = np.where(below < 0, above[:, None], below).ravel()
        inner, last = np.split(nodes, 2)
        reads.append(tree.feature[inner].clip(min=0))
        splits.append(tree.threshold[inner])
        leaves.append(tree.value[last, 0, 0])
    return Forest(np.array(reads), np.array(splits, np.float32), np.array(leaves, np.float32))


@dataclass(frozen=True)
class Model:
    """Match weights, with a logistic regression and a forest over the features that they give."""

    link: bool
    match_weights: MatchWeights
    cut: float
    """The log odds below which a pair is scored by that alone, and competes with no other pair."""
    weights: Floats
    """The regression's coefficients: for SIGNALS, then for each field's terms."""
    forest: Forest

    @classmethod
    def untrained(cls, match_weights: MatchWeights, cut: float, *, link: bool) -> "Model":
        weights = [_UNTRAINED[link].get(name, 0) for name in SIGNALS]
        return cls(
            link,
            match_weights,
            cut,
            np.pad(weights, (0, len(match_weights.weights) * TERMS_OF_A_FIELD)),
            Forest.empty(),
        )

    def chances(self, vectors: Bytes, signals: Singles) -> Floats:
        """Each pair's probability of being a match, from the regression blended with the forest."""
        cuts = (np.s_[:, at : at + _PAIRS_IN_A_BATCH] for at in range(0, signals.shape[1], _PAIRS_IN_A_BATCH))
        return np.concatenate([np.zeros(0), *(self._chances(vectors[cut], signals[cut]) for cut in cuts)])

    def log_odds(self, vectors: Bytes, signals: Singles) -> Singles:
        """Each pair's log odds by the regression alone, without the forest."""
        log_odds = added(signals[: len(SIGNALS)] * self.weights[: len(SIGNALS), None].astype(np.float32))
        return log_odds + added(self.taught(vectors, signals)) if self.weights[len(SIGNALS) :].any() else log_odds

    def taught(self, vectors: Bytes, signals: Singles) -> Singles:
        """By field, the log odds that labels have added to its match weight."""
        weights = self.weights[len(SIGNALS) :].astype(np.float32).reshape(-1, TERMS_OF_A_FIELD, 1)
        return np.array([added(terms) for terms in field_terms(vectors, signals) * weights])

    def _chances(self, vectors: Bytes, signals: Singles) -> Floats:
        log_odds = self.log_odds(vectors, signals).astype(np.float64)
        if len(self.forest):
            open_ = np.flatnonzero(np.abs(log_odds) < _BEYOND_DOUBT)
            voted = self.forest.predict(forest_inputs(vectors[:, open_], signals[:, open_])).clip(0.002, 0.998)
            log_odds[open_] = (1 - _FOREST_SHARE) * log_odds[open_] + _FOREST_SHARE * np.log(voted / (1 - voted))
        return probability(log_odds)


def forest_inputs(vectors: Bytes, signals: Singles) -> Singles:
    return np.concatenate([signals, vectors], dtype=np.float32)
