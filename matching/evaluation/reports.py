"""A run judged by a file of labels: plain counts, and estimates where the file holds a random sample."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import overload

import polars as pl

from matching.blocking import CandidatePairs
from matching.cluster import MATCH
from matching.core import in_sorted, pair_codes, pair_ends
from matching.evaluation.counts import Counts, count_by_threshold, scores_of, were_compared
from matching.evaluation.estimates import Audit, Estimate, Interval
from matching.evaluation.samples import Design, draw_sample
from matching.evaluation.wider import WIDER
from matching.learning import training_labels
from matching.model import Scores, Vetoes, points
from matching.pipeline import Prepared
from matching.rules import RuleSet


@dataclass(frozen=True)
class Judged(Counts):
    """The plain counts at a threshold, and the estimates for the whole run."""

    estimated_precision: Interval | None = None
    estimated_recall: Interval | None = None
    recall_assuming_nothing: float | None = None

    @classmethod
    def of(cls, counts: Counts, estimate: Estimate) -> "Judged":
        estimates = estimate.precision, estimate.recall, estimate.recall_assuming_nothing
        return cls(counts.threshold, counts.tp, counts.fp, counts.fn, *estimates)


@dataclass(frozen=True)
class Evaluation(Sequence[Judged]):
    """A run's precision and recall, as a sequence with one entry for each threshold, rising."""

    thresholds: list[Judged]
    current: Judged
    """The entry at the merge threshold."""
    uncompared_matches: int
    draws: int = 0
    """The size of the sample that the labels describe, if they do."""
    unanswered: int = 0
    tested: Estimate = field(default_factory=Estimate, repr=False)
    """The estimate that `shortfalls` tests: as `current`, but until the sample's draws among uncompared pairs are all
    answered, an uncompared match counts by the sampling weight that its label has."""
    missed_by_blocking: Interval | None = None
    """The estimated number of matches that were never compared. If there is one, recall counts them."""

    @overload
    def __getitem__(self, at: int) -> Judged: ...
    @overload
    def __getitem__(self, at: slice) -> Sequence[Judged]: ...
    def __getitem__(self, at: int | slice) -> Judged | Sequence[Judged]:
        return self.thresholds[at]

    def __len__(self) -> int:
        return len(self.thresholds)

    def shortfalls(self, precision: float | None = None, recall: float | None = None) -> list[str]:
        """Why the run does not reach these figures at its merge threshold. Empty if it does."""
        wanted = {"precision": precision, "recall": recall}
        found = (self._shortfall(rate, least) for rate, least in wanted.items() if least is not None)
        return [f"At the merge threshold of {self.current.threshold:g}, {reason}." for reason in found if reason]

    def _shortfall(self, rate: str, least: float) -> str | None:
        interval: Interval | None = getattr(self.tested, rate)
        if not self.draws:
            figure, name = getattr(self.current, rate), f"{rate} over the labelled pairs"
        elif self.unanswered:
            # The pairs that a rule change has moved are the unanswered ones, and only the interval allows for them.
            figure, name = interval and interval.low, f"with draws unanswered, the lower bound of {rate}"
        else:
            figure, name = interval and interval.value, f"estimated {rate}"
        if figure is None:
            return f"{name} cannot be measured from these labels"
        return f"{name} is {figure:.4f}, which is below {least:g}" if figure < least else None


def judge_run(
    prepared: Prepared, candidates: CandidatePairs, scores: Scores, labels: pl.DataFrame, design: Design | None
) -> Evaluation:
    """Evaluate a run's scores against labels, with estimates if a `design` says how they were sampled.

    `labels` are by row number, with the `chance` that each had of being drawn, if any.
    """
    rules, merge = prepared.rules, points(prepared.rules.thresholds.merge)
    labels = labels.with_columns(scores_of(labels, scores.kept, candidates, Vetoes(rules.vetoes, prepared.normalised)))
    counts = count_by_threshold(labels.group_by("label", "score").len().iter_rows(), also=[rules.thresholds.merge])
    thresholds = [points(row.threshold) for row in counts]
    at, lost = thresholds.index(merge), labels.filter(~were_compared(labels, candidates), label=MATCH)
    if design is None:
        rows = [Judged.of(row, Estimate()) for row in counts]
        return Evaluation(rows, rows[at], lost.height)
    drawn = draw_sample(prepared, candidates, scores, design)
    draws = with_answers(drawn.pairs, labels, rules)
    audit = Audit.of(drawn.sizes, draws, thresholds)
    rows = list(map(Judged.of, counts, audit.estimates(lost.height)))
    if audit.wider and not draws.filter(pl.col("stratum") <= WIDER)["label"].has_nulls():
        tested = audit.estimates(lost.height)[at]
    else:
        tested = replace(audit, wider=None).estimates(round((1 / lost["chance"].fill_null(1)).sum()))[at]
    missed = audit.missed_by_blocking(lost.height)
    return Evaluation(rows, rows[at], lost.height, draws.height, draws["label"].null_count(), tested, missed)


def with_answers(draws: pl.DataFrame, labels: pl.DataFrame, rules: RuleSet) -> pl.DataFrame:
    """Add `label`, `origin` and `taught` to the draws.

    A file does not say which labels a model was trained on, so every training label counts as taught.
    """
    training = training_labels(labels).sort("left", "right").head(labels.height if was_taught(rules) else 0)
    drawn, seen = (pair_codes(*pair_ends(frame)) for frame in (draws, training))
    found = draws.join(
        labels.select("left", "right", "label", "origin"), ["left", "right"], "left", maintain_order="left"
    )
    return found.with_columns(taught=in_sorted(drawn, seen))


def was_taught(rules: RuleSet) -> bool:
    model = rules.learned_rule and rules.learned_rule.fitted_model
    return bool(model and model.labels)
