"""The patterns that a rule set keeps, and the verdicts that they give."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from operator import and_
from typing import Annotated, Self

import polars as pl
from pydantic import Field, model_validator

from matching.cluster import SETTLED_DIFFERENT, SETTLED_SAME
from matching.core import FieldName, Name, OneOf, Option, Settings, Share
from matching.model import FULL, points
from matching.normalise import OneOrMore
from matching.patterns.conditions import Conditions
from matching.patterns.signatures import BLANK, DIFFERENT, SAME, SIMILAR, Trait


@dataclass(frozen=True)
class _Level:
    title: str
    letter: str


_LEVELS = {
    "same": _Level("The same, however it is written", SAME),
    "similar": _Level("Similar: a slip, an initial or a part", SIMILAR),
    "different": _Level("Different", DIFFERENT),
    "blank": _Level("Blank on either side", BLANK),
}
_VERDICTS = {"same": Option("The same: join them"), "different": Option("Different: do not ask")}


class Agreement(Settings):
    field: FieldName = Field(title="Field", description="A field, or a part of a name or an address.")
    agreement: Annotated[list[Annotated[str, OneOf(_LEVELS)]], OneOrMore] = Field(
        min_length=1, title="Is", description="Any of these."
    )


class KeptPattern(Settings):
    """A kind of doubtful pair that is settled without a steward."""

    name: Name = Field(title="Pattern", description="What to call this kind of pair.")
    settle: Annotated[str, OneOf(_VERDICTS)] = Field(title="Settle as", description="What such a pair is taken for.")
    when: list[Agreement] = Field([], title="When", description="All of these hold.")
    min_score: Share | None = Field(None, title="Score from", description="The lowest score, included.")
    max_score: Share | None = Field(None, title="Score up to", description="The highest, included.")

    @model_validator(mode="after")
    def _describes_some_pairs(self) -> Self:
        if not self.when and self.min_score is None and self.max_score is None:
            raise ValueError("A pattern needs a condition or a score, or it would settle every doubtful pair.")
        if not self.conditions.is_possible:
            raise ValueError("No pair can meet all of this pattern's conditions.")
        return self

    @classmethod
    def of(cls, name: str, conditions: Conditions, *, is_same: bool) -> Self:
        when = [
            Agreement(field=trait, agreement=[word for word, level in _LEVELS.items() if level.letter in letters])
            for trait, letters in conditions.letters.items()
        ]
        highest = conditions.highest / FULL if conditions.highest < FULL else None
        settle = "same" if is_same else "different"
        return cls(name=name, settle=settle, when=when, min_score=conditions.lowest / FULL, max_score=highest)

    @property
    def conditions(self) -> Conditions:
        scores = Conditions({}, points(self.min_score or 0), FULL if self.max_score is None else points(self.max_score))
        each = (Conditions({one.field: "".join(_LEVELS[word].letter for word in one.agreement)}) for one in self.when)
        return reduce(and_, each, scores)


def kept_verdict(patterns: Sequence[KeptPattern], traits: Sequence[Trait]) -> pl.Expr:
    """What the first pattern that a pair fits settles it as, or null. The pairs have `signature` and `score`."""
    verdicts = (
        pl.when(one.conditions.fit(traits)).then(pl.lit(SETTLED_SAME if one.settle == "same" else SETTLED_DIFFERENT))
        for one in patterns
    )
    return pl.coalesce(*verdicts, pl.lit(None, pl.String))
