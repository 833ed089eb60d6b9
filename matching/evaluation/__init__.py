"""Labels from files, random samples of pairs, and precision and recall from both."""

from matching.evaluation.counts import Counts, count_by_threshold, scores_of, were_compared
from matching.evaluation.differences import Contrast, contrast_runs
from matching.evaluation.estimates import HIDDEN_SHARE, UNSEEN_SHARE, Audit, Estimate, Interval
from matching.evaluation.label_files import (
    LABEL_SPELLINGS,
    find_design,
    find_drawn_labels,
    find_labels,
    is_yes,
    optional_column,
)
from matching.evaluation.queue import queue_after_teaching, queue_at_thresholds, review_queue
from matching.evaluation.reports import Evaluation, Judged, judge_run, was_taught, with_answers
from matching.evaluation.samples import (
    DEFAULT_SIZE,
    LAST_SEED,
    MOST_DRAWS,
    VETOED,
    Design,
    draw_sample,
    proof_draws,
)
from matching.evaluation.settled import Audited, share_right
from matching.evaluation.splits import LEFT_OUT, split_pairs
from matching.evaluation.targets import (
    LabelsNeeded,
    ProvenThreshold,
    faultless_labels_needed,
    labels_needed,
    lowest_threshold,
)
from matching.evaluation.wider import NEAREST_SHOWN, RECORDS_DRAWN, WIDER

__all__ = [
    "DEFAULT_SIZE",
    "HIDDEN_SHARE",
    "LABEL_SPELLINGS",
    "LAST_SEED",
    "LEFT_OUT",
    "MOST_DRAWS",
    "NEAREST_SHOWN",
    "RECORDS_DRAWN",
    "UNSEEN_SHARE",
    "VETOED",
    "WIDER",
    "Audit",
    "Audited",
    "Contrast",
    "Counts",
    "Design",
    "Estimate",
    "Evaluation",
    "Interval",
    "Judged",
    "LabelsNeeded",
    "ProvenThreshold",
    "contrast_runs",
    "count_by_threshold",
    "draw_sample",
    "faultless_labels_needed",
    "find_design",
    "find_drawn_labels",
    "find_labels",
    "is_yes",
    "judge_run",
    "labels_needed",
    "lowest_threshold",
    "optional_column",
    "proof_draws",
    "queue_after_teaching",
    "queue_at_thresholds",
    "review_queue",
    "scores_of",
    "share_right",
    "split_pairs",
    "was_taught",
    "were_compared",
    "with_answers",
]
