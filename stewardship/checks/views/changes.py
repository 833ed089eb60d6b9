"""The list of changes to bank details and tax ids that wait, where several can be answered together."""

from collections.abc import Sequence
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.cache import never_cache

from stewardship.campaigns.access import Access, CampaignRequest, for_members
from stewardship.campaigns.models import Campaign, Role
from stewardship.entities.entity import WITH_VALUES, gist
from stewardship.entities.forms import posted_ids
from stewardship.entities.guard.changes import changed_rows, standing_changes
from stewardship.entities.guard.clearances import identity, unanswered
from stewardship.entities.models import Membership
from stewardship.labels.decisions import Refused
from stewardship.review.answers import decide_many
from stewardship.review.models import OPEN, Answer, Queue, State, Task
from stewardship.review.replies import CHANGE_ANSWERS, ChangeReply, restored
from stewardship.runs.models import Publication

_PAGE_SIZE = 100


@never_cache
@for_members
def changes(request: CampaignRequest, campaign: Campaign) -> HttpResponse:
    publication, refusal = Publication.of(campaign), None
    tasks = campaign.tasks.filter(queue=Queue.GUARDED)
    if request.method == "POST":
        request.access.require(Role.STEWARD, changing=True)
        try:
            _answer(
                request, list(tasks.filter(pk__in=posted_ids(request.POST.getlist("task")[:_PAGE_SIZE])).order_by("pk"))
            )
            return redirect(request.get_full_path())
        except Refused as error:
            refusal = error
    listed = tasks.filter(state__in=[*OPEN, State.TO_VALIDATE]).order_by("pk")
    page = Paginator(listed, _PAGE_SIZE).get_page(request.GET.get("page"))
    own = campaign.actions.filter(
        by=request.user, undone_by=None, answers__task__queue=Queue.GUARDED, answers__is_standing=True
    )
    context = {
        "run": publication.run,
        "page": page,
        "rows": _rows(list(page), publication, request.access),
        "refusal": refusal,
    }
    return render(request, "checks/changes.html", context | {"last": own.order_by("pk").last()})


def _answer(request: CampaignRequest, tasks: Sequence[Task]) -> None:
    if not tasks or (answer := request.POST.get("answer")) not in CHANGE_ANSWERS:
        raise Refused(_("Tick the changes first."))
    seen = ((task, posted_ids([request.POST.get(f"seen-{task.pk}", "")])) for task in tasks)
    decide_many([(task, ChangeReply(CHANGE_ANSWERS[answer], number)) for task, number in seen], request.access)
    told = ngettext("%(count)s task is answered.", "%(count)s tasks are answered.", len(tasks))
    messages.success(request, told % {"count": len(tasks)})


def _rows(tasks: Sequence[Task], publication: Publication, access: Access) -> list[dict[str, Any]]:
    if not (tasks and (run := publication.run)):
        return []
    members = Membership.objects.at(publication.generation).select_related(*WITH_VALUES)
    firsts = {one.record_id: one for one in members.filter(record__in=[task.left_id for task in tasks])}
    rows = changed_rows(publication, [one.entity_id for one in firsts.values()])
    asked = {one: unanswered(own, run) for one, own in standing_changes(publication.campaign_id, rows).items()}
    giving = {pk for own in asked.values() for one in own for pk in one.change.new.records[:1]}
    givers = {one.record_id: one for one in members.filter(record__in=giving)}
    said = {one.task_id: one for one in Answer.objects.filter(task__in=tasks, is_standing=True).select_related("by")}
    return [
        {
            "task": task,
            "name": gist(first.version, run, access),
            "seen": identity(own),
            "changes": [(one.change, givers.get(next(iter(one.change.new.records), 0))) for one in own],
            "said": task.pk in said and f"{said[task.pk].by}: {restored(said[task.pk].said)}",
        }
        for task in tasks
        if (first := firsts.get(task.left_id)) and (own := asked.get(first.entity_id))
    ]
