"""The table of kinds of rule, and the settings of rules, vetoes and thresholds."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Self

from pydantic import Field, field_validator, model_validator

from matching.compare import Comparison, RuleComparison
from matching.core import Advanced, Hidden, Name, OneOf, OnlyFor, Settings, Share
from matching.model.conditions import ConditionsScorer
from matching.model.learned.context import Goal
from matching.model.learned.stored import MOST_COMPARISONS, StoredModel, digest, without_trees
from matching.model.learned_scorer import LearnedScorer
from matching.model.rule_scorer import REQUIREMENTS, ConditionGroup, RuleScorer, RuleSettings
from matching.model.scale import points
from matching.model.weighted import WeightedScorer
from matching.normalise import NormalisedRecords

LABEL_RULE, COPY_RULE, EXPRESS_RULE = "label", "exact copy", "express key"
"""What the `rule` column says of records that were joined by something other than a rule."""
PATTERN_RULE = "settled by pattern"


@dataclass(frozen=True)
class RuleKind:
    title: str
    build: Callable[[RuleSettings, NormalisedRecords, Goal], RuleScorer]


RULE_KINDS = {
    "weighted": RuleKind("Weighted mean of comparisons", lambda rule, normalised, _: WeightedScorer(rule, normalised)),
    "conditions": RuleKind("Conditions that must hold", lambda rule, normalised, _: ConditionsScorer(rule, normalised)),
    "learned": RuleKind("Probability learned from the data and the labels", LearnedScorer),
}


class Rule(Settings):
    name: Name = Field(title="Rule", description="Shown with every pair that it scores.")
    kind: Annotated[str, OneOf(RULE_KINDS)] = Field("weighted", title="Kind", description="How it reaches a score.")
    require: Annotated[str, OneOf(REQUIREMENTS), OnlyFor("kind", "conditions")] = Field(
        "all", title="Require", description="How its comparisons and groups combine."
    )
    score: Annotated[Share, OnlyFor("kind", "conditions")] = Field(
        1, title="Score", description="What a pair scores when the conditions hold."
    )
    compare: list[RuleComparison] = Field([], title="Comparisons", description="The fields that it compares.")
    groups: Annotated[list[ConditionGroup], OnlyFor("kind", "conditions")] = Field(
        [], title="Groups", description="Groups of conditions, each with an all or any of its own."
    )
    min_evidence: Annotated[Share, Advanced] = Field(
        0.5,
        title="Least shared evidence",
        description="The share of the rule's weight for which both records need values. With less, a pair can be "
        "reviewed but never merges unasked.",
    )
    model: Annotated[StoredModel | None, OnlyFor("kind", "learned"), Hidden] = Field(
        None, title="Fitted model", description="Written by a run. Without it, the next run fits one."
    )

    _migrated = model_validator(mode="before")(staticmethod(without_trees))

    @field_validator("name")
    @classmethod
    def _is_not_reserved(cls, name: str) -> str:
        if name in (LABEL_RULE, COPY_RULE, EXPRESS_RULE):
            raise ValueError(f"The name {name!r} is reserved for records that are joined without a rule.")
        return name

    @model_validator(mode="after")
    def _is_not_empty(self) -> Self:
        if not self.compare and not self.groups:
            raise ValueError("A rule needs at least one comparison.")
        if self.kind == "learned" and len(self.compare) > MOST_COMPARISONS:
            raise ValueError(f"A learned rule can have up to {MOST_COMPARISONS} comparisons.")
        return self

    @property
    def fitted_model(self) -> StoredModel | None:
        """The model, unless it is outdated or the comparisons have changed since it was fitted."""
        model = self.model
        fits = model and (model.comparisons, model.fitted_to) == (len(self.compare), digest(self.compare))
        return model if model and fits and not model.is_outdated else None


class Veto(Comparison):
    """Two records that both have a value, and fail the comparison, are never merged unasked."""


class Thresholds(Settings):
    merge: float = Field(0.95, gt=0, le=1, title="Merge from", description="Pairs that score this much merge unasked.")
    review: Share = Field(0.85, title="Review from", description="Pairs from here up to merge go to stewards.")
    floor: Annotated[Share, Advanced] = Field(
        0.3, title="Floor", description="Pairs below this are only counted and sampled. It is never above review."
    )

    @model_validator(mode="after")
    def _are_in_order(self) -> Self:
        if points(self.review) >= points(self.merge):
            raise ValueError(
                f"The review threshold ({self.review:g}) must be below the merge threshold ({self.merge:g})."
            )
        return self

    @property
    def lowest_kept(self) -> int:
        return points(min(self.floor, self.review))
