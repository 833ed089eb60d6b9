"""The operations on a person's notices, and the admins' on webhooks."""

from datetime import datetime
from typing import Any, Self

from django.shortcuts import get_object_or_404
from ninja import Query, Router, Status
from pydantic import BaseModel, Field

from stewardship.accounts.access import Request, require_admin
from stewardship.api.access import allowed
from stewardship.api.schemas import Id, Page, Paging, Sent, Text, page_of
from stewardship.notices import models, webhooks
from stewardship.notices.choices import choose_topics, topics_of
from stewardship.notices.models import Topic

router = Router(tags=["Notices"])
_NOTICES, _WEBHOOK = "/campaigns/{int:campaign_id}/notices", "/webhooks/{int:webhook_id}"


class Topics(Sent):
    topics: list[Topic]


class NewWebhook(Sent):
    url: Text = Field(examples=["https://example.com/hooks/stewardship"])
    campaign: Id | None = Field(None, description="Null for every campaign.")
    topics: list[Topic] = list(Topic)
    is_paused: bool = False

    def saved(self, request: Request, webhook: models.Webhook) -> models.Webhook:
        webhook.campaign = None if self.campaign is None else allowed(request, self.campaign).campaign
        webhook.url, webhook.topics, webhook.is_paused = self.url, self.topics, self.is_paused
        return webhooks.save_webhook(webhook, request.user)


class Webhook(BaseModel):
    id: int
    url: str
    campaign: int | None
    topics: list[Topic]
    is_paused: bool
    secret: str = Field(description="For the receiver's Standard Webhooks library.")

    @classmethod
    def of(cls, one: models.Webhook) -> Self:
        told = {name: getattr(one, name) for name in ("id", "url", "topics", "is_paused", "secret")}
        return cls(**told, campaign=one.campaign_id)


class Delivery(BaseModel):
    id: int
    type: str
    data: dict[str, Any]
    status: models.Status
    outcome: str = Field(description="Of the last attempt.")
    attempts: int
    tried_at: datetime | None
    next_at: datetime | None

    @classmethod
    def of(cls, one: models.Delivery) -> Self:
        told = {name: getattr(one, name) for name in ("id", "status", "outcome", "attempts", "tried_at", "next_at")}
        return cls(**told, type=one.notice.kind, data=one.notice.data)


@router.get(_NOTICES, response=Topics)
def get_topics(request: Request, campaign_id: int) -> object:
    """The topics on which you get e-mail."""
    return Topics(topics=topics_of(allowed(request, campaign_id)))


@router.put(_NOTICES, response=Topics)
def set_topics(request: Request, campaign_id: int, sent: Topics) -> object:
    """Choose the topics on which you get e-mail."""
    choose_topics(access := allowed(request, campaign_id), sent.topics)
    return Topics(topics=topics_of(access))


@router.get("/webhooks", response=Page[Webhook])
def list_webhooks(request: Request, paging: Query[Paging]) -> object:
    require_admin(request.user)
    return page_of(models.Webhook.objects.all(), paging, lambda some: list(map(Webhook.of, some)))


@router.post("/webhooks", response={201: Webhook})
def add_webhook(request: Request, sent: NewWebhook) -> object:
    """Add a webhook. Only an admin can."""
    require_admin(request.user)
    return Status(201, Webhook.of(sent.saved(request, models.Webhook())))


@router.put(_WEBHOOK, response=Webhook)
def change_webhook(request: Request, webhook_id: int, sent: NewWebhook) -> object:
    """Replace a webhook's settings. Its secret stays."""
    return Webhook.of(sent.saved(request, _webhook(request, webhook_id)))


@router.delete(_WEBHOOK, response={204: None})
def delete_webhook(request: Request, webhook_id: int) -> object:
    webhooks.delete_webhook(_webhook(request, webhook_id), request.user)
    return Status(204, None)


@router.post(f"{_WEBHOOK}/secret", response=Webhook)
def replace_webhook_secret(request: Request, webhook_id: int) -> object:
    webhooks.replace_secret(found := _webhook(request, webhook_id), request.user)
    return Webhook.of(found)


@router.post(f"{_WEBHOOK}/test", response={202: Delivery})
def try_webhook(request: Request, webhook_id: int) -> object:
    """Have a worker send a notice of the type `webhook.test`."""
    return Status(202, Delivery.of(webhooks.send_test(_webhook(request, webhook_id))))


@router.get(f"{_WEBHOOK}/deliveries", response=Page[Delivery])
def list_deliveries(request: Request, webhook_id: int, paging: Query[Paging]) -> object:
    found = _webhook(request, webhook_id).deliveries.select_related("notice")
    return page_of(found, paging, lambda some: list(map(Delivery.of, some)))


@router.post(f"{_WEBHOOK}/deliveries/{{int:delivery_id}}/again", response={202: Delivery})
def send_again(request: Request, webhook_id: int, delivery_id: int) -> object:
    """Have a worker send it again now, under the same `webhook-id`."""
    webhooks.send_again(found := get_object_or_404(_webhook(request, webhook_id).deliveries, pk=delivery_id))
    return Status(202, Delivery.of(found))


def _webhook(request: Request, webhook_id: int) -> models.Webhook:
    require_admin(request.user)
    return get_object_or_404(models.Webhook, pk=webhook_id)
