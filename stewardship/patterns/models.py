"""The patterns that a campaign's queue is grouped into, and the pairs that each one's sample is drawn from."""

from typing import Any

from django.db import models
from django.db.models import Exists, Q

from matching import patterns
from stewardship.campaigns.models import Campaign
from stewardship.patterns.names import name_of
from stewardship.runs.models import SAME_PAIR, Publication, Run
from stewardship.runs.pairs import fitting
from stewardship.sources.models import Record, RecordVersion
from stewardship.storage.generations import UNCHECKED


class Lot(models.Model):
    """A pattern's waiting pairs as they were at its first draw, in random order. It counts once a pattern has it."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+")
    made_at = models.DateTimeField(auto_now_add=True)
    drawn = models.PositiveIntegerField(default=0)
    """The pairs whose place is below this have been drawn."""


class Ticket(models.Model):
    """A pair's place in a lot. The left record has the lower id."""

    lot = models.ForeignKey(Lot, models.CASCADE, related_name="tickets", db_index=False)
    place = models.PositiveIntegerField()
    left = models.ForeignKey(Record, models.DO_NOTHING, related_name="+", **UNCHECKED)
    right = models.ForeignKey(Record, models.DO_NOTHING, related_name="+", **UNCHECKED)
    left_version = models.ForeignKey(RecordVersion, models.DO_NOTHING, related_name="+", **UNCHECKED)
    right_version = models.ForeignKey(RecordVersion, models.DO_NOTHING, related_name="+", **UNCHECKED)

    class Meta:
        indexes = [models.Index(fields=["lot", "place"], name="ticket_by_place")]


class Pattern(models.Model):
    """A kind of doubtful pair. Every pair with a signature fits exactly one of a campaign's patterns."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="patterns")
    conditions = models.JSONField()
    described = models.JSONField()
    """The conditions with all that their pairs shared when it was made, for its name in filters."""
    grouped_with = models.PositiveIntegerField()
    """How many doubtful pairs had an answer when the queue was grouped."""
    lot = models.OneToOneField(Lot, models.SET_NULL, null=True, related_name="pattern")

    @property
    def parts(self) -> patterns.Pattern:
        return restored(self.conditions)

    def name(self, run: Run) -> str:
        return name_of(restored(self.described), run.rules.traits, self.campaign)

    def tasks(self, publication: Publication, *, only_drawn: bool = False) -> Q:
        """The condition that a task is about one of its pairs, or one of those drawn from it."""
        assert publication.run
        if only_drawn:
            drawn = self.lot.tickets.filter(place__lt=self.lot.drawn) if self.lot else Ticket.objects.none()
            return Q(Exists(drawn.filter(**SAME_PAIR)), left__in=drawn.values("left"))
        return Q(Exists(publication.pairs().filter(fitting(self.parts, publication.run.rules), **SAME_PAIR)))


def stored(pattern: patterns.Pattern) -> list[dict[str, object]]:
    # As a list, since PostgreSQL would reorder the keys of an object.
    return [{"letters": list(one.letters.items()), "scores": [one.lowest, one.highest]} for one in pattern]


def restored(pattern: list[dict[str, Any]]) -> patterns.Pattern:
    return [patterns.Conditions(dict(one["letters"]), *one["scores"]) for one in pattern]
