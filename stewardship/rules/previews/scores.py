"""The previews of scoring: a draft's score for one pair, and the bands that its thresholds would give."""

from dataclasses import dataclass, replace

import polars as pl

from matching import pipeline
from matching.blocking import CandidatePairs
from matching.cluster import no_labels
from matching.core import InputError
from matching.evaluation import Counts, count_by_threshold
from matching.io import Records
from matching.model import NO_VETO, Thresholds, points
from stewardship.labels.frames import tally_labels
from stewardship.labels.implications import implied
from stewardship.review.forecasts import at_thresholds
from stewardship.review.side_by_side import SideBySide, side_by_side
from stewardship.rules.previews.blocking import found_by, why_not_paired, without_blocking
from stewardship.rules.previews.values import why_kept_out
from stewardship.rules.previews.workbench import Cache, Workbench
from stewardship.runs.models import Publication
from stewardship.web.charts import Chart, score_histogram

_RECORDS_FOR_NEAREST = 4_000
"""The most records for which a preview waits for a nearest-neighbour blocking rule."""
_fitted, _scorers = Cache(4), Cache(2)


@dataclass(frozen=True)
class Scoring:
    """What it takes to score with a draft: the candidate pairs and, for a learned rule, a fitted model."""

    prepared: pipeline.Prepared
    candidates: CandidatePairs
    is_provisional: bool
    """Whether a run's scores may differ, because it fits its own model or sees more competing candidates."""


@dataclass(frozen=True)
class PairPreview:
    names: list[str]
    table: SideBySide
    score: int
    rule: str
    band: str
    reason: str
    is_provisional: bool
    missed_by: list[tuple[str, str]]
    """If no blocking rule finds the pair: each rule's name, and why it does not."""


@dataclass(frozen=True)
class Bands:
    chart: Chart
    merge: int
    queue: int | None
    """How many pairs would wait for review. None if the run is too large to tell at once."""
    labelled: Counts
    """The labelled pairs, counted at the draft's merge threshold."""


def scoring(bench: Workbench) -> Scoring:
    return _scorers.get_or_make((bench.key, bench.prepared.rules.model_dump_json()), lambda: _scoring(bench))


def find_record(records: Records, typed: str) -> int:
    """The row of the record that was typed as its key, or as its source and key."""
    ids, wanted = records.ids, " ".join(typed.split())
    spellings = [*(ids[name] + " " + ids["source_key"] for name in ("source", "table")), ids["source_key"]]
    rows = next((found for names in spellings if len(found := (names == wanted).arg_true())), pl.Series())
    if len(rows) != 1:
        raise InputError(
            f"Several sources have the key {wanted}. Put the source first, as in “{records.name(rows[0])}”."
            if len(rows)
            else f"No record has the key “{wanted}”."
        )
    return int(rows[0])


def explain_pair(bench: Workbench, one: int, other: int) -> PairPreview:
    if one == other:
        raise InputError("Those are the same record.")
    prepared, (left, right) = bench.prepared, sorted((one, other))
    scorer = scoring(bench)
    scored = pipeline.score_pair(scorer.prepared, scorer.candidates, left, right)
    figures = scored.row(0, named=True)
    values = prepared.records.values[[one, other]].to_dicts()
    missed_by = _missed_by(bench, left, right)
    band, reason = _by_precedence(bench, left, right, scored) or _by_score(bench, figures, compared=not missed_by)
    sources = prepared.records.ids["table"].gather([one, other]).to_list()
    table = side_by_side(values, sources, prepared.rules, figures["rule"], figures, lambda column, text: text.strip())
    names = [prepared.records.name(row) for row in (one, other)]
    return PairPreview(
        names,
        table,
        figures["score"],
        figures["rule"],
        band,
        reason,
        scorer.is_provisional,
        missed_by * (band == "uncompared"),
    )


