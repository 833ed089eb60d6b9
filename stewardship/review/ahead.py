"""The task that a browser fetches ahead, so that it can show it the moment that the one before is answered."""

from collections.abc import Collection
from datetime import timedelta

from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from stewardship.campaigns.access import Access, roles_from
from stewardship.campaigns.models import Role
from stewardship.review.leases import AHEAD, hold, is_held_by
from stewardship.review.models import Answer
from stewardship.review.queue import VALIDATION, first_waiting
from stewardship.runs.models import Publication

_ENOUGH_FOR_ANY_TEAM = 100


def still_held(task_ids: Collection[int], publication: Publication, queue: str, access: Access) -> set[int]:
    """Of the tasks that a browser has, those that still wait for this person. Each is leased for the full time."""
    user, now = access.user, timezone.now()
    answered = Exists(Answer.objects.filter(task=OuterRef("pk"), by=user, is_standing=True))
    tasks = first_waiting(publication, queue).filter(Q(assignee=None) | Q(assignee=user), ~answered, pk__in=task_ids)
    until = now + timedelta(minutes=access.campaign.lease_minutes)
    return {
        task.pk
        for task in tasks
        if (is_held_by(task, user) and (task.held_until or now) > now + AHEAD) or hold(task, user, until)
    }


def has_one_to_spare(left: int, queue: str, access: Access) -> bool:
    """Whether so many tasks are left that someone can hold two, and every teammate still gets one."""
    if left > _ENOUGH_FOR_ANY_TEAM:
        return True
    roles = roles_from(Role.VALIDATOR if queue == VALIDATION else Role.STEWARD)
    return left - 2 >= access.campaign.members.filter(role__in=roles).exclude(user=access.user).count()
