"""The list of labels, and one label with its history."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from stewardship.campaigns.access import CampaignRequest, for_members, for_stewards
from stewardship.campaigns.models import Campaign
from stewardship.entities.entity import gist
from stewardship.entities.forms import posted_ids
from stewardship.labels import corrections, forms
from stewardship.labels.decisions import Refused
from stewardship.labels.implications import LABEL_DETAILS, ends
from stewardship.labels.models import PAIR_ANSWERS, Decision, answer_in_words
from stewardship.labels.undoable import undoable
from stewardship.review.models import Queue, State, Task
from stewardship.review.questions import question_of
from stewardship.review.views.pairs import pair_context
from stewardship.runs.models import Publication
from stewardship.sources.models import RecordVersion

_PAGE_SIZE = 50


@for_members
def labels(request: CampaignRequest, campaign: Campaign) -> HttpResponse:
    filters = forms.LabelFilter(request.GET)
    found = filters.labels(request.access).order_by("-decision")
    page = Paginator(found.values_list("pk", flat=True), _PAGE_SIZE).get_page(request.GET.get("page"))
    seen = (f"decision__{side}_version__{link}" for side in ("left", "right") for link in ("load", "record__source"))
    listed = campaign.labels.filter(pk__in=list(page)).select_related(*LABEL_DETAILS, *seen).order_by("-decision")
    run, access, rows = Publication.of(campaign).run, request.access, []
    for one in listed:
        versions = (one.decision.left_version, one.decision.right_version)
        rows.append(
            (one, [(version.record, gist(version, run, access) if run else "") for version in versions if version])
        )
    return render(request, "labels/labels.html", {"filters": filters, "page": page, "rows": rows})


@never_cache
@for_members
def label(request: CampaignRequest, campaign: Campaign, left: int, right: int) -> HttpResponse:
    return _pair_page(request, *ends(left, right))


@require_POST
@for_stewards
def correct(request: CampaignRequest, campaign: Campaign, left: int, right: int) -> HttpResponse:
    answer, held = request.POST.get("answer", ""), posted_ids(request.POST.get("held", "").split())
    seen = RecordVersion.objects.filter(
        pk__in=posted_ids(request.POST.get("seen", "").split()), record__in=[left, right]
    )
    versions = dict(seen.filter(record__source__campaign=campaign).values_list("record", "pk"))
    if answer not in PAIR_ANSWERS or len(versions) != 2:
        raise BadRequest("The answer is incomplete.")
    try:
        corrections.correct(versions, answer, held[0] if held else None, request.access)
    except Refused as refusal:
        return _pair_page(request, *ends(left, right), refusal=refusal)
    said = answer_in_words(*PAIR_ANSWERS[answer])
    messages.success(request, gettext("The pair is now labelled “%(answer)s”.") % {"answer": said})
    return redirect("label", campaign.pk, left, right)


def _pair_page(request: CampaignRequest, left: int, right: int, refusal: Refused | None = None) -> HttpResponse:
    """The page of any two records, whether or not they have a label."""
    campaign, publication = request.campaign, Publication.of(request.campaign)
    related = ("action__by", "action__undone_by", "rule_set", "left_version__load", "right_version__load")
    made = Decision.made.filter(campaign=campaign, left=left, right=right)
    decisions = list(made.select_related(*related).order_by("-pk"))
    question = question_of(Task(left_id=left, right_id=right, queue=Queue.REVIEW, state=State.RESOLVED), publication)
    if not question and not decisions:
        raise Http404("The published results do not have these two records.")
    context: dict[str, Any] = {"refusal": refusal, "ends": (left, right), "question": question}
    context["label"] = held = campaign.labels.filter(left=left, right=right).select_related("decision").first()
    holding = [one for one in decisions if held and held.decision == one]
    may_undo = undoable([one.action for one in holding], request.access)
    context["decisions"] = [(one, one in holding and one.action_id in may_undo) for one in decisions]
    context["draw"] = campaign.draws.filter(left=left, right=right).first()
    context["tasks"] = campaign.tasks.filter(left=left, right=right).exclude(outcome="withdrawn")
    if question:
        context |= pair_context(question, request.access)
        seen = (held.decision.left_version, held.decision.right_version) if held else ()
        context["changes"] = [
            (member.record, column, was, now[column])
            for version, member, now in zip(seen, question.members, question.values, strict=False)
            if version
            for column, was in question.run.values_of(version).items()
            if was != now[column]
        ]
    return render(request, "labels/label.html", context)
