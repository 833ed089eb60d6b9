"""The table of suggested relations. A confirmed one is a label whose decision has a relation."""

from django.db import models

from stewardship.campaigns.models import Campaign
from stewardship.labels.models import Relation
from stewardship.sources.models import Record
from stewardship.storage.generations import DERIVED, Generational, Generations


class Suggestion(Generational):
    """Two records that a run takes for related. It names no entity, so it follows them through merges and splits."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+", **DERIVED)
    left = models.ForeignKey(Record, models.DO_NOTHING, related_name="+", **DERIVED)
    right = models.ForeignKey(Record, models.DO_NOTHING, related_name="+", **DERIVED)
    kind = models.CharField(max_length=20, choices=Relation)
    shares = models.CharField(max_length=100)
    """The kinds of value that the two have in common, parted by semicolons. It holds none of the values."""

    objects = Generations.as_manager()
