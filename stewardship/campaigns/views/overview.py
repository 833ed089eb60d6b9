"""The list of campaigns, making one, and a campaign's front page."""

from django import forms
from django.core.exceptions import PermissionDenied
from django.db.models import F
from django.http import HttpResponse
from django.shortcuts import redirect, render

from matching.io import source_name
from stewardship.accounts.access import Request
from stewardship.campaigns import changes
from stewardship.campaigns.access import Access, CampaignRequest, campaigns_of, for_members
from stewardship.campaigns.models import Campaign
from stewardship.entities.contents import guarded_columns
from stewardship.jobs.models import UNFINISHED, State
from stewardship.jobs.progress import stages
from stewardship.pipeline.what_if import open_what_if
from stewardship.report.views import on_the_overview
from stewardship.review.models import Queue
from stewardship.review.queue import VALIDATION, backlog
from stewardship.review.rounds import is_next_step
from stewardship.runs.lifecycle import held_run, is_current
from stewardship.runs.models import Publication, Run
from stewardship.sources.loads import receive
from stewardship.sources.tables import current_loads
from stewardship.sources.views.sources import to_next_preview
from stewardship.web.uploads import TablesField

_RUNS_LISTED = 10
_ARCHIVED_LAST = F("archived_at").desc(nulls_first=True)


class CampaignForm(forms.Form):
    tables = TablesField(
        label="Files",
        required=False,
        help_text="CSV (or .csv.gz), Excel, ods, Parquet or JSON Lines: one from each system. You can add more later.",
    )
    mode = forms.ChoiceField(
        label="Goal", choices=Campaign._meta.get_field("mode").choices or [], initial="dedupe", widget=forms.RadioSelect
    )
    name = forms.CharField(
        max_length=100, required=False, help_text="Left blank, the campaign is named after its files."
    )

    def clean_name(self) -> str:
        stems = " and ".join(source_name(upload.name) for upload in self.cleaned_data.get("tables", []))
        if not (name := self.cleaned_data["name"] or stems[:100].strip()) and "tables" not in self.errors:
            raise forms.ValidationError("Choose a file, or give the campaign a name.")
        return str(name)


def campaigns(request: Request) -> HttpResponse:
    listed = [Publication.of(campaign) for campaign in campaigns_of(request.user).order_by(_ARCHIVED_LAST, "name")]
    rows = [(one.campaign, one.run, backlog(one)[Queue.REVIEW]) for one in listed]
    return render(request, "campaigns/campaigns.html", {"rows": rows})


def create_campaign(request: Request) -> HttpResponse:
    if not request.user.is_superuser:
        raise PermissionDenied("Only an admin can create a campaign.")
    form = CampaignForm(request.POST or None, request.FILES or None)
    if not form.is_valid():
        return render(request, "campaigns/create.html", {"form": form})
    campaign = changes.create_campaign(form.cleaned_data["name"], request.user, form.cleaned_data["mode"])
    for upload in form.cleaned_data["tables"]:
        receive(campaign, upload, request.user)
    return to_next_preview(campaign) if form.cleaned_data["tables"] else redirect("sources", campaign.pk)


@for_members
def overview(request: CampaignRequest, campaign: Campaign) -> HttpResponse:
    # Read first, so that a page never stops polling while it still shows the state before a job's end.
    last_load = campaign.loads.exclude(job=None).select_related("job").order_by("pk").last()
    runs = list(campaign.runs.select_related("job", "rule_set", "started_by").order_by("-number")[:_RUNS_LISTED])
    publication, loads, rule_set = Publication.of(campaign), current_loads(campaign), campaign.latest_rule_set()
    run, what_if = publication.run, open_what_if(campaign)
    loading_now = last_load if last_load and last_load.job and last_load.job.unfinished else None
    queues = backlog(publication)
    context = {
        "run": run,
        "runs": runs,
        "going": next((one for one in runs if one.job.state in UNFINISHED and one != what_if), None),
        "what_if": what_if,
        "held": held_run(campaign),
        "unerased": campaign.loads.filter(job__state=State.FAILED).exclude(tombstone=None).order_by("pk").first(),
        "loads": loads,
        "records": sum(load.counts["records"] for load in loads),
        "last_load": last_load,
        "loading": stages(loading_now.job) if loading_now and loading_now.job else None,
        "unconfirmed": campaign.loads.filter(job=None).order_by("pk").first(),
        "rule_set": rule_set,
        "has_draft": hasattr(campaign, "draft"),
        "outdated": run and not is_current(run),
        "report": run and on_the_overview(publication, queues),
        "waiting": queues[Queue.REVIEW],
        "first_round": is_next_step(run, request.access),
        "next_queue": _next_queue(queues, request.access, run),
        "applying": run and campaign.decisions.filter(pk__gt=publication.last_decision).count(),
    }
    return render(request, "campaigns/overview.html#live" if request.htmx else "campaigns/overview.html", context)


def _next_queue(counts: dict[str, int], access: Access, run: Run | None) -> tuple[str, int] | None:
    """The first page with tasks that this person can answer, and how many it has."""
    queues = [VALIDATION] * access.validates + [
        Queue.GUARDED,
        Queue.REVIEW,
        Queue.AUDIT,
        Queue.GROUPS,
        Queue.GOLDEN,
    ] * access.decides
    if run and counts[Queue.GUARDED] and access.masked.intersection(guarded_columns(run)):
        queues = [queue for queue in queues if queue != Queue.GUARDED]
    return next(((str(queue), counts[queue]) for queue in queues if counts[queue]), None)
