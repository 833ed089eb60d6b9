"""The installation's own place in the file storage."""

from django.db import models


class Installation(models.Model):
    """The one row that says which files belong to this database. A migration makes it, and nothing changes it."""

    prefix = models.CharField(max_length=50)
    """The folder, on the disk or in the bucket, under which every file is written. Its name is random."""
    inherited = models.JSONField(default=list)
    """The uploads, and the folders of runs and joins, that the first release wrote outside any prefix."""
