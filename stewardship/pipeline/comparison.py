"""A what-if's last step, which compares its results with the published ones.

The findings are stored as plain data, and their examples name records by the ids of their versions.
"""

from dataclasses import asdict, replace
from typing import Any

import polars as pl

from matching import pipeline
from matching.evaluation import Contrast, contrast_runs, count_by_threshold
from matching.incremental import ABSENT
from matching.io import Records
from matching.model import points
from matching.pipeline import Finished
from stewardship.entities.models import crosswalk
from stewardship.entities.overrides import overrides_by_entity
from stewardship.jobs.attempts import Attempt
from stewardship.labels.frames import label_frame, last_decision
from stewardship.labels.settled import constraints_on
from stewardship.pipeline.steps import run_of, save
from stewardship.quality.answers import evaluate_run
from stewardship.quality.models import Sample
from stewardship.review.forecasts import pairs_waiting
from stewardship.runs.files import RunFiles
from stewardship.runs.models import Publication, Run
from stewardship.runs.pairs import by_rows
from stewardship.storage.rows import narrowed

_EXAMPLES = 10
_RECORDS_OF_A_PART, _PARTS_OF_AN_EXAMPLE = 3, 4


def compare(attempt: Attempt) -> None:
    run = run_of(attempt)
    publication, labels = Publication.of(run.campaign), label_frame(run.campaign)
    assert publication.run
    live, draft = (_with_labels(one, labels) for one in (publication.run, run))
    records = draft.prepared.records
    rows = live.prepared.records.ids.select("version", row=pl.int_range(pl.len()))
    was = records.ids.join(rows, "version", "left", maintain_order="left")["row"].fill_null(ABSENT).to_numpy()
    found, versions = contrast_runs(live, draft, was, by_rows(labels, records)), records.ids["version"]
    shared = int((was != ABSENT).sum())
    waiting = {side: pairs_waiting(run.campaign, records, found.queue.drop_nulls(side)) for side in ("live", "draft")}
    findings = {
        "other_records": max(len(records), rows.height) - shared,
        "live": _figures(live, found, "live", waiting["live"]) | _estimates(publication.run),
        "draft": _figures(draft, found, "draft", waiting["draft"]) | _estimates(run),
        "merges": reclustered_examples(found.merges, versions),
        "splits": reclustered_examples(found.splits, versions),
        "values": _values(found.values, records, publication),
        "contradicted": _pairs(
            found.labels.filter("draft_against").sort("live_against", maintain_order=True), versions
        ),
        "queued": _pairs(found.queue.filter(pl.col("live").is_null()).rename({"draft": "draft_score"}), versions),
        "dequeued": _pairs(found.queue.filter(pl.col("draft").is_null()).rename({"live": "live_score"}), versions),
    }
    save(run, attempt, base=publication.run, comparison=findings)


def _with_labels(run: Run, labels: pl.DataFrame) -> Finished:
    """A run's results under the present labels, since stewards may have decided more pairs since it ran."""
    finished = RunFiles(run).finished()
    if run.last_decision == last_decision(run.campaign):
        return finished
    prepared, pairs = finished.prepared, finished.resolved.clusters.pairs.drop("label", "band", "held")
    return replace(finished, resolved=pipeline.resolve(prepared, pairs, constraints_on(run, prepared.records, labels)))


def _figures(run: Finished, found: Contrast, side: str, waiting: int) -> dict[str, Any]:
    return {
        "entities": run.resolved.golden.survivors.height,
        "queue": waiting,
        "contradicted": int(found.labels[f"{side}_against"].sum()),
        "quality": _quality(run, found.labels.select("label", score=f"{side}_score")),
    }


def _quality(run: Finished, labels: pl.DataFrame) -> dict[str, Any]:
    """Plain counts over the labels at the run's own merge threshold, as the quality page has them."""
    merge = run.prepared.rules.thresholds.merge
    rows = count_by_threshold(labels.group_by("label", "score").len().iter_rows(), also=[merge])
    counts = next(row for row in rows if points(row.threshold) == points(merge))
    return asdict(counts) | {"precision": counts.precision, "recall": counts.recall, "labels": labels.height}


def _estimates(run: Run) -> dict[str, Any]:
    """Precision and recall estimated from the audit sample in force, drawn again from this run.

    Each drawn match that the run loses counts by its sampling weight.
    """
    if Sample.in_force(run.campaign) is None:
        return {}
    found = evaluate_run(run)
    return {"estimates": asdict(found.tested) | {"draws": found.draws, "unanswered": found.unanswered}}


def reclustered_examples(wholes: pl.DataFrame, versions: pl.Series) -> dict[str, Any]:
    def example(parts: list[list[int]]) -> dict[str, Any]:
        shown = [versions.gather(part[:_RECORDS_OF_A_PART]).to_list() for part in parts[:_PARTS_OF_AN_EXAMPLE]]
        return {"parts": shown, "more": sum(map(len, parts)) - sum(map(len, shown))}

    examples = list(map(example, wholes["parts"].head(_EXAMPLES).to_list()))
    return {"count": wholes.height, "parts": int(wholes["parts"].list.len().sum()), "examples": examples}


def _values(values: pl.DataFrame, records: Records, publication: Publication) -> dict[str, Any]:
    """The golden values that would change, without those that a steward chose, which no rule changes."""
    overrides = overrides_by_entity(publication)
    queries = narrowed(crosswalk(publication), "entity_id", overrides)
    members = (row for rows in queries for row in rows.values_list("version", "entity_id"))
    fixed = [(version, column) for version, entity_id in members for column in overrides[entity_id].in_force]
    values = values.with_columns(version=records.ids["version"].gather(values["row"])).drop("row")
    chosen = pl.DataFrame(fixed, {"version": pl.Int64, "column": pl.String}, orient="row")
    values = values.join(chosen, chosen.columns, "anti", maintain_order="left")
    return {"count": values.height, "examples": values.head(_EXAMPLES).to_dicts()}


def _pairs(pairs: pl.DataFrame, versions: pl.Series) -> dict[str, Any]:
    shown = pairs.head(_EXAMPLES)
    ends = (versions.gather(shown[side]).rename(side) for side in ("left", "right"))
    examples = shown.select(*ends, pl.col("^(label|live_score|draft_score)$"))
    return {"count": pairs.height, "examples": examples.to_dicts()}
