"""The published run's quality as it stands, from the database alone."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from matching.evaluation import VETOED, WIDER, Audit, Estimate, Interval, Judged, count_by_threshold
from matching.model import points
from stewardship.labels.frames import Tally, tally_labels
from stewardship.labels.models import Verdict
from stewardship.quality.answers import answered_draws, stratum_sizes
from stewardship.quality.mistakes import request_check, unscored_matches
from stewardship.quality.models import Miss, Sample
from stewardship.runs.models import Publication, Run


@dataclass(frozen=True)
class Stratum:
    lowest: int | None
    """Its lowest score. None for the pairs that only a veto keeps apart, or that were never compared."""
    below: int | None
    wider: int | None
    """Its place by likeness, from 1, if its pairs were never compared."""
    pairs: int
    drawn: int
    same: int
    different: int

    @property
    def share(self) -> float | None:
        """The share of matches among its answered draws. None until one is answered."""
        return self.same / (self.same + self.different) if self.same + self.different else None


@dataclass(frozen=True)
class DrawnSample:
    """The sample in force, once it has been drawn from the published run."""

    sample: Sample
    sizes: pl.DataFrame
    draws: pl.DataFrame

    @cached_property
    def counts(self) -> dict[str, int]:
        label = pl.col("label")
        return self.draws.select(
            drawn=pl.len(),
            answered=label.count(),
            unanswered=label.null_count(),
            unsure=(label == Verdict.UNSURE.value).sum(),
            stale=pl.col("stale").sum(),
            taught=(pl.col("taught") & label.is_not_null()).sum(),
        ).row(0, named=True)

    @property
    def looks_wider(self) -> bool:
        return any(one.wider for one in self.strata)

    @cached_property
    def strata(self) -> list[Stratum]:
        """The strata, from the highest scores down to the least alike pairs that were never compared."""
        stratum, label = pl.col("stratum"), pl.col("label")
        answers = self.draws.group_by("stratum").agg(
            drawn=pl.len(), same=(label == Verdict.MATCH.value).sum(), different=(label == Verdict.DISTINCT.value).sum()
        )
        found = self.sizes.group_by("stratum").agg(pl.col("pairs").sum()).join(answers, "stratum", "left").fill_null(0)
        rows = found.sort("stratum", descending=True).select(
            pl.when(stratum > VETOED).then(stratum),
            stratum.shift().alias("below"),
            pl.when(stratum <= WIDER).then(WIDER + 1 - stratum).alias("wider"),
            pl.exclude("stratum"),
        )
        return [Stratum(*row) for row in rows.iter_rows()]


@dataclass(frozen=True)
class Quality:
    run: Run
    rows: list[Judged]
    current: Judged
    """The row at the merge threshold."""
    tallies: list[Tally]
    uncompared: int
    left_out: int
    """The number of labels whose records the run does not have."""
    stale: int
    sample: Sample | None
    drawing: DrawnSample | None
    missed_by_blocking: Interval | None

    @property
    def recall_title(self) -> str:
        return "Recall" if self.missed_by_blocking else "Recall among compared pairs"

    @cached_property
    def labels(self) -> dict[str, int]:
        totals: Counter[str] = Counter()
        for verdict, _, count in self.tallies:
            totals[verdict] += count
        return dict(totals)

    @property
    def mistakes(self) -> dict[str, int]:
        """How many there are of each kind in `mistakes.KINDS`."""
        return {"wrong": self.current.fp, "missed": self.current.fn - self.uncompared, "uncompared": self.uncompared}


def report(publication: Publication) -> Quality:
    """Count and estimate the published run's precision and recall at each threshold.

    If new labelled matches have no score, it also has a worker find out why.
    """
    run, sample = publication.run, Sample.in_force(publication.campaign)
    assert run
    tallies, absent = tally_labels(publication)
    unscored = unscored_matches(run)
    if sum(n for verdict, at, n in tallies if (verdict, at) == (Verdict.MATCH, None)) > sum(unscored.values()):
        request_check(publication)
    uncompared, merge = unscored.get(Miss.Reason.UNCOMPARED, 0), run.rules.thresholds.merge
    counts = count_by_threshold(tallies, also=[merge])
    thresholds, estimates, drawing = [points(row.threshold) for row in counts], [Estimate()] * len(counts), None
    missed = None
    if sample and sample.run_id == run.pk:
        drawing = DrawnSample(sample, stratum_sizes(sample), answered_draws(sample))
        audit = Audit.of(drawing.sizes, drawing.draws, thresholds)
        estimates, missed = audit.estimates(uncompared), audit.missed_by_blocking(uncompared)
    rows = list(map(Judged.of, counts, estimates))
    # A pair that has just been answered is not stored either, until a worker has applied the decision.
    is_applied = not publication.campaign.decisions.filter(pk__gt=publication.last_decision).exists()
    left_out = absent if is_applied else 0
    stale = publication.campaign.labels.filter(is_stale=True).count()
    return Quality(
        run, rows, rows[thresholds.index(points(merge))], tallies, uncompared, left_out, stale, sample, drawing, missed
    )
