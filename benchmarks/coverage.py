"""How often the intervals hold the true precision and recall among compared pairs, and how wide they are.

    python -m benchmarks.coverage ../shared/datasets/cora ../shared/datasets/febrl3 ../shared/datasets/abt-buy

A folder has `truth.csv` (id, entity) and `records.csv`, or `left.csv` and `right.csv` to link. Rules are proposed
from the data. Each seed draws a sample as `match --sample` does, and the truth answers it.
"""

import argparse
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import polars as pl

import matching
from matching import pipeline
from matching.autoconfig.proposal import propose
from matching.blocking.candidates import CandidatePairs
from matching.evaluation.estimates import Audit, Interval
from matching.evaluation.reports import Judged, judge_run, with_answers
from matching.evaluation.samples import Design, draw_sample
from matching.evaluation.targets import lowest_threshold
from matching.io.settings import Roles
from matching.model.scale import FULL, points
from matching.model.scorer import PAIRS_IN_A_CHUNK
from matching.model.shards import Scores, deterministic_matches
from matching.model.vetoes import NO_VETO, Vetoes

RATES = ("precision", "recall")
WANTED = (0.9, 0.95, 0.98)


@dataclass(frozen=True)
class Known:
    """A run, and which entity each of its records truly is."""

    prepared: pipeline.Prepared
    candidates: CandidatePairs
    scores: Scores
    entity: np.ndarray

    @classmethod
    def of(cls, prepared: pipeline.Prepared, candidates: CandidatePairs, truth: pl.DataFrame) -> "Known":
        scores, _ = pipeline.finish(prepared, candidates, [pipeline.score(prepared, candidates)])
        entity = prepared.records.ids["source_key"].replace_strict(truth["id"], truth["entity"]).rank("dense")
        return cls(prepared, candidates, scores, entity.to_numpy())

    def same(self, pairs: pl.DataFrame) -> np.ndarray:
        return self.entity[pairs["left"].to_numpy()] == self.entity[pairs["right"].to_numpy()]

    def label(self, pairs: pl.DataFrame, origin: str) -> pl.DataFrame:
        verdicts = pl.Series(np.where(self.same(pairs), "match", "distinct"))
        return pairs.select("left", "right", label=verdicts, origin=pl.lit(origin), chance=pl.lit(None, pl.Float64))

    def truth(self) -> dict[str, np.ndarray]:
        """Each rate at every threshold, counted over every compared pair."""
        deterministic = deterministic_matches(self.candidates, self.prepared.normalised, [])
        vetoes = Vetoes(self.prepared.rules.vetoes, self.prepared.normalised)
        deterministic = deterministic.with_columns(
            veto=vetoes.first(deterministic["left"].to_numpy(), deterministic["right"].to_numpy())
        )
        compared = self.candidates.shard(0, 1, PAIRS_IN_A_CHUNK)
        matches = self.same(deterministic).sum() + sum((self.entity[a] == self.entity[b]).sum() for a, b in compared)
        scored = pl.concat(
            p.filter(veto=NO_VETO).select("left", "right", "score") for p in (self.scores.kept, deterministic)
        )
        merges, right = (
            np.bincount(scored["score"], weights, FULL + 1)[::-1].cumsum()[::-1]
            for weights in (None, self.same(scored))
        )
        return {"precision": right / np.maximum(merges, 1), "recall": right / matches}


def run(folder: Path) -> Known:
    names = ["records.csv"] if (folder / "records.csv").exists() else ["left.csv", "right.csv"]
    tables = [matching.read_table(folder / name) for name in names]
    proposed = propose(tables, Roles(key="id"), link=len(names) == 2, formats=None)
    return Known.of(proposed.prepared, proposed.candidates, pl.read_csv(folder / "truth.csv", infer_schema=False))


def reviewed_labels(known: Known, reviews: int) -> pl.DataFrame:
    """The pairs nearest the review band's middle, as stewards would answer them."""
    thresholds = known.prepared.rules.thresholds
    middle = points((thresholds.merge + thresholds.review) / 2)
    return known.label(known.scores.kept.sort((pl.col("score") - middle).abs()).head(reviews), "review")