def bands_at(thresholds: Thresholds, publication: Publication) -> Bands:
    """What these thresholds would make of the published scores. Merges are counted to the hundredth of a score."""
    assert publication.run
    counts = publication.run.summary["histogram"]
    merge = min(round(thresholds.merge * len(counts)), len(counts) - 1)
    lowest = min(thresholds.floor, publication.run.rules.thresholds.lowest_kept / 10_000)
    chart = score_histogram(counts, thresholds.model_copy(update={"floor": lowest}))
    rows = count_by_threshold(tally_labels(publication)[0], also=[thresholds.merge])
    labelled = next(row for row in rows if points(row.threshold) == points(thresholds.merge))
    return Bands(chart, sum(counts[merge:]), at_thresholds(publication.run, thresholds), labelled)


def _scoring(bench: Workbench) -> Scoring:
    prepared, candidates = bench.prepared, without_blocking(bench)
    rules, blocking_rules = prepared.rules, prepared.rules.blocking.passes
    quick = [one for one in blocking_rules if one.method != "nearest" or len(prepared.records) <= _RECORDS_FOR_NEAREST]
    if blocking_rules:
        candidates = replace(candidates, pair_sets=[found_by(bench, one).pairs for one in quick or blocking_rules])
    rule = rules.learned_rule
    if rule and rules.needs_fitting:
        key = (bench.key, rules.mode, repr((rule.compare, rules.blocking)))
        fitted = _fitted.get_or_make(key, lambda: pipeline.fit(prepared, candidates, no_labels()).rules.learned_rule)
        prepared = replace(prepared, rules=rules.with_model(fitted.model if fitted else None))
    return Scoring(
        prepared,
        candidates,
        rule is not None and (rules.needs_fitting or len(candidates.pair_sets) < len(blocking_rules)),
    )


def _by_precedence(bench: Workbench, left: int, right: int, scored: pl.DataFrame) -> tuple[str, str] | None:
    """The band and the reason, if something outranks the score. The checks are in their order of precedence."""
    prepared, candidates = bench.prepared, without_blocking(bench)
    if chain := implied(*prepared.records.ids["record"].gather([left, right])):
        return "distinct" if chain.apart else "merge", f"Stewards have answered that {chain}."
    if why := why_kept_out(prepared, [left, right]):
        return "distinct", why
    if (veto := scored["veto"][0]) != NO_VETO:
        return "distinct", f"The veto on {prepared.rules.vetoes[veto].field} holds them apart."
    if candidates.link and candidates.by_row["source"][left] == candidates.by_row["source"][right]:
        return "distinct", "They are from one source, and linking compares only across sources."
    for column, reason in (("merged_copy", "They are exact copies"), ("express", "They share the express key")):
        if candidates.by_row[column][left] == candidates.by_row[column][right]:
            return "merge", f"{reason}, so they match without being compared."
    return None


def _missed_by(bench: Workbench, left: int, right: int) -> list[tuple[str, str]]:
    candidates, missed = without_blocking(bench), []
    # An exact copy is compared through the first of its kind.
    rows = sorted(row if candidates.link else int(candidates.by_row["merged_copy"][row]) for row in (left, right))
    for one in sorted(bench.prepared.rules.blocking.passes, key=lambda one: one.method == "nearest"):
        if (reason := why_not_paired(bench, one, *rows)) is None:
            return []
        missed.append((one.name, reason))
    return missed


def _by_score(bench: Workbench, figures: dict[str, int], *, compared: bool) -> tuple[str, str]:
    thresholds = bench.prepared.rules.thresholds
    if not compared:
        return "uncompared", "No pass finds this pair, so a run never scores it."
    if figures["score"] >= points(thresholds.merge):
        return "merge", "The score reaches the merge threshold."
    if figures["thin"] and figures.get("part..start") is not None:
        return "review", "It is held for review because a field speaks against it, or too little is known."
    if figures["thin"]:
        return "review", "They agree, but share too few values to merge unasked."
    if figures["score"] >= points(thresholds.review):
        return "review", "The score is between the two thresholds."
    return "distinct", "The score is below the review threshold."
