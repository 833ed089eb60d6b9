"""The round trip to the OpenID Connect provider. django-allauth makes it, and this says what comes of it."""

import logging
from typing import Any

from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter, get_adapter
from allauth.socialaccount.models import SocialApp
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from stewardship.accounts.models import User
from stewardship.sign_in import links
from stewardship.sign_in.entry import admit
from stewardship.sign_in.groups import follow_groups
from stewardship.sign_in.identities import Refusal, account_of, person_of, tie
from stewardship.sign_in.trail import log_cheap_failure, log_failure
from stewardship.sign_in.ways import Way, may_sign_in, provider_name

PROVIDER_ID = "provider"
FAULTS = (OSError, KeyError, TypeError, ValueError)
"""What comes of a provider that cannot be reached, or whose address leads to something else."""
logger = logging.getLogger(__name__)


def leave(request: HttpRequest, next_page: str | None = None, **to_tie: int | str) -> str:
    """The provider's address to send the browser to. `to_tie` is the `user` or `invitation` that is to be connected."""
    provider = get_adapter().get_provider(request, PROVIDER_ID)
    return str(provider.redirect(request, "login", next_page, data=to_tie)["Location"])


def failed(request: HttpRequest, error: Exception | None) -> HttpResponse:
    if error:
        # Not its words, which may quote the provider's answer.
        kinds = [type(one).__name__ for one in (error, error.__cause__) if one]
        logger.warning("Single sign-on failed: %s", " from ".join(kinds))
    reason = f"the provider's answer could not be used ({type(error).__name__})" if error else None
    log_cheap_failure(request, None, reason or "single sign-on was refused, cancelled or out of date")
    text = _("Signing in with %(provider)s did not work. Try it again, and tell an admin if that lasts.")
    messages.error(request, text % {"provider": provider_name()})
    return redirect("sign-in")


class ProviderAdapter(DefaultSocialAccountAdapter):  # type: ignore[misc]
    def list_apps(self, request: HttpRequest, provider: str | None = None, client_id: str | None = None) -> list[Any]:
        if not (given := settings.OIDC):
            return []
        options = {"server_url": given.issuer, "scope": given.scopes, "oauth_pkce_enabled": True}
        client = {"client_id": given.client_id, "secret": given.client_secret}
        return [SocialApp(provider="openid_connect", provider_id=PROVIDER_ID, settings=options, **client)]

    def populate_user(self, request: HttpRequest, sociallogin: Any, data: Any) -> Any:
        return sociallogin.user

    def pre_social_login(self, request: HttpRequest, sociallogin: Any) -> None:
        """Take over here, so that none of allauth's ways of signing up or of finding an account is ever reached."""
        try:
            response = _arrive(request, sociallogin.account.extra_data, sociallogin.state)
        except Refusal as refusal:
            log_failure(request, None, refusal.reason)
            messages.error(request, refusal.message)
            response = redirect("sign-in")
        raise ImmediateHttpResponse(response)

    def on_authentication_error(self, request: HttpRequest, provider: Any, **fault: Any) -> None:
        raise ImmediateHttpResponse(failed(request, fault.get("exception")))


def _arrive(request: HttpRequest, answers: dict[str, Any], state: dict[str, Any]) -> HttpResponse:
    person = person_of(answers)
    if state["data"]:
        tie(_account_to_tie(request, state["data"]), person)
    user = account_of(person)
    if may_sign_in(user):
        follow_groups(user, person.groups)
    return admit(request, user, Way.PROVIDER, state.get("next"))


def _account_to_tie(request: HttpRequest, to_tie: dict[str, Any]) -> User:
    """Whatever allowed it when the browser left must still hold."""
    if "invitation" in to_tie:
        user = links.INVITATION.user_of(to_tie["invitation"])
    else:
        user = User.objects.filter(pk=to_tie["user"]).first() if request.user.pk == to_tie["user"] else None
    if user is None:
        raise Refusal("the invitation or session to connect had ended", _("That took too long. Start again."))
    return user
