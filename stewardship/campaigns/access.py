"""The one place that decides who may do what in a campaign."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from functools import cached_property, wraps
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db.models import F, QuerySet
from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from stewardship.accounts.access import Request
from stewardship.accounts.models import User
from stewardship.campaigns.models import Campaign, Right, Role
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
    rights: Collection[str] = ()
    """Those that the member has been given by name."""
    revealed: set[str] = field(default_factory=set, compare=False)
    """The sensitive columns of which this request has shown a value."""

    def has(self, role: Role) -> bool:
        return _RISING.index(self.role) >= _RISING.index(role)

    def require(self, role: Role, *, changing: bool) -> None:
        if not self.has(role):
            raise PermissionDenied(_REFUSALS[role])
        if changing:
            self.require_writing()
        if changing and self.campaign.archived_at:
            raise PermissionDenied("The campaign is archived, so nothing in it can change. An owner can restore it.")

    def require_writing(self) -> None:
        if self.user.token and self.user.token.is_read_only:
            raise PermissionDenied("This token can only read.")

    @property
    def sees_sensitive(self) -> bool:
        return Right.SENSITIVE in self.rights or self.has(Role(self.campaign.sensitive_from))

    @cached_property
    def masked(self) -> frozenset[str]:
        """The columns whose values they may not see."""
        return frozenset() if self.sees_sensitive else self.campaign.sensitive_columns

    @property
    def sees_unpublished(self) -> bool:
        """Whether they may see values that no published run has searched for sensitive ones."""
        return self.sees_sensitive or not (self.campaign.masks_found or self.masked)

    def require_seeing(self, columns: Iterable[str]) -> None:
        """Refuse to look for, or to change, a value that is masked."""
        for column in sorted(self.masked.intersection(columns)):
            raise PermissionDenied(masked_refusal(column))

    @property
    def exports(self) -> bool:
        return Right.EXPORT in self.rights or self.has(Role(self.campaign.export_from))

    def require_exporting(self) -> None:
        if not self.exports:
            raise PermissionDenied(_("You do not have the right to export. An owner can give it, under Team."))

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


def masked_refusal(column: str) -> str:
    return _("The column %(column)s is masked for you, so you can neither search nor change it.") % {"column": column}


def roles_from(role: Role) -> list[Role]:
    return _RISING[_RISING.index(role) :]


def campaigns_of(user: User) -> QuerySet[Campaign]:
    campaigns = Campaign.objects.exclude(deletion__state__in=UNFINISHED)
    if user.token and user.token.campaign_ids is not None:
        campaigns = campaigns.filter(pk__in=user.token.campaign_ids)
    return campaigns if user.is_superuser else campaigns.filter(members__user=user)


def access_to(campaign_id: int, user: User) -> Access:
    """A user's access to a campaign. An outsider gets a 404, so as not to learn that it exists."""
    if user.is_superuser:
        return Access(get_object_or_404(campaigns_of(user), pk=campaign_id), user, Role.OWNER)
    # The role is read from the membership that `campaigns_of` has joined.
    joined = campaigns_of(user).annotate(role=F("members__role"), rights=F("members__rights"))
    campaign = get_object_or_404(joined, pk=campaign_id)
    return Access(campaign, user, Role(vars(campaign)["role"]), tuple(vars(campaign)["rights"]))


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
