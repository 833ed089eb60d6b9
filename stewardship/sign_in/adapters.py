"""Where django-allauth, which speaks the protocols, asks what this program wants."""

import secrets
from base64 import b32encode, urlsafe_b64encode
from time import time
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.mfa.adapter import DefaultMFAAdapter
from cryptography.fernet import Fernet, InvalidToken
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from stewardship.accounts.models import User
from stewardship.sign_in.entry import welcome
from stewardship.sign_in.sessions import BEGAN
from stewardship.sign_in.throttle import log_refusal
from stewardship.sign_in.ways import Way

_TOO_MANY = gettext_lazy("There were too many wrong tries. Wait a quarter of an hour, or ask an admin.")


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    error_messages = DefaultAccountAdapter.error_messages | {
        "incorrect_password": gettext_lazy("That is not your password."),
        "too_many_login_attempts": _TOO_MANY,
        "rate_limited": _TOO_MANY,
    }

    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return False

    def get_login_stages(self) -> list[str]:
        return ["stewardship.sign_in.entry.SecondFactorStage"]

    def post_login(self, request: HttpRequest, user: User, **login: Any) -> HttpResponse:
        response: HttpResponse = super().post_login(request, user, **login)
        welcome(request, response, user, Way(login["signal_kwargs"]["way"]))
        return response

    def authentication_failed(self, request: HttpRequest, **credentials: str) -> None:
        log_refusal(request, credentials["username"])

    def is_reauthentication_required(self, **context: Any) -> bool:
        """Someone who has only just signed in is not asked for their password again."""
        return bool(time() - self.request.session.get(BEGAN, 0) > settings.ACCOUNT_REAUTHENTICATION_TIMEOUT)

    def add_message(self, *arguments: Any, **more: Any) -> None:
        """The pages say what happened in their own words."""


class FactorAdapter(DefaultMFAAdapter):  # type: ignore[misc]
    error_messages = DefaultMFAAdapter.error_messages | {
        "incorrect_code": gettext_lazy("That was not accepted. A code works only once, so try the next."),
    }

    def get_totp_label(self, user: User) -> str:
        return user.username

    def get_public_key_credential_rp_entity(self) -> dict[str, str]:
        return {**super().get_public_key_credential_rp_entity(), "name": settings.MFA_TOTP_ISSUER}

    def generate_authenticator_name(self, user: User, type: str) -> str:
        return _("Passkey")

    def encrypt(self, text: str) -> str:
        """So that a copy of the database alone makes no codes."""
        return _cipher().encrypt(text.encode()).decode()

    def decrypt(self, encrypted_text: str) -> str:
        try:
            return _cipher().decrypt(encrypted_text).decode()
        except InvalidToken:
            # The secret key is another now. No code fits this, until an admin resets the factor.
            return b32encode(secrets.token_bytes(20)).decode()


def _cipher() -> Fernet:
    return Fernet(urlsafe_b64encode(salted_hmac("sign-in", "factors", algorithm="sha256").digest()))
