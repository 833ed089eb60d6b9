"""The pages that erase a record and that archive or delete a campaign."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from matching.core import InputError
from stewardship.campaigns.access import CampaignRequest, for_role
from stewardship.campaigns.models import Campaign, Role
from stewardship.campaigns.reveals import reveal_all
from stewardship.retention import campaigns, erasure
from stewardship.sources.models import Record, Source

for_owners = for_role(Role.OWNER, even_archived=True)


class RecordForm(forms.Form):
    source = forms.ModelChoiceField(Source.objects.none(), empty_label=None)
    key = forms.CharField(label="Source key", max_length=255)

    def __init__(self, request: CampaignRequest) -> None:
        super().__init__(request.POST if "key" in request.POST else None)
        self.sources = self.fields["source"].queryset = request.campaign.sources.filter(generation__gt=0)  # type: ignore[attr-defined]

    def clean(self) -> None:
        if not self.errors:
            self.record = Record.objects.filter(**self.cleaned_data, first_load__generation__gt=0).first()
            if self.record is None:
                self.add_error("key", "No record of this source has this key.")


class DeletionForm(forms.Form):
    name = forms.CharField(label="Type the campaign's name", widget=forms.TextInput({"autocomplete": "off"}))

    def __init__(self, request: CampaignRequest) -> None:
        super().__init__(request.POST if "name" in request.POST else None)
        self.campaign = request.campaign

    def clean_name(self) -> None:
        if self.cleaned_data["name"] != self.campaign.name:
            raise forms.ValidationError(f"That is not “{self.campaign}”. Nothing was deleted.")


@for_owners
def removal(request: CampaignRequest, campaign: Campaign) -> HttpResponse:
    record_form, deletion_form = RecordForm(request), DeletionForm(request)
    if record_form.is_valid() and record_form.record:
        return redirect("erase", campaign.pk, record_form.record.pk)
    if deletion_form.is_valid():
        campaigns.delete_campaign(campaign, request.user)
        messages.success(request, f"{campaign} is being deleted.")
        return redirect("campaigns")
    return render(request, "retention/removal.html", {"record_form": record_form, "deletion_form": deletion_form})


@require_POST
@for_owners
def archive(request: CampaignRequest, campaign: Campaign) -> HttpResponse:
    try:
        (campaigns.restore if "restore" in request.POST else campaigns.archive)(campaign, request.user)
    except InputError as error:
        messages.error(request, str(error))
    return redirect("campaign", campaign.pk)


@for_owners
def erase(request: CampaignRequest, campaign: Campaign, record_id: int) -> HttpResponse:
    record = get_object_or_404(Record, pk=record_id, source__campaign=campaign, first_load__generation__gt=0)
    if request.method == "POST":
        try:
            erasure.erase_record(record, request.user)
            return redirect("campaign", campaign.pk)
        except InputError as error:
            messages.error(request, str(error))
    versions = record.versions.filter(since__lte=record.source.generation).select_related("load").order_by("-pk")
    reveal_all(request.access)
    context = {"record": record, "latest": versions[0], "versions": versions.count()}
    return render(request, "retention/erase.html", context | {"uploads": campaign.loads.filter(job=None).count()})
