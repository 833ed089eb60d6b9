"""The operations on campaigns and their rule sets."""

from datetime import datetime
from typing import Literal, Self

from django.shortcuts import get_object_or_404
from ninja import Query, Router, Status
from pydantic import BaseModel, Field

from matching.rules import parse_rules
from stewardship.accounts.access import Request, require_admin
from stewardship.api.access import allowed
from stewardship.api.schemas import Page, Paging, Sent, Text, page_of
from stewardship.campaigns.access import Access, campaigns_of
from stewardship.campaigns.changes import create_campaign
from stewardship.campaigns.models import Role, RuleSetVersion
from stewardship.limits import LIMITS
from stewardship.review.queue import backlog
from stewardship.rules.drafts import save_rules
from stewardship.runs.models import Publication

router = Router(tags=["Campaigns and rule sets"])


class NewCampaign(Sent):
    name: Text = Field(min_length=1, max_length=100)
    mode: Literal["dedupe", "link"] = "dedupe"
    entity: Literal["site", "legal_entity", "person", "household"] | None = Field(
        None, description="What proposed rules take for one entity. Left out, a company at one site, or a person."
    )


class Campaign(BaseModel):
    id: int
    name: str
    role: Role = Field(description="Yours.")
    masked: list[str] = Field(description="The columns whose values you get masked.")
    may_export: bool
    is_archived: bool
    run: int | None = Field(description="The number of the published run.")
    unapplied_decisions: int = Field(description="Those that the entities do not show yet.")
    backlog: dict[str, int] = Field(description="The tasks that wait, by queue.")

    @classmethod
    def of(cls, access: Access) -> Self:
        campaign, publication = access.campaign, Publication.of(access.campaign)
        return cls(
            id=campaign.pk,
            name=campaign.name,
            role=access.role,
            masked=sorted(access.masked),
            may_export=access.exports,
            is_archived=campaign.archived_at is not None,
            run=publication.run.number if publication.run else None,
            unapplied_decisions=campaign.decisions(manager="made").filter(pk__gt=publication.last_decision).count(),
            backlog=backlog(publication),
        )


class NewRuleSet(Sent):
    yaml: Text
    note: Text = Field("", max_length=200)


class RuleSet(BaseModel):
    number: int
    author: str | None = Field(description="Null where the program proposed or fitted it.")
    note: str
    created_at: datetime
    yaml: str | None = Field(description="Null in a list.")

    @classmethod
    def of(cls, version: RuleSetVersion, *, whole: bool = True) -> Self:
        author, yaml = version.author.username if version.author else None, version.yaml if whole else None
        return cls(number=version.number, author=author, note=version.note, created_at=version.created_at, yaml=yaml)


@router.get("/campaigns", response=Page[Campaign])
def list_campaigns(request: Request, paging: Query[Paging]) -> object:
    return page_of(
        campaigns_of(request.user), paging, lambda some: [Campaign.of(allowed(request, one.pk)) for one in some]
    )


@router.post("/campaigns", response={201: Campaign})
def add_campaign(request: Request, sent: NewCampaign) -> object:
    """Create a campaign. Only an admin can."""
    require_admin(request.user)
    campaign = create_campaign(sent.name, request.user, sent.mode, sent.entity)
    return Status(201, Campaign.of(allowed(request, campaign.pk)))


@router.get("/campaigns/{int:campaign_id}", response=Campaign)
def get_campaign(request: Request, campaign_id: int) -> Campaign:
    return Campaign.of(allowed(request, campaign_id))


@router.get("/campaigns/{int:campaign_id}/rule-sets", response=Page[RuleSet])
def list_rule_sets(request: Request, campaign_id: int, paging: Query[Paging]) -> object:
    versions = allowed(request, campaign_id, Role.OWNER).campaign.rule_sets.select_related("author").defer("yaml")
    return page_of(versions, paging, lambda some: [RuleSet.of(one, whole=False) for one in some])


@router.post("/campaigns/{int:campaign_id}/rule-sets", response={201: RuleSet})
def add_rule_set(request: Request, campaign_id: int, sent: NewRuleSet) -> object:
    """Save a new version of the rules, which the next run uses.

    Sources that it does not name keep their column names and formats.
    """
    campaign = allowed(request, campaign_id, Role.OWNER).campaign
    rules = parse_rules(sent.yaml, limits=LIMITS)
    return Status(201, RuleSet.of(save_rules(campaign, rules, request.user, sent.note)))


@router.get("/campaigns/{int:campaign_id}/rule-sets/{int:number}", response=RuleSet)
def get_rule_set(request: Request, campaign_id: int, number: int) -> object:
    return RuleSet.of(get_object_or_404(allowed(request, campaign_id, Role.OWNER).campaign.rule_sets, number=number))
