"""The page of a campaign's sources, with its forms for uploading files and its actions on loads."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from stewardship.campaigns.access import CampaignRequest, for_owners
from stewardship.campaigns.models import Campaign
from stewardship.sources import loads
from stewardship.sources.models import Source
from stewardship.sources.tables import current_loads
from stewardship.storage.ordering import ByCodePoint
from stewardship.web.uploads import TableField, TablesField

_LOADS_LISTED = 50


class UploadForm(forms.Form):
    tables = TablesField(
        label="Files",
        help_text="CSV (or .csv.gz), Excel, ods, Parquet or JSON Lines. "
        "Each is one source. You see a preview before it is loaded.",
    )


class ChangesForm(forms.Form):
    source = forms.ModelChoiceField(Source.objects.none(), empty_label=None)
    changes = TableField(label="File of changes", help_text="New and changed rows, whole. The other records stay.")

    def __init__(self, campaign: Campaign, *sent: Any) -> None:
        super().__init__(*sent)
        keyed = campaign.sources.filter(generation__gt=0, is_removed=False).exclude(key_column="")
        self.sources = self.fields["source"].queryset = keyed.order_by(ByCodePoint("name"))  # type: ignore[attr-defined]


@for_owners
def sources(request: CampaignRequest, campaign: Campaign) -> HttpResponse:
    sent, is_delta = (request.POST, request.FILES) if request.method == "POST" else (), "source" in request.POST
    form, changes_form = UploadForm(*(() if is_delta else sent)), ChangesForm(campaign, *(sent if is_delta else ()))
    if form.is_valid():
        for upload in form.cleaned_data["tables"]:
            loads.receive(campaign, upload, request.user)
        return to_next_preview(campaign)
    if changes_form.is_valid():
        given = changes_form.cleaned_data
        return redirect(
            "preview", campaign.pk, loads.receive(campaign, given["changes"], request.user, given["source"]).pk
        )
    listed = campaign.loads.select_related("source", "job", "uploaded_by").order_by("-pk")[:_LOADS_LISTED]
    context = {"form": form, "changes_form": changes_form, "current": current_loads(campaign), "loads": listed}
    return render(request, "sources/sources.html", context)


@require_POST
@for_owners
def discard_upload(request: CampaignRequest, campaign: Campaign, load_id: int) -> HttpResponse:
    load = get_object_or_404(campaign.loads, pk=load_id, job=None)
    loads.discard(load)
    messages.info(request, f"Nothing of {load.file_name} was kept.")
    return to_next_preview(campaign, otherwise="sources")


@require_POST
@for_owners
def cancel_load(request: CampaignRequest, campaign: Campaign, load_id: int) -> HttpResponse:
    loads.cancel(get_object_or_404(campaign.loads, pk=load_id))
    return redirect("sources", campaign.pk)


@require_POST
@for_owners
def remove_source(request: CampaignRequest, campaign: Campaign, source_id: int) -> HttpResponse:
    source = get_object_or_404(campaign.sources, pk=source_id)
    loads.remove_source(source, request.user)
    messages.success(request, f"The next run leaves {source} out. Loading it again brings it back, with its labels.")
    return redirect("sources", campaign.pk)


def to_next_preview(campaign: Campaign, otherwise: str = "campaign") -> HttpResponse:
    waiting = campaign.loads.filter(job=None).order_by("pk").first()
    return redirect("preview", campaign.pk, waiting.pk) if waiting else redirect(otherwise, campaign.pk)
