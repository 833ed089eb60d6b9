"""What workers store for the report: a run's facts and counts, when it is published and as decisions pile up."""

from contextlib import suppress
from dataclasses import asdict

import polars as pl
from django.db.models import F, Q

from matching.pipeline import Prepared
from matching.report import Outline, count_figures, outline_of, record_facts
from stewardship.report.facts import changes, facts_at, has_facts, of_entities, read_facts, write_facts
from stewardship.report.models import Tally
from stewardship.runs.files import RunFiles
from stewardship.runs.models import Publication, Run
from stewardship.storage.backends import UnreadableFile
from stewardship.storage.rows import Guard, short_transaction, unguarded

CATCH_UP = "stewardship.catch_up_report"
_CHANGES_LEFT_TO_PAGES = 400
"""Up to so many golden rows, a page counts the changes itself, which is cheaper than writing the facts again."""


def tally_run(publication: Publication, run: Run, prepared: Prepared, guard: Guard) -> None:
    """Count the generation that a run has just written, before it replaces the published one."""
    generation, outline = publication.generation + 1, outline_of(prepared.records, prepared.rules)
    records, replaced = _record_facts(prepared, outline), publication.run
    earlier = Tally.objects.filter(run=replaced).first() if replaced and has_facts(replaced) else None
    facts = None
    # A full run is how a campaign gets past a damaged file, so it must not need the earlier run's.
    with suppress(UnreadableFile):
        facts = _caught_up(earlier, publication.generation, guard) if earlier else None
    if run.changes and earlier and facts is not None and earlier.outline == outline:
        changed = set(changes(run.campaign_id, publication.generation, generation))
        facts = pl.concat(
            [facts.filter(~of_entities(facts, changed)), facts_at(run, generation, outline, records, changed)]
        )
    else:
        facts = facts_at(run, generation, outline, records)
    _store(run, generation, outline, facts, guard)


def catch_up(campaign_id: int) -> None:
    """Bring the published run's tally up to date, or make one for a run from before there were any."""
    publication = Publication.objects.filter(campaign=campaign_id).select_related("run").first()
    if publication is None or (run := publication.run) is None:
        return
    if (tally := Tally.objects.filter(run=run).first()) and has_facts(run):
        _caught_up(tally, publication.generation, unguarded)
        return
    prepared = RunFiles(run).prepared()
    outline = outline_of(prepared.records, prepared.rules)
    facts = facts_at(run, publication.generation, outline, _record_facts(prepared, outline))
    _store(run, publication.generation, outline, facts, unguarded)


def campaigns_behind() -> list[int]:
    """The ids of the campaigns whose report needs a worker."""
    moved = Publication.objects.filter(
        Q(run__tally=None) | Q(run__tally__generation__lt=F("generation")), run__isnull=False
    )
    return [
        campaign
        for campaign, counted, generation in moved.values_list("campaign", "run__tally__generation", "generation")
        if counted is None
        or len(changes(campaign, counted, generation)[: _CHANGES_LEFT_TO_PAGES + 1]) > _CHANGES_LEFT_TO_PAGES
    ]


def _record_facts(prepared: Prepared, outline: Outline) -> pl.DataFrame:
    facts = record_facts(prepared.records, prepared.rules, prepared.normalised, outline)
    return facts.with_columns(prepared.records.ids["record"])


def _caught_up(tally: Tally, generation: int, guard: Guard) -> pl.DataFrame:
    """Store and return a run's facts after the decisions up to a generation."""
    run = tally.run
    facts, stored_at = read_facts(run)
    if min(stored_at, tally.generation) >= generation:
        return facts
    # Another worker may have written a later generation.
    changed = set(changes(run.campaign_id, *sorted((stored_at, generation))))
    ended = of_entities(facts, changed)
    facts = pl.concat([facts.filter(~ended), facts_at(run, generation, tally.outline, facts.filter(ended), changed)])
    _store(run, generation, tally.outline, facts, guard)
    return facts


def _store(run: Run, generation: int, outline: Outline, facts: pl.DataFrame, guard: Guard) -> None:
    counted = {"generation": generation, "names": asdict(outline), "counts": count_figures(facts, outline)}
    guard()
    write_facts(run, generation, facts)
    with short_transaction(guard):
        Tally.objects.update_or_create(run=run, defaults=counted)
