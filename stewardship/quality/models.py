"""Audit samples and their draws, and the labelled matches that a run missed."""

from typing import ClassVar, Self

from django.conf import settings
from django.db import models

from matching.evaluation import VETOED, WIDER, Design
from matching.model import FULL
from stewardship.campaigns.models import Campaign
from stewardship.jobs.models import Job
from stewardship.labels.models import Action
from stewardship.runs.models import Run
from stewardship.sources.models import Record
from stewardship.storage.generations import UNCHECKED


class Sample(models.Model):
    """An audit sample. A campaign's latest is in force, and is drawn again from each run that is published."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="samples")
    description = models.CharField(max_length=100)
    """Its `Design`, written as in files."""
    drawn_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+", db_index=False)
    drawn_at = models.DateTimeField(auto_now_add=True)
    job = models.OneToOneField(Job, models.PROTECT, related_name="sample")
    """The latest job that draws it."""
    run = models.ForeignKey(Run, models.SET_NULL, null=True, related_name="+")
    """The run from which the fields below, and its current draws, come."""
    is_carried_over = models.BooleanField(default=False)
    """Whether it was first drawn from an earlier run."""
    sizes = models.JSONField(default=list)
    """Rows of stratum, score and pairs."""
    taught_until = models.DateTimeField(null=True)
    """The run's model may have been fitted on the answers given before this."""
    action = models.ForeignKey(Action, models.CASCADE, null=True, related_name="samples")
    """The import that brought it. If that is undone, the sample lapses."""

    @classmethod
    def in_force(cls, campaign: Campaign) -> "Sample | None":
        return campaign.samples.filter(action__undone_by=None).select_related("job").order_by("pk").last()

    @property
    def design(self) -> Design:
        return Design.parse(self.description)

    def current_draws(self) -> "models.QuerySet[Draw]":
        return Draw.objects.filter(run=self.run_id, design=self.description) if self.run_id else Draw.objects.none()


class CurrentDraws(models.Manager["Draw"]):
    """The draws in force. An imported draw counts only while its import holds."""

    def get_queryset(self) -> "models.QuerySet[Draw]":
        imported = models.Q(action__batch__holds=True, action__undone_by=None)
        return super().get_queryset().filter(models.Q(action=None) | imported)


class Draw(models.Model):
    """How a pair was last drawn. The left record has the lower id."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="draws")
    design = models.CharField(max_length=100)
    """Its sample's description."""
    run = models.ForeignKey(Run, models.SET_NULL, null=True, related_name="+")
    """None if it was drawn elsewhere, and came with an imported label."""
    left = models.ForeignKey(Record, models.DO_NOTHING, related_name="+", db_index=False)
    right = models.ForeignKey(Record, models.DO_NOTHING, related_name="+")
    score = models.SmallIntegerField(null=True)
    stratum = models.SmallIntegerField()
    place = models.PositiveIntegerField(default=0)
    """Its position in its stratum's draw."""
    turn = models.PositiveIntegerField(default=0)
    """Its position in the whole sample, which is asked in this order."""
    chance = models.FloatField()
    action = models.ForeignKey(Action, models.DO_NOTHING, null=True, related_name="+", **UNCHECKED)
    """The import that brought it."""

    objects = CurrentDraws()
    stored: ClassVar[models.Manager[Self]] = models.Manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["left", "right"], name="one_draw_a_pair")]

    @property
    def stratum_name(self) -> str:
        if self.stratum <= WIDER:
            return f"never compared {WIDER - self.stratum + 1}"
        return "vetoed" if self.stratum == VETOED else f"from {self.stratum / FULL:g}"

    @property
    def sampling_weight(self) -> float:
        return 1 / self.chance


class MissCheck(models.Model):
    """The latest job that finds why the published run gave some labelled matches no score."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, primary_key=True, related_name="+")
    generation = models.PositiveIntegerField()
    job = models.OneToOneField(Job, models.PROTECT, related_name="miss_check")


class Miss(models.Model):
    """A pair that was labelled a match, and that a run gave no score. The left record has the lower id."""

    class Reason(models.TextChoices):
        UNCOMPARED = "uncompared", "Never compared"
        VETOED = "vetoed"
        HOPELESS = "hopeless", "Below the floor"

    run = models.ForeignKey(Run, models.CASCADE, related_name="+")
    left = models.ForeignKey(Record, models.DO_NOTHING, related_name="+", db_index=False)
    right = models.ForeignKey(Record, models.DO_NOTHING, related_name="+", db_index=False)
    reason = models.CharField(max_length=10, choices=Reason)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["left", "right", "run"], name="one_miss_a_pair")]
