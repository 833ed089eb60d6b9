"""What a file's own likely matches say: how each field behaves among them, and how large and alike its entities are."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from matching.core import Flags, Floats
from matching.model.learned.context import ClosePairs
from matching.model.learned.features import FOR
from matching.model.learned.layout import BLANK, SAME, SIMILARITY, Bytes, Layout, Singles
from matching.model.learned.network import probability

ADAPTED = {
    "among_neighbours": FOR,
    "weight_for": FOR,
    "weight_against": FOR,
    "usualness": FOR,
    "least_usualness": FOR,
    "relative_similarity": FOR,
    "entity_size": FOR,
    "sure_entity_size": FOR,
}
_EDGES = np.array([0.15, 0.35, 0.6, 0.8, 1]) * SAME
LEVELS = len(_EDGES) + 1
_LEVEL_OF = np.append(np.searchsorted(_EDGES, np.arange(BLANK), "right"), LEVELS).astype(np.uint8)
_VERY_MANY_PARTNERS = 12
_IMAGINED_PAIRS = 30
"""Every estimate starts from this many imagined pairs, so that a small file changes little."""


@dataclass(frozen=True)
class Adaptation:
    """One maximisation step of the model of Fellegi and Sunter, from the chances that the starting model gives."""

    m_probabilities: Floats
    """By field, the share of the matches at each level of similarity."""
    u_probabilities: Floats
    """The same for the close pairs that do not match."""
    figures: Floats
    """The matches' mean similarity, and the logarithms of their records' numbers of likely and of sure partners."""

    @classmethod
    def estimate(cls, vectors: Bytes, layout: Layout, alone: ClosePairs, log_odds: Floats, drawn: Flags) -> Self:
        """Estimate from the pairs that are `drawn`, whose records must have all their close pairs here."""
        levels, chances = _LEVEL_OF[layout.by_field(vectors, SIMILARITY)], probability(log_odds)

        def shares(weights: Floats) -> Floats:
            counts = np.array([np.bincount(row, weights * drawn, LEVELS + 1)[:LEVELS] for row in levels])
            counts = counts + _IMAGINED_PAIRS / LEVELS
            return np.asarray(counts / counts.sum(axis=1, keepdims=True))

        def mean(values: Floats, weights: Floats, imagined: float = 0) -> float:
            return float(
                (weights[drawn] @ values[drawn] + imagined * _IMAGINED_PAIRS) / (weights[drawn].sum() + _IMAGINED_PAIRS)
            )

        figures = np.array(
            [
                mean(alone.similarity.astype(np.float64), chances, imagined=0.8),
                mean(_log_partners(alone, chances), chances),
                mean(_log_partners(alone, probability(alone.log_odds - 1)), probability(log_odds - 1) ** 2),
            ]
        )
        return cls(shares(chances**2), shares((1 - chances) ** 2), figures)

    @property
    def partners(self) -> int:
        """How many further matches the records of a typical match have."""
        return round(float(np.expm1(self.figures[1])))

    def features(self, vectors: Bytes, layout: Layout, log_odds: Floats, similarity: Singles) -> Singles:
        """A row for each of ADAPTED."""
        levels, m = _LEVEL_OF[layout.by_field(vectors, SIMILARITY)], self.m_probabilities

        def looked_up(table: Floats) -> Floats:
            return np.array([np.append(row, 0).take(level) for row, level in zip(table, levels, strict=True)])

        weights = looked_up(np.log(m / self.u_probabilities))
        # The share of the matches that are no more alike than this pair, in each field.
        usualness = looked_up(np.log(m.cumsum(axis=1)))
        usual, size, sure_size = self.figures
        rows = [
            log_odds.clip(-10, 10) / 4,
            *(np.arcsinh(side.sum(axis=0) / 2) for side in (weights.clip(min=0), weights.clip(max=0), usualness)),
            usualness.min(axis=0) / 3,
            3 * (similarity - usual),
            np.full(len(log_odds), size / 2),
            np.full(len(log_odds), sure_size),
        ]
        return np.array(rows, np.float32)


def _log_partners(pairs: ClosePairs, chances: Floats) -> Floats:
    """For each pair, the logarithm of one more than the further matches that its records have on average."""
    expected = np.bincount(np.append(pairs.left, pairs.right), np.tile(chances, 2))
    return np.asarray(np.log1p(((expected[pairs.left] + expected[pairs.right]) / 2 - chances).clip(min=0)))


def doubt(chances: Floats, partners: Singles) -> float:
    """Of the pairs that may match, the share that are not likely to. It is high where the scores do not separate.

    The pairs of a very large entity weigh little each, so that one such entity does not speak for the file.
    """
    weights = (chances > 0.2) / (1 + (partners / _VERY_MANY_PARTNERS) ** 4)
    return float(weights @ (chances < 0.8) / (weights.sum() + _IMAGINED_PAIRS))
