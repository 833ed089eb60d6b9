"""Which notices each person gets by e-mail."""

from collections.abc import Collection

from django.db.models import Q

from matching.core import InputError
from stewardship.accounts.models import User
from stewardship.campaigns.access import Access
from stewardship.campaigns.models import Campaign, Role
from stewardship.notices.models import PROBLEMS, Topic


def offered(access: Access) -> list[Topic]:
    """The topics whose pages this person may see, or act on."""
    tasks = [Topic.ASSIGNED, Topic.OVERDUE] if access.has(Role.STEWARD) else []
    return [*(PROBLEMS if access.has(Role.OWNER) else ()), *tasks, Topic.CHANGED]


def topics_of(access: Access) -> list[Topic]:
    """What they chose. Until they choose, a member hears of all but changed entities, and another admin of nothing."""
    if chosen := access.campaign.subscriptions.filter(user=access.user).first():
        return [topic for topic in offered(access) if topic in chosen.topics]
    is_member = access.campaign.members.filter(user=access.user).exists()
    return [topic for topic in offered(access) if is_member and topic != Topic.CHANGED]


def choose_topics(access: Access, topics: Collection[str]) -> None:
    access.require_writing()
    if refused := sorted(set(topics) - set(offered(access))):
        raise InputError(f"Your role in this campaign gets no notices of: {', '.join(refused)}.")
    access.campaign.subscriptions.update_or_create(user=access.user, defaults={"topics": sorted(set(topics))})


def readers(campaign: Campaign) -> list[tuple[Access, list[Topic]]]:
    """Everyone who can be mailed about a campaign, with their topics."""
    roles = dict(campaign.members.values_list("user", "role"))
    people = User.objects.filter(Q(pk__in=list(roles)) | Q(is_superuser=True), is_active=True).exclude(email="")
    found = (Access(campaign, one, Role.OWNER if one.is_superuser else Role(roles[one.pk])) for one in people)
    return [(access, topics_of(access)) for access in found]
