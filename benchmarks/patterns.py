"""How much of a review queue some answers clear, if a steward who knows the truth does just what Patterns advises.

    python -m benchmarks.patterns [--answers 300] [--seeds 10] [SET...]

Each set is matched once, with proposed rules and no labels. After every step the records are clustered again, so that
questions arrive and leave as they do in a campaign. Once the advice is to go one by one, the best pairs are answered.
"""

import argparse
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import polars as pl

from benchmarks.labelled_sets import SHARED, public_set
from matching import pipeline
from matching.autoconfig import align_sources, propose
from matching.cluster import DISTINCT, MATCH, SETTLED_DIFFERENT, SETTLED_SAME, Clusters, no_labels
from matching.core import Ints
from matching.evaluation import review_queue
from matching.io import Roles
from matching.patterns import ROUND, Doubts, Draws, Pattern, Standing, Step, advise, group

SETS = ("two-erps", "crm-and-shop", "chicago-ece", "pseudopeople-two-censuses")
_ENDS = ["left", "right"]
Ends = tuple[int, int]


@dataclass(frozen=True)
class Matched:
    prepared: pipeline.Prepared
    pairs: pl.DataFrame
    truth: Ints
    """Each row's entity."""


def matched(name: str) -> Matched:
    data = public_set(SHARED / "datasets" / name)
    proposal = propose(data.tables, Roles(key="id"), link=data.link, sources=align_sources(data.tables))
    prepared = pipeline.fit(proposal.prepared, proposal.candidates, no_labels())
    _, pairs = pipeline.finish(prepared, proposal.candidates, [pipeline.score(prepared, proposal.candidates)])
    truth = prepared.records.ids["source_key"].replace_strict(data.truth).rank("dense").to_numpy()
    return Matched(prepared, pairs.select(*_ENDS, "score", "rule", "signature"), truth)


@dataclass(frozen=True)
class State:
    """The clusters and the queue under what has been answered and settled."""

    run: Matched
    known: dict[Ends, str]

    @cached_property
    def labels(self) -> pl.DataFrame:
        rows = [(*ends, label, "review") for ends, label in self.known.items()]
        return pl.DataFrame(rows, no_labels().schema, orient="row")

    @cached_property
    def clusters(self) -> Clusters:
        return pipeline.cluster(self.run.prepared, self.run.pairs, self.labels)

    def queue(self, *, every: bool = False) -> pl.DataFrame:
        records, rules, clusters = self.run.prepared.records, self.run.prepared.rules, self.clusters
        return review_queue(records, rules, clusters.pairs, clusters.cluster, self.labels, every=every).select(_ENDS)

    @cached_property
    def doubts(self) -> Doubts:
        pairs = self.run.pairs.drop_nulls("signature").join(self.labels, _ENDS, "left")
        pairs = pairs.join(self.queue(every=True).with_columns(is_open=True), _ENDS, "left")
        pairs = pairs.filter(pl.col("is_open") | pl.col("label").is_not_null()).sort(_ENDS)
        return Doubts(self.run.prepared.rules.traits, pairs.with_columns(is_open=pl.col("label").is_null()))

    def waiting(self, pattern: Pattern) -> list[Ends]:
        return self.doubts.pairs.filter(self.doubts.fitting(pattern) & self.doubts.is_open).select(_ENDS).rows()


@dataclass
class Sampled:
    pattern: Pattern
    lot: list[Ends] = field(default_factory=list)
    drawn: int = 0

    def rest(self, state: State) -> set[Ends]:
        return set(self.lot[self.drawn :]).intersection(state.waiting(self.pattern))

    def standing(self, state: State) -> Standing:
        answers = [state.known[ends] for ends in self.lot[: self.drawn]]
        draws = Draws(len(self.lot), len(self.rest(state)), answers) if self.lot else None
        return Standing(state.doubts, self.pattern, draws)


