"""The pages of patterns: the board with its next step, and one pattern with what its answers prove."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import polars as pl
from django import forms
from django.contrib import messages
from django.contrib.humanize.templatetags.humanize import intcomma
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from matching.cluster import DISTINCT, MATCH
from matching.patterns import ENOUGH_ANSWERS, Pattern
from stewardship.campaigns.access import CampaignRequest, for_members, for_owners, for_stewards, for_validators
from stewardship.campaigns.models import Campaign
from stewardship.labels.decisions import Refused
from stewardship.patterns import audits, draws, grouping, settling
from stewardship.patterns.board import ENDS, Board, Row
from stewardship.patterns.examples import examples
from stewardship.patterns.names import name_of
from stewardship.patterns.wording import proof, usual
from stewardship.review.models import Queue, State
from stewardship.review.queue import waiting
from stewardship.runs.models import Publication
from stewardship.storage.rows import read_rows

_SETTLEMENTS_SHOWN, _EXAMPLES = 30, 5


class _Settling(forms.Form):
    verdict = forms.ChoiceField(choices={MATCH: MATCH, DISTINCT: DISTINCT})
    most_mistakes = forms.IntegerField(min_value=0)


@never_cache
@for_members
def patterns(request: CampaignRequest, campaign: Campaign) -> HttpResponse:
    board = Board(Publication.of(campaign))
    if not board.publication.run:
        return render(request, "patterns/patterns.html")
    latest, grouped = campaign.latest_rule_set(), sum(row.standing.waiting for row in board.rows)
    kept = {one.name for one in latest.rules.patterns} if latest else set()
    settlements = campaign.settlements.holding().select_related("action__by").order_by("-pk")[:_SETTLEMENTS_SHOWN]
    queued = read_rows(waiting(board.publication), left=pl.Int64, right=pl.Int64)
    in_review = board.doubts.pairs.filter("is_open").join(queued, ENDS, "semi").height if board.rows else 0
    is_behind = campaign.decisions.filter(pk__gt=board.publication.last_decision, right=None).exists()
    context = {
        "run": board.publication.run,
        "rows": [_shown(row, 1) for row in board.rows],
        "step": board.advice.step,
        "advised": board.advised,
        "advised_proof": board.advised and proof(board.advised.standing.evidence),
        "grouped": grouped,
        "behind": grouped - in_review,
        "outside": 0 if is_behind else queued.height - in_review,
        "is_behind": is_behind,
        "is_ungrouped": queued.height > 0 and not campaign.patterns.exists(),
        "may_regroup": board.doubts.is_answered.sum() >= ENOUGH_ANSWERS or any(row.pattern.lot for row in board.rows),
        "settlements": [
            (one, audits.Checked.of(one, board.publication), bool(kept.intersection(one.kept_as)))
            for one in settlements
        ],
    }
    return render(request, "patterns/patterns.html", context)


@never_cache
@for_members
def pattern(request: CampaignRequest, campaign: Campaign, pattern_id: int) -> HttpResponse:
    row = _row(campaign, pattern_id)
    doubts, publication, standing = row.board.doubts, row.board.publication, row.standing
    drawn = campaign.tasks.filter(row.pattern.tasks(publication, only_drawn=True), queue=Queue.REVIEW)

    def named(parts: Pattern) -> tuple[str, int]:
        count = int((doubts.fitting(parts) & doubts.is_open).sum())
        return name_of(doubts.described(parts), doubts.traits, campaign), count

    context = _shown(row, _EXAMPLES) | {
        "kinds": [kind for part in row.pattern.parts if (kind := named([part]))[1]],
        "halves": list(map(named, standing.halves or ())),
        "unanswered": row.answers.count(None) if row.pattern.lot else 0,
        "to_validate": drawn.filter(state=State.TO_VALIDATE).count(),
        "later": row.waiting.join(row.tickets, ENDS, "anti").height if row.pattern.lot else 0,
    }
    return render(request, "patterns/pattern.html", context)


def _changing(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Show a refusal on the board."""

    @wraps(view)
    def changing(request: CampaignRequest, campaign: Campaign, **arguments: int) -> HttpResponse:
        try:
            return view(request, campaign, **arguments)
        except Refused as refusal:
            messages.error(request, str(refusal))
            return redirect("patterns", campaign.pk)

    return changing


@require_POST
@for_stewards
@_changing
def draw(request: CampaignRequest, campaign: Campaign, pattern_id: int) -> HttpResponse:
    draws.draw(_row(campaign, pattern_id), request.access)
    return redirect(reverse("review", args=[campaign.pk], query={"pattern": pattern_id, "drawn": "on"}))


@require_POST
@for_stewards
@_changing
def split(request: CampaignRequest, campaign: Campaign, pattern_id: int) -> HttpResponse:
    grouping.split(_row(campaign, pattern_id), request.access)
    messages.success(request, _("The pattern is split in two."))
    return redirect("patterns", campaign.pk)


@require_POST
@for_stewards
def regroup(request: CampaignRequest, campaign: Campaign) -> HttpResponse:
    grouping.regroup(_board(campaign), request.access)
    messages.success(request, _("The queue is grouped again."))
    return redirect("patterns", campaign.pk)


@require_POST
@for_validators
@_changing
def settle(request: CampaignRequest, campaign: Campaign, pattern_id: int) -> HttpResponse:
    row, form = _row(campaign, pattern_id), _Settling(request.POST)
    if not form.is_valid():
        raise Refused(_("Nothing was settled, because the form was not complete. Look at the pattern again."))
    settlement = settling.settle(row, request.access, **form.cleaned_data)
    messages.success(request, _("Pairs settled: %(count)s.") % {"count": intcomma(settlement.count)})
    return redirect("patterns", campaign.pk)


@require_POST
@for_owners
@_changing
def keep(request: CampaignRequest, campaign: Campaign, settlement_id: int) -> HttpResponse:
    settling.keep(get_object_or_404(campaign.settlements, pk=settlement_id), request.access)
    messages.success(request, _("The pattern is in the rules, under Scoring. It applies from the next run."))
    return redirect("patterns", campaign.pk)


@require_POST
@for_validators
@_changing
def audit(request: CampaignRequest, campaign: Campaign, settlement_id: int) -> HttpResponse:
    audits.audit(get_object_or_404(campaign.settlements, pk=settlement_id), request.access)
    return redirect("audit", campaign.pk)


def _board(campaign: Campaign) -> Board:
    if (publication := Publication.of(campaign)).run is None:
        raise Http404("The campaign has no results yet.")
    return Board(publication)


def _row(campaign: Campaign, pattern_id: int) -> Row:
    if (found := campaign.patterns.select_related("lot").filter(pk=pattern_id).first()) is None:
        raise Http404(_("There is no such pattern. It may have been split or regrouped."))
    return Row(_board(campaign), found)


def _shown(row: Row, count: int) -> dict[str, Any]:
    standing = row.standing
    told = {"proof": proof(standing.evidence), "usual": usual(row), "examples": examples(row, count)}
    return {"row": row, "standing": standing, "evidence": standing.evidence} | told
