"""The quality page, and what can be started from it."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from matching.core import InputError
from matching.evaluation import (
    DEFAULT_SIZE,
    HIDDEN_SHARE,
    LAST_SEED,
    MOST_DRAWS,
    NEAREST_SHOWN,
    RECORDS_DRAWN,
    UNSEEN_SHARE,
)
from matching.model import FULL
from stewardship.campaigns.access import Access, CampaignRequest, for_members, for_owners
from stewardship.campaigns.models import Campaign
from stewardship.entities.entity import gist
from stewardship.jobs.models import UNFINISHED, Job
from stewardship.labels.frames import last_decision
from stewardship.labels.models import Label
from stewardship.quality import samples
from stewardship.quality.advice import advise, draft_threshold
from stewardship.quality.mistakes import KINDS, mistakes
from stewardship.quality.models import Miss
from stewardship.quality.report import Quality, report
from stewardship.quality.settled import settled_by_patterns
from stewardship.runs.models import Publication, Run
from stewardship.sources.models import Record
from stewardship.web.charts import Chart, interval_chart, rate_chart

_MISTAKES_ON_A_PAGE = 50


class SampleForm(forms.Form):
    size = forms.IntegerField(label="Pairs", min_value=1, max_value=MOST_DRAWS, initial=DEFAULT_SIZE)
    seed = forms.IntegerField(
        min_value=0, max_value=LAST_SEED, required=False, widget=forms.NumberInput({"placeholder": "automatic"})
    )
    afresh = forms.BooleanField(required=False)


class PrecisionForm(forms.Form):
    precision = forms.FloatField(min_value=50, max_value=99.95)

    @property
    def share(self) -> float:
        return round(float(self.cleaned_data["precision"]) / 100, 6)


class ThresholdForm(forms.Form):
    threshold = forms.IntegerField(min_value=1, max_value=FULL)


@for_members
def quality(request: CampaignRequest, campaign: Campaign) -> HttpResponse:
    state, publication = _state(campaign), Publication.of(campaign)
    if request.htmx and request.GET.get("seen") == state:
        return HttpResponse(status=204)
    context: dict[str, Any] = {"state": state}
    if publication.run:
        found, wanted = report(publication), PrecisionForm(request.GET if "precision" in request.GET else None)
        context |= {
            "quality": found,
            "settled": settled_by_patterns(publication),
            "chart": _estimates_chart(found),
            "counts_chart": _counts_chart(found),
            "kinds": [(name, kind, found.mistakes[name]) for name, kind in KINDS.items()],
            "wanted": wanted,
            "advice": advise(found, wanted.share) if wanted.is_valid() else None,
            "sample_form": SampleForm(initial={"size": found.sample.design.size} if found.sample else None),
            "hidden_share": HIDDEN_SHARE,
            "wider": {"records": RECORDS_DRAWN, "nearest": NEAREST_SHOWN, "unseen_share": UNSEEN_SHARE},
        }
    return render(request, "quality/quality.html#live" if request.htmx else "quality/quality.html", context)


@for_members
def list_mistakes(request: CampaignRequest, campaign: Campaign) -> HttpResponse:
    publication, kind = Publication.of(campaign), request.GET.get("kind", "wrong")
    if publication.run is None or kind not in KINDS:
        raise Http404
    page = Paginator(mistakes(publication, kind), _MISTAKES_ON_A_PAGE).get_page(request.GET.get("page"))
    reasons = dict(Miss.Reason.choices)
    rows = [
        (one, reasons.get(getattr(one, "reason", "")), _sides(one, publication.run, request.access)) for one in page
    ]
    context = {"page": page, "rows": rows, "name": kind, "kind": KINDS[kind], "kinds": KINDS, "run": publication.run}
    return render(request, "quality/mistakes.html", context)


@require_POST
@for_owners
def draw_sample(request: CampaignRequest, campaign: Campaign) -> HttpResponse:
    try:
        samples.draw_audit(request.access, **_cleaned(SampleForm(request.POST)))
    except InputError as error:
        messages.error(request, str(error))
    return redirect("quality", campaign.pk)


@require_POST
@for_owners
def draw_proof(request: CampaignRequest, campaign: Campaign) -> HttpResponse:
    """Draw the further pairs that a wanted precision takes."""
    wanted, publication = PrecisionForm(request.POST), Publication.of(campaign)
    if not (wanted.is_valid() and publication.run):
        return redirect("quality", campaign.pk)
    if needed := advise(report(publication), wanted.share).needed:
        samples.start_sample(campaign, needed.design, request.user)
    return redirect(
        reverse("quality", args=[campaign.pk], query={"precision": f"{wanted.cleaned_data['precision']:g}"})
    )


@require_POST
@for_owners
def use_threshold(request: CampaignRequest, campaign: Campaign) -> HttpResponse:
    try:
        draft_threshold(campaign, _cleaned(ThresholdForm(request.POST))["threshold"], request.user)
    except InputError as error:
        messages.error(request, str(error))
        return redirect("quality", campaign.pk)
    return redirect("rules-summary", campaign.pk)


def _sides(label: Label, run: Run, access: Access) -> list[tuple[Record, str]]:
    seen = (label.decision.left_version, label.decision.right_version)
    return [(version.record, gist(version, run, access)) for version in seen if version]


def _cleaned(form: forms.Form) -> dict[str, Any]:
    for name, faults in form.errors.items():
        raise InputError(f"{form[name].label}: {faults[0]}")
    return form.cleaned_data


def _state(campaign: Campaign) -> str:
    """A token that changes whenever the page would. It is read before the figures, so that no change is missed."""
    ended = Job.objects.filter(serial_queue=campaign.serial_queue).exclude(state__in=UNFINISHED).count()
    return f"{ended}-{campaign.samples.count()}-{last_decision(campaign)}-{Publication.of(campaign).generation}"


def _estimates_chart(found: Quality) -> Chart | None:
    if not any(row.estimated_precision or row.estimated_recall for row in found.rows):
        return None
    precision = [(row.threshold, row.estimated_precision) for row in found.rows]
    recall = [(row.threshold, row.estimated_recall) for row in found.rows]
    return interval_chart({"Precision": precision, found.recall_title: recall}, found.current.threshold)


def _counts_chart(found: Quality) -> Chart | None:
    series = {
        f"{name} in the labels": [(row.threshold, getattr(row, name.lower())) for row in found.rows]
        for name in ("Precision", "Recall", "F1")
    }
    return rate_chart(series, found.current.threshold) if found.labels else None
