"""The operations on decisions, and on the labels that they leave."""

from datetime import date, datetime
from typing import Any, Self

from django.shortcuts import get_object_or_404
from ninja import Query, Router, Status
from pydantic import BaseModel, Field

from stewardship.accounts.access import Request
from stewardship.api.access import allowed, published
from stewardship.api.schemas import (
    Batch,
    Done,
    Page,
    Paging,
    RecordName,
    Sent,
    Text,
    filters_checked,
    fraction,
    page_of,
    pairs_named,
)
from stewardship.api.task_schemas import pair_answer
from stewardship.campaigns.models import Role
from stewardship.labels import models
from stewardship.labels.corrections import label_pairs
from stewardship.labels.forms import LabelFilter
from stewardship.labels.models import Origin, Relation, Verdict
from stewardship.review.answers import undo

router = Router(tags=["Decisions and labels"])
_DETAILS = ("left__source", "right__source", "rule_set")


class Decision(BaseModel):
    id: int
    action: int
    left: RecordName
    right: RecordName | None = Field(description="Null for a decision about golden values.")
    verdict: Verdict | None = Field(description="Null where it takes another back, or is about golden values.")
    relation: Relation | None = Field(description="With the verdict distinct: how the two are related, if they are.")
    supersedes: int | None
    origin: Origin
    steward: str
    at: datetime
    score: float | None = Field(description="The pair's at the time.")
    rule_set: int | None

    @classmethod
    def of(cls, one: models.Decision, **more: Any) -> Self:
        return cls(
            **{name: getattr(one, name) for name in ("id", "origin", "steward", "at")},
            action=one.action_id,
            left=RecordName.of(one.left),
            right=RecordName.of(one.right) if one.right else None,
            verdict=Verdict(one.verdict) if one.verdict else None,
            relation=Relation(one.relation) if one.relation else None,
            supersedes=one.supersedes_id,
            score=fraction(one.score),
            rule_set=one.rule_set.number if one.rule_set else None,
            **more,
        )


class Label(Decision):
    is_stale: bool = Field(description="A record has changed in a compared field since.")


class LabelFilters(BaseModel):
    q: Text = Field("", description="A value or key.")
    verdict: Verdict | None = None
    relation: Relation | None = None
    origin: Origin | None = None
    steward: Text = ""
    since: date | None = None
    until: date | None = None
    stale: bool = False


class PagedLabelFilters(LabelFilters, Paging):
    pass


class DecidedPair(Sent):
    left: RecordName
    right: RecordName
    verdict: Verdict
    relation: Relation | None = Field(None, description="With the verdict distinct: how the two are related.")


class NewDecisions(Sent):
    pairs: Batch[DecidedPair]


@router.get("/campaigns/{int:campaign_id}/decisions", response=Page[Decision])
def list_decisions(request: Request, campaign_id: int, paging: Query[Paging]) -> object:
    """List every decision ever made, in order. They are only appended, so the last `id` read is a cursor."""
    found = allowed(request, campaign_id).campaign.decisions.select_related(*_DETAILS).defer("rule_set__yaml")
    return page_of(found, paging, lambda some: list(map(Decision.of, some)))


@router.post("/campaigns/{int:campaign_id}/decisions", response={201: Done})
def add_decisions(request: Request, campaign_id: int, sent: NewDecisions) -> object:
    """Label any pairs, outside their tasks: all or none. Each supersedes the pair's label, if it has one."""
    access = allowed(request, campaign_id, Role.STEWARD)
    pairs = pairs_named(published(access.campaign)[0], [(one.left, one.right) for one in sent.pairs])
    answers = [pair_answer(one.verdict, one.relation) for one in sent.pairs]
    return Status(201, Done(action=label_pairs(pairs, answers, access).pk))


@router.post("/campaigns/{int:campaign_id}/actions/{int:action_id}/undo", response={204: None})
def undo_action(request: Request, campaign_id: int, action_id: int) -> object:
    """Take back an answer, a batch of decisions, an import, a split, a merge or an override."""
    access = allowed(request, campaign_id, Role.STEWARD)
    undo(get_object_or_404(access.campaign.actions, pk=action_id), access)
    return Status(204, None)


@router.get("/campaigns/{int:campaign_id}/labels", response=Page[Label])
def list_labels(request: Request, campaign_id: int, filters: Query[PagedLabelFilters]) -> object:
    """List the labels, which are the decisions that hold at present."""
    access = allowed(request, campaign_id)
    labels = filters_checked(LabelFilter(filters.model_dump(mode="json"))).labels(access)
    holding = models.Decision.stored.filter(campaign=access.campaign, label__in=labels)
    found = holding.select_related("label", *_DETAILS).defer("rule_set__yaml")
    return page_of(found, filters, lambda some: [Label.of(one, is_stale=one.label.is_stale) for one in some])
