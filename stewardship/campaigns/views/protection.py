"""The page on which an owner says which columns are sensitive, who sees them, and who exports."""

import json
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from stewardship.campaigns.access import CampaignRequest, for_owners
from stewardship.campaigns.models import Campaign, Right, Role
from stewardship.entities.protection import SETTINGS, Protection, key_columns, known_columns, people_with, protect

_FROM = {
    Role.OWNER.value: "Owners",
    Role.VALIDATOR.value: "Owners and validators",
    Role.STEWARD.value: "Owners, validators and stewards",
    Role.VIEWER.value: "Everyone in the campaign",
}


def _ticks(label: str) -> forms.MultipleChoiceField:
    return forms.MultipleChoiceField(label=label, required=False, widget=forms.CheckboxSelectMultiple)


class ProtectionForm(forms.Form):
    masks_found = forms.BooleanField(
        label="Find them automatically",
        required=False,
        help_text="Each run ticks bank accounts, national ids and birth dates. What you untick stays unticked.",
    )
    columns = _ticks("Mask these columns")
    sensitive_from = forms.ChoiceField(label="By role", choices=_FROM)
    sensitive = _ticks("And whatever their role")
    export_from = forms.ChoiceField(label="By role", choices=_FROM)
    export = _ticks("And whatever their role")

    def __init__(self, data: Any, campaign: Campaign) -> None:
        columns = known_columns(campaign)
        initial = {name: getattr(campaign, name) for name in SETTINGS}
        initial |= {right.value: people_with(campaign, right) for right in Right}
        ticked = [name for name in columns if name in campaign.sensitive_columns]
        super().__init__(data, initial=initial | {"columns": ticked})
        fields = dict[str, Any](self.fields)
        fields["columns"].choices = {name: campaign.title_of(name) for name in columns}
        members = campaign.members.exclude(role=Role.OWNER, rights=[]).select_related("user")
        people = {one.user.username: f"{one.user} ({one.role})" for one in members.order_by("user__username")}
        for right in Right:
            fields[right].choices = people

    @property
    def change(self) -> Protection:
        given, ticked = self.cleaned_data, set(self.cleaned_data["columns"])
        return Protection(
            {name: given[name] for name in SETTINGS},
            {name: name in ticked for name in ticked.symmetric_difference(self.initial["columns"])},
            {right: given[right] for right in Right},
        )


@for_owners
def protection(request: CampaignRequest, campaign: Campaign) -> HttpResponse:
    form = ProtectionForm(request.POST if request.method == "POST" else None, campaign)
    state = json.dumps(form.initial)
    if not form.is_valid():
        keys = sorted(key_columns(campaign) & campaign.sensitive_columns)
        context = {"form": form, "seen": request.POST.get("seen", state), "keys": keys}
        return render(request, "campaigns/protection.html", context)
    if request.POST.get("seen") != state:
        # A column that a run has found since would be read as unticked.
        messages.error(request, "Nothing was saved, because these settings have changed since you saw them.")
    else:
        protect(request.access, form.change)
        messages.success(request, "Saved.")
    return redirect("protection", campaign.pk)
