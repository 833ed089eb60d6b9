"""Fit the learned rule's model: without labels by EM, and then to the labels, which active learning chooses."""

from matching.learning.active import AUDIT, choose_questions, training_labels
from matching.learning.em import first_guess
from matching.learning.keys import TrialKey, blocking_rule_for, missed_matches, trial_keys
from matching.learning.supervised import Taught, build_feature_matrix, refitted, teach
from matching.learning.unsupervised import candidate_sample, first_model, random_pairs

__all__ = [
    "AUDIT",
    "Taught",
    "TrialKey",
    "blocking_rule_for",
    "build_feature_matrix",
    "candidate_sample",
    "choose_questions",
    "first_guess",
    "first_model",
    "missed_matches",
    "random_pairs",
    "refitted",
    "teach",
    "training_labels",
    "trial_keys",
]
