"""Who is who at the provider, what its groups give, the admins' policy, and what the throttles remember."""

from django.db import models

from stewardship.accounts.models import User
from stewardship.campaigns.models import Campaign, Member, Role


class Identity(models.Model):
    """Ties an account to one person at the provider. Nothing else leads from the provider to an account."""

    user = models.OneToOneField(User, models.CASCADE, related_name="identity")
    issuer = models.CharField(max_length=500)
    subject = models.CharField(max_length=255)
    groups = models.JSONField(default=list)
    """As the provider named them at the last sign-in."""

    class Meta:
        constraints = [models.UniqueConstraint(fields=["issuer", "subject"], name="one_account_a_subject")]


class GroupRole(models.Model):
    """The role in a campaign that one of the provider's groups gives."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="group_roles")
    group = models.CharField(max_length=255)
    role = models.CharField(max_length=10, choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "group"], name="one_role_a_group")]


class Grant(models.Model):
    """Marks a member's role as given by a group, so that it goes when they leave the group."""

    member = models.OneToOneField(Member, models.CASCADE, related_name="grant")
    role = models.CharField(max_length=10)
    """If the member's role is another, an owner has set that since."""
    own_role = models.CharField(max_length=10, blank=True)
    """The lower role that an owner gave them, to which they return."""


class Policy(models.Model):
    """What the admins demand. There is at most one row."""

    needs_second_factor = models.BooleanField(default=False)


class Guess(models.Model):
    """A password that was wrong for a name, each as a few digits of a keyed hash."""

    password = models.CharField(max_length=16)
    name = models.CharField(max_length=64)
    at = models.DateTimeField(auto_now_add=True, db_index=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["password", "name"], name="one_guess_a_name")]


class CacheEntry(models.Model):
    """The table of Django's database cache, which is a model so that `serve` makes it when it migrates."""

    cache_key = models.CharField(max_length=255, primary_key=True)
    value = models.TextField()
    expires = models.DateTimeField(db_index=True)
