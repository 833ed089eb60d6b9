"""A run that matches only what has changed, and the part of the published results that it has to write."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

import numpy as np
import polars as pl
from django.db import transaction

from matching.autoconfig import unchecked_columns
from matching.core import Flags, Ints
from matching.incremental import ABSENT, Change, NeedsFullRun, apply_change, connected_records, is_exact, possible_links
from matching.io import Records, gather_records
from matching.pipeline import Finished
from stewardship.jobs.attempts import Attempt
from stewardship.labels.frames import label_frame, last_decision
from stewardship.labels.settled import constraints_on, settled_by
from stewardship.pipeline.steps import inputs, run_of, save
from stewardship.runs.files import RunFiles
from stewardship.runs.lifecycle import UP_TO_PUBLISHING, why_full
from stewardship.runs.models import Publication, Run
from stewardship.sources.models import Load
from stewardship.sources.tables import arrivals, ended_versions, erased_records, with_stored_ids
from stewardship.storage.rows import read_rows


@dataclass(frozen=True)
class Touched:
    """The part of the published results that an update has to write again."""

    rows: Flags
    """Which rows it covers. They make up whole entities, both of the run and of the results that it replaces."""
    records: list[int]
    """Their ids, and those of the records that have left."""
    around: list[int]
    """Those ids, and the ids of all that pairs of any band, or labels, connect to them."""
    arrived: Flags
    earlier_ids: pl.Series
    """Each record's entity id in the base run, which still holds for those that are not touched."""

    @classmethod
    def of(cls, files: RunFiles, run: Finished, labels: pl.DataFrame) -> "Touched":
        """What the update resolved again, widened by later decisions, since those may have been applied already."""
        base, records = files.run.base, run.prepared.records
        assert base
        (was, touched), decided = files.change(), _decisions_since(base)
        # A label that has been taken back links nothing, but both its records are among the decided.
        binding = constraints_on(base, records, labels)
        links = possible_links(run.prepared.rules, run.resolved.clusters.pairs, binding)
        rows = connected_records(len(records), np.append(np.flatnonzero(touched), _rows_in(decided, records)), links)
        ids = pl.concat([records.ids["record"].filter(rows), files.left()]).unique().sort()
        wider = connected_records(len(records), np.flatnonzero(rows), (run.resolved.clusters.pairs, binding))
        around = pl.concat([records.ids["record"].filter(wider), ids]).unique().sort()
        earlier_ids = RunFiles(base).entity_ids().gather(pl.Series(was).replace(ABSENT, None))
        return cls(rows, ids.to_list(), around.to_list(), was == ABSENT, earlier_ids)


def update_run(attempt: Attempt) -> None:
    """Match only what has changed. If only a full run will do, insert the steps of one instead."""
    run = run_of(attempt)
    try:
        _update(run, attempt)
    except NeedsFullRun as reason:
        save(run, attempt, why_full=str(reason))
        attempt.put_next(UP_TO_PUBLISHING)


def _update(run: Run, attempt: Attempt) -> None:
    campaign, base = run.campaign, Publication.of(run.campaign).run
    rule_set, rules, loads = inputs(run)
    if reason := why_full(base, rule_set, loads):
        raise NeedsFullRun(reason)
    assert base
    earlier = RunFiles(base).finished()
    change, decided = _change(base, earlier, loads), last_decision(campaign)
    if unchecked := unchecked_columns(rules.survivorship, change.arriving):
        raise NeedsFullRun(f"The column {unchecked[0]!r} has its first values, which may need a rule of survivorship.")
    attempt.report(0.2)

    def labels(records: Records) -> tuple[pl.DataFrame, Ints]:
        attempt.report(0.6)
        given = label_frame(campaign)
        affected = pl.concat([_decisions_since(base), _not_among_staying(given, earlier.prepared.records, change)])
        return constraints_on(base, records, given), _rows_in(affected, records)

    updated, files = apply_change(earlier, change, rules, labels), RunFiles(run)
    attempt.report(0.8)
    files.write_finished(updated.run)
    files.write_change(updated.was, updated.touched, earlier.prepared.records.ids["record"].filter(change.leaving))
    changed = int(change.arriving.ids["record"].is_in(files.left().implode()).sum())
    changes = {
        "new": int((updated.was == ABSENT).sum()) - changed,
        "changed": changed,
        "removed": int(change.leaving.sum()) - changed,
        "pairs": updated.scored,
        "is_exact": is_exact(rules),
    }
    alike = {name: getattr(base, name) for name in ("yaml", "columns", "shared_names")}
    reports = [asdict(report) for report in updated.blocking_reports]
    with transaction.atomic():
        save(run, attempt, base=base, rule_set=rule_set, last_decision=decided, passes=reports, **alike)
        save(run, attempt, changes=changes)
        run.loads.set(loads)


def _not_among_staying(labels: pl.DataFrame, earlier: Records, change: Change) -> pl.DataFrame:
    """The labelled pairs with a record that leaves or arrives, since what they imply may have changed."""
    staying = earlier.ids["record"].filter(~change.leaving).implode()
    return labels.select("left", "right").filter(~(pl.col("left").is_in(staying) & pl.col("right").is_in(staying)))


def _change(base: Run, earlier: Finished, loads: Sequence[Load]) -> Change:
    then, ids, rules = base.ordered_loads(), earlier.prepared.records.ids, base.rules
    leaving = ids["version"].is_in(ended_versions(then, loads).implode()) | ids["record"].is_in(erased_records(loads))
    tables = arrivals(then, loads)
    arriving = gather_records([stored.table for stored in tables], rules.columns, rules.sources)
    return Change(leaving.to_numpy(), with_stored_ids(arriving, tables))


def _decisions_since(run: Run) -> pl.DataFrame:
    """The decisions after a run, as record ids `left` and `right`. One about golden values has no right."""
    made = run.campaign.decisions.filter(pk__gt=run.last_decision)
    return pl.concat([read_rows(made, left=pl.Int64, right=pl.Int64), settled_by(made)])


def _rows_in(pairs: pl.DataFrame, records: Records) -> Ints:
    named = pl.concat([pairs["left"], pairs["right"]]).drop_nulls()
    return np.flatnonzero(records.ids["record"].is_in(named.implode()))
