"""The list of entities, an entity's page, and the changes that start from it."""

from dataclasses import replace
from itertools import pairwise
from math import ceil
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from matching.core import InputError
from stewardship.campaigns.access import CampaignRequest, for_members, for_stewards
from stewardship.campaigns.models import Campaign
from stewardship.campaigns.values import shown
from stewardship.entities import changes
from stewardship.entities.corrections import Side, parted_by_split
from stewardship.entities.entity import (
    MEMBERS_SHOWN,
    WITH_SURVIVOR,
    WITH_VALUES,
    Entity,
    GoldenRow,
    find_entity,
    golden_rows,
    golden_values,
    ordered_columns,
    shown_values,
)
from stewardship.entities.exports import crosswalk_export, golden_export
from stewardship.entities.forms import choice_rows, posted_choices, posted_fingerprints, posted_ids
from stewardship.entities.history import history
from stewardship.entities.models import Membership, Override, crosswalk, golden_records
from stewardship.entities.search import search
from stewardship.labels.decisions import Refused, labels_of
from stewardship.labels.frames import last_decision
from stewardship.labels.implications import ends
from stewardship.labels.undoable import undoable
from stewardship.report.selections import Selection, select
from stewardship.report.standing import NotReady
from stewardship.runs.models import Publication, Run
from stewardship.web.downloads import table_download

_PAGE_SIZE = 50
_COLUMNS_LISTED = 5
_MEMBERS_ABREAST, _LETTERS_ABREAST, _LONGEST_WORD, _LETTERS_OF_PADDING = 5, 150, 40, 4
_ASK = "ask"


@for_members
def entities(request: CampaignRequest, campaign: Campaign) -> HttpResponse:
    """List the merged entities, or those behind a figure of the report, the largest first. Or search them."""
    publication = Publication.of(campaign)
    if not publication.run:
        return render(request, "entities/entities.html")
    try:
        selection = select(publication, request.GET)
    except (InputError, NotReady) as error:
        return render(request, "entities/entities.html", {"run": publication.run, "refusal": error})
    context = listing(request, publication, request.GET.get("q", ""), selection=selection)
    return render(request, "entities/entities.html", context)


def listing(
    request: CampaignRequest, publication: Publication, wanted: str, but: str = "", selection: Selection | None = None
) -> dict[str, Any]:
    run, wanted = publication.run, wanted.replace("\0", "").strip()
    assert run
    golden, found = golden_records(publication), search(publication, wanted, request.access) if wanted else None
    ids: Any = golden.filter(size__gt=1).order_by("-size", "entity_id").values_list("entity_id", flat=True)
    if found:
        ids = [one for one in found.entity_ids if one != but]
    if selection is not None:
        ids = selection.those_of(ids) if found else selection
    page, columns = Paginator(ids, _PAGE_SIZE).get_page(request.GET.get("page")), run.field_columns[:_COLUMNS_LISTED]
    listed, counted = list(page), {}
    if selection is not None:
        figure = selection.figure
        columns = list(dict.fromkeys(filter(None, [*columns[:1], figure.query.get("column"), *columns])))[
            :_COLUMNS_LISTED
        ]
        counted = _counted(request, publication, selection, listed) if figure.kind.unit == "records" else {}
    by_id = {one.entity_id: one for one in golden.filter(entity_id__in=listed).select_related(*WITH_SURVIVOR)}
    values = ((by_id[one], golden_values(by_id[one], run)) for one in listed if one in by_id)
    rows = [
        (one, [shown(request.access, column, own[column]) for column in columns], counted.get(one.entity_id))
        for one, own in values
    ]
    return {
        "run": run,
        "page": page,
        "columns": columns,
        "rows": rows,
        "wanted": wanted,
        "found": found,
        "selection": selection,
        "figure_title": selection is not None and selection.figure.title(request.campaign.title_of),
    }


def _counted(
    request: CampaignRequest, publication: Publication, selection: Selection, ids: list[str]
) -> dict[str, tuple[list[tuple[Membership, str]], int]]:
    """By entity, the first records that a figure counts, with their values in its column, and how many more."""
    run, column = publication.run, selection.figure.query.get("column")
    assert run

    def own(member: Membership) -> str:
        return shown(request.access, column, run.values_of(member.version)[column]) if column else ""

    found = selection.members(publication, ids).items()
    return {entity_id: ([(one, own(one)) for one in first], more) for entity_id, (first, more) in found}


@for_members
def entity(request: CampaignRequest, campaign: Campaign, entity_id: str) -> HttpResponse:
    publication = Publication.of(campaign)
    is_behind = last_decision(campaign) > publication.last_decision
    if request.htmx:
        return HttpResponse(status=204) if is_behind else HttpResponse(headers={"HX-Refresh": "true"})
    found = find_entity(publication, entity_id)
    if found.id != entity_id:
        return redirect("entity", campaign.pk, found.id)
    page = Paginator(range(found.golden.size), MEMBERS_SHOWN).get_page(request.GET.get("page"))
    members = found.members(page.start_index() - 1)
    pairs = {one: ends(one.record_id, one.partner_id) for one in members if one.partner_id}
    labels = labels_of(pairs.values())
    explained = [(one, labels.get(pairs[one]) if one in pairs else None) for one in members]
    rows, events = golden_rows(found, members), history(found, request.access)
    may_undo = undoable((one.action for one in events), request.access)
    context = {
        "entity": found,
        "golden": found.golden,
        "page": page,
        "blocks": [
            (explained[some], [replace(row, cells=row.cells[some]) for row in rows])
            for some in _blocks(len(members), rows)
        ],
        "learned_rule": found.run.rules.learned_rule,
        "history": [(one, one.action and one.action.pk in may_undo) for one in events],
        "is_behind": is_behind
        and campaign.decisions.filter(pk__gt=publication.last_decision, action__by=request.user).exists(),
    }
    return render(request, "entities/entity.html", context)


