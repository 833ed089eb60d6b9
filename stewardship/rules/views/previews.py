"""The preview panel beside each step. Each preview is a function from the draft and a query to a context."""

from collections.abc import Callable
from typing import Any

from django.http import Http404, HttpResponse, QueryDict
from django.shortcuts import render

from matching.blocking import ALL_PAIRS, BlockingReport
from matching.core import InputError
from matching.results import data_warnings, rule_warnings, source_warnings
from stewardship.campaigns.access import CampaignRequest, for_owners
from stewardship.campaigns.models import Campaign
from stewardship.campaigns.reveals import reveal_all
from stewardship.rules.drafts import Editing
from stewardship.rules.previews import blocking, cleaning, golden, scores, values
from stewardship.rules.previews.workbench import partial_rules, workbench
from stewardship.runs.models import Publication

Context = dict[str, Any]


@for_owners
def preview(request: CampaignRequest, campaign: Campaign, question: str) -> HttpResponse:
    if question not in _PREVIEWS:
        raise Http404
    try:
        context = _PREVIEWS[question](Editing.of(campaign), request.GET)
    except InputError as error:
        return render(request, "rules/answers.html#unanswered", {"reason": error})
    reveal_all(request.access)
    return render(request, f"rules/answers.html#{question}", context)


def _columns(editing: Editing, asked: QueryDict) -> Context:
    return {"columns": values.column_facts(editing)}


def _value(editing: Editing, asked: QueryDict) -> Context:
    typed = asked.get("value", "")
    return {"cleaned": values.clean_value(editing, typed) if typed.strip() else None}


def _cleaning(editing: Editing, asked: QueryDict) -> Context:
    return {"effects": cleaning.effects(editing)}


def _passes(editing: Editing, asked: QueryDict) -> Context:
    bench, run = workbench(editing, "blocking"), Publication.of(editing.campaign).run
    return {"passes": blocking.blocking_rule_facts(bench, run), "all_pairs": blocking.all_pairs(bench), "run": run}


def _pair(editing: Editing, asked: QueryDict) -> Context:
    bench = workbench(editing, "blocking", "rules", "vetoes", "thresholds")
    records, typed = bench.prepared.records, [asked.get(side, "").strip() for side in ("one", "other")]
    if any(typed) and not all(typed):
        raise InputError("Give the key of the other record too.")
    rows = [scores.find_record(records, key) for key in typed if key] or golden.sample_rows(
        editing, records, _number(asked)
    )
    answer = scores.explain_pair(bench, rows[0], rows[1])
    return {"answer": answer, "reason": answer.reason, "is_example": not any(typed)}


def _bands(editing: Editing, asked: QueryDict) -> Context:
    publication = Publication.of(editing.campaign)
    if publication.run is None:
        raise InputError("After a first run, this shows how many pairs each threshold takes.")
    return {
        "bands": scores.bands_at(partial_rules(editing, ["thresholds"]).thresholds, publication),
        "run": publication.run,
    }


def _group(editing: Editing, asked: QueryDict) -> Context:
    return {"group": golden.sample_group(editing, _number(asked), asked.get("setting", ""))}


def _warnings(editing: Editing, asked: QueryDict) -> Context:
    bench = workbench(editing, "blocking", "rules", "survivorship")
    reports = [facts.report for facts in blocking.blocking_rule_facts(bench, None)]
    reports = reports or [BlockingReport(ALL_PAIRS, blocking.all_pairs(bench), 0, [])]
    rules = bench.prepared.rules
    records, normalised = bench.prepared.records, bench.prepared.normalised
    warnings = [
        *rule_warnings(rules, reports),
        *source_warnings(rules, records, normalised),
        *data_warnings(normalised),
    ]
    if rules.link and records.ids["source"].n_unique() < 2:
        warnings.insert(0, "Linking needs at least two sources, and there is one.")
    if (total := sum(report.pairs for report in reports)) > rules.blocking.max_pairs:
        warnings.insert(
            0, f"A run would be refused: {total:,} pairs are more than the {rules.blocking.max_pairs:,} allowed."
        )
    return {"warnings": warnings}


def _number(asked: QueryDict) -> int:
    given = asked.get("sample", "")
    return int(given) if given.isdecimal() and len(given) < 9 else 0


_PREVIEWS: dict[str, Callable[[Editing, QueryDict], Context]] = {
    "columns": _columns,
    "value": _value,
    "cleaning": _cleaning,
    "passes": _passes,
    "pair": _pair,
    "bands": _bands,
    "group": _group,
    "warnings": _warnings,
}
