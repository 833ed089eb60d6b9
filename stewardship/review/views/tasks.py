"""The list of tasks, and a task's own page."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.humanize.templatetags.humanize import intcomma
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import urlencode
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from stewardship.accounts.models import User
from stewardship.campaigns.access import CampaignRequest, for_members, for_stewards, for_validators
from stewardship.campaigns.models import Campaign, Role
from stewardship.entities.entity import find_entity
from stewardship.entities.forms import posted_ids
from stewardship.labels.decisions import Refused
from stewardship.labels.models import Action, Verdict
from stewardship.labels.undoable import undoable
from stewardship.review import assignments
from stewardship.review.answers import decide_many
from stewardship.review.entity_tasks import ask_about
from stewardship.review.models import OPEN, Priority, Queue, State, Task
from stewardship.review.questions import question_of
from stewardship.review.replies import PairReply
from stewardship.review.task_list import TaskFilter, task_rows
from stewardship.review.views.context import question_context, visible_remarks
from stewardship.runs.models import Publication

_PAGE_SIZE = 50


class HandlingForm(forms.Form):
    assignee = forms.ModelChoiceField(
        User.objects.none(), required=False, label=gettext_lazy("Assignee"), empty_label=gettext_lazy("The pool")
    )
    people = forms.ModelMultipleChoiceField(
        User.objects.none(), required=False, widget=forms.CheckboxSelectMultiple, label=gettext_lazy("Assign to")
    )
    priority = forms.TypedChoiceField(
        label=gettext_lazy("Priority"), choices=Priority, coerce=lambda n: Priority(int(n)), initial=Priority.NORMAL
    )
    due = forms.DateField(
        label=gettext_lazy("Due"), required=False, widget=forms.DateInput(attrs={"type": "date"}, format="%Y-%m-%d")
    )

    def __init__(self, campaign: Campaign, data: Any = None, initial: dict[str, Any] | None = None) -> None:
        super().__init__(data, auto_id="set_%s", initial=initial)
        for name in ("assignee", "people"):
            self.fields[name].queryset = assignments.team_of(campaign)  # type: ignore[attr-defined]


@never_cache
@for_members
def tasks(request: CampaignRequest, campaign: Campaign) -> HttpResponse:
    publication = Publication.of(campaign)
    if publication.run is None:
        return render(request, "review/tasks.html")
    filters, refusal = TaskFilter(request.GET, publication, request.access), None
    if request.method == "POST":
        try:
            _change_many(request, filters.tasks())
            return redirect(request.get_full_path())
        except Refused as error:
            refusal = error
    listed = filters.tasks().prefetch_related("assignee", "left__source").order_by("-priority", "-rank", "pk")
    page = Paginator(listed, _PAGE_SIZE).get_page(request.GET.get("page"))
    own = campaign.actions.filter(by=request.user, kind=Action.Kind.BULK, undone_by=None)
    last = latest if (latest := own.order_by("pk").last()) and undoable([latest], request.access) else None
    rows = task_rows(list(page), publication, request.access, filters.own.get("column", ""))
    context = {"filters": filters, "page": page, "rows": rows, "refusal": refusal, "query": urlencode(filters.query)}
    return render(request, "review/tasks.html", context | {"form": HandlingForm(campaign), "last": last})


def _change_many(request: CampaignRequest, listed: QuerySet[Task]) -> None:
    access, doing, posted = request.access, request.POST.get("do", ""), request.POST
    access.require(Role.STEWARD if doing in Verdict.values else Role.VALIDATOR, changing=True)
    ticked = request.campaign.tasks.filter(pk__in=posted_ids(posted.getlist("task")))
    if not (chosen := listed if "all" in posted else ticked).exists():
        raise Refused(_("Tick the tasks first."))
    if doing in Verdict.values:
        if "all" in posted:
            raise Refused(_("Only tasks that you can see can be answered. Tick them one page at a time."))
        seen = ((task, posted_ids(posted.get(f"seen-{task.pk}", "").split())) for task in ticked.order_by("pk"))
        count = decide_many([(task, PairReply(doing, versions)) for task, versions in seen], access).answers.count()
    elif not (form := HandlingForm(request.campaign, posted)).is_valid():
        raise Refused(" ".join(str(errors[0]) for errors in form.errors.values()))
    elif doing == "assign":
        count = assignments.assign(chosen, list(form.cleaned_data["people"]), access)
    elif doing == "priority":
        count = assignments.set_priority(chosen, form.cleaned_data["priority"], access)
    elif doing == "due":
        count = assignments.set_due(chosen, form.cleaned_data["due"], access)
    elif doing == "reopen":
        count = assignments.reopen(chosen, access)
    else:
        raise Refused(_("Choose what to do with the tasks."))
    messages.success(request, _done(doing, count) % {"count": intcomma(count)})


def _done(doing: str, count: int) -> str:
    if doing in Verdict.values:
        return ngettext("%(count)s task answered.", "%(count)s tasks answered.", count)
    if doing == "assign":
        return ngettext("%(count)s task assigned.", "%(count)s tasks assigned.", count)
    if doing == "reopen":
        return ngettext("%(count)s task reopened.", "%(count)s tasks reopened.", count)
    return ngettext("%(count)s task changed.", "%(count)s tasks changed.", count)


@never_cache
@for_members
def task(request: CampaignRequest, campaign: Campaign, task_id: int) -> HttpResponse:
    found, access = get_object_or_404(campaign.tasks, pk=task_id), request.access
    said, comments = visible_remarks(found, request.user)
    question = question_of(found, Publication.of(campaign))
    validating, standing = found.state == State.TO_VALIDATE, [one.answer for one in said if one.answer.is_standing]
    is_turn = access.validates if validating else access.decides and found.state in OPEN
    initial = {"assignee": found.assignee_id, "priority": found.priority, "due": found.due}
    context = {
        "task": found,
        "comments": comments,
        "answers": said,
        "validating": validating,
        "may_answer": is_turn and all(one.by != request.user for one in standing),
        "undoable": standing and undoable([standing[-1].action], access) and standing[-1].action,
        "form": HandlingForm(campaign, initial=initial),
        "handling": assignments.handling(found).items(),
    }
    return render(request, "review/task.html", context | (question_context(question, access) if question else {}))


@require_POST
@for_validators
def change_task(request: CampaignRequest, campaign: Campaign, task_id: int) -> HttpResponse:
    found, form = get_object_or_404(campaign.tasks, pk=task_id), HandlingForm(campaign, request.POST)
    seen = dict(zip(request.POST.getlist("about"), request.POST.getlist("was"), strict=False))
    try:
        if not form.is_valid():
            raise Refused(" ".join(str(errors[0]) for errors in form.errors.values()))
        changes = {name: form.cleaned_data[name] for name in ("assignee", "priority", "due")}
        assignments.update(found, changes, request.access, seen, reopening="reopen" in request.POST)
    except Refused as refusal:
        messages.error(request, str(refusal))
    return redirect("task", campaign.pk, found.pk)


@require_POST
@for_stewards
def ask(request: CampaignRequest, campaign: Campaign, entity_id: str) -> HttpResponse:
    entity = find_entity(Publication.of(campaign), entity_id)
    try:
        made = ask_about(entity, Queue.GOLDEN if request.POST.get("kind") == Queue.GOLDEN else Queue.GROUPS)
    except Refused as refusal:
        messages.error(request, str(refusal))
        return redirect("entity", campaign.pk, entity.id)
    return redirect("task", campaign.pk, made.pk)
