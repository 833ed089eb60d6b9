"""Where the next answers gain most, and when a pattern is ready to be settled."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

import numpy as np

from matching.cluster import DISTINCT, MATCH, SETTLED_DIFFERENT, SETTLED_SAME
from matching.core import Flags
from matching.patterns.conditions import Pattern
from matching.patterns.doubts import Doubts
from matching.patterns.evidence import Evidence, Tolerance
from matching.patterns.grouping import ENOUGH_ANSWERS, LARGE, LEANS_DIFFERENT, LEANS_SAME, split

ROUND = 10
"""How many pairs are drawn before looking again, so that a mixed pattern is noticed early."""
_SAME = Tolerance(expected=0.035, at_most=0.15)
_MOST_DIFFERENT, _LEAST_DIFFERENT, _MATCHES_LOST = Tolerance(expected=0.15, at_most=0.3), 0.01, 0.03
_FEWEST_LEFT = 30


class Step(StrEnum):
    SETTLE = "settle"
    DRAW = "draw"
    SPLIT = "split"
    REGROUP = "regroup"
    ONE_BY_ONE = "one_by_one"


@dataclass(frozen=True)
class Draws:
    """A pattern's sample."""

    size: int
    rest: int
    answers: Sequence[str | None]
    """For each pair that has been drawn, in that order."""


@dataclass(frozen=True)
class Standing:
    """How one pattern stands."""

    doubts: Doubts
    pattern: Pattern
    draws: Draws | None = None

    @cached_property
    def among(self) -> Flags:
        return self.doubts.fitting(self.pattern)

    @cached_property
    def waiting(self) -> int:
        return int((self.among & self.doubts.is_open).sum())

    @cached_property
    def forecast(self) -> float:
        """The share of its waiting pairs that are likely to be the same."""
        return float(self.doubts.forecast[self.among & self.doubts.is_open].sum() / max(self.waiting, 1))

    @cached_property
    def evidence(self) -> Evidence:
        draws = self.draws or Draws(self.waiting, self.waiting, [])
        return Evidence.of(draws.size, draws.rest, draws.answers, MATCH if self.forecast > 0.5 else DISTINCT)

    @cached_property
    def tolerance(self) -> Tolerance:
        """A wrong merge costs more than a missed one, but a queue with few matches must not lose many of them."""
        if self.evidence.verdict == MATCH:
            return _SAME
        doubts = self.doubts
        at_stake = doubts.labelled(SETTLED_DIFFERENT) | doubts.is_open & (
            self.among | (doubts.forecast <= LEANS_DIFFERENT)
        )
        share = _MATCHES_LOST * doubts.forecast.sum() / max(at_stake.sum(), 1)
        return Tolerance(float(np.clip(share, _LEAST_DIFFERENT, _MOST_DIFFERENT.expected)), _MOST_DIFFERENT.at_most)

    @property
    def is_ready(self) -> bool:
        return self.evidence.meets(self.tolerance)

    @property
    def is_mixed(self) -> bool:
        return not self.is_ready and self.evidence.rules_out(self.tolerance)

    @cached_property
    def needed(self) -> int | None:
        """The fewest further answers after which it could be ready. None if it is mixed, or too small to gain."""
        return None if self.is_mixed else self.evidence.answers_needed(self.tolerance)

    @property
    def is_promising(self) -> bool:
        leans = not LEANS_DIFFERENT < self.forecast < LEANS_SAME
        return self.needed is not None and (leans or self.evidence.counted >= ROUND)

    @cached_property
    def halves(self) -> tuple[Pattern, Pattern] | None:
        return split(self.doubts, self.pattern)

    @property
    def may_be_kept(self) -> bool:
        """Whether it could settle future pairs too. Those are like all that fit it now, and not only like the rest."""
        contrary = (DISTINCT, SETTLED_DIFFERENT) if self.evidence.verdict == MATCH else (MATCH, SETTLED_SAME)
        mistakes = self.doubts.labelled(*contrary)[self.among].sum() + self.evidence.expected_mistakes
        return self.is_ready and bool(mistakes <= self.tolerance.expected * self.among.sum())

    @property
    def next_draws(self) -> int:
        return min(self.needed or ROUND, ROUND)


@dataclass(frozen=True)
class Advice:
    step: Step
    place: int | None = None
    """Which of the patterns it is about."""


def advise(standings: Sequence[Standing], grouped_with: int) -> Advice:
    """The next step. `grouped_with` is how many answers there were when the queue was grouped."""
    if not standings:
        return Advice(Step.ONE_BY_ONE)
    doubts, places = standings[0].doubts, dict(enumerate(standings))
    answers, is_informed = doubts.is_answered.sum(), grouped_with >= ENOUGH_ANSWERS
    if ready := {at: one.evidence.rest for at, one in places.items() if one.is_ready}:
        return Advice(Step.SETTLE, _best(ready))
    # A small pattern waits until the answers can pool it with others, as each sample costs the same.
    promising = {at: one for at, one in places.items() if one.is_promising and (is_informed or one.waiting >= LARGE)}
    if promising:
        return Advice(Step.DRAW, _best({at: one.evidence.rest / (one.needed or 1) for at, one in promising.items()}))
    if answers >= max(ENOUGH_ANSWERS, grouped_with + 2 * ROUND) and doubts.is_open.sum() >= _FEWEST_LEFT:
        return Advice(Step.REGROUP)
    sizable = {at: one for at, one in places.items() if one.waiting >= _FEWEST_LEFT}
    if unseen := {at: one.waiting for at, one in sizable.items() if doubts.is_answered[one.among].sum() < ROUND / 2}:
        return Advice(Step.DRAW, _best(unseen))
    if mixed := {at: one.waiting for at, one in places.items() if one.waiting >= LARGE and one.is_mixed and one.halves}:
        return Advice(Step.SPLIT, _best(mixed))
    # These pairs need a steward in any case, and their answers teach most.
    doubt = np.minimum(doubts.forecast, 1 - doubts.forecast)
    if doubtful := {at: doubt[one.among].sum() for at, one in sizable.items()}:
        return Advice(Step.DRAW, _best(doubtful))
    return Advice(Step.ONE_BY_ONE)


def _best(worth: dict[int, float] | dict[int, int]) -> int:
    return max(worth, key=worth.__getitem__)
