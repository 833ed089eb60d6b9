"""The page of a file's preview. Its address holds the owner's choices, so that it confirms just what it shows."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render

from stewardship.campaigns.access import CampaignRequest, for_owners
from stewardship.campaigns.models import Campaign
from stewardship.campaigns.reveals import reveal_all
from stewardship.jobs.models import State
from stewardship.jobs.progress import stages
from stewardship.sources.findings import Choices
from stewardship.sources.forms import ConfirmationForm, SnapshotForm
from stewardship.sources.loads import confirm_preview
from stewardship.sources.models import Load, Preview
from stewardship.sources.previews import delete_previews, findings_of, load_ahead, request_preview
from stewardship.sources.views.sources import to_next_preview
from stewardship.web.uploads import LayoutForm

_STALE = "Nothing was loaded, as another load has come first. Check the new counts."


@for_owners
def preview(request: CampaignRequest, campaign: Campaign, load_id: int) -> HttpResponse:
    load = get_object_or_404(campaign.loads, pk=load_id)
    if load.job_id:
        return HttpResponse(headers={"HX-Refresh": "true"}) if request.htmx else to_next_preview(campaign)
    layout_form = LayoutForm(request.GET if request.GET.keys() & LayoutForm.base_fields else None)
    made = request_preview(load, _choices(request.GET, layout_form))
    if request.method == "POST" and not (made and made.job.state == State.DONE and _was_seen(request, made)):
        return _count_again(request)
    if made is None or made.job.state != State.DONE:
        return _render(request, load, _unfinished(load, made))
    reveal_all(request.access)
    found = findings_of(made)
    layout_form.show(found.layout)
    context = {"preview": made, "found": found, "layout_fields": layout_form.offered(found.sheets)}
    context |= {"layout_is_chosen": layout_form.is_bound, "may_match": _completes_the_input(load, bool(found.into))}
    if found.fault:
        return _render(request, load, context)
    kind = ConfirmationForm if load.kind == Load.Kind.DELTA else SnapshotForm
    form = kind(request.POST if request.method == "POST" else None, load, found)
    if not form.is_valid():
        return _render(request, load, context | {"form": form})
    if not confirm_preview(made, form.source_settings(), form.accepted_risks(), form.column_choices(), request.user):
        return _count_again(request)
    if "match" in request.POST:
        return redirect("start-run", campaign.pk, preserve_request=True)
    return to_next_preview(campaign)


def _choices(asked: QueryDict, layout_form: LayoutForm) -> Choices:
    into = asked.get("into", "")
    return Choices(
        into=int(into) if into.isdecimal() and len(into) < 20 else None,
        layout=layout_form.layout() if layout_form.is_bound else None,
        removal_column=asked.get("removal_column"),
    )


def _was_seen(request: CampaignRequest, made: Preview) -> bool:
    return request.POST.get("seen") in (None, str(made.confirmed_loads))


def _count_again(request: CampaignRequest) -> HttpResponse:
    messages.error(request, _STALE)
    return redirect(request.get_full_path())


def _unfinished(load: Load, made: Preview | None) -> dict[str, Any]:
    """Describe a preview that waits or has failed. A failure is shown once, so that a reload tries again."""
    if made and not made.job.unfinished:
        delete_previews(load.previews.filter(pk=made.pk))
        return {"failure": made.job.error}
    ahead = None if made else load_ahead(load.campaign)
    job = made.job if made else ahead.job if ahead else None
    return {"is_waiting": True, "ahead": ahead, "stages": stages(job)[:1] if job else []}


def _render(request: CampaignRequest, load: Load, context: dict[str, Any]) -> HttpResponse:
    return render(request, "sources/preview.html" + ("#live" if request.htmx else ""), context | {"load": load})


def _completes_the_input(load: Load, has_source: bool) -> bool:
    """Whether a run could follow this load: a link needs two sources, and no other file may be waiting."""
    campaign = load.campaign
    is_enough = campaign.mode != "link" or campaign.sources.filter(generation__gt=0).count() > has_source
    return is_enough and not campaign.loads.filter(job=None).exclude(pk=load.pk).exists()
