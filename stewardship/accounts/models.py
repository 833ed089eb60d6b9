"""Users and their API tokens, and the creation of the first admin."""

import os
import secrets
from itertools import count

from django.contrib.auth.models import AbstractUser
from django.db import models


class User(AbstractUser):
    """An account. A superuser is an admin, who creates campaigns and accounts, and owns every campaign."""


class Token(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)
    used_at = models.DateTimeField(null=True)
    """When it was last used, to the minute."""


def free_name(wanted: str) -> str:
    """The name, with a number after it if an account has it."""
    names = (wanted if number == 1 else f"{wanted}-{number}" for number in count(1))
    return next(name for name in names if not User.objects.filter(username__iexact=name).exists())


def ensure_admin() -> tuple[User, str | None]:
    """The first admin and, if they were made just now with a generated password, that password."""
    if admin := User.objects.filter(is_superuser=True).order_by("pk").first():
        return admin, None
    given = os.environ.get("DJANGO_SUPERUSER_PASSWORD")
    password = given or secrets.token_urlsafe(12)
    # The provider's groups can take admin from the last admin, who keeps the name.
    name = free_name(os.environ.get("DJANGO_SUPERUSER_USERNAME") or "admin")
    admin = User.objects.create_superuser(name, password=password)
    return admin, None if given else password
