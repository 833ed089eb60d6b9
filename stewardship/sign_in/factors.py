"""Second factors: requiring them, resetting them, and what follows when one is added or removed."""

from typing import Any

from allauth.mfa.models import Authenticator
from allauth.mfa.signals import authenticator_added, authenticator_removed, authenticator_reset
from django.contrib import messages
from django.db import transaction
from django.db.models import QuerySet
from django.dispatch import receiver
from django.http import HttpRequest
from django.utils.translation import gettext as _

from stewardship.accounts.access import Request
from stewardship.accounts.models import User
from stewardship.audit.log import log
from stewardship.audit.models import Event
from stewardship.sign_in.models import Policy
from stewardship.sign_in.sessions import OWES_FACTOR, WAY, end_sessions, end_sessions_of
from stewardship.sign_in.ways import Way

KINDS = {"totp": "an authenticator app", "webauthn": "a passkey", "recovery_codes": "a recovery code"}


def is_required() -> bool:
    return Policy.objects.filter(needs_second_factor=True).exists()


def has_factor(user: User) -> bool:
    return factors().filter(user=user).exists()


def factors() -> QuerySet[Any]:
    """Recovery codes only stand in for a factor, and are none themselves."""
    found: QuerySet[Any] = Authenticator.objects.exclude(type=Authenticator.Type.RECOVERY_CODES)
    return found


def demand_factor(request: HttpRequest, user: User) -> None:
    """Hold this session at the set-up of a second factor, if its user must have one and has none."""
    if request.session.get(WAY) == Way.PASSWORD and is_required() and not has_factor(user):
        request.session[OWES_FACTOR] = True


def set_required(request: Request, wanted: bool) -> None:
    """Those who lack a factor are signed out, as a session is checked against the policy only when it begins."""
    with transaction.atomic():
        if wanted == is_required():
            return
        Policy.objects.update_or_create(pk=1, defaults={"needs_second_factor": wanted})
        before, after = ("optional", "required") if wanted else ("required", "optional")
        log(None, request.user, Event.ACCOUNT, "Changed the rule on second factors", before=before, after=after)
    if wanted:
        equipped = set(factors().values_list("user", flat=True))
        end_sessions(lambda user_id, held: held.get(WAY) == Way.PASSWORD and user_id not in equipped, but=request)
        demand_factor(request, request.user)


def reset_factors(user: User, by: User | None) -> None:
    """Remove every factor and code, and end the sessions, one of which may be on the lost device."""
    with transaction.atomic():
        if Authenticator.objects.filter(user=user).delete()[0]:
            log(None, by, Event.ACCOUNT, f"Reset the second factor of {user}")
    end_sessions_of(user)


@receiver(authenticator_added)
def _added(request: HttpRequest, user: User, authenticator: Any, **more: object) -> None:
    if authenticator.type != Authenticator.Type.RECOVERY_CODES:
        log(None, user, Event.ACCOUNT, f"Added {KINDS[authenticator.type]}")
        end_sessions_of(user, but=request)
        request.session.pop(OWES_FACTOR, None)
        messages.success(request, _("Your second factor is set up, and your other sessions are signed out."))


@receiver(authenticator_removed)
def _removed(request: HttpRequest, user: User, authenticator: Any, **more: object) -> None:
    if authenticator.type != Authenticator.Type.RECOVERY_CODES:
        log(None, user, Event.ACCOUNT, f"Removed {KINDS[authenticator.type]}")
        end_sessions_of(user, but=request)
        demand_factor(request, user)
        messages.success(request, _("It is removed, and your other sessions are signed out."))


@receiver(authenticator_reset)
def _renewed(user: User, **more: object) -> None:
    log(None, user, Event.ACCOUNT, "Made new recovery codes")
