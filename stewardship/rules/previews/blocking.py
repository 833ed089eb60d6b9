"""The preview of blocking: the pairs that each blocking rule finds, and why it misses a given one."""

from dataclasses import dataclass

import numpy as np

from matching import pipeline
from matching.blocking import (
    BLOCKING_METHODS,
    BlockingReport,
    BlockingRule,
    BlockingScope,
    CandidatePairs,
    FoundPairs,
    build_keys,
    display_key,
    report_blocking_rule,
)
from stewardship.rules.previews.workbench import Cache, Workbench
from stewardship.runs.models import Run

_unblocked, _found = Cache(2), Cache(20)


@dataclass(frozen=True)
class BlockingRuleFacts:
    report: BlockingReport
    matches_only_here: int | None
    """The matches that only this rule found in the published run, if that run had the rule as it stands."""


def blocking_rule_facts(bench: Workbench, run: Run | None) -> list[BlockingRuleFacts]:
    blocking_rules, scope = bench.prepared.rules.blocking.passes, _scope(bench)
    only_here = {report["name"]: report["matches_only_here"] for report in run.summary["passes"]} if run else {}
    return [
        BlockingRuleFacts(
            report_blocking_rule(one.name, found_by(bench, one), scope),
            only_here.get(one.name) if run and one in run.rules.blocking.passes else None,
        )
        for one in blocking_rules
    ]


def all_pairs(bench: Workbench) -> int:
    """How many pairs there are with no blocking."""
    candidates = without_blocking(bench)
    return candidates.pair_sets[0].count_across(candidates.by_row["source"]) if candidates.link else candidates.size


def without_blocking(bench: Workbench) -> CandidatePairs:
    """All pairs as candidates. The result also tells the exact copies and the express key."""
    rules = bench.prepared.rules
    blocking = rules.blocking.model_copy(update={"passes": [], "max_pairs": 2**62})
    prepared = pipeline.Prepared(
        rules.model_copy(update={"blocking": blocking}), bench.prepared.records, bench.prepared.normalised
    )
    return _unblocked.get_or_make((bench.key, rules.mode, repr(blocking)), lambda: pipeline.block(prepared)[0])


def found_by(bench: Workbench, one: BlockingRule) -> FoundPairs:
    return _found.get_or_make(_key(bench, one), lambda: BLOCKING_METHODS[one.method].find(one, _scope(bench)))


def why_not_paired(bench: Workbench, one: BlockingRule, left: int, right: int) -> str | None:
    """Why a blocking rule does not find a pair of rows, or None if it does."""
    if found_by(bench, one).pairs.holds(np.array([left]), np.array([right]))[0]:
        return None
    if one.method == "nearest":
        return f"neither is among the other's {one.neighbours} nearest"
    keys = build_keys(one.key, bench.prepared.normalised).gather([left, right])
    if lacking := [
        bench.prepared.records.name(row) for row, key in zip((left, right), keys, strict=True) if key is None
    ]:
        return f"no key for {' and '.join(lacking)}"
    if one.method == "window" or keys[0] == keys[1]:
        return f"they are more than {one.window} places apart" + " in an oversized block" * (one.method != "window")
    return f"the keys are “{display_key(keys[0])}” and “{display_key(keys[1])}”"


def _key(bench: Workbench, one: BlockingRule) -> tuple[object, ...]:
    rules = bench.prepared.rules
    return (bench.key, rules.mode, rules.blocking.merge_copies, one.model_dump_json(exclude={"name"}))


def _scope(bench: Workbench) -> BlockingScope:
    candidates = without_blocking(bench)
    active = np.zeros(candidates.records.height, dtype=bool)
    active[candidates.pair_sets[0].to_frame()["order"].to_numpy()] = True
    return BlockingScope(bench.prepared.normalised, active, candidates.link)
