"""Score candidate pairs, by written rules or by a learned model."""

from matching.model.learned.adaptation import Adaptation, doubt
from matching.model.learned.classifier import FITS_TWO, ComparedPairs, Judged, Model, is_close
from matching.model.learned.context import Goal, Linking
from matching.model.learned.correction import Correction, closeness, linear_terms
from matching.model.learned.layout import SAME, Bytes
from matching.model.learned.network import probability
from matching.model.learned.stored import MOST_CENTRES, UNSURE_FROM, StoredModel
from matching.model.learned_scorer import FURTHER_PARTS, LearnedScorer, enough_evidence
from matching.model.rule_scorer import ConditionGroup
from matching.model.scale import FULL, as_fraction, points, to_points
from matching.model.scorer import LEARNED_COLUMNS, PAIRS_IN_A_CHUNK, Scorer
from matching.model.settings import COPY_RULE, EXPRESS_RULE, LABEL_RULE, PATTERN_RULE, Rule, Thresholds, Veto
from matching.model.shards import SAMPLE_BELOW_FLOOR, Scores, deterministic_matches, rescored, score_shard
from matching.model.vetoes import NO_VETO, Vetoes

__all__ = [
    "COPY_RULE",
    "EXPRESS_RULE",
    "FITS_TWO",
    "FULL",
    "FURTHER_PARTS",
    "LABEL_RULE",
    "LEARNED_COLUMNS",
    "MOST_CENTRES",
    "NO_VETO",
    "PAIRS_IN_A_CHUNK",
    "PATTERN_RULE",
    "SAME",
    "SAMPLE_BELOW_FLOOR",
    "UNSURE_FROM",
    "Adaptation",
    "Bytes",
    "ComparedPairs",
    "ConditionGroup",
    "Correction",
    "Goal",
    "Judged",
    "LearnedScorer",
    "Linking",
    "Model",
    "Rule",
    "Scorer",
    "Scores",
    "StoredModel",
    "Thresholds",
    "Veto",
    "Vetoes",
    "as_fraction",
    "closeness",
    "deterministic_matches",
    "doubt",
    "enough_evidence",
    "is_close",
    "linear_terms",
    "points",
    "probability",
    "rescored",
    "score_shard",
    "to_points",
]
