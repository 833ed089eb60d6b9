"""Users and their API tokens, and the creation of the first admin."""

import os
import secrets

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


def ensure_admin() -> tuple[User, str | None]:
    """The first admin and, if they were made just now with a generated password, that password."""
    if admin := User.objects.filter(is_superuser=True).order_by("pk").first():
        return admin, None
    given = os.environ.get("DJANGO_SUPERUSER_PASSWORD")
    password = given or secrets.token_urlsafe(12)
    admin = User.objects.create_superuser(os.environ.get("DJANGO_SUPERUSER_USERNAME") or "admin", password=password)
    return admin, None if given else password
