"""The queue of golden values that break a constraint, and the page that corrects like values together."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.cache import never_cache

from stewardship.campaigns.access import CampaignRequest, for_members
from stewardship.campaigns.models import Campaign
from stewardship.checks import queue
from stewardship.checks.corrections import Correction, correct_like_values
from stewardship.checks.inspection import constraints_of
from stewardship.checks.models import Violation
from stewardship.entities.entity import WITH_SURVIVOR, golden_values
from stewardship.entities.faults import LONGEST_REASON
from stewardship.entities.forms import posted_ids
from stewardship.labels.decisions import Refused
from stewardship.labels.models import Action
from stewardship.review.models import Queue
from stewardship.review.queue import waiting
from stewardship.runs.models import Publication

_PAGE_SIZE = 50
_COLUMNS_LISTED = 3


@never_cache
@for_members
def violations(request: CampaignRequest, campaign: Campaign) -> HttpResponse:
    publication = Publication.of(campaign)
    is_behind = (
        queue.is_being_inspected(publication)
        or campaign.decisions.filter(pk__gt=publication.last_decision, right=None).exists()
    )
    if request.htmx:
        return HttpResponse(status=204) if is_behind else HttpResponse(headers={"HX-Refresh": "true"})
    if publication.run is None:
        return render(request, "checks/violations.html")
    found = queue.violations(publication)
    page = Paginator(queue.tallies(found), _PAGE_SIZE).get_page(request.GET.get("page"))
    context = {
        "run": publication.run,
        "page": page,
        "groups": queue.groups_of(publication, page),
        "total": found.count(),
        "has_constraints": bool(constraints_of(campaign, publication.run)),
        "is_behind": is_behind,
        "changes": waiting(publication, Queue.GUARDED).count(),
        "last": _last_correction(request),
    }
    return render(request, "checks/violations.html", context)


@never_cache
@for_members
def like_values(request: CampaignRequest, campaign: Campaign, violation_id: int) -> HttpResponse:
    """The form names the column and the value, since any change to an entity gives its violations new ids."""
    publication, refusal = Publication.of(campaign), None
    named = Violation.objects.filter(campaign=campaign, pk=violation_id).values_list("column", "like").first()
    if request.method == "POST":
        correction = _posted(request)
        named = correction.column, correction.value
        try:
            count = correct_like_values(correction, request.access).decisions.count()
            told = ngettext("%(count)s golden record is settled.", "%(count)s golden records are settled.", count)
            messages.success(request, told % {"count": f"{count:,}"})
            following = queue.tallies(queue.violations(Publication.of(campaign))).first()
            return (
                redirect("like-values", campaign.pk, following["first"])
                if following
                else redirect("checks", campaign.pk)
            )
        except Refused as error:
            refusal = error
    found = queue.like_values(publication, *named) if named else Violation.objects.none()
    listed = found.select_related(*(f"golden__{name}" for name in WITH_SURVIVOR)).order_by("pk")
    page = Paginator(listed, _PAGE_SIZE).get_page(request.GET.get("page"))
    if not (run := publication.run) or not page:
        if refusal:
            messages.error(
                request, _("Nothing was saved, because those golden records no longer wait with that value.")
            )
        return redirect("checks", campaign.pk)
    columns = [name for name in run.field_columns if name != page[0].column][:_COLUMNS_LISTED]
    values = ((one, golden_values(one.golden, run)) for one in page)
    context = {
        "first": page[0],
        "unseen": (unseen := [campaign.title_of(page[0].column)] * (page[0].column in request.access.masked)),
        "alone": request.access.decides_alone and not unseen,
        "page": page,
        "faults": queue.faults_in_words(publication, page[0]),
        "allowed": getattr(constraints_of(campaign, run).get(page[0].column), "allowed", []),
        "columns": columns,
        "rows": [(one, [(name, own[name]) for name in columns]) for one, own in values],
        "refusal": refusal,
        "posted": request.POST,
        "ticked": request.POST.getlist("entity"),
        "longest_reason": LONGEST_REASON,
        "last": _last_correction(request),
    }
    return render(request, "checks/like_values.html", context)


def _posted(request: CampaignRequest) -> Correction:
    request.access.require_deciding_alone()
    column, value, typed, reason = (
        request.POST.get(name, "").replace("\0", "") for name in ("column", "like", "typed", "reason")
    )
    (count,), doing = posted_ids([request.POST.get("count", "")]), request.POST.get("do")
    wanted = {"keep": None, "blank": ""}.get(doing or "", typed.strip() or None)
    return Correction(column, value, wanted, reason, count, request.POST.getlist("entity") or None)


def _last_correction(request: CampaignRequest) -> Action | None:
    own = request.campaign.actions.filter(by=request.user, kind=Action.Kind.OVERRIDE, batch__holds=True, undone_by=None)
    return own.order_by("pk").last() if request.access.decides_alone else None
