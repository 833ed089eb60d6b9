"""The screen on which tasks are answered, one after another."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from stewardship.campaigns.access import CampaignRequest, for_stewards, for_validators
from stewardship.campaigns.models import Campaign
from stewardship.entities.staleness import Amendable
from stewardship.labels.decisions import Refused
from stewardship.labels.models import Action
from stewardship.review import answers
from stewardship.review.forms import CommentForm, posted_reply
from stewardship.review.leases import take_next
from stewardship.review.models import Answer, Queue, Skip, State, Task
from stewardship.review.questions import question_of
from stewardship.review.queue import VALIDATION, backlog, waiting
from stewardship.review.replies import Reply, restored
from stewardship.review.rounds import Round
from stewardship.review.views.context import question_context, visible_remarks
from stewardship.runs.models import Publication
from stewardship.web.submissions import idempotent

_TITLES = {
    Queue.REVIEW.value: "Pairs",
    Queue.GROUPS.value: "Groups",
    Queue.GOLDEN.value: "Golden records",
    Queue.AUDIT.value: "Audit sample",
    VALIDATION: "To validate",
}


@never_cache
@for_stewards
def review(request: CampaignRequest, campaign: Campaign, queue: str) -> HttpResponse:
    return screen(request, campaign, queue)


@never_cache
@for_validators
def validation(request: CampaignRequest, campaign: Campaign) -> HttpResponse:
    return screen(request, campaign, VALIDATION)


@idempotent
@require_POST
@for_stewards
def answer(request: CampaignRequest, campaign: Campaign, task_id: int) -> HttpResponse:
    task = get_object_or_404(campaign.tasks, pk=task_id)
    return _respond(request, task, task.queue)


@idempotent
@require_POST
@for_validators
def validate(request: CampaignRequest, campaign: Campaign, task_id: int) -> HttpResponse:
    return _respond(request, get_object_or_404(campaign.tasks, pk=task_id), VALIDATION)


def _respond(request: CampaignRequest, task: Task, queue: str) -> HttpResponse:
    refusal = reply = None
    try:
        if request.POST.get("answer") == "skip":
            answers.skip(task, request.access)
        else:
            decide = answers.validate if queue == VALIDATION else answers.decide
            decide(task, reply := posted_reply(task, request.POST), request.access)
    except Refused as error:
        refusal = error
    if isinstance(refusal, Amendable):
        return screen(request, request.campaign, queue, task, refusal, reply)
    return screen(request, request.campaign, queue, refusal=refusal) if request.htmx else _back(request, queue, refusal)


@idempotent
@require_POST
@for_stewards
def undo(request: CampaignRequest, campaign: Campaign, action_id: int) -> HttpResponse:
    action, tasks, refusal = get_object_or_404(campaign.actions, pk=action_id), [], None
    try:
        tasks = answers.undo(action, request.access)
    except Refused as error:
        refusal = error
    answered = action.answers.select_related("task").first()
    queue = VALIDATION if action.kind == Action.Kind.VALIDATION else answered.task.queue if answered else Queue.REVIEW
    if request.htmx:
        return screen(request, campaign, queue, next(iter(tasks), None), refusal)
    if refusal is None:
        messages.success(request, "That is undone.")
    return _back(request, queue, refusal)


def _back(request: CampaignRequest, queue: str, refusal: Refused | None) -> HttpResponse:
    """Redirect to the page that the form names, or else to the queue."""
    if refusal:
        messages.error(request, str(refusal))
    page = request.POST.get("next", "")
    is_ours = page.startswith("/") and url_has_allowed_host_and_scheme(page, None)
    return redirect(page) if is_ours else redirect(queue, request.campaign.pk)


@never_cache
@for_stewards
def comment(request: CampaignRequest, campaign: Campaign, task_id: int) -> HttpResponse:
    task, form = get_object_or_404(campaign.tasks, pk=task_id), CommentForm(request.POST or None)
    if form.is_valid():
        task.comments.create(by=request.user, text=form.cleaned_data["text"])
        return redirect("comment", campaign.pk, task.pk)
    context = {"task": task, "comments": visible_remarks(task, request.user)[1], "faults": form.errors.get("text")}
    return render(request, "review/comments.html", context)


@require_POST
@for_stewards
def revisit_skipped(request: CampaignRequest, campaign: Campaign) -> HttpResponse:
    queue = wanted if (wanted := request.POST.get("queue", "")) in _TITLES else Queue.REVIEW
    Skip.objects.filter(task__in=waiting(Publication.of(campaign), queue), user=request.user).delete()
    return redirect(queue, campaign.pk)


def screen(
    request: CampaignRequest,
    campaign: Campaign,
    queue: str,
    task: Task | None = None,
    refusal: Refused | None = None,
    refused: Reply | None = None,
) -> HttpResponse:
    publication, user = Publication.of(campaign), request.user
    context: dict[str, Any] = {"run": publication.run, "queue": queue, "refusal": refusal}
    if publication.run and request.access.decides:
        this_round = Round.of(publication.run, request.access) if queue == Queue.TEACHING else None
        question = task and question_of(task, publication)
        if not question and not (this_round and this_round.is_over):
            question = take_next(publication, user, queue)
        today = timezone.localtime().replace(hour=0, minute=0, second=0, microsecond=0)
        counts, own = backlog(publication), Answer.objects.filter(by=user, action__campaign=campaign)
        tabs = [name for name in _TITLES if name in (queue, Queue.REVIEW) or counts[name]]
        context |= question_context(question, user, refused if question.task == task else None) if question else {}
        context |= {
            "tabs": [(n, _TITLES[n], counts[n]) for n in tabs if n != VALIDATION or request.access.validates],
            "left": counts[queue],
            "round": this_round,
            "finishing": bool(request.htmx) and ("answer" in request.POST or "finishing" in request.GET),
            "skipped": 0 if question else waiting(publication, queue).filter(skips__user=user).count(),
            "done_today": own.filter(at__gte=today, is_undone=False).count(),
            "validating": queue == VALIDATION or (question and question.task.state == State.TO_VALIDATE),
        }
        kind = Action.Kind.VALIDATION if queue == VALIDATION else Action.Kind.ANSWER
        undoable = own.filter(
            is_standing=True, action__kind=kind, task__queue__in=Queue if queue == VALIDATION else [queue]
        )
        if last := undoable.select_related("task__left__source", "task__right__source").order_by("at", "pk").last():
            context |= {"last": last, "last_reply": restored(last.said)}
    return render(request, "review/review.html#screen" if request.htmx else "review/review.html", context)
