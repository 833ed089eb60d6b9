"""The interface of a rule's scorer: the settings that it is given, and the scores and parts that it returns."""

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
    """What a scorer reads of a `Rule`. It is a protocol because `Rule` imports the scorers."""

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
    """One rule's scores for some pairs, from 0 to 1."""

    score: Floats
    enough_evidence: Flags
    passes: Flags | None = None
    """Which pairs the rule decides, so that no later rule is tried. None means those from the review threshold up."""
    held: Flags | None = None
    """Which pairs the rule itself has kept from a higher score."""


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
        """Flag every pair that can score `least`, which is above 0, and as few others as is cheap to tell."""

    def explain(self, left: Ints, right: Ints) -> Iterable[Part]: ...


def ratio(part: Floats, whole: Floats) -> Floats:
    """Divide `part` by `whole`, giving 0 where `whole` is 0."""
    return np.asarray(np.divide(part, whole, out=np.zeros(len(part)), where=whole > 0))
