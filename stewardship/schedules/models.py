"""Schedules, and the occasions on which they have fired."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import islice, takewhile

from django.conf import settings
from django.db import models

from stewardship.campaigns.models import Campaign
from stewardship.runs.models import Run
from stewardship.schedules.times import in_words, times_after

GRACE = timedelta(minutes=15)
"""A time that has not fired this long after it was due has been missed."""
LONGEST_NAME, LONGEST_WHEN = 40, 200
_MOST_COUNTED = 10_000


class Stage(models.TextChoices):
    LOAD = "load", "Load the database sources"
    MATCH = "match", "Match"
    WRITE = "write", "Write the destinations"


class Schedule(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="schedules", db_index=False)
    name = models.CharField(max_length=LONGEST_NAME)
    when = models.CharField(max_length=LONGEST_WHEN)
    """Plain words or cron, as the owner wrote it."""
    stages = models.JSONField()
    next_at = models.DateTimeField(null=True, db_index=True)
    """None while it is paused."""

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "name"], name="one_schedule_a_name")]

    def __str__(self) -> str:
        return self.name

    @property
    def is_paused(self) -> bool:
        return self.next_at is None

    @property
    def in_words(self) -> str:
        return in_words(self.when)

    def after(self, moment: datetime) -> Iterator[datetime]:
        return times_after(self.when, self.campaign.zone, moment)

    def coming(self, count: int = 3) -> list[datetime]:
        return [self.next_at, *islice(self.after(self.next_at), count - 1)] if self.next_at else []

    def missed_by(self, now: datetime) -> int:
        """How many of its times have been missed, if it has not fired by now."""
        if self.next_at is None or self.next_at >= now - GRACE:
            return 0
        later = takewhile(lambda time: time < now - GRACE, self.after(self.next_at))
        return 1 + sum(1 for _ in islice(later, _MOST_COUNTED))


class Outcome(models.TextChoices):
    GOING = "going"
    WAITING = "waiting", "Waits for an owner"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"
    OVERTAKEN = "overtaken"


OPEN = (Outcome.GOING, Outcome.WAITING)


class Occurrence(models.Model):
    """One firing of a schedule, which goes through its stages in turn."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="occurrences")
    schedule = models.ForeignKey(Schedule, models.CASCADE, related_name="occurrences")
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+", db_index=False)
    due_at = models.DateTimeField(null=True)
    """The earliest time that it stands for. None if someone started it by hand."""
    missed = models.PositiveIntegerField(default=0)
    """How many missed times it catches up on."""
    started_at = models.DateTimeField()
    ended_at = models.DateTimeField(null=True)
    stages = models.JSONField()
    """The schedule's, as they were then."""
    stage = models.CharField(max_length=10, choices=Stage, blank=True)
    """The last one that was begun."""
    outcome = models.CharField(max_length=10, choices=Outcome, default=Outcome.GOING, db_index=True)
    error = models.TextField(blank=True)
    """Why a stage could not begin. A job that fails has its own."""
    load_ids = models.JSONField(default=list)
    """No foreign keys, so that it shows when a load has been discarded."""
    run = models.ForeignKey(Run, models.CASCADE, null=True, related_name="+")
    """None if the published run already had the latest records and rules."""
    write_ids = models.JSONField(default=list)
