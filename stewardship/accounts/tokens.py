"""Personal tokens for the API. A token is long and random, so a fast hash keeps it as safe as a slow one would."""

import re
import secrets
from datetime import timedelta
from hashlib import sha256

from django.db import transaction
from django.utils import timezone
from django.utils.crypto import constant_time_compare, salted_hmac
from django.utils.http import urlsafe_base64_encode

from stewardship.accounts.models import Token, User
from stewardship.audit.log import log
from stewardship.audit.models import Event

_SHOWN_FOR = timedelta(minutes=2)


@transaction.atomic
def make_token(user: User, name: str, seed: str | None = None) -> str:
    """Issue a token, log that under its owner's name, and return the secret."""
    log(None, user, Event.ACCOUNT, f"Made the token “{name}”")
    return issue_token(user, name, seed)


def issue_token(user: User, name: str, seed: str | None = None) -> str:
    """Store a token's digest and return its secret. A `seed` must be as hard to guess as a secret."""
    secret = _secret(seed or secrets.token_urlsafe(32))
    user.tokens.create(name=name, digest=_digest(secret))
    return secret


def new_secret(user: User, seed: str) -> str | None:
    """The secret of the token that has just been made from this seed, if there is one."""
    secret = _secret(seed)
    is_new = user.tokens.filter(digest=_digest(secret), created_at__gt=timezone.now() - _SHOWN_FOR).exists()
    return secret if is_new else None


def user_of(secret: str) -> User | None:
    """The active user whom a token's secret belongs to, if any. It also records that the token was used."""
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
    token = Token.objects.filter(digest=digest, user__is_active=True).select_related("user").first()
    if token and (token.used_at is None or timezone.now() - token.used_at > timedelta(minutes=1)):
        Token.objects.filter(pk=token.pk).update(used_at=timezone.now())
    return token.user if token else None


def _secret(seed: str) -> str:
    return f"stw_{urlsafe_base64_encode(salted_hmac('token', seed, algorithm='sha256').digest())}"


def _digest(secret: str) -> str:
    return sha256(secret.encode()).hexdigest()
