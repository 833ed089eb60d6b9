"""The entries of the audit log, and their kinds."""

from django.conf import settings
from django.db import models
from django.utils import timezone


class Event(models.TextChoices):
    DECISION = "decision"
    OVERRIDE = "override"
    TASK = "task", "Task changed"
    LOAD = "load"
    SOURCE = "source", "Source changed"
    RULES = "rules", "Rules changed"
    RUN = "run"
    PUBLICATION = "publication"
    SAMPLE = "sample", "Audit sample"
    IMPORT = "import"
    EXPORT = "export"
    REVEAL = "reveal", "Sensitive values seen"
    ERASURE = "erasure"
    PEOPLE = "people", "People changed"
    CAMPAIGN = "campaign", "Campaign changed"
    ACCOUNT = "account", "Account changed"
    SIGN_IN = "sign_in", "Sign-in"
    SIGN_IN_FAILURE = "sign_in_failure", "Failed sign-in"
    CONNECTION = "connection", "Connection changed"


class Entry(models.Model):
    """One change, in a log that is only ever appended to.

    It names records by id and holds none of their values, so erasing a record need not reach it.
    """

    campaign_id = models.BigIntegerField(null=True)
    """No foreign key, because the entries outlast their campaign."""
    event = models.CharField(max_length=20, choices=Event)
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+", db_index=False)
    """None where the program did it."""
    at = models.DateTimeField(default=timezone.now)
    what = models.TextField()
    before = models.TextField(blank=True)
    after = models.TextField(blank=True)
    left = models.BigIntegerField(null=True)
    right = models.BigIntegerField(null=True)
    entity_id = models.CharField(max_length=20, blank=True)
    batch = models.BigIntegerField(null=True)
    """The batch of labels that wrote it. It is part of the log only once that has taken effect."""

    class Meta:
        indexes = [
            models.Index(fields=["campaign_id", "-id"], name="entry_by_campaign"),
            models.Index(fields=["campaign_id", "event", "-id"], name="entry_by_event"),
        ]
