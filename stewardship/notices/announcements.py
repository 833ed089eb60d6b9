"""Store a notice once, with a message for each webhook and person that wants it."""

from datetime import datetime
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from stewardship.campaigns.models import Campaign
from stewardship.notices.choices import readers
from stewardship.notices.letters import letter_of
from stewardship.notices.models import PROBLEMS, Mail, Notice, Webhook


def announce(campaign: Campaign, kind: str, key: object, data: dict[str, Any], at: datetime | None = None) -> None:
    event, now = {"campaign": campaign, "kind": kind, "key": str(key)}, timezone.now()
    # Most calls find it told already, and should not take SQLite's write lock to learn that.
    if Notice.objects.filter(**event).exists():
        return
    with transaction.atomic():
        content = {"data": {"campaign": campaign.pk} | data, "at": at or now}
        notice, is_new = Notice.objects.get_or_create(**event, defaults=content)
        if not is_new:
            return
        for webhook in Webhook.objects.filter(Q(campaign=campaign) | Q(campaign=None), is_paused=False):
            if notice.topic in webhook.topics:
                webhook.deliveries.create(notice=notice, next_at=now)
        if settings.EMAIL_HOST and notice.topic in PROBLEMS:
            subject, body = letter_of(notice)
            for access, topics in readers(campaign):
                if notice.topic in topics:
                    Mail.objects.create(user=access.user, notice=notice, subject=subject, body=body, next_at=now)
