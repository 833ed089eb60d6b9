"""The changes that start from an entity's page."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from stewardship.campaigns.access import CampaignRequest, for_stewards
from stewardship.campaigns.models import Campaign
from stewardship.entities import changing
from stewardship.entities.choosing import choice_rows, posted_choices, posted_fingerprints, posted_ids
from stewardship.entities.corrections import Side, parted_by_split
from stewardship.entities.finding import WITH_VALUES, Entity, find_entity
from stewardship.entities.models import Override, crosswalk
from stewardship.entities.showing import golden_rows, ordered_columns, shown_values
from stewardship.entities.views import listing
from stewardship.labels.recording import Refused
from stewardship.runs.models import Publication

_ASK = "ask"


@require_POST
@for_stewards
def split(request: CampaignRequest, campaign: Campaign, entity_id: str) -> HttpResponse:
    """At once, unless the steward must first say whose the typed values are."""
    request.access.require_deciding_alone()
    entity, refusal = find_entity(Publication.of(campaign), entity_id), None
    (record,) = posted_ids([request.POST.get("record", "")])
    answers = {one: request.POST.get(f"side-{one.pk}") for one in parted_by_split(entity, record)}
    if set(answers.values()) <= {*Side, _ASK}:
        sides = {one.pk: Side(side) for one, side in answers.items() if side and side != _ASK}
        try:
            changing.split_off(entity, record, request.access, _seen(request), sides)
            others = " Records that the rules joined only through it come apart too." * (len(entity.versions) > 2)
            messages.success(request, f"The record is split off, and no later run will put it back.{others}")
            return redirect("entity", campaign.pk, entity.id)
        except Refused as error:
            refusal = error
    if record not in entity.versions or len(entity.versions) < 2:
        messages.error(request, "That record is no longer in this entity.")
        return redirect("entity", campaign.pk, entity.id)
    return _split_page(request, entity, record, answers, refusal)


def _split_page(
    request: CampaignRequest, entity: Entity, record: int, answers: dict[Override, str | None], refusal: Refused | None
) -> HttpResponse:
    leaving = crosswalk(entity.publication).select_related(*WITH_VALUES).get(record=record)
    members = [leaving, *(one for one in entity.members() if one != leaving)]
    sides = {
        Side.RECORD: f"It goes with {leaving.record}",
        Side.OTHERS: f"It stays with {members[1].record if len(members) == 2 else 'the others'}",
        Side.BOTH: "It is right for both",
        Side.NEITHER: "It is right for neither",
        _ASK: "I cannot tell: hold it back, and ask in a task",
    }
    context = {"entity": entity, "leaving": leaving, "members": members, "rows": golden_rows(entity, members)}
    asked = {"typed": list(answers.items()), "sides": sides.items(), "refusal": refusal}
    return render(request, "entities/split.html", context | asked)


def _seen(request: CampaignRequest) -> list[int] | None:
    return posted_ids(request.POST["seen"].split()) if "seen" in request.POST else None


@for_stewards
def merge(request: CampaignRequest, campaign: Campaign, entity_id: str) -> HttpResponse:
    """Find the other entity, see both, and confirm."""
    request.access.require_deciding_alone()
    entity = find_entity(publication := Publication.of(campaign), entity_id)
    context: dict[str, Any] = {"entity": entity}
    if not (other_id := request.GET.get("with")):
        words = entity.name.split()
        wanted = request.GET.get("q") or next((word for word in words if len(word) > 3), words[0])
        return render(request, "entities/merge.html", context | listing(request, publication, wanted, but=entity.id))
    other = find_entity(publication, other_id.replace("\0", ""))
    if request.method == "POST":
        try:
            if request.POST.get("seen") != f"{entity.golden.members} {other.golden.members}":
                raise Refused("One of the entities changed after you opened this page. This is how they stand now.")
            changing.merge(entity, other, request.access)
            messages.success(request, "The entities are merged. The older id stays, and the other leads to it.")
            return redirect("entity", campaign.pk, entity.id)
        except Refused as refusal:
            context["refusal"] = refusal
    values, theirs = shown_values(entity), shown_values(other)
    rows = [(name, values[name], theirs[name]) for name in ordered_columns(entity.run) if values[name] or theirs[name]]
    context |= {"other": other, "both": [entity, other], "rows": rows, "apart": changing.labels_between(entity, other)}
    return render(request, "entities/merge.html", context)


@for_stewards
def override(request: CampaignRequest, campaign: Campaign, entity_id: str) -> HttpResponse:
    request.access.require_deciding_alone()
    entity, refusal = find_entity(Publication.of(campaign), entity_id), None
    choices = posted_choices(request.POST)
    if request.method == "POST":
        try:
            if choices:
                changing.override(entity, choices, request.access, _seen(request), posted_fingerprints(request.POST))
                messages.success(request, "Your values are in the golden record, and later runs keep them.")
            return redirect("entity", campaign.pk, entity.id)
        except Refused as error:
            entity, refusal = find_entity(Publication.of(campaign), entity_id), error
    rows = choice_rows(entity, entity.members(), ordered_columns(entity.run), choices, may_keep=True)
    return render(request, "entities/override.html", {"entity": entity, "rows": rows, "refusal": refusal})