def _blocks(members: int, rows: list[GoldenRow]) -> list[slice]:
    """Share the members evenly among as few tables as fit a desktop's screen with no word broken."""
    words = (word for row in rows for text, _taken in row.cells for word in text.split())
    letters = min(max(map(len, words), default=0), _LONGEST_WORD) + _LETTERS_OF_PADDING
    # One column of each table is the golden record's.
    tables = ceil(members / min(_LETTERS_ABREAST // letters - 1, _MEMBERS_ABREAST))
    return [slice(*bounds) for bounds in pairwise(ceil(at * members / tables) for at in range(tables + 1))]


@for_members
def export_crosswalk(request: CampaignRequest, campaign: Campaign) -> HttpResponseBase:
    request.access.require_exporting()
    return table_download(request, "crosswalk", *crosswalk_export(*_published(campaign), request.user))


@for_members
def export_golden(request: CampaignRequest, campaign: Campaign) -> HttpResponseBase:
    request.access.require_exporting()
    return table_download(request, "golden", *golden_export(*_published(campaign), request.user, request.access.masked))


def _published(campaign: Campaign) -> tuple[Publication, Run]:
    publication = Publication.of(campaign)
    if publication.run is None:
        raise Http404("The campaign has no results yet.")
    return publication, publication.run


@require_POST
@for_stewards
def split(request: CampaignRequest, campaign: Campaign, entity_id: str) -> HttpResponse:
    """Split a record off, after asking whose the typed values are if there are any."""
    request.access.require_deciding_alone()
    entity, refusal = find_entity(Publication.of(campaign), entity_id), None
    (record,) = posted_ids([request.POST.get("record", "")])
    answers = {one: request.POST.get(f"side-{one.pk}") for one in parted_by_split(entity, record)}
    if set(answers.values()) <= {*Side, _ASK}:
        sides = {one.pk: Side(side) for one, side in answers.items() if side and side != _ASK}
        try:
            changes.split_off(entity, record, request.access, _seen(request), sides)
            said = [_("The record is split off, and no later run will put it back.")]
            said += [_("Records that the rules joined only through it come apart too.")] * (len(entity.versions) > 2)
            messages.success(request, " ".join(said))
            return redirect("entity", campaign.pk, entity.id)
        except Refused as error:
            refusal = error
    if record not in entity.versions or len(entity.versions) < 2:
        messages.error(request, _("That record is no longer in this entity."))
        return redirect("entity", campaign.pk, entity.id)
    return _split_page(request, entity, record, answers, refusal)


def _split_page(
    request: CampaignRequest, entity: Entity, record: int, answers: dict[Override, str | None], refusal: Refused | None
) -> HttpResponse:
    leaving = crosswalk(entity.publication).select_related(*WITH_VALUES).get(record=record)
    members = [leaving, *(one for one in entity.members() if one != leaving)]
    stays = _("It stays with %(record)s") if len(members) == 2 else _("It stays with the others")
    sides = {
        Side.RECORD: _("It goes with %(record)s") % {"record": leaving.record},
        Side.OTHERS: stays % {"record": members[1].record},
        Side.BOTH: _("It is right for both"),
        Side.NEITHER: _("It is right for neither"),
        _ASK: _("I cannot tell: hold it back, and ask in a task"),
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
        words = entity.name(request.access).split()
        wanted = request.GET.get("q") or next((word for word in words if len(word) > 3), words[0])
        return render(request, "entities/merge.html", context | listing(request, publication, wanted, but=entity.id))
    other = find_entity(publication, other_id.replace("\0", ""))
    if request.method == "POST":
        try:
            if request.POST.get("seen") != f"{entity.golden.members} {other.golden.members}":
                raise Refused(_("One of the entities changed after you opened this page. This is how they stand now."))
            changes.merge(entity, other, request.access)
            messages.success(request, _("The entities are merged. The older id stays, and the other leads to it."))
            return redirect("entity", campaign.pk, entity.id)
        except Refused as refusal:
            context["refusal"] = refusal
    values, theirs = shown_values(entity), shown_values(other)
    rows = [(name, values[name], theirs[name]) for name in ordered_columns(entity.run) if values[name] or theirs[name]]
    context |= {"other": other, "both": [entity, other], "rows": rows, "apart": changes.labels_between(entity, other)}
    return render(request, "entities/merge.html", context)


@for_stewards
def override(request: CampaignRequest, campaign: Campaign, entity_id: str) -> HttpResponse:
    request.access.require_deciding_alone()
    entity, refusal = find_entity(Publication.of(campaign), entity_id), None
    choices = posted_choices(request.POST)
    if request.method == "POST":
        try:
            if choices:
                changes.override(entity, choices, request.access, _seen(request), posted_fingerprints(request.POST))
                messages.success(request, _("Your values are in the golden record, and later runs keep them."))
            return redirect("entity", campaign.pk, entity.id)
        except Refused as error:
            entity, refusal = find_entity(Publication.of(campaign), entity_id), error
    columns, masked = ordered_columns(entity.run), request.access.masked
    rows = choice_rows(entity, entity.members(), [one for one in columns if one not in masked], choices, may_keep=True)
    context = {"entity": entity, "rows": rows, "unseen": [campaign.title_of(one) for one in columns if one in masked]}
    return render(request, "entities/override.html", context | {"refusal": refusal})
