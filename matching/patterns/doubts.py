"""A run's doubtful pairs with what is known of them, and a forecast of the other answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from matching.cluster import DISTINCT, MATCH, SETTLED_DIFFERENT, SETTLED_SAME
from matching.core import Flags, Floats
from matching.model import FULL, probability
from matching.patterns.conditions import Conditions, Pattern
from matching.patterns.signatures import BLANK, DIFFERENT, LETTERS, SAME, SIMILAR, Trait

_AGREEMENT = {SAME: 1, SIMILAR: 0.5, DIFFERENT: -1, BLANK: 0}
_CUTS = (SAME, SAME + SIMILAR, SAME + SIMILAR + BLANK, SAME + BLANK)
"""The ways to part a trait's letters, each as those on the side that agrees more."""
_PRIOR_VARIANCE, _TRUST_IN_SCORE, _NEWTON_STEPS = 4, 0.5, 8
_FEWEST_ALIKE, _RARELY_FILLED = 10, 0.7


@dataclass(frozen=True)
class Doubts:
    traits: Sequence[Trait]
    pairs: pl.DataFrame
    """`signature`, `score`, `is_open`, and `label`: a steward's, a pattern's verdict, or null."""

    @cached_property
    def is_open(self) -> Flags:
        return self.pairs["is_open"].to_numpy()

    def labelled(self, *labels: str) -> Flags:
        return self.pairs["label"].is_in(labels).fill_null(False).to_numpy()

    @cached_property
    def is_answered(self) -> Flags:
        return self.labelled(MATCH, DISTINCT)

    def fitting(self, pattern: Pattern) -> Flags:
        return self.pairs.select(pl.any_horizontal(one.fit(self.traits) for one in pattern)).to_series().to_numpy()

    @cached_property
    def _letters(self) -> NDArray[np.uint8]:
        """A row of bytes for each trait."""
        text = "".join(self.pairs["signature"]).encode()
        return np.frombuffer(text, np.uint8).reshape(self.pairs.height, len(self.traits)).T

    def _has(self, trait: int, letters: str) -> Flags:
        return np.isin(self._letters[trait], list(letters.encode()))

    @cached_property
    def agreement(self) -> Floats:
        """A row for each trait, which is positive where a pair agrees and is scaled by the trait's weight."""
        values = np.zeros(256)
        values[list(map(ord, _AGREEMENT))] = list(_AGREEMENT.values())
        weights = np.array([trait.weight for trait in self.traits])
        return np.asarray(values[self._letters] * np.sqrt(weights / weights.max())[:, None])

    @cached_property
    def cuts(self) -> tuple[list[Conditions], Flags]:
        """The ways to part the pairs in two, and a row for each that flags the pairs which meet it."""
        scores = self.pairs["score"].to_numpy()
        edges = np.unique(np.quantile(scores, np.linspace(0.1, 0.9, 9)) // 100 * 100 if len(scores) else scores)
        by_letters = [(at, letters) for letters in _CUTS for at in range(len(self.traits))]
        cuts = [Conditions({self.traits[at].name: letters}) for at, letters in by_letters]
        flags = [self._has(*cut) for cut in by_letters] + [scores >= edge for edge in edges]
        return cuts + [Conditions(lowest=int(edge)) for edge in edges], np.array(flags)

    @cached_property
    def forecast(self) -> Floats:
        """Each pair's chance of being the same, by logistic regression on the answers. It proves nothing."""
        share = (self.pairs["score"].to_numpy() / FULL).clip(0.01, 0.99)
        features = np.vstack([np.log(share / (1 - share)), np.full(len(share), 2), self.agreement])
        known, is_same = features[:, self.is_answered], self.labelled(MATCH)[self.is_answered]
        weights = prior = np.append(_TRUST_IN_SCORE, np.zeros(len(features) - 1))
        for _ in range(_NEWTON_STEPS):
            chance = probability(weights @ known)
            curvature = (known * chance * (1 - chance)) @ known.T + np.eye(len(prior)) / _PRIOR_VARIANCE
            weights = weights + np.linalg.solve(
                curvature, known @ (is_same - chance) - (weights - prior) / _PRIOR_VARIANCE
            )
        decided = self.labelled(MATCH, SETTLED_SAME), self.labelled(DISTINCT, SETTLED_DIFFERENT)
        return np.select(decided, (1.0, 0.0), probability(weights @ features))

    def shares(self, among: Flags) -> list[dict[str, float]]:
        """For each trait, the share of some pairs that has each letter."""
        shares = np.array([(self._letters[:, among] == ord(letter)).sum(axis=1) for letter in LETTERS])
        return [dict(zip(LETTERS, column.tolist(), strict=True)) for column in shares.T / max(among.sum(), 1)]

    def described(self, pattern: Pattern) -> Pattern:
        """A pattern's parts that have pairs waiting, the largest first, each narrowed to what its pairs are like.

        A name made from these is true of every pair.
        """
        sizes = [int((self.fitting([part]) & self.is_open).sum()) for part in pattern]
        order = sorted((at for at, size in enumerate(sizes) if size), key=lambda at: -sizes[at])
        return [self._narrowed(pattern[at]) for at in order] or pattern[:1]

    def fenced(self, conditions: Conditions, *, is_same: bool) -> Conditions:
        """The conditions, without any pair that speaks more against the verdict, on any trait, than all of theirs do.

        If none of them has another VAT number, then no sample has shown what such a pair is.
        """
        sign, letters = 1 if is_same else -1, {}
        for trait, shares in zip(self.traits, self.shares(self.fitting([conditions])), strict=True):
            weakest = min((sign * _AGREEMENT[one] for one in LETTERS if shares[one]), default=-1)
            if weakest > -1:
                letters[trait.name] = "".join(one for one in LETTERS if sign * _AGREEMENT[one] >= weakest)
        return conditions & Conditions(letters)

    def _narrowed(self, conditions: Conditions) -> Conditions:
        among, letters = self.fitting([conditions]), {}
        overall = self.shares(np.ones(len(among), bool))
        for trait, shares, usual in zip(self.traits, self.shares(among), overall, strict=True):
            seen = "".join(letter for letter in LETTERS if shares[letter])
            stands_out = seen in (SAME, SAME + SIMILAR, DIFFERENT) or (seen == BLANK and usual[BLANK] < _RARELY_FILLED)
            is_shared = trait.is_worth_naming and among.sum() >= _FEWEST_ALIKE and stands_out
            if is_shared or trait.name in conditions.letters:
                letters[trait.name] = seen
        return Conditions(letters, conditions.lowest, conditions.highest)
