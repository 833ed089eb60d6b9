"""The ways of signing in, and who may use each."""

from django.conf import settings
from django.db import models
from django.utils.translation import gettext as _

from stewardship.accounts.models import User
from stewardship.sign_in.environment import Provider


class Way(models.TextChoices):
    PASSWORD = "password", "a password"
    PROVIDER = "provider", "single sign-on"
    COMMAND = "command", "a link from the command line"


def the_provider() -> Provider:
    """For code that runs only once someone has come back from it."""
    assert settings.OIDC is not None
    return settings.OIDC


def is_tied(user: User) -> bool:
    """Whether the account belongs to someone at the provider that is now set up."""
    return settings.OIDC is not None and hasattr(user, "identity") and user.identity.issuer == settings.OIDC.issuer


def may_sign_in(user: User) -> bool:
    """Every way in asks this. A service account has only its tokens."""
    return user.is_active and not user.is_service


def may_use_password(user: User) -> bool:
    """A tied account may not, or it would outlast its owner's removal from the provider."""
    return settings.PASSWORDS and may_sign_in(user) and not is_tied(user)


def has_password(user: User) -> bool:
    return may_use_password(user) and user.has_usable_password()


def provider_name() -> str:
    return (settings.OIDC and settings.OIDC.name) or _("single sign-on")
