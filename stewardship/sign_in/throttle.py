"""Limits on guessing. django-axes counts the passwords tried on one name, and this the names tried with one password.

Neither counts by address alone, so nobody can shut out the others who share theirs.
"""

import secrets
from collections.abc import Mapping
from datetime import timedelta
from ipaddress import IPv6Address
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.crypto import salted_hmac

from stewardship.accounts.models import User
from stewardship.sign_in.models import Guess
from stewardship.sign_in.trail import log_cheap_failure, log_failure

NAMES_FOR_A_PASSWORD = 10
GUESSES_KEPT = timedelta(hours=1)
_BROWSER_COOKIE = "known_browser"
_BROWSER_KEPT = timedelta(days=365)


def is_sprayed(password: str) -> bool:
    """Whether the password has lately been wrong for so many names, from anywhere, that it is no longer checked."""
    recent = Guess.objects.filter(password=_password_digest(password), at__gt=timezone.now() - GUESSES_KEPT)
    return recent.count() >= NAMES_FOR_A_PASSWORD


def note_guess(name: str, password: str) -> None:
    Guess.objects.filter(at__lte=timezone.now() - GUESSES_KEPT).delete()
    Guess.objects.get_or_create(password=_password_digest(password), name=_digest(name))


def was_checked(request: HttpRequest) -> bool:
    """Whether a refused password was wrong. If the name was locked, django-axes has counted nothing."""
    return getattr(request, "axes_failures_since_start", None) is not None


def counted_name(request: HttpRequest, credentials: Mapping[str, Any] | None) -> str:
    """The name that django-axes stores. One that is no account's may be a password, and is hashed."""
    name = str((credentials or {}).get("username") or "")
    return name if User.objects.filter(username=name).exists() else f"unknown {_digest(name)[:8]}"


def counted_address(request: HttpRequest) -> str | None:
    """The address that django-axes counts by.

    A browser that has signed in under the name before has a made-up one, so its owner is not locked out by the wrong
    passwords of someone at the next desk.
    """
    own = None
    if _BROWSER_COOKIE in request.COOKIES:
        name = request.POST.get("username", "").strip()
        own = request.get_signed_cookie(_BROWSER_COOKIE, None, salt=name, max_age=_BROWSER_KEPT)
    return own or request.META.get("REMOTE_ADDR")


def remember_browser(response: HttpResponse, user: User) -> None:
    address = IPv6Address(b"\xfd" + secrets.token_bytes(15))
    flags: dict[str, Any] = {"secure": settings.SESSION_COOKIE_SECURE, "httponly": True, "samesite": "Lax"}
    response.set_signed_cookie(_BROWSER_COOKIE, str(address), salt=user.username, max_age=_BROWSER_KEPT, **flags)


def log_refusal(request: Any, name: str) -> None:
    """Log a password that was refused, by what django-axes has noted on the request."""
    user = User.objects.filter(username=name).first()
    if not was_checked(request):
        log_cheap_failure(request, user, "the name is locked at this address")
        return
    reason = "no such name" if user is None else "wrong password" if user.is_active else "the account is deactivated"
    log_failure(request, user, reason + ", and the name is now locked at this address" * request.axes_locked_out)


def _password_digest(password: str) -> str:
    """It may be someone's real password under a mistyped name, so too little is kept to confirm a guess at it."""
    return _digest(password)[:6]


def _digest(text: str) -> str:
    return salted_hmac("guess", text.encode(errors="replace"), algorithm="sha256").hexdigest()
