"""The day's one message to each person, and the day's notice of overdue tasks."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, Self

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from stewardship.accounts.models import User
from stewardship.campaigns.access import Access
from stewardship.campaigns.models import Role
from stewardship.notices.announcements import announce
from stewardship.notices.choices import readers
from stewardship.notices.events import PAUSE, assigned_between, by_assignee, unresolved
from stewardship.notices.letters import link, signed
from stewardship.notices.models import Day, Mail, Topic
from stewardship.review.filters import overdue
from stewardship.runs.models import Publication

HOUR = 7
"""In the installation's time zone, by which tasks fall due too."""


@dataclass(frozen=True)
class _News:
    """What has happened in one campaign since the last day's messages."""

    assigned: dict[str, Any]
    overdue: dict[str, Any]
    entities: Counter[str]

    @classmethod
    def of(cls, publication: Publication, since: datetime, until: datetime) -> Self:
        entities = Counter[str]()
        for notice in publication.campaign.notices.filter(kind="entities.changed", at__gt=since, at__lte=until):
            entities.update({name: notice.data[name] for name in ("new", "changed", "removed")})
        late = unresolved(publication).filter(overdue())
        return cls(by_assignee(assigned_between(publication, since, until)), by_assignee(late), entities)

    def lines(self, access: Access, topics: list[Topic]) -> Iterator[str]:
        name = access.user.username
        if Topic.ASSIGNED in topics and (count := self.assigned["assignees"].get(name)):
            yield _("Tasks newly assigned to you: %(count)s") % {"count": f"{count:,}"}
        if Topic.OVERDUE in topics and (count := self.overdue["assignees"].get(name)):
            yield _("Your overdue tasks: %(count)s") % {"count": f"{count:,}"}
        if Topic.OVERDUE in topics and access.has(Role.VALIDATOR) and (count := self.overdue["count"]):
            yield _("All overdue tasks: %(count)s") % {"count": f"{count:,}"}
        if Topic.CHANGED in topics and self.entities:
            counts = {kind: f"{count:,}" for kind, count in self.entities.items()}
            yield _("Entities: %(new)s new, %(changed)s changed, %(removed)s merged away or removed") % counts


def write_days_messages() -> None:
    now = timezone.localtime()
    last = Day.objects.order_by("date").last()
    if now.hour < HOUR or (last and last.date >= now.date()):
        return
    until = timezone.now() - PAUSE / 2
    since, parts = last.until if last else until - timedelta(days=1), defaultdict[User, list[str]](list)
    in_use = Publication.objects.filter(campaign__archived_at=None).select_related("campaign")
    for publication in in_use.order_by("campaign__name", "pk"):
        campaign, news = publication.campaign, _News.of(publication, since, until)
        if news.overdue["count"]:
            announce(campaign, "tasks.overdue", now.date(), news.overdue)
        for access, topics in readers(campaign) if settings.EMAIL_HOST else ():
            if lines := list(news.lines(access, topics)):
                parts[access.user].append("\n  ".join([str(campaign), *lines, link("campaign", campaign.pk)]))
    with transaction.atomic():
        if Day.objects.get_or_create(date=now.date(), defaults={"until": until})[1]:
            subject = _("Your day in Stewardship, %(date)s") % {"date": now.date()}
            for user, some in parts.items():
                Mail.objects.create(user=user, subject=subject, body=signed("\n\n".join(some)), next_at=now)
