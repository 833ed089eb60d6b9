"""The program's own settings, for installations in which many people sign in."""

from stewardship.settings import *  # noqa: F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
