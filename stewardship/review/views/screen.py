"""The screen on which tasks are answered, one after another.

Its script asks for the same screen again to fetch ahead, and names the tasks that it has in the header `Screen-Holds`.
The card then has the task after those, and all around the card is the latest news. Whatever narrows the queue is in the
query string, which every form of the screen sends on. Straight after an answer, which can always be undone, the script
says `Screen-Has-Undo` and is spared the search for the last one.
"""

from functools import partial
from typing import Any

from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from stewardship.campaigns.access import CampaignRequest, for_stewards, for_validators
from stewardship.campaigns.models import Campaign
from stewardship.entities.forms import posted_ids
from stewardship.labels.decisions import Refused
from stewardship.labels.models import Action
from stewardship.labels.undoable import undoable
from stewardship.review.ahead import has_one_to_spare, still_held
from stewardship.review.filters import FILTERED, QueueFilter
from stewardship.review.leases import take_next
from stewardship.review.models import Answer, Queue, Skip, State, Task
from stewardship.review.questions import Question, question_of
from stewardship.review.queue import VALIDATION, backlog, waiting
from stewardship.review.replies import Reply, restored
from stewardship.review.rounds import Round
from stewardship.review.views.context import question_context
from stewardship.runs.models import Publication

_TITLES = {
    Queue.REVIEW.value: gettext_lazy("Pairs"),
    Queue.GROUPS.value: gettext_lazy("Groups"),
    Queue.GOLDEN.value: gettext_lazy("Golden records"),
    Queue.GUARDED.value: gettext_lazy("Changed accounts"),
    Queue.AUDIT.value: gettext_lazy("Audit sample"),
    VALIDATION: gettext_lazy("To validate"),
}
_MOST_HELD = 20


@never_cache
@for_stewards
def review(request: CampaignRequest, campaign: Campaign, queue: str) -> HttpResponse:
    return screen(request, campaign, queue)


@never_cache
@for_validators
def validation(request: CampaignRequest, campaign: Campaign) -> HttpResponse:
    return screen(request, campaign, VALIDATION)


@require_POST
@for_stewards
def revisit_skipped(request: CampaignRequest, campaign: Campaign) -> HttpResponse:
    queue = wanted if (wanted := request.POST.get("queue", "")) in _TITLES else Queue.REVIEW
    publication = Publication.of(campaign)
    filters = _filters(request, publication, queue)
    skipped = waiting(publication, queue).filter(filters.condition if filters else Q())
    Skip.objects.filter(task__in=skipped, user=request.user).delete()
    return redirect(screen_address(request, queue))


def _filters(request: CampaignRequest, publication: Publication, queue: str) -> QueueFilter | None:
    return QueueFilter.given(request.GET, publication, request.access) if queue in FILTERED else None


def screen_address(request: CampaignRequest, queue: str) -> str:
    return reverse(queue, args=[request.campaign.pk]) + carried_query(request)


def carried_query(request: CampaignRequest) -> str:
    """The query string that the screen keeps through answers, with its question mark."""
    kept = request.GET.copy()
    kept.pop("finishing", None)
    return f"?{kept.urlencode()}" if kept else ""


def screen(
    request: CampaignRequest,
    campaign: Campaign,
    queue: str,
    task: Task | None = None,
    refusal: Refused | None = None,
    refused: Reply | None = None,
) -> HttpResponse:
    """Show `task`, or else the next one. With a `refusal`, the form starts from the `refused` reply."""
    publication, access, user = Publication.of(campaign), request.access, request.user
    context: dict[str, Any] = {"run": publication.run, "queue": queue, "refusal": refusal}
    context |= {"query": carried_query(request), "address": screen_address(request, queue)}
    if publication.run and access.decides:
        holds = posted_ids(request.headers.get("Screen-Holds", "").split()[:_MOST_HELD])
        this_round = Round.of(publication.run, access) if queue == Queue.TEACHING else None
        filters = _filters(request, publication, queue)
        unfiltered = partial(backlog, publication, roughly=bool(holds))
        among, count = (filters.condition, filters.backlog) if filters else (Q(), unfiltered)
        counts, is_over = count(), bool(this_round and this_round.is_over)
        kept = still_held(holds, publication, queue, access) if holds and not is_over else set()
        question = task and question_of(task, publication)
        if not (question or is_over) and (not holds or _may_fetch_ahead(request, queue, holds, counts, this_round)):
            question = take_next(publication, user, queue, besides=holds, among=among)
            if not (question or holds):
                # Looking for a task closes those that need no answer any more.
                counts = count()
        if question:
            is_refused = refusal is not None and question.task == task
            context |= question_context(question, access, refused if is_refused else None)
            context["may_answer"] = not is_refused or _is_open_after(refusal, question, queue, request)
            context["asked_at"] = timezone.now()
            context["typed"] = request.POST.get("text", "") if is_refused and refused is None else ""
        tabs = [name for name in _TITLES if name in (queue, Queue.REVIEW) or counts.get(name)]
        context |= _own_answers(request, queue) | {
            "tabs": [(n, _TITLES[n], counts[n]) for n in tabs if n != VALIDATION or access.validates],
            "left": counts[queue],
            "filters": filters,
            "may_filter": queue in FILTERED,
            "round": this_round,
            "turn": this_round and (question or holds) and min(this_round.answered + 1, this_round.size),
            "gone": [pk for pk in holds if pk not in kept],
            "finishing": bool(request.htmx) and ("answer" in request.POST or "finishing" in request.GET),
            "skipped": 0 if question or holds else waiting(publication, queue).filter(among, skips__user=user).count(),
            "validating": queue == VALIDATION or (question and question.task.state == State.TO_VALIDATE),
        }
    return render(request, "review/review.html#screen" if request.htmx else "review/review.html", context)


def _may_fetch_ahead(
    request: CampaignRequest, queue: str, holds: list[int], counts: dict[str, int], this_round: Round | None
) -> bool:
    if len(holds) > 1 or (this_round and this_round.answered + 1 >= this_round.size):
        return False
    return has_one_to_spare(counts[queue], queue, request.access)


def _is_open_after(refusal: Refused | None, question: Question, queue: str, request: CampaignRequest) -> bool:
    """Whether another answer than the refused one could be taken."""
    is_contradiction = refusal is not None and refusal.chain is not None
    return is_contradiction or bool(still_held([question.task.pk], question.publication, queue, request.access))


def _own_answers(request: CampaignRequest, queue: str) -> dict[str, Any]:
    """How many answers the user has given today, and the last in this queue if that can be undone."""
    today = timezone.localtime().replace(hour=0, minute=0, second=0, microsecond=0)
    own = Answer.objects.filter(by=request.user, action__campaign=request.campaign)
    context: dict[str, Any] = {"done_today": own.filter(at__gte=today, is_undone=False).count()}
    if "Screen-Has-Undo" in request.headers:
        return context | {"has_undo": True}
    kind = Action.Kind.VALIDATION if queue == VALIDATION else Action.Kind.ANSWER
    here = own.filter(is_standing=True, action__kind=kind, task__queue__in=Queue if queue == VALIDATION else [queue])
    last = here.select_related("action", "task__left__source", "task__right__source").order_by("at", "pk").last()
    if last and undoable([last.action], request.access):
        context |= {"last": last, "last_reply": restored(last.said)}
    return context
