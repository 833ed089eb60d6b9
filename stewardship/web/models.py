"""The record of submitted forms, by which a form that is sent twice takes effect once."""

from django.db import models


class Submission(models.Model):
    """A form that is being acted on, or has been."""

    digest = models.CharField(max_length=64, primary_key=True)
    """A hash of the sender, the page and all that the form held. None of those can be read from it."""
    at = models.DateTimeField(auto_now_add=True, db_index=True)
    status = models.PositiveSmallIntegerField(null=True)
    """With `headers`, the redirect that answered it. None until then."""
    headers = models.JSONField(default=dict)
    results = models.JSONField(default=list)
    """The rows that it saved and that can be discarded, each as a model's label and an id."""
