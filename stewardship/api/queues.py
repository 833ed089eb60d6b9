"""The filter on tasks as the API takes it, and the operations on saved queues."""

from typing import Any, Literal, Self

from django.shortcuts import get_object_or_404
from ninja import Router, Status
from pydantic import BaseModel, Field

from stewardship.accounts.access import Request
from stewardship.api.access import allowed, published
from stewardship.api.schemas import Id, Sent, Text, filters_checked
from stewardship.api.task_schemas import PriorityName
from stewardship.campaigns.access import Access
from stewardship.campaigns.models import Role
from stewardship.entities.columns import CONTAINS
from stewardship.review import models, saved_queues
from stewardship.review.filters import QueueFilter
from stewardship.runs.models import Publication

router = Router(tags=["Tasks"])
_QUEUES = "/campaigns/{int:campaign_id}/queues"
_SCORES = ("min_score", "below_score")


class Conditions(BaseModel):
    min_score: float | None = Field(None, ge=0, le=1, description="Pairs in review that score this or more.")
    below_score: float | None = Field(None, ge=0, le=1, description="Pairs in review that score less than this.")
    pattern: Id | None = Field(None, description="Pairs in review that fit the pattern with this id.")
    drawn: bool = Field(False, description="Only those that have been drawn from that pattern.")
    source: Text = Field("", description="Tasks with a record of this source.")
    other_source: Text = Field("", description="The source of a pair's other record. It can be the same one.")
    column: Text = Field("", description="The column that `test` looks at. By default, any.")
    test: Literal["contains", "is", "starts", "blank"] = "contains"
    value: Text = Field("", description="Any of a task's records may have it. Case, accents and spacing do not count.")
    assignee: Text = Field("", description="A user name, or (nobody).")
    priority: PriorityName | None = None
    overdue: bool = False

    def as_form(self) -> dict[str, Any]:
        """The same as the pages' form takes it, whose scores are percentages."""
        data = self.model_dump(mode="json")
        percentages = {name: f"{100 * data[name]:.2f}" for name in _SCORES if data[name] is not None}
        return data | percentages | {"test": "" if self.test == CONTAINS else self.test}


class Narrowing(Conditions):
    saved_queue: Id | None = Field(None, description="A saved queue's id. Its conditions hold as well.")


class SentConditions(Conditions, Sent):
    pass


class NewQueue(Sent):
    name: Text
    filters: SentConditions


class SavedQueue(BaseModel):
    id: int
    name: str
    by: str
    filters: Conditions
    waiting: dict[str, int] | None = Field(
        description="Its tasks, by their queue. Null if its filters no longer fit the campaign, or are masked."
    )

    @classmethod
    def of(cls, queue: models.SavedQueue, publication: Publication, access: Access) -> Self:
        form = QueueFilter.of(queue, publication, access)
        scores = {name: round(float(queue.filters[name]) / 100, 4) for name in _SCORES if name in queue.filters}
        filters, waiting = (
            Conditions.model_validate(queue.filters | scores | {"value": form.shown_value}),
            form.backlog() if form.is_valid() else None,
        )
        return cls(id=queue.pk, name=queue.name, by=queue.by.username, filters=filters, waiting=waiting)


class SavedQueues(BaseModel):
    items: list[SavedQueue]


@router.get(_QUEUES, response=SavedQueues)
def list_queues(request: Request, campaign_id: int) -> object:
    access = allowed(request, campaign_id)
    publication, queues = Publication.of(access.campaign), access.campaign.saved_queues.select_related("by")
    return SavedQueues(items=[SavedQueue.of(queue, publication, access) for queue in queues.order_by("name")])


@router.post(_QUEUES, response={201: SavedQueue})
def save_queue(request: Request, campaign_id: int, sent: NewQueue) -> object:
    """Save a filter under a name. Pass its id as `saved_queue` to list its tasks, or to take the next."""
    access = allowed(request, campaign_id, Role.STEWARD)
    publication = published(access.campaign)[0]
    filters = filters_checked(QueueFilter(sent.filters.as_form(), publication, access))
    return Status(201, SavedQueue.of(saved_queues.save_queue(sent.name, filters, access), publication, access))


@router.delete(f"{_QUEUES}/{{int:queue_id}}", response={204: None})
def delete_queue(request: Request, campaign_id: int, queue_id: int) -> object:
    """Delete a queue that you saved or, as a validator, anyone's. Its tasks stay."""
    access = allowed(request, campaign_id, Role.STEWARD)
    saved_queues.delete_queue(get_object_or_404(access.campaign.saved_queues, pk=queue_id), access)
    return Status(204, None)
