"""The owners' page of a campaign's schedules, and its actions."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from matching.core import InputError
from stewardship.campaigns.access import CampaignRequest, for_owners
from stewardship.campaigns.models import Campaign
from stewardship.databases.repeats import repeated_extracts
from stewardship.schedules import changes
from stewardship.schedules.firing import fire_now
from stewardship.schedules.forms import ScheduleForm
from stewardship.schedules.models import Outcome, Schedule, Stage
from stewardship.schedules.times import EXAMPLES
from stewardship.schedules.wording import lines_of

_TIMES_LISTED = 15


@for_owners
def schedules(request: CampaignRequest, campaign: Campaign) -> HttpResponse:
    name = "" if campaign.schedules.exists() else changes.DEFAULT_NAME
    form = _form(request, {"when": EXAMPLES[0], "stages": Stage.values, "name": name})
    if form.is_valid() and campaign.schedules.filter(name=form.cleaned_data["name"]).exists():
        form.add_error("name", "Another schedule has this name.")
    return _saved(request, form) or _page(request, form, None)


@for_owners
def change_schedule(request: CampaignRequest, campaign: Campaign, schedule_id: int) -> HttpResponse:
    schedule = get_object_or_404(campaign.schedules, pk=schedule_id)
    form = _form(request, {"when": schedule.when, "stages": schedule.stages, "name": schedule.name})
    form.fields["name"].disabled = True
    return _saved(request, form) or _page(request, form, schedule)


@require_POST
@for_owners
def pause_schedule(request: CampaignRequest, campaign: Campaign, schedule_id: int) -> HttpResponse:
    name = get_object_or_404(campaign.schedules, pk=schedule_id).name
    changes.set_schedule(campaign, name, request.user, paused="resume" not in request.POST)
    return redirect("schedules", campaign.pk)


@require_POST
@for_owners
def fire_schedule(request: CampaignRequest, campaign: Campaign, schedule_id: int) -> HttpResponse:
    try:
        fire_now(get_object_or_404(campaign.schedules, pk=schedule_id), request.user)
    except InputError as error:
        messages.error(request, str(error))
    return redirect("schedules", campaign.pk)


@require_POST
@for_owners
def remove_schedule(request: CampaignRequest, campaign: Campaign, schedule_id: int) -> HttpResponse:
    changes.remove_schedule(get_object_or_404(campaign.schedules, pk=schedule_id), request.user)
    return redirect("schedules", campaign.pk)


def _form(request: CampaignRequest, initial: dict[str, Any]) -> ScheduleForm:
    sent = request.POST if request.method == "POST" else None
    return ScheduleForm(sent, initial=initial | {"time_zone": request.campaign.zone.key})


def _saved(request: CampaignRequest, form: ScheduleForm) -> HttpResponse | None:
    if not form.is_valid():
        return None
    try:
        changes.set_schedule(request.campaign, user=request.user, **form.cleaned_data)
    except InputError as error:
        form.add_error(None, str(error))
        return None
    return redirect("schedules", request.campaign.pk)


def _page(request: CampaignRequest, form: ScheduleForm, edited: Schedule | None) -> HttpResponse:
    campaign, now = request.campaign, timezone.now()
    occurrences = campaign.occurrences.select_related("schedule", "by", "run__job").order_by("-pk")
    page = Paginator(occurrences, _TIMES_LISTED).get_page(request.GET.get("page"))
    context = {
        "form": form,
        "edited": edited,
        "examples": EXAMPLES,
        "schedules": [(one, one.missed_by(now)) for one in campaign.schedules.order_by("name")],
        "page": page,
        "times": [(one, list(lines_of(one))) for one in page],
        "is_going": any(one.outcome == Outcome.GOING for one in page),
        "sources": len(repeated_extracts(campaign)),
        "destinations": campaign.destinations.count(),
    }
    with timezone.override(campaign.zone):
        return render(request, "schedules/schedules.html" + ("#times" if request.htmx else ""), context)
