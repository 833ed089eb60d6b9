"""The table of uploaded files of labels."""

from django.conf import settings
from django.db import models

from stewardship.campaigns.models import Campaign
from stewardship.jobs.models import Job
from stewardship.labels.models import Action


class Import(models.Model):
    """A file of labels. A worker checks it and, once its report is confirmed, imports it."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="imports")
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+", db_index=False)
    at = models.DateTimeField(auto_now_add=True)
    file = models.CharField(max_length=100, blank=True)
    """Blank once it is imported, or a record has been erased."""
    file_name = models.CharField(max_length=200)
    options = models.JSONField(default=dict)
    """See `checks.Options`."""
    job = models.OneToOneField(Job, models.PROTECT, related_name="label_import")
    """The latest that checks or imports it."""
    report = models.JSONField(default=dict)
    """See `checks.Summary`."""
    refusal = models.TextField(blank=True)
    """Why it was not imported when it was last confirmed."""
    action = models.OneToOneField(Action, models.CASCADE, null=True, related_name="label_import")
    """Set in the transaction in which its labels take effect."""
