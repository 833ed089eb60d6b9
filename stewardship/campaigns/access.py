"""The one place that decides who may do what in a campaign."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db.models import F, QuerySet
from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404

from stewardship.accounts.access import Request
from stewardship.accounts.models import User
from stewardship.campaigns.models import Campaign, Role
from stewardship.jobs.models import UNFINISHED

View = Callable[..., HttpResponseBase]

_RISING = [Role.VIEWER, Role.STEWARD, Role.VALIDATOR, Role.OWNER]
"""The roles in rising order. Each may do all that those before it may."""
_REFUSALS = {
    Role.STEWARD: "A viewer can read the campaign, but not change it.",
    Role.VALIDATOR: "Only a validator or an owner of the campaign can do this.",
    Role.OWNER: "Only an owner of the campaign can do this.",
}


@dataclass(frozen=True)
class Access:
    """A user's role in a campaign, and what it allows."""

    campaign: Campaign
    user: User
    role: Role

    def has(self, role: Role) -> bool:
        return _RISING.index(self.role) >= _RISING.index(role)

    def require(self, role: Role, *, changing: bool) -> None:
        if not self.has(role):
            raise PermissionDenied(_REFUSALS[role])
        if changing and self.campaign.archived_at:
            raise PermissionDenied("The campaign is archived, so nothing in it can change. An owner can restore it.")

    @property
    def decides(self) -> bool:
        return self.has(Role.STEWARD) and not self.campaign.archived_at

    @property
    def validates(self) -> bool:
        return self.decides and self.has(Role.VALIDATOR)

    @property
    def manages(self) -> bool:
        return self.decides and self.has(Role.OWNER)

    @property
    def decides_alone(self) -> bool:
        """Whether they may change labels and golden values outside a task, which no second person then sees."""
        return self.validates if self.campaign.needs_validation else self.decides

    def require_deciding_alone(self) -> None:
        self.require(Role.VALIDATOR if self.campaign.needs_validation else Role.STEWARD, changing=True)


class CampaignRequest(Request):
    campaign: Campaign
    access: Access
    owns: bool


def roles_from(role: Role) -> list[Role]:
    return _RISING[_RISING.index(role) :]


def campaigns_of(user: User) -> QuerySet[Campaign]:
    campaigns = Campaign.objects.exclude(deletion__state__in=UNFINISHED)
    return campaigns if user.is_superuser else campaigns.filter(members__user=user)


def access_to(campaign_id: int, user: User) -> Access:
    """A user's access to a campaign. An outsider gets a 404, so as not to learn that it exists."""
    if user.is_superuser:
        return Access(get_object_or_404(campaigns_of(user), pk=campaign_id), user, Role.OWNER)
    # The role is read from the membership that `campaigns_of` has joined.
    campaign = get_object_or_404(campaigns_of(user).annotate(role=F("members__role")), pk=campaign_id)
    return Access(campaign, user, Role(vars(campaign)["role"]))


def for_role(role: Role, *, even_archived: bool = False) -> Callable[[View], View]:
    """A decorator that refuses users below this role, and passes the view the campaign in place of its id."""

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: CampaignRequest, campaign_id: int, **arguments: Any) -> HttpResponseBase:
            access = request.access = access_to(campaign_id, request.user)
            request.campaign, request.owns = access.campaign, access.has(Role.OWNER)
            access.require(role, changing=request.method == "POST" and not even_archived)
            return view(request, access.campaign, **arguments)

        return guarded

    return decorate


for_members, for_stewards, for_validators, for_owners = map(for_role, _RISING)
