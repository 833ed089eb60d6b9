"""The operations on sensitive columns, and on the rights to see them and to export."""

from typing import Self

from ninja import Router
from pydantic import BaseModel, Field

from stewardship.accounts.access import Request
from stewardship.api.access import allowed
from stewardship.api.schemas import Sent, Text
from stewardship.campaigns.models import Campaign, Right, Role
from stewardship.entities import protection

router = Router(tags=["Campaigns and rule sets"])
_PROTECTION = "/campaigns/{int:campaign_id}/protection"


class Protection(BaseModel):
    columns: dict[str, bool] = Field(description="Whether each is sensitive.")
    masks_found: bool = Field(
        description="Whether bank accounts, national ids and birth dates become so by themselves."
    )
    sensitive_from: Role = Field(description="The lowest role that sees sensitive values.")
    export_from: Role = Field(description="The lowest role that exports.")
    people: dict[Right, list[str]] = Field(description="The members who have each right whatever their role.")

    @classmethod
    def of(cls, campaign: Campaign) -> Self:
        return cls(
            **{name: getattr(campaign, name) for name in protection.SETTINGS},
            columns={name: name in campaign.sensitive_columns for name in protection.known_columns(campaign)},
            people={right: protection.people_with(campaign, right) for right in Right},
        )


class NewProtection(Sent):
    """What is left out stays as it is."""

    columns: dict[Text, bool | None] = Field({}, description="Null leaves a column to what is found in it.")
    masks_found: bool | None = None
    sensitive_from: Role | None = None
    export_from: Role | None = None
    people: dict[Right, list[Text]] = Field({}, description="A list replaces all who have that right by name.")


@router.get(_PROTECTION, response=Protection)
def get_protection(request: Request, campaign_id: int) -> Protection:
    return Protection.of(allowed(request, campaign_id, Role.OWNER).campaign)


@router.patch(_PROTECTION, response=Protection)
def change_protection(request: Request, campaign_id: int, sent: NewProtection) -> Protection:
    """Mark columns as sensitive, and say who sees their values and who exports."""
    access = allowed(request, campaign_id, Role.OWNER)
    settings = sent.model_dump(mode="json", include=set(protection.SETTINGS), exclude_none=True)
    protection.protect(access, protection.Protection(settings, sent.columns, sent.people))
    return Protection.of(access.campaign)
