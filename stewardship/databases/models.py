"""Connections and their grants, the extracts that are read through them, and the destinations that are written."""

from django.conf import settings
from django.db import models

from stewardship.campaigns.models import Campaign
from stewardship.jobs.models import Job
from stewardship.sources.models import Load, Source
from stewardship.sources.risks import MAX_REMOVED


class Connection(models.Model):
    name = models.CharField(max_length=60, unique=True)
    url = models.TextField()
    """It never holds the password."""
    encrypted_password = models.TextField(blank=True)
    password_variable = models.CharField(max_length=100, blank=True)
    allows_writing = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.name


class Grant(models.Model):
    """Lets a campaign's owners use a connection."""

    connection = models.ForeignKey(Connection, models.CASCADE, related_name="grants")
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="grants")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["connection", "campaign"], name="one_grant_a_campaign")]


class Extract(models.Model):
    """One reading of a table or a query, which becomes a load. A source's latest stored one is read again."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="extracts")
    connection = models.ForeignKey(Connection, models.SET_NULL, null=True, related_name="extracts")
    """None where a command was given a URL, which is not kept."""
    table = models.TextField(blank=True)
    query = models.TextField(blank=True)
    changed_column = models.TextField(blank=True)
    """Says when each row last changed, so that only the changed rows need be read."""
    holds_changes = models.BooleanField(default=False)
    """The rows are themselves a delta, as those of a table of changes are."""
    max_removed = models.PositiveSmallIntegerField(default=MAX_REMOVED)
    """The percentage of its source that its load may remove, and so may each repeat."""
    is_whole = models.BooleanField(default=False)
    """Every row is read this time, whatever `changed_column` says."""
    is_repeated = models.BooleanField(default=True)
    origin = models.CharField(max_length=64, blank=True)
    """A digest of the database's address and the table or query, once they have been read."""
    into = models.ForeignKey(Source, models.CASCADE, null=True, related_name="+")
    """For one that is read for a preview, the source that it is expected to go into."""
    job = models.OneToOneField(Job, models.PROTECT, related_name="extract")
    load = models.OneToOneField(Load, models.CASCADE, null=True, related_name="extract")
    """None while it is being read for a preview."""
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")

    @property
    def title(self) -> str:
        """What its load shows in the place of a file's name."""
        title = f"{self.table.rpartition('.')[2] or 'query'} in {self.connection or 'a database'}"
        return title.replace("/", " ")[:200]


class Content(models.TextChoices):
    GOLDEN = "golden", "Golden records"
    CROSSWALK = "crosswalk"
    RELATIONS = "relations"
    LABELS = "labels"


class Destination(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="destinations")
    connection = models.ForeignKey(Connection, models.PROTECT, related_name="destinations")
    content = models.CharField(max_length=10, choices=Content)
    table = models.CharField(max_length=200)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["campaign", "connection", "table"], name="one_destination_a_table")
        ]

    def __str__(self) -> str:
        return f"{self.table} in {self.connection}"

    def last_write(self) -> "Write | None":
        return self.writes.select_related("job").order_by("pk").last()


class Write(models.Model):
    """One occasion on which a destination is brought up to date."""

    destination = models.ForeignKey(Destination, models.CASCADE, related_name="writes")
    job = models.OneToOneField(Job, models.PROTECT, related_name="write")
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    counts = models.JSONField(default=dict)
    """Once it is done: rows (the table's, afterwards), new, changed and removed."""
