"""What the provider's groups give: admin, and roles in campaigns. A role that an owner gave is left as it is."""

from collections.abc import Collection

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet

from stewardship.accounts.models import User
from stewardship.audit.log import log
from stewardship.audit.models import Event
from stewardship.campaigns.models import Campaign, Member, Role
from stewardship.review.assignments import release
from stewardship.sign_in.models import Grant, GroupRole, Identity
from stewardship.sign_in.ways import the_provider

_rank = ["", *reversed(Role.values)].index


def group_roles() -> QuerySet[GroupRole]:
    return GroupRole.objects.filter(campaign__deletion=None)


def gives_an_account(groups: Collection[str]) -> bool:
    named = (
        the_provider().admin_groups | the_provider().user_groups | set(group_roles().values_list("group", flat=True))
    )
    return not named.isdisjoint(groups)


def follow_groups(user: User, groups: Collection[str]) -> None:
    """Give and take away what these groups say, as at each sign-in."""
    _follow_admin_groups(user, groups)
    given = {one.campaign_id for one in group_roles() if one.group in groups}
    granted = set(user.memberships.exclude(grant=None).values_list("campaign", flat=True))
    for campaign in Campaign.objects.filter(pk__in=given | granted, deletion=None).order_by("pk"):
        _follow_in(campaign, user, groups, may_raise=True)


def set_group_role(campaign: Campaign, group: str, role: str, by: User) -> None:
    """Say what a group gives, or with a blank role that it gives nothing.

    What is taken away goes at once. What is given waits for a sign-in, as only then are someone's groups known.
    """
    with transaction.atomic():
        campaign.lock()
        before = campaign.group_roles.filter(group=group).values_list("role", flat=True).first() or ""
        if before == role:
            return
        if role:
            campaign.group_roles.update_or_create(group=group, defaults={"role": role})
        else:
            campaign.group_roles.filter(group=group).delete()
        log(campaign.pk, by, Event.PEOPLE, f"Set the role of the group {group}", before=before, after=role)
    granted = campaign.members.exclude(grant=None).values("user")
    for identity in Identity.objects.filter(user__in=granted).select_related("user").order_by("pk"):
        _follow_in(campaign, identity.user, identity.groups, may_raise=False)


def drop_grants(user: User) -> None:
    _follow_admin_groups(user, ())
    for campaign in Campaign.objects.filter(pk__in=user.memberships.exclude(grant=None).values("campaign")):
        _follow_in(campaign, user, (), may_raise=False)


def _follow_admin_groups(user: User, groups: Collection[str]) -> None:
    admin_groups = settings.OIDC.admin_groups if settings.OIDC else frozenset()
    if admin_groups and user.is_superuser != (is_admin := not admin_groups.isdisjoint(groups)):
        with transaction.atomic():
            user.is_superuser = is_admin
            user.save(update_fields=["is_superuser"])
            before, after = ("member", "admin") if is_admin else ("admin", "member")
            log(None, None, Event.ACCOUNT, f"Changed {user}, by their groups", before=before, after=after)
        release(user)


def _follow_in(campaign: Campaign, user: User, groups: Collection[str], *, may_raise: bool) -> None:
    with transaction.atomic():
        campaign.lock()
        member = campaign.members.filter(user=user).select_related("grant").first()
        before, own = (member.role, _own_role(member)) if member else ("", "")
        role = max([own, *(one.role for one in campaign.group_roles.all() if one.group in groups)], key=_rank)
        role = role if may_raise else min(role, before, key=_rank)
        Grant.objects.filter(member__campaign=campaign, member__user=user).delete()
        if not role:
            campaign.members.filter(user=user).delete()
        else:
            member, _ = campaign.members.update_or_create(user=user, defaults={"role": role})
            if role != own:
                Grant.objects.create(member=member, role=role, own_role=own)
        if role != before:
            what = f"Changed the role of {user}, by their groups"
            log(campaign.pk, None, Event.PEOPLE, what, before=before, after=role)
    if _rank(role) < _rank(before):
        release(user, campaign)


def _own_role(member: Member) -> str:
    is_granted = hasattr(member, "grant") and member.grant.role == member.role
    return member.grant.own_role if is_granted else member.role
