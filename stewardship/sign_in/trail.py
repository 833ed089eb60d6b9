"""What the log keeps of signing in. People type passwords as names, so only an account's name is ever written."""

from django.core.cache import cache
from django.http import HttpRequest
from django.utils.crypto import salted_hmac

from stewardship.accounts.models import User
from stewardship.audit.log import log
from stewardship.audit.models import Event


def log_sign_in(request: HttpRequest, user: User, how: str) -> None:
    log(None, user, Event.SIGN_IN, f"Signed in with {how}", after=_origin(request))


def log_sign_out(request: HttpRequest, user: User) -> None:
    log(None, user, Event.SIGN_IN, "Signed out", after=_origin(request))


def log_failure(request: HttpRequest, user: User | None, reason: str) -> None:
    what = f"Refused {user}: {reason}" if user else f"Refused someone: {reason}"
    log(None, None, Event.SIGN_IN_FAILURE, what, after=_origin(request))


def log_cheap_failure(request: HttpRequest, user: User | None, reason: str) -> None:
    """Log once a minute what a stranger can cause at no cost, so that they cannot fill the disk with it."""
    key = salted_hmac("failure", f"{_origin(request)} {user} {reason}", algorithm="sha256").hexdigest()
    if cache.add(f"logged:{key}", True, 60):
        log_failure(request, user, reason)


def _origin(request: HttpRequest) -> str:
    return f"from {request.META.get('REMOTE_ADDR', 'an unknown address')}"
