"""Show a scheduled run that waits for an owner, and publish or discard it."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from matching.core import InputError
from stewardship.campaigns.access import CampaignRequest, for_owners
from stewardship.campaigns.models import Campaign
from stewardship.pipeline.screening import discard_held, publish_held
from stewardship.runs.models import Run
from stewardship.runs.views.what_if import named_examples


def held_page(request: CampaignRequest, run: Run) -> HttpResponse:
    if request.htmx:
        return HttpResponse(headers={"HX-Refresh": "true"})
    return render(request, "runs/held.html", {"run": run, "examples": named_examples(run, request.access)})


@require_POST
@for_owners
def publish_run(request: CampaignRequest, campaign: Campaign, number: int) -> HttpResponse:
    try:
        publish_held(get_object_or_404(campaign.runs, number=number), request.user)
    except InputError as error:
        messages.error(request, str(error))
    return redirect("run", campaign.pk, number)


@require_POST
@for_owners
def discard_run(request: CampaignRequest, campaign: Campaign, number: int) -> HttpResponse:
    try:
        discard_held(get_object_or_404(campaign.runs, number=number), request.user)
    except InputError as error:
        messages.error(request, str(error))
    return redirect("run", campaign.pk, number)
