"""Score candidate pairs, by written rules or by a learned model."""

from matching.model.learned.classifier import Model, forest_inputs, grow
from matching.model.learned.features import SIGNALS, Pairs, contenders, field_terms, read_features
from matching.model.learned.stored import StoredModel
from matching.model.learned.vectors import (
    HOLDERS,
    HOLDERS_SCALE,
    LIKENESS,
    Bytes,
    Singles,
    Vectoriser,
    by_field,
    shares,
    vectoriser,
)
from matching.model.learned.weights import (
    LEVELS,
    NO_CEILING,
    STATE_OF_LEVEL,
    STATES,
    STEPS,
    MatchWeights,
    levels,
    probability,
)
from matching.model.learned_scorer import enough_evidence
from matching.model.rule_scorer import ConditionGroup
from matching.model.scale import FULL, as_fraction, points, to_points
from matching.model.scorer import PAIRS_IN_A_CHUNK, Scorer
from matching.model.settings import COPY_RULE, EXPRESS_RULE, LABEL_RULE, Rule, Thresholds, Veto
from matching.model.shards import SAMPLE_BELOW_FLOOR, Scores, deterministic_matches, rescored, score_shard
from matching.model.vetoes import NO_VETO, Vetoes

__all__ = [
    "COPY_RULE",
    "EXPRESS_RULE",
    "FULL",
    "HOLDERS",
    "HOLDERS_SCALE",
    "LABEL_RULE",
    "LEVELS",
    "LIKENESS",
    "NO_CEILING",
    "NO_VETO",
    "PAIRS_IN_A_CHUNK",
    "SAMPLE_BELOW_FLOOR",
    "SIGNALS",
    "STATES",
    "STATE_OF_LEVEL",
    "STEPS",
    "Bytes",
    "ConditionGroup",
    "MatchWeights",
    "Model",
    "Pairs",
    "Rule",
    "Scorer",
    "Scores",
    "Singles",
    "StoredModel",
    "Thresholds",
    "Vectoriser",
    "Veto",
    "Vetoes",
    "as_fraction",
    "by_field",
    "contenders",
    "deterministic_matches",
    "enough_evidence",
    "field_terms",
    "forest_inputs",
    "grow",
    "levels",
    "points",
    "probability",
    "read_features",
    "rescored",
    "score_shard",
    "shares",
    "to_points",
    "vectoriser",
]
