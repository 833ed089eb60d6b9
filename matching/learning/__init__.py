"""Fit the learned rule's model: to the file alone, and then to the labels, which active learning chooses."""

from matching.learning.active import AUDIT, FIRST_QUESTIONS, choose_questions, training_labels
from matching.learning.keys import TrialKey, blocking_rule_for, missed_matches, trial_keys
from matching.learning.supervised import Taught, build_feature_matrix, matrix_scores, refitted, teach
from matching.learning.unsupervised import first_model, neighbourhoods

__all__ = [
    "AUDIT",
    "FIRST_QUESTIONS",
    "Taught",
    "TrialKey",
    "blocking_rule_for",
    "build_feature_matrix",
    "choose_questions",
    "first_model",
    "matrix_scores",
    "missed_matches",
    "neighbourhoods",
    "refitted",
    "teach",
    "training_labels",
    "trial_keys",
]
