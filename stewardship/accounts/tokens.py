"""Tokens for the API. A token is long and random, so a fast hash keeps it as safe as a slow one would."""

import re
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from hashlib import sha256

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.crypto import constant_time_compare, salted_hmac
from django.utils.http import urlsafe_base64_encode

from matching.core import InputError
from stewardship.accounts.models import Token, User
from stewardship.audit.log import log
from stewardship.audit.models import Event

_SHOWN_FOR = timedelta(minutes=2)
MOST_DAYS = 3_650


@dataclass(frozen=True)
class Limits:
    """What a token has less than its user."""

    campaign_ids: Sequence[int] = ()
    """With none, it reaches all the user's campaigns, also later ones."""
    is_read_only: bool = False
    days: int | None = None

    def __str__(self) -> str:
        told = [f"campaign {pk}" for pk in self.campaign_ids] + ["read-only"] * self.is_read_only
        return ", ".join(told + ([f"expires after {self.days:,} day{'s' * (self.days != 1)}"] if self.days else []))


_UNLIMITED = Limits()


@transaction.atomic
def make_service_account(name: str, by: User | None) -> User:
    account = User(username=User.normalize_username(name), is_service=True)
    account.set_unusable_password()
    try:
        account.clean_fields()
    except ValidationError as error:
        raise InputError(" ".join(error.messages)) from None
    if User.objects.filter(username__iexact=account.username).exists():
        raise InputError(f"There is already an account named {account}.")
    account.save()
    log(None, by, Event.ACCOUNT, f"Created {account}", after="service account")
    return account


@transaction.atomic
def make_token(
    user: User, name: str, seed: str | None = None, limits: Limits = _UNLIMITED, by: User | None = None
) -> str:
    """Issue a token, and return the secret. It is logged under its owner's name, unless an admin made it."""
    whose = f" for {user}" if by and by != user else ""
    log(None, by or user, Event.ACCOUNT, f"Made the token “{name}”{whose}", after=limits)
    return issue_token(user, name, seed, limits)


def issue_token(user: User, name: str, seed: str | None = None, limits: Limits = _UNLIMITED) -> str:
    """Store a token's digest and return its secret. A `seed` must be as hard to guess as a secret."""
    secret = _secret(seed or secrets.token_urlsafe(32))
    user.tokens.create(
        name=name,
        digest=_digest(secret),
        campaign_ids=sorted(set(limits.campaign_ids)) or None,
        is_read_only=limits.is_read_only,
        expires_at=timezone.now() + timedelta(limits.days) if limits.days else None,
    )
    return secret


def new_secret(user: User, seed: str) -> str | None:
    """The secret of the token that has just been made from this seed, if there is one."""
    secret = _secret(seed)
    is_new = user.tokens.filter(digest=_digest(secret), created_at__gt=timezone.now() - _SHOWN_FOR).exists()
    return secret if is_new else None


def user_of(secret: str) -> User | None:
    """The active user whom a token's secret belongs to, with that `token`. It also records that it was used."""
    return _user_by(_digest(secret))


def reconciliation_key(secret: str, campaign_id: int) -> str | None:
    """What stands in for a token in addresses, which get stored and shared. It opens one campaign's reconciliation."""
    token = Token.objects.filter(digest=_digest(secret)).first()
    return _key(token, campaign_id) if token else None


def user_of_reconciliation_key(key: str, campaign_id: int) -> User | None:
    named = re.match(r"stwr_([0-9]{1,18})_", key)
    token = Token.objects.filter(pk=int(named[1])).first() if named else None
    return _user_by(token.digest) if token and constant_time_compare(key, _key(token, campaign_id)) else None


def _key(token: Token, campaign_id: int) -> str:
    signature = salted_hmac("reconciliation", f"{token.digest} {campaign_id}", algorithm="sha256")
    return f"stwr_{token.pk}_{urlsafe_base64_encode(signature.digest())}"


def _user_by(digest: str) -> User | None:
    tokens = Token.objects.filter(digest=digest, user__is_active=True)
    if settings.OIDC:
        # Only a sign-in shows that the provider still knows someone, and which groups they are in.
        vouched_since = timezone.now() - timedelta(settings.OIDC.token_days)
        tokens = tokens.filter(Q(user__identity=None) | Q(user__last_login__gte=vouched_since))
    token = tokens.select_related("user").first()
    if token is None or token.is_expired:
        return None
    if token.used_at is None or timezone.now() - token.used_at > timedelta(minutes=1):
        Token.objects.filter(pk=token.pk).update(used_at=timezone.now())
    token.user.token = token
    return token.user


def _secret(seed: str) -> str:
    return f"stw_{urlsafe_base64_encode(salted_hmac('token', seed, algorithm='sha256').digest())}"


def _digest(secret: str) -> str:
    return sha256(secret.encode()).hexdigest()
