"""A what-if's last step: its findings as plain data. Examples name records by the ids of their versions."""

from contextlib import suppress
from dataclasses import asdict, replace
from typing import Any

import polars as pl

from matching import pipeline
from matching.core import InputError
from matching.evaluation import Contrast, contrast_runs, count_by_threshold
from matching.incremental import ABSENT
from matching.io import Records
from matching.model import points
from matching.pipeline import Finished
from matching.rules import RuleSet, dump_rules
from stewardship.accounts.models import User
from stewardship.audit.log import log
from stewardship.audit.models import Event
from stewardship.campaigns.changes import add_version
from stewardship.campaigns.models import Campaign, parsed_rules
from stewardship.entities.models import crosswalk
from stewardship.entities.overrides import overrides_by_entity
from stewardship.jobs.attempts import Attempt
from stewardship.jobs.models import UNFINISHED, State
from stewardship.jobs.scheduler import end_job, queue_locked, start_job
from stewardship.labels.frames import binding_on, label_frame, last_decision
from stewardship.pipeline.steps import run_of, save
from stewardship.quality.answers import measure
from stewardship.quality.models import Sample
from stewardship.rules.drafts import Editing, discard_draft
from stewardship.runs.files import RunFiles
from stewardship.runs.lifecycle import UP_TO_PUBLISHING, add_run
from stewardship.runs.models import Publication, Run
from stewardship.runs.pairs import by_rows
from stewardship.sources.tables import with_keys
from stewardship.storage.rows import narrowed

EXAMPLES = 10
_RECORDS_OF_A_PART, _PARTS_OF_AN_EXAMPLE = 3, 4


def start_what_if(campaign: Campaign, user: User | None, rules: RuleSet | None = None) -> Run:
    """Of these rules, or else of the campaign's draft. It takes the place of any earlier what-if."""
    with queue_locked(campaign.serial_queue):
        editing = Editing.of(campaign)
        if Publication.of(campaign).run is None:
            raise InputError("There are no results to compare with yet. Save the rules and run them.")
        if (rules := rules or editing.rules) is None:
            raise InputError("The draft is not complete yet.")
        if earlier := open_what_if(campaign):
            discard_what_if(earlier, user)
        job, yaml = (
            start_job(campaign.serial_queue, [*UP_TO_PUBLISHING, "compare"]),
            dump_rules(with_keys(rules, campaign)),
        )
        return add_run(campaign, user, job, purpose=Run.Purpose.WHAT_IF, rule_set=editing.latest, draft_yaml=yaml)


def open_what_if(campaign: Campaign) -> Run | None:
    last = campaign.runs.filter(purpose=Run.Purpose.WHAT_IF).select_related("job").order_by("number").last()
    return last if last and (last.comparison or last.job.unfinished) else None


def tried_the_present_rules(run: Run, editing: Editing) -> bool:
    """False once the draft has been edited or discarded."""
    return editing.rules is not None and dump_rules(editing.rules) == dump_rules(parsed_rules(run.draft_yaml))


def publish_what_if(run: Run, user: User | None) -> None:
    """Save its rules as a version, and have a worker publish the very results that were shown."""
    campaign = run.campaign
    with queue_locked(campaign.serial_queue) as serial_queue:
        campaign.lock()
        run.refresh_from_db()
        if run.purpose != Run.Purpose.WHAT_IF:
            return
        editing = Editing.of(campaign)
        if serial_queue.jobs.filter(state__in=UNFINISHED).exists():
            raise InputError("A load or a run is going. Wait until it is done.")
        if not run.comparison or run.base != Publication.of(campaign).run:
            raise InputError("This what-if has been discarded or overtaken. Try the draft again.")
        if editing.latest and editing.latest != run.rule_set and editing.latest.yaml != run.draft_yaml:
            raise InputError(f"Version {editing.latest.number} of the rules was saved meanwhile. Try the draft again.")
        if not tried_the_present_rules(run, editing):
            raise InputError("Nothing was published, because the draft has changed since this what-if. Try it again.")
        discard_draft(editing)
        rules, learned = parsed_rules(run.draft_yaml), run.rules.learned_rule
        rules = rules.with_model(learned.model) if learned else rules
        run.rule_set = add_version(campaign, rules, user, f"Tried in run {run.number}")
        run.purpose, run.comparison, run.why_full = Run.Purpose.MATCH, {}, "It began as a what-if."
        run.job, run.started_by = start_job(campaign.serial_queue, ["publish"]), user
        run.save()


