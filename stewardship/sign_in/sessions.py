"""When a session began and was last used, and ending sessions."""

from collections.abc import Callable
from contextlib import suppress
from time import time
from typing import Any

from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.contrib.auth.signals import user_logged_in
from django.contrib.sessions.backends.base import UpdateError
from django.contrib.sessions.models import Session
from django.db import DatabaseError
from django.dispatch import receiver
from django.http import HttpRequest
from django.utils import timezone

from stewardship.accounts.models import User
from stewardship.sign_in.ways import Way
from stewardship.storage.rows import write_batches

BEGAN, USED, WAY = "began_at", "used_at", "way"
OWES_FACTOR = "owes_factor"
"""Set while a session may do nothing but set up a second factor."""
_NOTED_EVERY = 60
"""Seconds. Noting each use would add a write to each answer."""


@receiver(user_logged_in)
def _begin(request: HttpRequest, **_: object) -> None:
    request.session[BEGAN] = request.session[USED] = time()


def is_over(request: HttpRequest) -> bool:
    session, now = request.session, time()
    return bool(
        now - session.get(USED, 0) > settings.IDLE_SECONDS
        or now - session.get(BEGAN, 0) > settings.SESSION_COOKIE_AGE
        or (session.get(WAY) == Way.PASSWORD and not settings.PASSWORDS)
    )


def note_use(request: HttpRequest) -> None:
    """What a script fetches is not use, since pages poll with nobody there. What it posts is."""
    if request.method != "POST" and "HX-Request" in request.headers:
        return
    if time() - request.session[USED] >= _NOTED_EVERY:
        request.session[USED] = time()
        # Now and not after the view, when it could overwrite what a quicker request has stored meanwhile.
        # A page can still be read while the database takes no writes.
        with suppress(UpdateError, DatabaseError):
            request.session.save()
        request.session.modified = False


def end_sessions(condition: Callable[[int, dict[str, Any]], bool], *, but: HttpRequest | None = None) -> None:
    """End the sessions for whose user's id and contents the condition holds."""
    live = Session.objects.filter(expire_date__gt=timezone.now()).exclude(pk=but.session.session_key if but else "")
    contents = {session.pk: session.get_decoded() for session in live}
    ended = [key for key, held in contents.items() if SESSION_KEY in held and condition(int(held[SESSION_KEY]), held)]
    for keys in write_batches(ended):
        Session.objects.filter(pk__in=keys).delete()


def end_sessions_of(user: User, *, but: HttpRequest | None = None) -> None:
    end_sessions(lambda user_id, _: user_id == user.pk, but=but)
