"""The one way into a session, whoever has vouched for the person: a password, the provider or a link."""

from typing import Any

from allauth.account.authentication import get_authentication_records
from allauth.account.utils import perform_login
from allauth.mfa.stages import AuthenticateStage
from django.contrib import messages
from django.contrib.auth import logout
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _

from stewardship.accounts.models import User
from stewardship.sign_in.factors import KINDS, demand_factor
from stewardship.sign_in.sessions import WAY
from stewardship.sign_in.throttle import remember_browser
from stewardship.sign_in.trail import log_failure, log_sign_in
from stewardship.sign_in.ways import Way, may_sign_in, may_use_password


def admit(request: HttpRequest, user: User, way: Way, next_page: str | None = None) -> HttpResponse:
    """Begin a session, or first ask for the second factor, unless the account may not sign in this way."""
    if not (may_use_password(user) if way == Way.PASSWORD else may_sign_in(user)):
        log_failure(request, user, f"the account may not sign in with {way.label}")
        messages.error(request, _("That account cannot sign in this way. Ask an admin."))
        return redirect("sign-in")
    if request.user.is_authenticated:
        logout(request)
    next_page = next_page or reverse("campaigns")
    response: HttpResponse = perform_login(request, user, redirect_url=next_page, signal_kwargs={"way": way.value})
    return response


def welcome(request: HttpRequest, response: HttpResponse, user: User, way: Way) -> None:
    """What follows once the session has begun."""
    request.session[WAY] = way.value
    demand_factor(request, user)
    proofs = [KINDS[step["type"]] for step in get_authentication_records(request, user) if step["method"] == "mfa"]
    log_sign_in(request, user, " and ".join([way.label, *proofs[-1:]]))
    if way == Way.PASSWORD:
        remember_browser(response, user)


class SecondFactorStage(AuthenticateStage):  # type: ignore[misc]
    """The provider asks for its own factors, and whoever has the command line could remove ours."""

    def handle(self) -> Any:
        return super().handle() if self.login.signal_kwargs["way"] == Way.PASSWORD else (None, True)