def discard_what_if(run: Run, user: User | None) -> None:
    """The draft stays."""
    with queue_locked(run.campaign.serial_queue):
        if open_what_if(run.campaign) != run:
            return
        end_job(run.job, State.CANCELLED)
        Run.objects.filter(pk=run.pk).update(comparison={})
        log(run.campaign_id, user, Event.RUN, f"Discarded run {run.number} (what-if)", before="open", after="discarded")
    # A step may still be writing there. What stays is deleted later, as abandoned.
    with suppress(OSError):
        RunFiles(run).folder.delete()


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
    findings = {
        "other_records": max(len(records), rows.height) - shared,
        "live": _figures(live, found, "live") | _estimates(publication.run),
        "draft": _figures(draft, found, "draft") | _estimates(run),
        "merges": _regrouped(found.merges, versions),
        "splits": _regrouped(found.splits, versions),
        "values": _values(found.values, records, publication),
        "contradicted": _pairs(
            found.labels.filter("draft_against").sort("live_against", maintain_order=True), versions
        ),
        "queued": _pairs(found.queue.filter(pl.col("live").is_null()).rename({"draft": "draft_score"}), versions),
        "dequeued": _pairs(found.queue.filter(pl.col("draft").is_null()).rename({"live": "live_score"}), versions),
    }
    save(run, attempt, base=publication.run, comparison=findings)


def _with_labels(run: Run, labels: pl.DataFrame) -> Finished:
    """A run's files are as of its own moment, and stewards have gone on deciding."""
    finished = RunFiles(run).finished()
    if run.last_decision == last_decision(run.campaign):
        return finished
    prepared, pairs = finished.prepared, finished.resolved.clusters.pairs.drop("label", "band", "held")
    return replace(finished, resolved=pipeline.resolve(prepared, pairs, binding_on(prepared.records, labels)))


def _figures(run: Finished, found: Contrast, side: str) -> dict[str, Any]:
    return {
        "entities": run.resolved.golden.survivors.height,
        "queue": found.queue[side].count(),
        "contradicted": int(found.labels[f"{side}_against"].sum()),
        "quality": _quality(run, found.labels.select("label", score=f"{side}_score")),
    }


def _quality(run: Finished, labels: pl.DataFrame) -> dict[str, Any]:
    """Plain counts at the run's own merge threshold, as the quality page has them."""
    merge = run.prepared.rules.thresholds.merge
    rows = count_by_threshold(labels.group_by("label", "score").len().iter_rows(), also=[merge])
    counts = next(row for row in rows if points(row.threshold) == points(merge))
    return asdict(counts) | {"precision": counts.precision, "recall": counts.recall, "labels": labels.height}


def _estimates(run: Run) -> dict[str, Any]:
    """From the audit sample in force, drawn again from this run. A drawn match that it loses stands for many."""
    if Sample.in_force(run.campaign) is None:
        return {}
    found = measure(run)
    return {"estimates": asdict(found.tested) | {"draws": found.draws, "unanswered": found.unanswered}}


def _regrouped(wholes: pl.DataFrame, versions: pl.Series) -> dict[str, Any]:
    def example(parts: list[list[int]]) -> dict[str, Any]:
        shown = [versions.gather(part[:_RECORDS_OF_A_PART]).to_list() for part in parts[:_PARTS_OF_AN_EXAMPLE]]
        return {"parts": shown, "more": sum(map(len, parts)) - sum(map(len, shown))}

    examples = list(map(example, wholes["parts"].head(EXAMPLES).to_list()))
    return {"count": wholes.height, "parts": int(wholes["parts"].list.len().sum()), "examples": examples}


def _values(values: pl.DataFrame, records: Records, publication: Publication) -> dict[str, Any]:
    """A value that a steward chose stays, whatever the rules say."""
    overrides = overrides_by_entity(publication)
    queries = narrowed(crosswalk(publication), "entity_id", overrides)
    members = (row for rows in queries for row in rows.values_list("version", "entity_id"))
    fixed = [(version, column) for version, entity_id in members for column in overrides[entity_id].holding]
    values = values.with_columns(version=records.ids["version"].gather(values["row"])).drop("row")
    chosen = pl.DataFrame(fixed, {"version": pl.Int64, "column": pl.String}, orient="row")
    values = values.join(chosen, chosen.columns, "anti", maintain_order="left")
    return {"count": values.height, "examples": values.head(EXAMPLES).to_dicts()}


def _pairs(pairs: pl.DataFrame, versions: pl.Series) -> dict[str, Any]:
    shown = pairs.head(EXAMPLES)
    ends = (versions.gather(shown[side]).rename(side) for side in ("left", "right"))
    examples = shown.select(*ends, pl.col("^(label|live_score|draft_score)$"))
    return {"count": pairs.height, "examples": examples.to_dicts()}
