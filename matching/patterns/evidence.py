"""What the answers to a pattern's random draws show of its other pairs."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from matching.cluster import DISTINCT, MATCH
from matching.patterns.bounds import most_exceptions

_WAITED_FOR = 10
"""A draw without an answer holds back the later ones, until this many of them outweigh counting it as an exception."""
_MOST_NEEDED, _AS_IF_ENDLESS = 400, 5_000
_UNLIKELY = 0.1


@dataclass(frozen=True)
class Tolerance:
    """The shares of mistakes with which a pattern is ready to be settled."""

    expected: float
    at_most: float


@dataclass(frozen=True)
class Evidence:
    verdict: str
    size: int
    """How many pairs the draws were made from."""
    rest: int
    """How many of those would be settled."""
    counted: int = 0
    """How many of the first draws the bound reads."""
    exceptions: int = 0
    """How many of those got another answer, even unsure."""
    gaps: int = 0
    """How many of those have no answer. People skip the hard pairs, so each counts as an exception."""

    @classmethod
    def of(cls, size: int, rest: int, answers: Sequence[str | None], leaning: str = MATCH) -> Self:
        """From the answers to the draws, in the order of the draw. A tie goes to the verdict `leaning`."""
        worth = np.cumsum([0, *(1 if answer else -_WAITED_FOR for answer in answers)])
        counted = list(answers[: int(worth.argmax())])
        verdict = max(MATCH, DISTINCT, key=lambda one: (counted.count(one), one == leaning))
        gaps = counted.count(None)
        return cls(verdict, size, rest, len(counted), len(counted) - gaps - counted.count(verdict), gaps)

    @property
    def agreeing(self) -> int:
        return self.counted - self.exceptions - self.gaps

    @cached_property
    def most_mistakes(self) -> int:
        """With 95% confidence, settling the rest makes no more mistakes than this."""
        return min(most_exceptions(self.size, self.counted, self.exceptions + self.gaps) - self.exceptions, self.rest)

    @property
    def proven_share(self) -> float:
        """With the same confidence, at least this share of the rest have the verdict."""
        return 1 - self.most_mistakes / self.rest if self.rest else 0

    @property
    def proves_most(self) -> bool:
        return self.proven_share > 0.5

    @property
    def expected_mistakes(self) -> float:
        """The mean under Jeffreys' prior, so that it is never none."""
        return self.rest * (self.exceptions + self.gaps + 0.5) / (self.counted + 1)

    def meets(self, tolerance: Tolerance) -> bool:
        is_expected = self.rest > 0 and self.expected_mistakes <= tolerance.expected * self.rest
        return is_expected and self.most_mistakes <= tolerance.at_most * self.rest

    def rules_out(self, tolerance: Tolerance) -> bool:
        """Whether so many answers differ that more draws are unlikely to meet the tolerance."""
        from scipy.special import betainc

        chance = float(betainc(self.exceptions + 0.5, self.agreeing + 0.5, tolerance.expected))
        return self.exceptions > 0 and chance < _UNLIKELY

    def answers_needed(self, tolerance: Tolerance) -> int | None:
        """The fewest further answers that could meet the tolerance. None if answering all is about as quick."""
        if self.meets(tolerance):
            return 0
        # The bound of a very large pattern takes long to work out, and hardly differs.
        scale = min(1, _AS_IF_ENDLESS / self.size) if self.size else 1
        smaller = replace(self, size=max(round(self.size * scale), self.counted), rest=round(self.rest * scale))
        more = range(1, min(2 * smaller.rest // 3, _MOST_NEEDED))

        def suffices(count: int) -> bool:
            return replace(smaller, counted=self.counted + count, rest=smaller.rest - count).meets(tolerance)

        found = bisect_left(more, True, key=suffices)
        return more[found] if found < len(more) else None
