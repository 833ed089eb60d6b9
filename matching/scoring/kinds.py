"""The table of kinds of rule."""

from collections.abc import Callable
from dataclasses import dataclass

from matching.learning.scorer import LearnedScorer
from matching.scoring.conditions import ConditionsScorer
from matching.scoring.rule import RuleScorer, RuleSettings
from matching.scoring.weighted import WeightedScorer
from matching.standardise.standard import Standard


@dataclass(frozen=True)
class RuleKind:
    title: str
    build: Callable[[RuleSettings, Standard], RuleScorer]


RULE_KINDS = {
    "weighted": RuleKind("Weighted mean of comparisons", WeightedScorer),
    "conditions": RuleKind("Conditions that must hold", ConditionsScorer),
    "learned": RuleKind("Probability learned from the data and the labels", LearnedScorer),
}
