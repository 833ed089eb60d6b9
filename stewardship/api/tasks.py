"""The operations that add, list, hand out and answer tasks."""

from datetime import date
from typing import Any, Literal

import polars as pl
from django.shortcuts import get_object_or_404
from ninja import Query, Router, Status
from pydantic import BaseModel, Field

from matching.core import InputError
from stewardship.accounts.access import Request
from stewardship.accounts.models import User
from stewardship.api.access import allowed, published
from stewardship.api.queues import Narrowing
from stewardship.api.schemas import (
    Batch,
    Done,
    Page,
    Paging,
    RecordName,
    Sent,
    Text,
    filters_checked,
    page_of,
    pairs_named,
)
from stewardship.api.task_schemas import TASK_DETAILS, Answer, PriorityName, Task, WholeTask
from stewardship.campaigns.access import Access
from stewardship.campaigns.models import Role
from stewardship.review import answers, assignments
from stewardship.review.filters import FILTERED, QueueFilter
from stewardship.review.leases import take_next
from stewardship.review.models import LONGEST_COMMENT, Priority, Queue, State
from stewardship.review.questions import question_of
from stewardship.review.queue import VALIDATION
from stewardship.review.task_list import TaskFilter
from stewardship.runs.models import Publication

router = Router(tags=["Tasks"])
_TASKS, _TASK = "/campaigns/{int:campaign_id}/tasks", "/campaigns/{int:campaign_id}/tasks/{int:task_id}"


class TaskFilters(Narrowing, Paging):
    q: Text = Field("", description="A value, key, comment or task number.")
    state: State | Literal["open", "any"] | None = Field(
        None, description="By default, all but the resolved ones. `open` is new or reopened."
    )
    kind: Queue | None = None


class NextTask(Narrowing):
    queue: Queue | Literal["validation"] = Queue.REVIEW


class Handling(Sent):
    """A task's assignee, priority and due date, which only a validator can set. What is left out stays as it is."""

    assignee: Text | None = None
    priority: PriorityName = "normal"
    due: date | None = None

    def changes(self, access: Access) -> dict[str, Any]:
        given = {"assignee": self._person(access), "priority": Priority[self.priority.upper()], "due": self.due}
        return {name: value for name, value in given.items() if name in self.model_fields_set}

    def _person(self, access: Access) -> User | None:
        person = assignments.team_of(access.campaign).filter(username=self.assignee).first() if self.assignee else None
        if self.assignee and not person:
            raise InputError(f"assignee: {self.assignee!r} is not a steward of this campaign.")
        return person


class Pair(Sent):
    left: RecordName
    right: RecordName


class NewTasks(Handling):
    pairs: Batch[Pair]


class Asked(BaseModel):
    tasks: list[Task] = Field(description="One for each pair, in order. A pair that is already answered is resolved.")


class NewComment(Sent):
    text: Text = Field(min_length=1, max_length=LONGEST_COMMENT)


@router.get(_TASKS, response=Page[Task])
def list_tasks(request: Request, campaign_id: int, filters: Query[TaskFilters]) -> object:
    access = allowed(request, campaign_id)
    found = filters_checked(TaskFilter(filters.as_form(), Publication.of(access.campaign), access)).tasks()
    return page_of(found.select_related(*TASK_DETAILS), filters, lambda some: list(map(Task.of, some)))


@router.post(_TASKS, response={201: Asked})
def add_tasks(request: Request, campaign_id: int, sent: NewTasks) -> object:
    """Put suspect pairs in the review queue, whatever the rules make of them. Posting a pair again adds nothing."""
    access = allowed(request, campaign_id, Role.STEWARD)
    pairs = [
        sorted(pair) for pair in pairs_named(published(access.campaign)[0], [(p.left, p.right) for p in sent.pairs])
    ]
    ids = assignments.request_review(pl.DataFrame(pairs, ["left", "right"], orient="row"), sent.changes(access), access)
    made = {task.ends: Task.of(task) for task in access.campaign.tasks.filter(pk__in=ids).select_related(*TASK_DETAILS)}
    return Status(201, Asked(tasks=[made[left, right] for left, right in pairs]))


@router.post(f"{_TASKS}/next", response={200: WholeTask, 204: None})
def take_task(request: Request, campaign_id: int, wanted: Query[NextTask]) -> object:
    """Take the next task, which is leased to you as on the review screen. The status is 204 if there is none.

    The filters are those of the list. Audit and teaching tasks are handed out in their own order, and take none.
    """
    access = allowed(request, campaign_id, Role.VALIDATOR if wanted.queue == VALIDATION else Role.STEWARD)
    publication = published(access.campaign)[0]
    filters = QueueFilter.given(wanted.as_form(), publication, access)
    if filters and wanted.queue not in FILTERED:
        raise InputError("Audit and teaching tasks are handed out in their own order, and take no filter.")
    among = filters_checked(filters).condition if filters else None
    question = take_next(publication, request.user, wanted.queue, among=among)
    return WholeTask.shown(question.task, question, access) if question else Status(204, None)


@router.get(_TASK, response=WholeTask)
def get_task(request: Request, campaign_id: int, task_id: int) -> object:
    return _whole(allowed(request, campaign_id), task_id)


@router.patch(_TASK, response=WholeTask)
def change_task(request: Request, campaign_id: int, task_id: int, sent: Handling) -> object:
    access = allowed(request, campaign_id, Role.VALIDATOR)
    assignments.update(get_object_or_404(access.campaign.tasks, pk=task_id), sent.changes(access), access)
    return _whole(access, task_id)


@router.post(f"{_TASK}/answer", response=Done)
def answer_task(request: Request, campaign_id: int, task_id: int, sent: Answer) -> object:
    """Answer a task. The same answer sent twice counts once.

    Where the campaign needs a second person, the answer waits for them.
    """
    access = allowed(request, campaign_id, Role.STEWARD)
    task = get_object_or_404(access.campaign.tasks, pk=task_id)
    return Done(action=answers.decide(task, sent.reply(question_of(task, Publication.of(access.campaign))), access).pk)


@router.post(f"{_TASK}/validate", response=Done)
def validate_task(request: Request, campaign_id: int, task_id: int, sent: Answer) -> object:
    """Give the final answer to a task that others have answered."""
    access = allowed(request, campaign_id, Role.VALIDATOR)
    task = get_object_or_404(access.campaign.tasks, pk=task_id)
    return Done(
        action=answers.validate(task, sent.reply(question_of(task, Publication.of(access.campaign))), access).pk
    )


@router.post(f"{_TASK}/skip", response={204: None})
def skip_task(request: Request, campaign_id: int, task_id: int) -> object:
    access = allowed(request, campaign_id, Role.STEWARD)
    answers.skip(get_object_or_404(access.campaign.tasks, pk=task_id), access)
    return Status(204, None)


@router.post(f"{_TASK}/comments", response={201: WholeTask})
def add_comment(request: Request, campaign_id: int, task_id: int, sent: NewComment) -> object:
    access = allowed(request, campaign_id, Role.STEWARD)
    get_object_or_404(access.campaign.tasks, pk=task_id).comments.create(by=request.user, text=sent.text)
    return Status(201, _whole(access, task_id))


def _whole(access: Access, task_id: int) -> WholeTask:
    task = get_object_or_404(access.campaign.tasks.select_related(*TASK_DETAILS), pk=task_id)
    return WholeTask.shown(task, question_of(task, Publication.of(access.campaign)), access)
