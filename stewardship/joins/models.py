"""A user's fuzzy join: its files, options and results."""

from django.conf import settings
from django.db import models

from matching.io import Layout
from stewardship.jobs.models import Job
from stewardship.storage.files import Folder, Parted

SIDES = ("left", "right")


class Join(models.Model):
    """Two files of one user's, and their latest join."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="joins")
    left_file = models.CharField(max_length=100)
    left_name = models.CharField(max_length=200)
    left_layout = models.JSONField(default=dict)
    left_columns = models.JSONField(default=list)
    right_file = models.CharField(max_length=100)
    right_name = models.CharField(max_length=200)
    right_layout = models.JSONField(default=dict)
    right_columns = models.JSONField(default=list)
    previews = models.JSONField(default=dict)
    """For each side, what a worker found: its `sheets`, and its first `rows` and `notes` or else a `fault`."""
    options = models.JSONField(default=dict)
    job = models.OneToOneField(Job, models.PROTECT, null=True, related_name="join")
    counts = models.JSONField(default=dict)
    warnings = models.JSONField(default=list)
    created_at = models.DateTimeField(auto_now_add=True)

    @property
    def folder(self) -> Folder:
        return Folder(f"joins/{self.pk}")

    @property
    def is_read(self) -> bool:
        return bool(self.left_columns and self.right_columns)

    def layout(self, side: str) -> Layout:
        return Layout(**getattr(self, f"{side}_layout"))

    def result(self, name: str) -> Parted:
        return Parted(self.folder / str(self.job_id), name)
