"""Score candidate pairs, by written rules or by a learned model."""

from matching.model.learned.classifier import Model, forest_inputs, grow_forest
from matching.model.learned.features import SIGNALS, ComparedPairs, competition_ids, field_terms, read_features
from matching.model.learned.stored import StoredModel
from matching.model.learned.vectors import (
    SIMILARITY,
    TERM_FREQUENCY,
    TERM_FREQUENCY_SCALE,
    Bytes,
    Singles,
    Vectoriser,
    by_field,
    decode_similarity,
    vectoriser,
)
from matching.model.learned.weights import (
    LEVELS,
    NO_CEILING,
    STATE_OF_LEVEL,
    STATES,
    STEPS,
    MatchWeights,
    probability,
    similarity_levels,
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
    "LABEL_RULE",
    "LEVELS",
    "NO_CEILING",
    "NO_VETO",
    "PAIRS_IN_A_CHUNK",
    "SAMPLE_BELOW_FLOOR",
    "SIGNALS",
    "SIMILARITY",
    "STATES",
    "STATE_OF_LEVEL",
    "STEPS",
    "TERM_FREQUENCY",
    "TERM_FREQUENCY_SCALE",
    "Bytes",
    "ComparedPairs",
    "ConditionGroup",
    "MatchWeights",
    "Model",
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
    "competition_ids",
    "decode_similarity",
    "deterministic_matches",
    "enough_evidence",
    "field_terms",
    "forest_inputs",
    "grow_forest",
    "points",
    "probability",
    "read_features",
    "rescored",
    "score_shard",
    "similarity_levels",
    "to_points",
    "vectoriser",
]
