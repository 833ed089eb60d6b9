"""The owners' page of a campaign's database sources and destinations, and its actions."""

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from matching.core import InputError
from stewardship.campaigns.access import CampaignRequest, for_owners
from stewardship.campaigns.models import Campaign
from stewardship.databases import destinations, extracts
from stewardship.databases.connections import granted
from stewardship.databases.forms import DestinationForm, ExtractForm
from stewardship.databases.models import Extract
from stewardship.databases.repeats import disconnect, repeated_extracts
from stewardship.jobs.models import UNFINISHED, State
from stewardship.jobs.progress import stages
from stewardship.jobs.scheduler import end_job
from stewardship.runs.models import Publication
from stewardship.sources.models import Load


@for_owners
def databases(request: CampaignRequest, campaign: Campaign) -> HttpResponse:
    sent, is_destination = request.POST if request.method == "POST" else None, "content" in request.POST
    connections, like = granted(campaign), _shown_again(request, campaign)
    reading = ExtractForm(connections, None if is_destination else sent, initial=like)
    writing = DestinationForm(
        connections.filter(allows_writing=True), sent if is_destination else None, auto_id="destination-%s"
    )
    try:
        if reading.is_valid():
            extracts.start_preview(extract := Extract(campaign=campaign, by=request.user, **reading.cleaned_data))
            return redirect("extract", campaign.pk, extract.pk)
        if writing.is_valid():
            added = destinations.add_destination(campaign, user=request.user, **writing.cleaned_data)
            if Publication.of(campaign).run:
                destinations.start_write(added, request.user)
            return redirect("databases", campaign.pk)
    except InputError as error:
        (writing if is_destination else reading).add_error(None, str(error))
    written = [(one, one.last_write()) for one in campaign.destinations.select_related("connection").order_by("pk")]
    context = {
        "reading": reading,
        "writing": writing,
        "sources": [(one, _last_load(one)) for one in repeated_extracts(campaign)],
        "destinations": written,
        "is_busy": any(write and write.job.unfinished for _, write in written),
    }
    return render(request, "databases/databases.html" + ("#written" if request.htmx else ""), context)


@for_owners
def extract(request: CampaignRequest, campaign: Campaign, extract_id: int) -> HttpResponse:
    """Wait until the rows have been read, and then go on to their preview. A POST cancels the reading."""
    found = get_object_or_404(campaign.extracts.select_related("job"), pk=extract_id)
    if found.load_id:
        into = f"?into={found.into_id}" if found.into_id else ""
        address = reverse("preview", args=[campaign.pk, found.load_id]) + into
        return HttpResponse(headers={"HX-Redirect": address}) if request.htmx else redirect(address)
    if request.method == "POST":
        end_job(found.job, State.CANCELLED)
        return redirect("databases", campaign.pk)
    context = {"extract": found, "stages": stages(found.job), "is_waiting": found.job.state in UNFINISHED}
    return render(request, "databases/extract.html" + ("#live" if request.htmx else ""), context)


@require_POST
@for_owners
def read_again(request: CampaignRequest, campaign: Campaign, source_id: int) -> HttpResponse:
    for earlier in repeated_extracts(campaign):
        if earlier.load and earlier.load.source_id == source_id:
            extracts.start_preview(made := extracts.again(earlier, request.user, whole="whole" in request.POST))
            return redirect("extract", campaign.pk, made.pk)
    raise Http404("That source is not read from a database.")


@require_POST
@for_owners
def disconnect_source(request: CampaignRequest, campaign: Campaign, source_id: int) -> HttpResponse:
    disconnect(source := get_object_or_404(campaign.sources, pk=source_id), request.user)
    messages.success(request, f"{source} is no longer read from a database. Its records stay.")
    return redirect("databases", campaign.pk)


@require_POST
@for_owners
def write_destination(request: CampaignRequest, campaign: Campaign, destination_id: int) -> HttpResponse:
    destinations.start_write(get_object_or_404(campaign.destinations, pk=destination_id), request.user)
    return redirect("databases", campaign.pk)


@require_POST
@for_owners
def remove_destination(request: CampaignRequest, campaign: Campaign, destination_id: int) -> HttpResponse:
    found = get_object_or_404(campaign.destinations, pk=destination_id)
    destinations.remove_destination(found, request.user)
    messages.success(request, f"{found} is no longer written. The table stays as it is.")
    return redirect("databases", campaign.pk)


def _shown_again(request: CampaignRequest, campaign: Campaign) -> dict[str, object]:
    """The settings of an earlier extract, to be corrected."""
    like = request.GET.get("like", "")
    found = campaign.extracts.filter(pk=int(like) if like.isdecimal() and len(like) < 19 else 0)
    return dict(found.values("connection", "table", "query", "changed_column").first() or {})


def _last_load(extract: Extract) -> Load:
    assert extract.load and extract.load.source
    return extract.load.source.loads.exclude(extract=None).select_related("job").latest("pk")
