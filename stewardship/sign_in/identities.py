"""From what the provider says of a person to their account. Only the subject leads there, never a name or address."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from allauth.mfa.models import Authenticator
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db import IntegrityError, transaction
from django.db.models import Q
from django.utils.translation import gettext as _

from stewardship.accounts.models import User, free_name
from stewardship.audit.log import log
from stewardship.audit.models import Event
from stewardship.sign_in.groups import drop_grants, gives_an_account
from stewardship.sign_in.models import Identity
from stewardship.sign_in.sessions import end_sessions_of
from stewardship.sign_in.ways import is_tied, may_sign_in, the_provider

_NAME_LENGTH = 140
"""It leaves room for a number that tells namesakes apart."""


class Refusal(Exception):
    def __init__(self, reason: str, message: str) -> None:
        """The reason is for the log, and the message for the person."""
        self.reason, self.message = reason, message


@dataclass(frozen=True)
class Person:
    subject: str
    name: str
    email: str
    groups: list[str]


def person_of(answers: Mapping[str, Any]) -> Person:
    """Read the ID token, which django-allauth has checked, and what the provider says of its subject."""
    token, details = answers.get("id_token") or {}, answers.get("userinfo") or {}
    subject = token.get("sub")
    if not isinstance(subject, str) or not subject.isprintable() or subject != details.get("sub"):
        raise Refusal("the provider named no subject, or two", _("The provider's answer could not be used."))
    claims = token | details
    groups = _claim(claims, the_provider().groups_claim)
    if groups is None and the_provider().groups_claim in (claims.get("_claim_names") or ()):
        message = _("You are in more groups than the provider will list. Ask an admin.")
        raise Refusal(f"the provider left out the groups of the subject {subject}, as too many", message)
    listed = groups if isinstance(groups, list | dict) else [groups]
    names = sorted({str(one) for one in listed if isinstance(one, str | int) and "\0" not in str(one)})
    given = (claims.get("preferred_username"), claims.get("email"), claims.get("name"), "user")
    name = next(usable for one in given if (usable := re.sub(r"[^\w.@+-]+", "-", str(one or "")).strip("-")))
    return Person(subject, User.normalize_username(name)[:_NAME_LENGTH], _address(claims), names)


def account_of(person: Person) -> User:
    """The account that is tied to the person. One is made for a newcomer whose groups give them anything."""
    if identity := Identity.objects.filter(**_key(person)).first():
        Identity.objects.filter(pk=identity.pk).update(groups=person.groups)
        if person.email:
            User.objects.filter(pk=identity.user_id).update(email=person.email)
        return User.objects.get(pk=identity.user_id)
    if not gives_an_account(person.groups):
        message = _("None of your groups has access to Stewardship. Ask an admin.")
        raise Refusal(f"none of the {len(person.groups)} groups of the subject {person.subject} has access", message)
    if namesake := _untied_namesake(person):
        # It may be theirs, and a second account would part them from their work. It may as well be another's.
        message = _(
            "An account here has your name or e-mail address. If it is yours, sign in to it and connect it under "
            "“Your account”. Otherwise, ask an admin for an invitation."
        )
        raise Refusal(f"the subject {person.subject} has the name or address of {namesake}", message)
    try:
        with transaction.atomic():
            user = User.objects.create_user(free_name(person.name), person.email)
            Identity.objects.create(user=user, groups=person.groups, **_key(person))
            log(None, None, Event.ACCOUNT, f"Created {user}, by single sign-on", after=f"subject {person.subject}")
    except IntegrityError:
        raise Refusal("two sign-ins made one account at once", _("That did not work. Try it again.")) from None
    return user


def tie(user: User, person: Person) -> None:
    """Hand an account over to the provider, once its owner has shown that both are theirs."""
    try:
        with transaction.atomic():
            Identity.objects.filter(user=user).exclude(issuer=the_provider().issuer).delete()
            Identity.objects.create(user=user, groups=person.groups, **_key(person))
            user.set_unusable_password()
            user.save(update_fields=["password"])
            Authenticator.objects.filter(user=user).delete()
            log(None, user, Event.ACCOUNT, "Connected single sign-on", after=f"subject {person.subject}")
    except IntegrityError:
        message = _("That sign-in is already connected to an account here. Ask an admin.")
        raise Refusal(f"the subject {person.subject} or {user} is already connected", message) from None


def untie(user: User, by: User) -> None:
    """Part an account from the provider, and from the roles that its groups gave."""
    with transaction.atomic():
        if not Identity.objects.filter(user=user).delete()[0]:
            return
        log(None, by, Event.ACCOUNT, f"Disconnected {user} from single sign-on")
    drop_grants(user)
    end_sessions_of(user)


def _key(person: Person) -> dict[str, str]:
    return {"issuer": the_provider().issuer, "subject": person.subject}


def _claim(claims: Any, name: str) -> Any:
    """A claim by its name, which may have dots in it, or else by its path, such as `realm_access.roles`."""
    if not isinstance(claims, dict):
        return None
    first, _dot, rest = name.partition(".")
    return claims[name] if name in claims else _claim(claims.get(first), rest)


def _address(claims: Mapping[str, Any]) -> str:
    address = str(claims.get("email"))
    try:
        validate_email(address)
    except ValidationError:
        return ""
    return address if len(address) <= 254 and claims.get("email_verified") not in (False, "false") else ""


def _untied_namesake(person: Person) -> User | None:
    alike = Q(username__iexact=person.name) | (Q(email__iexact=person.email) if person.email else Q())
    return next(
        (one for one in User.objects.filter(alike).order_by("pk") if may_sign_in(one) and not is_tied(one)), None
    )
