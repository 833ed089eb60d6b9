"""The golden values that break a constraint, and how far the search for them has come."""

from django.db import models

from stewardship.campaigns.models import Campaign
from stewardship.entities.models import GoldenRecord
from stewardship.jobs.models import Job
from stewardship.storage.generations import UNCHECKED


class Inspection(models.Model):
    campaign = models.OneToOneField(Campaign, models.CASCADE, primary_key=True, related_name="inspection")
    digest = models.CharField(max_length=16, blank=True)
    """Of the constraints, and of all else that decides which values break them."""
    generation = models.PositiveIntegerField(default=0)
    """The last whose golden rows have been inspected under that digest."""
    job = models.OneToOneField(Job, models.PROTECT, null=True, related_name="+")
    """The one that inspects everything again, since the constraints last changed."""


class Violation(models.Model):
    """A value of a golden row that breaks a constraint. Such rows never change, so it holds while its row does."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+", db_constraint=False)
    golden = models.ForeignKey(GoldenRecord, models.DO_NOTHING, related_name="+", **UNCHECKED)
    digest = models.CharField(max_length=16)
    column = models.TextField()
    value = models.TextField()
    like = models.TextField()
    """The value without case and spacing. Like values are corrected together."""
    rules = models.CharField(max_length=50)
    """The rules that it breaks, with spaces between."""

    class Meta:
        constraints = [models.UniqueConstraint(fields=["golden", "digest", "column"], name="one_violation_a_value")]
