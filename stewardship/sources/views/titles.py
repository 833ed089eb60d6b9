"""The page on which an owner gives the campaign's columns readable titles."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from stewardship.campaigns.access import CampaignRequest, for_owners
from stewardship.campaigns.changes import TITLE_LENGTH, ColumnChoices, choose_for_columns
from stewardship.campaigns.models import Campaign
from stewardship.sources.columns import campaign_columns

_PREFIX = "title of "


@for_owners
def titles(request: CampaignRequest, campaign: Campaign) -> HttpResponse:
    form = forms.Form(request.POST if request.method == "POST" else None, auto_id=False)
    names = dict.fromkeys(name for own in campaign_columns(campaign).values() for name in own)
    for at, name in enumerate(names):
        form.fields[_PREFIX + name] = forms.CharField(
            label=name,
            required=False,
            max_length=TITLE_LENGTH,
            initial=campaign.column_titles.get(name),
            widget=forms.TextInput({"id": f"title-{at}"}),
        )
    if not form.is_valid():
        return render(request, "sources/titles.html", {"form": form})
    given = {field.removeprefix(_PREFIX): title for field, title in form.cleaned_data.items() if field in form.data}
    choose_for_columns(campaign, ColumnChoices(titles=given), request.user)
    messages.success(request, "The titles are saved.")
    return redirect("sources", campaign.pk)
