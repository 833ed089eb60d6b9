"""The page on which stewards teach the model."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from stewardship.campaigns.access import CampaignRequest, for_members, for_stewards
from stewardship.campaigns.models import Campaign
from stewardship.jobs.progress import stages
from stewardship.labels.frames import last_decision
from stewardship.review.models import Queue, Teaching
from stewardship.review.queue import backlog
from stewardship.review.rounds import Round
from stewardship.review.teaching import start_another_round, start_teaching
from stewardship.review.views.screen import screen
from stewardship.runs.models import Publication
from stewardship.web.charts import count_chart


@never_cache
@for_stewards
def teach(request: CampaignRequest, campaign: Campaign) -> HttpResponse:
    run = Publication.of(campaign).run
    teaching = None if run and run.is_model_outdated else Teaching.objects.filter(run=run).select_related("job").first()
    if teaching and teaching.yaml and request.htmx.target != "preparing":
        return screen(request, campaign, Queue.TEACHING)
    if teaching and teaching.yaml:
        return HttpResponse(headers={"HX-Refresh": "true"})
    context = {
        "run": run,
        "learns": run and run.rules.learned_rule,
        "job": teaching and teaching.job,
        "stages": teaching and stages(teaching.job),
    }
    return render(request, "review/teaching_start.html#live" if request.htmx else "review/teaching_start.html", context)


@require_POST
@for_stewards
def start(request: CampaignRequest, campaign: Campaign) -> HttpResponse:
    run = Publication.of(campaign).run
    if "more" in request.POST and (finished := Round.of(run, request.access)):
        start_another_round(finished.teaching)
    elif run and run.learned_from is not None:
        start_teaching(run)
    return redirect("teaching", campaign.pk)


@for_members
def progress(request: CampaignRequest, campaign: Campaign) -> HttpResponse:
    """The progress of learning, which the teaching screen polls. The status is 204 while nothing is new."""
    publication = Publication.of(campaign)
    if (this_round := Round.of(publication.run, request.access)) is None:
        return HttpResponse(headers={"HX-Refresh": "true"})
    teaching = this_round.teaching
    state = f"{teaching.last_decision}-{last_decision(campaign)}-{this_round.to_validate}-{publication.generation}"
    if request.GET.get("seen") == state:
        return HttpResponse(status=204)
    labels, forecast = teaching.history[-1]
    context: dict[str, Any] = {
        "round": this_round,
        "state": state,
        "labels": labels,
        "forecast": forecast,
        "waiting": backlog(publication)[Queue.REVIEW],
    }
    context["is_learning"] = teaching.last_decision != last_decision(campaign)
    context["chart"] = len(teaching.history) > 1 and count_chart(_("Pairs for review"), teaching.history)
    return render(request, "review/teaching_progress.html", context)