def after_refitting(known: Known, samples: int, size: int, reviews: int) -> dict[str, float]:
    """Coverage in the hard case: the model has learned from the reviews, and the sample draws some of those pairs."""
    reviewed = reviewed_labels(known, reviews)
    prepared = pipeline.fit(known.prepared, known.candidates, reviewed, refit=True)
    scores, _ = pipeline.finish(prepared, known.candidates, [pipeline.score(prepared, known.candidates)])
    taught, merge = replace(known, prepared=prepared, scores=scores), points(prepared.rules.thresholds.merge)
    run, truth, rows, figures = (prepared, known.candidates, scores), taught.truth(), [], {}
    for design in (Design(seed, size, merge) for seed in range(samples)):
        labels = pl.concat([reviewed, taught.label(draw_sample(*run, design).pairs, "audit")])
        rows.append(judge_run(*run, labels.unique(["left", "right"], keep="first"), design).current)
    for rate in RATES:
        found = [one for row in rows if (one := _estimate(row, rate))]
        figures |= {
            f"refitted: true {rate}": truth[rate][merge],
            f"refitted: {rate} measured": len(found) / samples,
            f"refitted: mean {rate}": np.mean([one.value for one in found] or [np.nan]),
            f"refitted: {rate} covered": _coverage(found, truth[rate][merge]) if found else np.nan,
        }
    return figures


def measure(known: Known, samples: int, size: int, reviews: int) -> dict[str, float]:
    truth, merge = known.truth(), points(known.prepared.rules.thresholds.merge)
    run, reviewed = (known.prepared, known.candidates, known.scores), reviewed_labels(known, reviews)
    rows, with_reviews, promises = [], [], []
    for seed in range(samples):
        design = Design(seed, size, merge)
        drawn = draw_sample(*run, design)
        labels = known.label(drawn.pairs, "audit")
        draws, grid = with_answers(drawn.pairs, labels, known.prepared.rules), [merge, *range(5000, 9801, 200)]
        rows.append(Audit.of(drawn.sizes, draws, grid).estimates())
        # A pair that was reviewed before it was drawn keeps that answer.
        both = pl.concat([reviewed, labels]).unique(["left", "right"], keep="first")
        with_reviews.append(judge_run(*run, both, design).current)
        for wanted in WANTED:
            shown = lowest_threshold(drawn.sizes, draws, design, wanted)
            promises.append(shown is not None and truth["precision"][shown.threshold] < wanted)

    figures = {"pairs": known.scores.compared, "reviews": reviewed.height}
    for rate in RATES:
        by_threshold = [[getattr(row[at], rate) for row in rows] for at in range(len(grid))]
        covered = [_coverage(found, truth[rate][at]) for found, at in zip(by_threshold, grid, strict=True)]
        figures |= {
            f"true {rate}": truth[rate][merge],
            f"{rate} covered": covered[0],
            f"{rate} covered, worst threshold": min(covered),
            f"{rate} width": np.median([one.high - one.low for one in by_threshold[0]]),
            f"mean {rate}": np.mean([one.value for one in by_threshold[0]]),
            f"mean {rate} with reviews": np.mean([_estimate(row, rate).value for row in with_reviews]),
            f"plain {rate} with reviews": np.mean([getattr(row, rate) for row in with_reviews]),
        }
    return figures | {
        "recall width assuming nothing": np.median(
            [row[0].recall.high - row[0].recall_assuming_nothing for row in rows]
        ),
        "thresholds promised wrongly": np.reshape(promises, (-1, len(WANTED))).mean(axis=0).max(),
    }


def _estimate(row: Judged, rate: str) -> Interval:
    return getattr(row, f"estimated_{rate}")


def _coverage(intervals: list[Interval | None], true: float) -> float:
    """The share of intervals that hold the true value. A sample that gives no interval counts as a failure."""
    return float(np.mean([one is not None and one.low <= round(true, 6) <= one.high for one in intervals]))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--samples", type=int, default=200)
    parser.add_argument("--size", type=int, default=400)
    parser.add_argument("--reviews", type=int, default=3000)
    options = parser.parse_args()
    for folder in options.folders:
        print(folder.name)
        given = run(folder), options.samples, options.size, options.reviews
        for name, figure in (measure(*given) | after_refitting(*given)).items():
            print(f"  {name:36}{figure:>10,}" if isinstance(figure, int) else f"  {name:36}{figure:>10.3f}", flush=True)
