from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from matching.errors import InputError
from stewardship.campaigns.access import CampaignRequest, for_owners
from stewardship.campaigns.models import Campaign, parsed_rules
from stewardship.editor.drafts import Editing
from stewardship.editor.wording import changes
from stewardship.jobs.progress import stages
from stewardship.runs.models import Run
from stewardship.workflows import trying
from stewardship.workflows.examples import named_examples


@require_POST
@for_owners
def start_what_if(request: CampaignRequest, campaign: Campaign) -> HttpResponse:
    try:
        return redirect("run", campaign.pk, trying.start_what_if(campaign, request.user).number)
    except InputError as error:
        messages.error(request, str(error))
        return redirect("rules-summary", campaign.pk)


@require_POST
@for_owners
def publish_what_if(request: CampaignRequest, campaign: Campaign, number: int) -> HttpResponse:
    try:
        trying.publish_what_if(get_object_or_404(campaign.runs, number=number), request.user)
    except InputError as error:
        messages.error(request, str(error))
    return redirect("run", campaign.pk, number)


@require_POST
@for_owners
def discard_what_if(request: CampaignRequest, campaign: Campaign, number: int) -> HttpResponse:
    trying.discard_what_if(get_object_or_404(campaign.runs, number=number), request.user)
    return redirect("rules-summary", campaign.pk)


def what_if_page(request: CampaignRequest, run: Run) -> HttpResponse:
    context: dict[str, Any] = {"run": run, "stages": stages(run.job), "found": run.comparison}
    if run.comparison and run.base and run.base.rule_set:
        context["examples"] = named_examples(run)
        context["changes"] = list(changes(run.base.rule_set.rules, parsed_rules(run.draft_yaml)))
        if not trying.tried_the_present_rules(run, editing := Editing.of(run.campaign)):
            since = changes(parsed_rules(run.draft_yaml), editing.rules) if editing.draft and editing.rules else ()
            context |= {"is_outdated": True, "draft_now": editing.draft, "since": list(since)}
    return render(request, "runs/what_if.html#live" if request.htmx else "runs/what_if.html", context)
