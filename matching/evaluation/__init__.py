"""Labels from files, random samples of pairs, and precision and recall from both."""

from matching.evaluation.counts import Counts, count_by_threshold, scores_of
from matching.evaluation.differences import Contrast, contrast
from matching.evaluation.estimates import HIDDEN_SHARE, Audit, Estimate, Interval
from matching.evaluation.label_files import SPELLINGS, find_design, find_drawn_labels, find_labels, optional_column
from matching.evaluation.reports import Evaluation, Judged, answered, judge, was_taught
from matching.evaluation.samples import DEFAULT_SIZE, LAST_SEED, MOST_DRAWS, VETOED, Design, compared, draw, proof_draws
from matching.evaluation.splits import LEFT_OUT, split
from matching.evaluation.targets import Needed, Shown, clean_labels, labels_needed, lowest_threshold

__all__ = [
    "DEFAULT_SIZE",
    "HIDDEN_SHARE",
    "LAST_SEED",
    "LEFT_OUT",
    "MOST_DRAWS",
    "SPELLINGS",
    "VETOED",
    "Audit",
    "Contrast",
    "Counts",
    "Design",
    "Estimate",
    "Evaluation",
    "Interval",
    "Judged",
    "Needed",
    "Shown",
    "answered",
    "clean_labels",
    "compared",
    "contrast",
    "count_by_threshold",
    "draw",
    "find_design",
    "find_drawn_labels",
    "find_labels",
    "judge",
    "labels_needed",
    "lowest_threshold",
    "optional_column",
    "proof_draws",
    "scores_of",
    "split",
    "was_taught",
]
