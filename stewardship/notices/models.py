"""Notices, who wants which, and the messages that carry them."""

from base64 import b64encode
from urllib.parse import urlsplit
from uuid import uuid4

from django.conf import settings
from django.db import models
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext_lazy as _

from stewardship.campaigns.models import Campaign

LONGEST_URL = 2_000


class Topic(models.TextChoices):
    """What a person or a webhook chooses to hear of."""

    FAILED = "failed", _("A load, run or write-back failed")
    WAITING = "waiting", _("A load or run waits for an owner")
    MISSED = "missed", _("A schedule was missed")
    ASSIGNED = "assigned", _("Tasks were assigned")
    OVERDUE = "overdue", _("Tasks are overdue")
    CHANGED = "changed", _("Entities changed")


PROBLEMS = (Topic.FAILED, Topic.WAITING, Topic.MISSED)
"""These are for owners, and are mailed at once. The others come in the day's one message."""


class Notice(models.Model):
    """Something that happened. It holds ids and counts and never an error's text, which can quote a record."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, null=True, related_name="notices", db_index=False)
    """None for a test."""
    kind = models.CharField(max_length=30)
    """A subject and a topic, as in `run.failed`."""
    key = models.CharField(max_length=60)
    """The same for every worker that finds the same event."""
    data = models.JSONField()
    at = models.DateTimeField(db_index=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "kind", "key"], name="one_notice_an_event")]

    @property
    def topic(self) -> str:
        return self.kind.partition(".")[2]


class Subscription(models.Model):
    """The topics that someone has chosen in a campaign. Without one, those of their role hold."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="subscriptions", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    topics = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "user"], name="one_subscription_a_campaign")]


class Webhook(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, null=True, related_name="webhooks")
    """None for every campaign."""
    url = models.CharField(max_length=LONGEST_URL)
    topics = models.JSONField()
    salt = models.UUIDField(default=uuid4)
    is_paused = models.BooleanField(default=False)

    def __str__(self) -> str:
        """Only the host, since the rest of an address is often a secret."""
        return f"webhook {self.pk} to {urlsplit(self.url).netloc}"

    @property
    def key(self) -> bytes:
        """Derived from the installation's secret key, so that a copy of the database cannot sign."""
        return salted_hmac("webhooks", self.salt.hex, algorithm="sha256").digest()

    @property
    def secret(self) -> str:
        return f"whsec_{b64encode(self.key).decode()}"


class Status(models.TextChoices):
    PENDING = "pending", _("pending")
    DELIVERED = "delivered", _("delivered")
    FAILED = "failed", _("failed")


class Message(models.Model):
    """Something to send, and how that has gone."""

    uid = models.UUIDField(default=uuid4)
    """The same in every attempt, so that a receiver can tell a repeat."""
    status = models.CharField(max_length=10, choices=Status, default=Status.PENDING)
    attempts = models.PositiveSmallIntegerField(default=0)
    created_at = models.DateTimeField(auto_now_add=True)
    tried_at = models.DateTimeField(null=True)
    next_at = models.DateTimeField(null=True, db_index=True)
    """None unless it is pending."""
    outcome = models.CharField(max_length=200, blank=True)
    """Of the last attempt, in our own words. Nothing that a receiver says is kept but its status code."""

    class Meta:
        abstract = True


class Delivery(Message):
    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="deliveries")
    notice = models.ForeignKey(Notice, models.CASCADE, related_name="deliveries")


class Mail(Message):
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    notice = models.ForeignKey(Notice, models.CASCADE, null=True, related_name="+")
    """None for the day's message, and for a test."""
    subject = models.TextField()
    body = models.TextField()
    """Emptied once it is no longer pending."""


class Watch(models.Model):
    """How far a campaign's changes have been told."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, primary_key=True, related_name="+")
    generation = models.PositiveIntegerField(default=0)
    changes_told_at = models.DateTimeField()
    assigned_until = models.DateTimeField()


class Day(models.Model):
    """A day whose messages have been written."""

    date = models.DateField(primary_key=True)
    until = models.DateTimeField()
