"""The draft as YAML, and the history of a campaign's rules."""

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from matching.core import InputError
from matching.rules import STARTERS, RuleSet, dump_rules, dump_yaml, load_rules, parse_rules, plain_rules, starter_rules
from stewardship.audit.log import log
from stewardship.audit.models import Event
from stewardship.campaigns.access import CampaignRequest, for_owners
from stewardship.campaigns.models import Campaign
from stewardship.limits import LIMITS
from stewardship.rules.drafts import Conflict, Data, Editing, restore, save_draft, unchanged_since, with_sources
from stewardship.rules.views.steps import page_context
from stewardship.rules.wording import changes

_PAGE_SIZE = 10


class YamlForm(forms.Form):
    yaml = forms.CharField(required=False, strip=False)
    file = forms.FileField(required=False, label="Import a rule file", widget=forms.FileInput({"accept": ".yaml,.yml"}))
    starter = forms.ChoiceField(required=False, choices={name: name for name in STARTERS})

    def clean(self) -> None:
        if self.errors:
            return
        try:
            self.rules = self._rules()
        except InputError as error:
            self.add_error("file" if self.cleaned_data["file"] else "yaml", str(error).splitlines())

    def draft(self, before: Data) -> Data:
        """The new draft's data.

        A starter or a file knows nothing of this campaign's sources, so what the draft says of those is kept.
        """
        data = plain_rules(self.rules)
        if self.cleaned_data["starter"]:
            return data | {name: before[name] for name in ("mode", "columns", "formats", "sources") if name in before}
        if self.cleaned_data["file"]:
            return data | with_sources({"sources": before.get("sources", [])}, data.get("sources", []))
        return data

    def _rules(self) -> RuleSet:
        if starter := self.cleaned_data["starter"]:
            return starter_rules(starter)
        if file := self.cleaned_data["file"]:
            return load_rules(file, file.name, LIMITS)
        return parse_rules(self.cleaned_data["yaml"], limits=LIMITS)


@never_cache
@for_owners
def edit_yaml(request: CampaignRequest, campaign: Campaign) -> HttpResponse:
    editing = Editing.of(campaign)
    form = YamlForm(request.POST or None, request.FILES or None)
    # A page with faults keeps the token that it was sent with, so that a conflict is still noticed.
    token = request.POST.get("token", editing.token)
    if form.is_valid():
        try:
            with unchanged_since(campaign, token) as editing:
                save_draft(editing, form.draft(editing.data), request.user)
            return redirect("rules-summary", campaign.pk)
        except Conflict as error:
            messages.error(request, f"{error.change} Your text is still below: use it again to replace their change.")
            token = editing.token
    return render(
        request,
        "rules/yaml.html",
        page_context(editing, "yaml") | {"form": form, "text": _text(editing), "token": token, "starters": STARTERS},
    )


@for_owners
def download_draft(request: CampaignRequest, campaign: Campaign) -> HttpResponse:
    log(campaign.pk, request.user, Event.EXPORT, "Exported the rules as they are being edited")
    return _yaml_download(_text(Editing.of(campaign)), "rules.yaml")


@for_owners
def versions(request: CampaignRequest, campaign: Campaign) -> HttpResponse:
    listed = campaign.rule_sets.select_related("author").order_by("-number")
    page = Paginator(listed, _PAGE_SIZE).get_page(request.GET.get("page"))
    before = {one.number + 1: one for one in listed.filter(number__in=[version.number - 1 for version in page])}
    rows = [(one, list(changes(before[one.number].rules, one.rules)) if one.number in before else None) for one in page]
    context = page_context(Editing.of(campaign), "versions") | {"page": page, "rows": rows}
    return render(request, "rules/versions.html", context)


@for_owners
def download_version(request: CampaignRequest, campaign: Campaign, number: int) -> HttpResponse:
    version = get_object_or_404(campaign.rule_sets, number=number)
    log(campaign.pk, request.user, Event.EXPORT, f"Exported version {number} of the rules")
    return _yaml_download(version.yaml, f"rules-{number}.yaml")


@require_POST
@for_owners
def restore_version(request: CampaignRequest, campaign: Campaign, number: int) -> HttpResponse:
    version = get_object_or_404(campaign.rule_sets, number=number)
    try:
        with unchanged_since(campaign, request.POST.get("token", "")) as editing:
            restored = restore(editing, version, request.user)
        messages.success(request, f"Version {restored.number} says what version {number} did. The next run uses it.")
    except Conflict as error:
        messages.error(request, str(error))
    return redirect("rules-versions", campaign.pk)


def _yaml_download(text: str, name: str) -> HttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return HttpResponse(text, content_type="application/yaml; charset=utf-8", headers=headers)


def _text(editing: Editing) -> str:
    return dump_rules(editing.rules) if editing.rules else dump_yaml(editing.data)
