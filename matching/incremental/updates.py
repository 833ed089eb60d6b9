"""From an earlier run and a change to the records, the run that they would give now.

Every blocking rule but a nearest one is applied again in full, which costs little and gives exactly a full run's pairs,
whatever has happened to oversized blocks, windows and copies. Only the pairs that this gains are scored.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import polars as pl

from matching import pipeline
from matching.blocking import BlockingReport, CandidatePairs
from matching.core import Flags, Ints, pair_ends
from matching.incremental.clusters import connected_records, possible_links, recluster
from matching.incremental.records import (
    ABSENT,
    Change,
    earlier_rows,
    in_order,
    inverse_rows,
    is_among,
    merged_normalised,
    merged_records,
    renumbered,
)
from matching.incremental.scores import Rescored, nearest_again, rescore
from matching.io import Records
from matching.model import COPY_RULE, EXPRESS_RULE, deterministic_matches
from matching.pipeline import Finished, Prepared
from matching.rules import RuleSet, infer_formats

MOST_PAIRS = 5_000_000
"""The most pairs of an update, which holds them in one worker's memory. A full run shares them out."""

Labels = Callable[[Records], tuple[pl.DataFrame, Ints]]
"""Given the records as they are now: all labels, and the rows whose labels have changed since the earlier run."""


class NeedsFullRun(Exception):
    """Raised when a change cannot be applied incrementally. The message says why."""


@dataclass(frozen=True)
class Updated:
    run: Finished
    blocking_reports: list[BlockingReport]
    was: Ints
    """Each record's earlier row, or -1 if it is new or changed."""
    touched: Flags
    """The records that were resolved again. They are whole components, before and now."""
    scored: int
    """How many pairs were scored anew."""


def is_exact(rules: RuleSet) -> bool:
    """Whether an update gives exactly what a full run would."""
    return not (rules.learned_rule or rules.patterns) and all(one.method != "nearest" for one in rules.blocking.passes)


def apply_change(earlier: Finished, change: Change, rules: RuleSet, labels: Labels) -> Updated:
    """Update a finished run for a change to its records, or raise NeedsFullRun.

    `rules` are the earlier run's as they were written, before any format was inferred from the data.
    """
    before = earlier.prepared
    _check_worthwhile(earlier, change)
    records, order = merged_records(before.records, change)
    if infer_formats(rules, pipeline.checked(records, rules)) != before.rules:
        raise NeedsFullRun("The records now call for another way of reading dates or numbers.")
    prepared = Prepared(before.rules, records, merged_normalised(before, records, change, order))
    was = earlier_rows(order, before.records)
    now = inverse_rows(was, len(before.records))

    by_name = {one.name: pairs for one, pairs in zip(rules.blocking.passes, earlier.candidates.pair_sets, strict=False)}
    candidates, reports = pipeline.block(prepared, {"nearest": partial(nearest_again, by_name, now)})
    rescored = rescore(prepared, candidates, earlier.candidates, earlier.scores, was)
    pairs, in_changed_pairs = _pairs(prepared, candidates, rescored, earlier.resolved.clusters.pairs, now)

    cluster = earlier.resolved.clusters.cluster
    bereft = now[np.isin(cluster, cluster[change.leaving])]
    labelled, decided = labels(records)
    seeds = np.concatenate([np.flatnonzero(was == ABSENT), in_changed_pairs, bereft, decided])
    touched = connected_records(len(records), seeds[seeds != ABSENT], possible_links(rules, pairs, labelled))
    resolved = recluster(prepared, pairs, labelled, touched, earlier.resolved, now)
    return Updated(Finished(prepared, candidates, rescored.scores, resolved), reports, was, touched, rescored.count)


def _check_worthwhile(earlier: Finished, change: Change) -> None:
    if earlier.prepared.rules.reads_all_records:
        raise NeedsFullRun("The rules compare by TF-IDF or by knowledge, whose scores depend on all the records.")
    share = max(len(change.arriving), int(change.leaving.sum())) / len(change.leaving)
    if share > 0.5 or 2 * share * earlier.candidates.size > MOST_PAIRS:
        raise NeedsFullRun("Too many records have changed to match them by themselves.")


def _pairs(
    prepared: Prepared, candidates: CandidatePairs, rescored: Rescored, earlier: pl.DataFrame, now: Ints
) -> tuple[pl.DataFrame, Ints]:
    """The pairs that clustering reads, those carried over with their bands, and the records whose pairs differ."""
    deterministic = deterministic_matches(
        candidates, prepared.normalised, [part.field for part in prepared.rules.blocking.express_key]
    )
    left, right = (now[side] for side in pair_ends(earlier))
    is_deterministic, same = earlier["rule"].is_in([COPY_RULE, EXPRESS_RULE]), ["left", "right", "rule"]
    numbered = earlier.select("rule", left=left, right=right).with_row_index().filter(is_deterministic)
    goes = (left == ABSENT) | (right == ABSENT) | is_among(earlier, rescored.lost)
    goes[numbered.join(deterministic, same, "anti")["index"]] = True
    added = [pipeline.signed(prepared, rescored.banded), deterministic.join(numbered, same, "anti")]
    changed = np.concatenate([left[goes], right[goes], *(side for pairs in added for side in pair_ends(pairs))])
    return in_order(renumbered(earlier.filter(~goes), now), *added), changed
