"""What every kind of rule is given, and what it provides."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated, Protocol, Self

import numpy as np
from pydantic import Field, model_validator

from matching.compare import RuleComparison
from matching.core import Flags, Floats, Ints, OneOf, Option, Settings
from matching.model.learned.stored import StoredModel

REQUIREMENTS = {"all": Option("All of these"), "any": Option("Any of these")}


class ConditionGroup(Settings):
    require: Annotated[str, OneOf(REQUIREMENTS)] = Field(
        "all", title="Require", description="How the comparisons and groups inside combine."
    )
    compare: list[RuleComparison] = Field([], title="Comparisons", description="The conditions of this group.")
    groups: list["ConditionGroup"] = Field([], title="Groups", description="Groups of conditions inside this one.")

    @model_validator(mode="after")
    def _is_not_empty(self) -> Self:
        if not self.compare and not self.groups:
            raise ValueError("A group needs at least one comparison.")
        return self


class RuleSettings(Protocol):
    """What a scorer reads of a `Rule`. That class is checked against the table of scorers, so it comes after them."""

    @property
    def name(self) -> str: ...
    @property
    def require(self) -> str: ...
    @property
    def score(self) -> float: ...
    @property
    def compare(self) -> list[RuleComparison]: ...
    @property
    def groups(self) -> list[ConditionGroup]: ...
    @property
    def min_evidence(self) -> float: ...
    @property
    def fitted_model(self) -> StoredModel | None: ...


@dataclass(frozen=True)
class Scored:
    score: Floats
    enough_evidence: Flags
    passes: Flags | None = None
    """Left out by a rule that passes at the review threshold."""


@dataclass(frozen=True)
class Part:
    """One field's part in some pairs' scores."""

    field: str
    similarity: Floats
    """NaN where either record has no value."""
    earned: Floats
    possible: Floats
    matched: Flags


class RuleScorer(Protocol):
    def score(self, left: Ints, right: Ints) -> Scored: ...

    def may_reach(self, left: Ints, right: Ints, least: float) -> Flags:
        """True of every pair that scores `least`, which is above 0, and of as few others as is cheap to tell."""

    def explain(self, left: Ints, right: Ints) -> Iterable[Part]: ...


def ratio(part: Floats, whole: Floats) -> Floats:
    return np.asarray(np.divide(part, whole, out=np.zeros(len(part)), where=whole > 0))