def follow_the_advice(run: Matched, budget: int, seed: int) -> dict[str, float]:
    random, known, answers, broken = np.random.default_rng(seed), dict[Ends, str](), 0, list[bool]()
    state = first = State(run, {})
    patterns, grouped_with = list(map(Sampled, group(state.doubts))), 0

    def truly(ends: Ends) -> str:
        return MATCH if run.truth[ends[0]] == run.truth[ends[1]] else DISTINCT

    while True:
        shown = [(one, standing) for one in patterns if (standing := one.standing(state)).waiting]
        advice = advise([standing for _, standing in shown], grouped_with)
        one, standing = shown[advice.place] if advice.place is not None else (None, None)
        if one and standing and advice.step == Step.SETTLE:
            rest, evidence = one.rest(state), standing.evidence
            broken.append(sum(truly(ends) != evidence.verdict for ends in rest) > evidence.most_mistakes)
            known |= dict.fromkeys(rest, SETTLED_SAME if evidence.verdict == MATCH else SETTLED_DIFFERENT)
            one.lot, one.drawn = [], 0
        elif answers >= budget:
            break
        elif advice.step == Step.REGROUP:
            patterns, grouped_with = list(map(Sampled, group(state.doubts))), int(state.doubts.is_answered.sum())
        elif one and standing and standing.halves and advice.step == Step.SPLIT:
            patterns = [other for other in patterns if other is not one] + list(map(Sampled, standing.halves))
        else:
            if one and standing:
                if one.drawn == len(one.lot):
                    waiting = state.waiting(one.pattern)
                    one.lot, one.drawn = [waiting[at] for at in random.permutation(len(waiting))], 0
                asked = one.lot[one.drawn :][: min(standing.next_draws, budget - answers)]
                one.drawn += len(asked)
            elif not (asked := state.queue().head(min(ROUND, budget - answers)).rows()):
                break
            answers += sum(ends not in known for ends in asked)
            known |= {ends: truly(ends) for ends in asked}
        state = state if state.known == known else State(run, dict(known))
    return _figures(first, state) | {"answers": answers, "settlements": len(broken), "broken": sum(broken)}


def _figures(first: State, last: State) -> dict[str, float]:
    """The figures of the first queue's pairs, by where they end up, and the precision over all pairs of records."""
    queue, left, cluster, truth = first.queue(), last.queue(), last.clusters.cluster, first.run.truth
    one, other = (queue[side].to_numpy() for side in _ENDS)
    is_true, is_merged = truth[one] == truth[other], cluster[one] == cluster[other]
    same, different = (
        [truth[a] == truth[b] for (a, b), said in last.known.items() if said == verdict]
        for verdict in (SETTLED_SAME, SETTLED_DIFFERENT)
    )
    members = pl.DataFrame({"cluster": cluster, "truth": truth})
    right, merged = (
        members.group_by(by).len().select((pl.col("len") * (pl.col("len") - 1)).sum()).item()
        for by in (["cluster", "truth"], ["cluster"])
    )
    return {
        "queue": queue.height,
        "cleared": 1 - queue.join(left, _ENDS, "semi").height / queue.height,
        "shorter by": 1 - left.height / queue.height,
        "precision": float(is_true[is_merged].mean()),
        "lost": float(sum(different) / is_true.sum()),
        "as same": len(same),
        "of those wrong": len(same) - int(sum(same)),
        "as different": len(different),
        "whole file": right / merged,
    }


def report(name: str, run: Matched, budget: int, seeds: int) -> None:
    results = pl.DataFrame([follow_the_advice(run, budget, seed) for seed in range(seeds)], infer_schema_length=None)
    meets = (pl.col("cleared") >= 0.8) & (pl.col("precision") >= 0.98) & (pl.col("lost") <= 0.05)
    print(f"{name}: {results.filter(meets).height} of {seeds} seeds meet all three targets")
    for column in results:
        values = column.to_numpy()
        print(f"  {column.name:15} {values.mean():9.3f}   from {values.min():.4g} to {values.max():.4g}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sets", nargs="*", default=SETS)
    parser.add_argument("--answers", type=int, default=300)
    parser.add_argument("--seeds", type=int, default=10)
    options = parser.parse_args()
    for name in options.sets:
        report(name, matched(name), options.answers, options.seeds)


if __name__ == "__main__":
    main()
