"""The draft of a campaign's rules."""

from django.conf import settings
from django.db import models

from stewardship.campaigns.models import Campaign, RuleSetVersion


class Draft(models.Model):
    """A campaign's rules while they are being edited. It may be incomplete."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, related_name="draft")
    base = models.ForeignKey(RuleSetVersion, models.RESTRICT, null=True, related_name="+")
    sources_of = models.ForeignKey(RuleSetVersion, models.RESTRICT, null=True, related_name="+")
    """The last version whose changes to the sources it has taken in."""
    content = models.TextField()
    """JSON, as text because the order of its keys matters."""
    revision = models.PositiveIntegerField(default=1)
    edited_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    edited_at = models.DateTimeField(auto_now=True)
