"""The stored counts of each published run."""

from django.db import models

from matching.report import Outline
from stewardship.runs.models import Run


class Tally(models.Model):
    """The report's figures for a run, as they stood in one generation. A replaced run keeps its last, for the trend."""

    run = models.OneToOneField(Run, models.CASCADE, primary_key=True, related_name="tally")
    generation = models.PositiveIntegerField()
    names = models.JSONField()
    """The fields of its `outline`."""
    counts = models.JSONField()

    @property
    def outline(self) -> Outline:
        return Outline(**self.names)
