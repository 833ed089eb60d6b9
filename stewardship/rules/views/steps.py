"""The pages of the editor's steps and its summary, and saving or discarding the draft."""

from collections import Counter
from contextlib import suppress
from copy import deepcopy
from typing import Any

from django.contrib import messages
from django.db import transaction
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST
from django_htmx.http import reswap, trigger_client_event

from matching.autoconfig import with_safeguards
from matching.core import InputError
from matching.rules import plain_rules
from matching.survivorship import Survivorship
from stewardship.campaigns.access import CampaignRequest, for_owners
from stewardship.campaigns.models import Campaign
from stewardship.rules import drafts
from stewardship.rules.controls import Form
from stewardship.rules.drafts import Conflict, Data, Editing, unchanged_since
from stewardship.rules.edits import act, with_posted
from stewardship.rules.form_layout import STEPS, SUMMARY
from stewardship.rules.previews.workbench import partial_rules, records_of
from stewardship.rules.wording import changes, lack
from stewardship.runs.models import Publication

_SOURCES_OFFERED = 200


@never_cache
@for_owners
def edit_rules(request: CampaignRequest, campaign: Campaign, step: str = "fields") -> HttpResponse:
    if step not in STEPS or step == SUMMARY:
        raise Http404
    if request.method != "POST":
        return render(request, "rules/step.html", _step_context(Editing.of(campaign), step))
    posted, conflict = request.POST, None
    # This reads the records, so it comes before the lock. The token shows that the draft is still the same.
    safe = _safe_survivorship(campaign) if posted.get("action") == "safeguard" else None
    try:
        with unchanged_since(campaign, posted.get("token", "")) as editing:
            data = with_posted(editing.data, posted, STEPS[step].settings)
            if safe is not None:
                data |= safe
            elif action := posted.get("action"):
                act(data, action, posted.get("target", ""), posted.get("value", "").replace("\0", ""))
            editing = drafts.save_draft(editing, data, request.user)
    except Conflict as error:
        editing, conflict = Editing.of(campaign), error
    context = _step_context(editing, step) | {"conflict": conflict}
    # Typing leaves the inputs alone, so that nothing moves under the owner's hands. Only the messages change.
    if conflict or "action" in posted or "redraw" in posted:
        response = render(request, "rules/step.html#redrawn", context)
    else:
        response = reswap(render(request, "rules/step.html#remarks", context), "none")
    return trigger_client_event(response, "draft-saved")


@never_cache
@for_owners
def summary(request: CampaignRequest, campaign: Campaign) -> HttpResponse:
    editing = Editing.of(campaign)
    rules = editing.rules
    context = page_context(editing, SUMMARY) | {
        "lacks": [lack(fault, editing.data) for fault in editing.faults],
        "rules": rules,
        "filters": [field.name for field in rules.fields if field.filters] if rules else [],
        "has_results": Publication.of(campaign).run is not None,
        "changes": list(changes(editing.latest.rules, rules)) if rules and editing.latest else [],
    }
    return render(request, "rules/summary.html", context)


@require_POST
@for_owners
def save_rules(request: CampaignRequest, campaign: Campaign) -> HttpResponse:
    try:
        with unchanged_since(campaign, request.POST.get("token", "")) as editing:
            version = drafts.save_version(editing, request.user, request.POST.get("note", "").replace("\0", "").strip())
    except (Conflict, InputError) as error:
        messages.error(request, str(error) if isinstance(error, Conflict) else "The draft is not complete yet.")
        return redirect("rules-summary", campaign.pk)
    messages.success(request, f"Version {version.number} is saved. The next run uses it.")
    return redirect("campaign", campaign.pk)


@require_POST
@for_owners
def discard_rules(request: CampaignRequest, campaign: Campaign) -> HttpResponse:
    try:
        with unchanged_since(campaign, request.POST.get("token", "")) as editing:
            drafts.discard_draft(editing)
    except Conflict as error:
        messages.error(request, str(error))
    return redirect("rules-summary", campaign.pk)


@require_POST
@for_owners
@transaction.atomic
def add_suggested_pass(request: CampaignRequest, campaign: Campaign, number: int) -> HttpResponse:
    suggested = get_object_or_404(campaign.runs, number=number).summary.get("suggested_pass")
    campaign.lock()
    editing = Editing.of(campaign)
    data = deepcopy(editing.data)
    passes = data.setdefault("blocking", {}).setdefault("passes", [])
    if suggested and all(one.get("name") != suggested["name"] for one in passes):
        passes.append(suggested)
        drafts.save_draft(editing, data, request.user)
    return redirect("rules-step", campaign.pk, "blocking")


def page_context(editing: Editing, current: str) -> dict[str, Any]:
    gaps = Counter(lack(fault, editing.data).step for fault in editing.faults)
    steps = [(name, step.title, gaps[name]) for name, step in STEPS.items()]
    return {"editing": editing, "steps": steps, "current": current, "step": STEPS.get(current)}


def _safe_survivorship(campaign: Campaign) -> Data:
    """The draft's survivorship with safeguards. While the draft has faults, the next run adds their rules."""
    editing = Editing.of(campaign)
    editing.data["survivorship"] = editing.data.get("survivorship", {}) | {"safeguards": True}
    with suppress(InputError):
        rules = with_safeguards(partial_rules(editing, ["survivorship"]), records_of(editing)[0])
        return {"survivorship": plain_rules(rules)["survivorship"]}
    return {"survivorship": editing.data["survivorship"]}


def _lacks_safeguards(editing: Editing) -> bool:
    """Whether survivorship says no more than an earlier release proposed."""
    with suppress(InputError):
        return partial_rules(editing, ["survivorship"]).survivorship in (Survivorship(), Survivorship(fill_gaps=True))
    return False


def _step_context(editing: Editing, step: str) -> dict[str, Any]:
    sources = [str(load.source) for load in editing.loads]
    if step == "survivorship" and editing.data.get("columns", {}).get("source"):
        with suppress(InputError):
            sources = records_of(editing)[0].ids["source"].unique(maintain_order=True).head(_SOURCES_OFFERED).to_list()
    root = Form(editing.data, editing.columns, sources).controls(STEPS[step].settings, editing.faults)
    following = list(STEPS)[list(STEPS).index(step) + 1]
    return page_context(editing, step) | {
        "root": root,
        "following": (following, STEPS[following].title),
        "lacks_safeguards": step == "survivorship" and _lacks_safeguards(editing),
    }
