"""What the review screen and a task's page send: answers, comments and undoing.

The screen's script sends an answer behind the next task, with `Prefer: return=minimal`. If the answer is taken, the
response is then empty, and its header `Undo` has the address that undoes it. A refusal always comes with its task.
"""

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.dateparse import parse_datetime
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from stewardship.campaigns.access import CampaignRequest, for_stewards, for_validators
from stewardship.campaigns.models import Campaign
from stewardship.entities.staleness import Amendable
from stewardship.labels.decisions import Refused, labels_of
from stewardship.labels.models import Action
from stewardship.review import answers
from stewardship.review.forms import CommentForm, posted_reply
from stewardship.review.models import Answer, Outcome, Queue, Task
from stewardship.review.queue import VALIDATION
from stewardship.review.replies import PairReply, Reply
from stewardship.review.views.context import visible_remarks
from stewardship.review.views.screen import screen, screen_address
from stewardship.web.submissions import idempotent

_NO_ANSWERS = ("comment", "pass")
"""The buttons of the answer's form that leave the task as it is."""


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
    if _is_anothers(request):
        return HttpResponse(status=401)
    if earlier := _received_before(request, task):
        return _taken(request, queue, earlier.action if earlier.is_standing else None)
    action = reply = None
    try:
        _keep_comment(request, task)
        if request.POST.get("answer") == "skip":
            answers.skip(task, request.access)
        elif request.POST.get("answer") not in _NO_ANSWERS:
            decide = answers.validate if queue == VALIDATION else answers.decide
            action = decide(task, reply := posted_reply(task, request.POST), request.access)
    except Refused as refusal:
        task.refresh_from_db()
        if not _is_settled_alike(task, reply):
            if "next" in request.POST and not isinstance(refusal, Amendable):
                return _back(request, queue, refusal)
            return screen(request, request.campaign, queue, task, refusal, reply)
    return _taken(request, queue, action)


def _taken(request: CampaignRequest, queue: str, action: Action | None) -> HttpResponse:
    if not request.htmx:
        return _back(request, queue, None)
    is_minimal = request.headers.get("Prefer") == "return=minimal"
    response = HttpResponse(status=204) if is_minimal else screen(request, request.campaign, queue)
    if action:
        response["Undo"] = reverse("undo", args=[request.campaign.pk, action.pk])
    return response


def _is_anothers(request: CampaignRequest) -> bool:
    """Whether this was kept in the browser for someone else than is signed in there now."""
    return request.headers.get("Screen-User", str(request.user.pk)) != str(request.user.pk)


def _received_before(request: CampaignRequest, task: Task) -> Answer | None:
    """For an answer that is sent again, the first copy. It must not count anew if it has been undone since."""
    if "Screen-Resent" not in request.headers:
        return None
    try:
        asked_at = parse_datetime(request.POST.get("asked", ""))
    except ValueError:
        asked_at = None
    if asked_at is None or timezone.is_naive(asked_at):
        raise BadRequest("The answer is incomplete.")
    return task.answers.filter(by=request.user, at__gte=asked_at).order_by("pk").last()


def _is_settled_alike(task: Task, reply: Reply | None) -> bool:
    """Whether the answer to another task has said just this of the pair, while it waited in the browser."""
    if task.outcome != Outcome.SETTLED or not isinstance(reply, PairReply):
        return False
    label = labels_of([task.ends]).get(task.ends)
    return label is not None and label.verdict == reply.verdict and reply.relation in ("", label.decision.relation)


def _keep_comment(request: CampaignRequest, task: Task) -> None:
    """Add the comment that was in its box when the task was answered. Sent twice, it is added once."""
    if not request.POST.get("text", "").strip():
        return
    if not (form := CommentForm(request.POST)).is_valid():
        fault = form.errors["text"][0]
        raise Amendable(gettext("Nothing was saved, because of the comment. %(fault)s") % {"fault": fault})
    if not task.comments.filter(by=request.user, text=form.cleaned_data["text"]).exists():
        task.comments.create(by=request.user, text=form.cleaned_data["text"])


@idempotent
@require_POST
@for_stewards
def undo(request: CampaignRequest, campaign: Campaign, action_id: int) -> HttpResponse:
    if _is_anothers(request):
        return HttpResponse(status=401)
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
        messages.success(request, gettext("That is undone."))
    return _back(request, queue, refusal)


def _back(request: CampaignRequest, queue: str, refusal: Refused | None) -> HttpResponse:
    """Redirect to the page that the form names, or else to the queue."""
    if refusal:
        messages.error(request, str(refusal))
    page = request.POST.get("next", "")
    is_ours = page.startswith("/") and url_has_allowed_host_and_scheme(page, None)
    return redirect(page if is_ours else screen_address(request, queue))


@never_cache
@for_stewards
def comment(request: CampaignRequest, campaign: Campaign, task_id: int) -> HttpResponse:
    task, form = get_object_or_404(campaign.tasks, pk=task_id), CommentForm(request.POST or None)
    if form.is_valid():
        task.comments.create(by=request.user, text=form.cleaned_data["text"])
        return redirect("comment" if request.htmx else "task", campaign.pk, task.pk)
    if not request.htmx:
        for fault in form.errors.get("text", []):
            messages.error(request, str(fault))
        return redirect("task", campaign.pk, task.pk)
    context = {"comments": visible_remarks(task, request.user)[1], "faults": form.errors.get("text")}
    return render(request, "review/comments.html#remarks", context)
