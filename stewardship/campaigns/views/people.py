"""The pages for a campaign's members and for its workflow settings."""

import json
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.password_validation import validate_password
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from stewardship.accounts.models import User
from stewardship.audit.log import log
from stewardship.audit.models import Event
from stewardship.campaigns.access import CampaignRequest, for_owners
from stewardship.campaigns.models import Campaign, Role
from stewardship.review.assignments import release
from stewardship.runs.models import Publication


class MemberForm(forms.Form):
    username = forms.CharField(label="User name", max_length=150, validators=[User.username_validator])
    password = forms.CharField(
        label="Password for a new account",
        required=False,
        strip=False,
        widget=forms.PasswordInput(attrs={"autocomplete": "new-password"}),
        help_text="Leave it empty for someone who already has an account.",
    )
    role = forms.ChoiceField(
        choices=Role.choices[::-1],
        initial=Role.STEWARD,
        help_text="Viewers read. Stewards decide. Validators also confirm answers and assign. Owners set the rules.",
    )

    def __init__(self, data: Any, *, by: User) -> None:
        super().__init__(data)
        self.user: User | None = None
        self._by = by
        if not (by.is_superuser and settings.PASSWORDS):
            del self.fields["password"]

    def clean(self) -> None:
        name, password = self.cleaned_data.get("username"), self.cleaned_data.get("password")
        if name is None:
            return
        self.user = User.objects.filter(username__iexact=name).first()
        if self.user == self._by and not self._by.is_superuser:
            self.add_error("username", "Another owner must change your role, so that the campaign always has one.")
        elif self.user and password:
            self.add_error("password", f"{self.user} already has an account. Leave this empty to add them.")
        elif not self.user and not password:
            advice = "Give a password to create one." if "password" in self.fields else "An admin can create one."
            self.add_error("username", f"There is no account named {name}. {advice}")
        elif password:
            try:
                validate_password(password)
            except forms.ValidationError as error:
                self.add_error("password", error)

    def save(self, campaign: Campaign) -> User:
        data = self.cleaned_data
        with transaction.atomic():
            user = self.user or User.objects.create_user(data["username"], password=data["password"])
            before = campaign.members.filter(user=user).values_list("role", flat=True).first() or ""
            campaign.members.update_or_create(user=user, defaults={"role": data["role"]})
            what = f"Gave {user} a role" if self.user else f"Created {user}, with a role"
            log(campaign.pk, self._by, Event.PEOPLE, what, before=before, after=data["role"])
        release(user, campaign)
        return user


class WorkflowForm(forms.Form):
    needs_validation = forms.BooleanField(
        label="Every answer needs a validator",
        required=False,
        help_text="It counts once a second person confirms it. Only validators can then split, merge and correct.",
    )
    double_percent = forms.IntegerField(
        label="Share of pairs for two stewards, in percent",
        min_value=0,
        max_value=100,
        help_text="Neither sees the other's answer. Where they disagree, a validator decides.",
    )
    lease_minutes = forms.IntegerField(
        label="Minutes that a task stays with whoever has it on screen", min_value=1, max_value=24 * 60
    )
    golden_columns = forms.MultipleChoiceField(
        label="Ask which value is right where merged records disagree in",
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="This takes effect with the next run.",
    )

    def __init__(self, data: Any, campaign: Campaign) -> None:
        super().__init__(data, initial=_settings(campaign))
        run = Publication.of(campaign).run
        self.fields["golden_columns"].choices = {name: name for name in (run.columns if run else [])}  # type: ignore[attr-defined]


def _settings(campaign: Campaign) -> dict[str, Any]:
    return {name: getattr(campaign, name) for name in WorkflowForm.base_fields}


@for_owners
def people(request: CampaignRequest, campaign: Campaign) -> HttpResponse:
    form = MemberForm(request.POST or None, by=request.user)
    if form.is_valid():
        messages.success(request, f"{form.save(campaign)} can now work on this campaign.")
        return redirect("people", campaign.pk)
    members = campaign.members.select_related("user", "grant").order_by("role", "user__username")
    return render(request, "campaigns/people.html", {"form": form, "members": members})


@require_POST
@for_owners
def remove_person(request: CampaignRequest, campaign: Campaign, member_id: int) -> HttpResponse:
    for member in campaign.members.filter(pk=member_id).exclude(user=request.user):
        with transaction.atomic():
            member.delete()
            log(campaign.pk, request.user, Event.PEOPLE, f"Removed {member.user}", before=member.role)
        release(member.user, campaign)
    return redirect("people", campaign.pk)


@for_owners
def workflow(request: CampaignRequest, campaign: Campaign) -> HttpResponse:
    form = WorkflowForm(request.POST or None, campaign)
    if not form.is_valid():
        seen = request.POST.get("seen", json.dumps(form.initial))
        return render(request, "campaigns/workflow.html", {"form": form, "seen": seen})
    with transaction.atomic():
        campaign.lock()
        campaign.refresh_from_db()
        form.initial = _settings(campaign)
        if request.POST.get("seen") not in (None, json.dumps(form.initial)):
            messages.error(request, "Nothing was saved, because these settings have changed since you saw them.")
            return redirect("workflow", campaign.pk)
        Campaign.objects.filter(pk=campaign.pk).update(**form.cleaned_data)
        for name in form.changed_data:
            before, after = form.initial[name], form.cleaned_data[name]
            log(campaign.pk, request.user, Event.CAMPAIGN, str(form[name].label), before=before, after=after)
    messages.success(request, "Saved.")
    return redirect("workflow", campaign.pk)
