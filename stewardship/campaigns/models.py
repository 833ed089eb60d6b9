"""Campaigns, their members and the versions of their rules."""

from functools import cached_property, lru_cache, partial
from zoneinfo import ZoneInfo

from django.conf import settings
from django.db import models

from matching.core import NO_LIMITS
from matching.rules import MODES, RuleSet, parse_rules
from stewardship.jobs.models import Job

# What was once stored opens, whatever the limits are now.
parsed_rules = lru_cache(maxsize=32)(partial(parse_rules, limits=NO_LIMITS))


class Role(models.TextChoices):
    OWNER = "owner"
    VALIDATOR = "validator"
    STEWARD = "steward"
    VIEWER = "viewer"


class Right(models.TextChoices):
    """What a campaign gives from some role up, and to single members."""

    SENSITIVE = "sensitive", "seeing sensitive values"
    EXPORT = "export", "exporting"


class Campaign(models.Model):
    name = models.CharField(max_length=100)
    mode = models.CharField(max_length=10, choices={name: mode.title for name, mode in MODES.items()}, default="dedupe")
    """The goal that proposed rules start with. From then on the rule set says it."""
    entity = models.CharField(max_length=20, blank=True)
    """What one entity is in proposed rules. Blank for the stricter choice."""
    is_entity_chosen = models.BooleanField(default=False)
    column_uses = models.JSONField(default=dict)
    """What an owner said that some columns hold, for proposed rules. They go by their shared names."""
    column_titles = models.JSONField(default=dict)
    """What some columns are called on screens."""
    column_checks = models.JSONField(default=dict)
    """What an owner demands of some columns: see `entities/contents.py`."""
    column_sensitivity = models.JSONField(default=dict)
    """Whether some columns are sensitive, as an owner said."""
    found_sensitive = models.JSONField(default=list)
    """The columns in which any run has found bank accounts, national ids or birth dates."""
    masks_found = models.BooleanField(default=True)
    sensitive_from = models.CharField(max_length=10, choices=Role, default=Role.VALIDATOR)
    export_from = models.CharField(max_length=10, choices=Role, default=Role.VALIDATOR)
    """With `sensitive_from`, the lowest role that has each `Right`."""
    needs_validation = models.BooleanField(default=False)
    double_percent = models.PositiveSmallIntegerField(default=0)
    """The share of pairs that two stewards answer, blind to each other."""
    lease_minutes = models.PositiveSmallIntegerField(default=15)
    golden_columns = models.JSONField(default=list)
    """The columns in which members' values that disagree raise a task."""
    time_zone = models.CharField(max_length=64, blank=True, default="", db_default="")
    """That of its schedules. Blank for the installation's."""
    created_at = models.DateTimeField(auto_now_add=True)
    archived_at = models.DateTimeField(null=True)
    deletion = models.OneToOneField(Job, models.PROTECT, null=True, related_name="+")

    def __str__(self) -> str:
        return self.name

    @property
    def serial_queue(self) -> str:
        """The name of the serial queue in which its loads and runs take turns."""
        return f"campaign {self.pk}"

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone or settings.TIME_ZONE)

    @property
    def sensitive_columns(self) -> frozenset[str]:
        found = dict.fromkeys(self.found_sensitive, self.masks_found)
        return frozenset(name for name, is_so in (found | self.column_sensitivity).items() if is_so)

    def lock(self) -> None:
        """Until the transaction ends, keep others from deciding or from changing the rules."""
        Campaign.objects.select_for_update(no_key=True).get(pk=self.pk)

    def latest_rule_set(self) -> "RuleSetVersion | None":
        return self.rule_sets.order_by("number").last()

    def title_of(self, name: str) -> str:
        """What a column or a field is called on screens."""
        return self._titles.get(name, name)

    @cached_property
    def _titles(self) -> dict[str, str]:
        titles: dict[str, str] = self.column_titles
        latest = self.latest_rule_set() if titles else None
        of_fields = {
            field.name: ", ".join(dict.fromkeys(titles[name] for name in field.read_from if name in titles))
            for field in (latest.rules.fields if latest else [])
        }
        return {name: title for name, title in of_fields.items() if title} | titles


class Member(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="members")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=10, choices=Role, default=Role.STEWARD)
    rights = models.JSONField(default=list)
    """Each `Right` that they have whatever their role."""

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "user"], name="one_role_a_campaign")]


class RuleSetVersion(models.Model):
    """One numbered version of a campaign's rules. It never changes once it is stored."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="rule_sets")
    number = models.PositiveIntegerField()
    yaml = models.TextField()
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    """None where the program proposed it."""
    note = models.CharField(max_length=200, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "number"], name="one_rule_set_a_number")]

    @property
    def rules(self) -> RuleSet:
        return parsed_rules(self.yaml)
