"""Users and their API tokens, and the creation of the first admin."""

import os
import secrets
from itertools import count

from django.contrib.auth.models import AbstractUser
from django.db import models
from django.utils import timezone


class User(AbstractUser):
    """An account. A superuser is an admin, who creates campaigns and accounts, and owns every campaign."""

    is_service = models.BooleanField(default=False, db_default=False)
    """A program's account, which has tokens and cannot sign in."""

    token: "Token | None" = None
    """The token that this request came with. Its limits hold wherever the user's rights are checked."""


class Token(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)
    used_at = models.DateTimeField(null=True)
    """When it was last used, to the minute."""
    campaign_ids = models.JSONField(null=True)
    """The only campaigns that it reaches, or None for all. No foreign keys, so that a deletion cannot widen it."""
    is_read_only = models.BooleanField(default=False, db_default=False)
    expires_at = models.DateTimeField(null=True)

    @property
    def is_expired(self) -> bool:
        return self.expires_at is not None and self.expires_at <= timezone.now()

    @property
    def is_limited(self) -> bool:
        return self.is_read_only or self.campaign_ids is not None


def free_name(wanted: str) -> str:
    """The name, with a number after it if an account has it."""
    names = (wanted if number == 1 else f"{wanted}-{number}" for number in count(1))
    return next(name for name in names if not User.objects.filter(username__iexact=name).exists())


def ensure_admin() -> tuple[User, str | None]:
    """The first admin and, if they were made just now with a generated password, that password."""
    if admin := User.objects.filter(is_superuser=True, is_service=False).order_by("pk").first():
        return admin, None
    given = os.environ.get("DJANGO_SUPERUSER_PASSWORD")
    password = given or secrets.token_urlsafe(12)
    # The provider's groups can take admin from the last admin, who keeps the name.
    name = free_name(os.environ.get("DJANGO_SUPERUSER_USERNAME") or "admin")
    admin = User.objects.create_superuser(name, password=password)
    return admin, None if given else password
