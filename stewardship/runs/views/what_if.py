"""Start a what-if, show its findings with their records named, and publish or discard it."""

from dataclasses import dataclass
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from matching.core import InputError
from stewardship.campaigns.access import Access, CampaignRequest, for_owners
from stewardship.campaigns.models import Campaign, parsed_rules
from stewardship.campaigns.values import masked, shown
from stewardship.entities.models import crosswalk
from stewardship.jobs.progress import stages
from stewardship.pipeline import what_if
from stewardship.rules.drafts import Editing
from stewardship.rules.wording import changes
from stewardship.runs.models import Publication, Run
from stewardship.sources.models import RecordVersion

_KINDS = ("merges", "splits", "values", "contradicted", "queued", "dequeued")
_COLUMNS_SHOWN = 4


@dataclass(frozen=True)
class _NamedRecord:
    record: str
    values: str
    entity_id: str | None
    """Its entity in the published results."""


@require_POST
@for_owners
def start_what_if(request: CampaignRequest, campaign: Campaign) -> HttpResponse:
    try:
        return redirect("run", campaign.pk, what_if.start_what_if(campaign, request.user).number)
    except InputError as error:
        messages.error(request, str(error))
        return redirect("rules-summary", campaign.pk)


@require_POST
@for_owners
def publish_what_if(request: CampaignRequest, campaign: Campaign, number: int) -> HttpResponse:
    try:
        what_if.publish_what_if(get_object_or_404(campaign.runs, number=number), request.user)
    except InputError as error:
        messages.error(request, str(error))
    return redirect("run", campaign.pk, number)


@require_POST
@for_owners
def discard_what_if(request: CampaignRequest, campaign: Campaign, number: int) -> HttpResponse:
    what_if.discard_what_if(get_object_or_404(campaign.runs, number=number), request.user)
    return redirect("rules-summary", campaign.pk)


def what_if_page(request: CampaignRequest, run: Run) -> HttpResponse:
    context: dict[str, Any] = {"run": run, "stages": stages(run.job), "found": run.comparison}
    if run.comparison and run.base and run.base.rule_set:
        context["examples"] = named_examples(run, request.access)
        context["changes"] = list(changes(run.base.rule_set.rules, parsed_rules(run.draft_yaml)))
        if not what_if.tried_the_present_rules(run, editing := Editing.of(run.campaign)):
            since = changes(parsed_rules(run.draft_yaml), editing.rules) if editing.draft and editing.rules else ()
            context |= {"is_outdated": True, "draft_now": editing.draft, "since": list(since)}
    return render(request, "runs/what_if.html#live" if request.htmx else "runs/what_if.html", context)


def named_examples(run: Run, access: Access) -> dict[str, list[dict[str, Any]]]:
    examples = {kind: found["examples"] for kind, found in run.comparison.items() if kind in _KINDS}
    wanted = {pk for some in examples.values() for one in some for part in _parts(one) for pk in part}
    versions = RecordVersion.objects.select_related("load", "record__source").in_bulk(wanted)
    members = crosswalk(Publication.of(run.campaign)).filter(record__in=[one.record_id for one in versions.values()])
    entity_of = dict(members.values_list("record", "entity_id"))

    def named(version: RecordVersion) -> _NamedRecord:
        values, columns = run.values_of(version), run.field_columns[:_COLUMNS_SHOWN] if access.sees_unpublished else []
        gist = " · ".join(filter(None, (shown(access, column, values[column]) for column in columns)))
        return _NamedRecord(str(version.record), gist, entity_of.get(version.record_id))

    def golden(one: dict[str, Any]) -> dict[str, str]:
        return {
            side: shown(access, one["column"], one[side] or "") if access.sees_unpublished else masked(one[side] or "")
            for side in (("live", "draft") if "column" in one else ())
        }

    return {
        kind: [
            one | golden(one) | {"parts": [[named(versions[pk]) for pk in part] for part in _parts(one)]}
            for one in some
        ]
        for kind, some in examples.items()
    }


def _parts(example: dict[str, Any]) -> list[list[int]]:
    return example.get("parts") or [[example[name]] for name in ("version", "left", "right") if name in example]
