"""The questions about flags, on the overview."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from matching.core import InputError
from stewardship.campaigns.access import CampaignRequest, for_owners
from stewardship.campaigns.models import Campaign
from stewardship.rules.flag_questions import answer_flag_question, flag_questions


@for_owners
def decide_flags(request: CampaignRequest, campaign: Campaign) -> HttpResponse:
    if request.method != "POST":
        return render(request, "rules/flag_questions.html", {"questions": flag_questions(campaign)})
    column, answer = (request.POST.get(name, "") for name in ("column", "answer"))
    try:
        version = answer_flag_question(campaign, column, answer, request.user)
        messages.success(request, f"Your answer is a rule in version {version.number}.")
    except InputError as error:
        messages.error(request, str(error))
    return redirect("campaign", campaign.pk)
