"""How someone signs in themselves: their second factors, their address, and connecting to the provider."""

from collections.abc import Callable
from functools import wraps
from ipaddress import ip_address
from typing import Any

from allauth.account.decorators import reauthentication_required
from django import forms
from django.conf import settings
from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.http.request import split_domain_port
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from stewardship.accounts.access import Request, require_admin
from stewardship.accounts.models import User
from stewardship.audit.log import log
from stewardship.audit.models import Event
from stewardship.sign_in.middleware import before_a_factor
from stewardship.sign_in.sessions import OWES_FACTOR
from stewardship.sign_in.views.entrance import leave_to_connect
from stewardship.sign_in.ways import has_password, is_tied

_View = Callable[..., HttpResponse]


class AddressForm(forms.Form):
    email = forms.EmailField(label=gettext_lazy("E-mail address"), required=False, max_length=254)

    def save(self, user: User, by: User) -> None:
        before, user.email = user.email, self.cleaned_data["email"]
        if before != user.email:
            with transaction.atomic():
                user.save(update_fields=["email"])
                log(None, by, Event.ACCOUNT, f"Changed the e-mail address of {user}", before=before, after=user.email)


def with_a_password(view: _View) -> _View:
    """Keep a page for accounts that sign in with a password."""

    @wraps(view)
    def guarded(request: Request, **arguments: Any) -> HttpResponse:
        return view(request, **arguments) if has_password(request.user) else redirect("mfa_index")

    return guarded


@before_a_factor
def own_sign_in(request: Request) -> HttpResponse:
    return _page(request, AddressForm(initial={"email": request.user.email}))


@require_POST
def own_address(request: Request) -> HttpResponse:
    """Nothing proves that an address is its giver's, so only an admin says where the server sends mail."""
    require_admin(request.user)
    response: HttpResponse = _save_address(request)
    return response


@reauthentication_required(enabled=lambda request: has_password(request.user))  # type: ignore[untyped-decorator]
def _save_address(request: Request) -> HttpResponse:
    """A link to reset the password goes there, so a stolen session alone must not change it."""
    form = AddressForm(request.POST)
    if not form.is_valid():
        return _page(request, form)
    form.save(request.user, request.user)
    messages.success(request, _("Your e-mail address is saved."))
    return redirect("mfa_index")


@require_POST
def connect(request: Request) -> HttpResponse:
    if not settings.OIDC or is_tied(request.user):
        return redirect("mfa_index")
    response: HttpResponse = reauthentication_required(leave_to_connect)(request, user=request.user.pk)
    return response


def _page(request: Request, address_form: AddressForm) -> HttpResponse:
    held = list(request.user.authenticator_set.order_by("pk"))  # type: ignore[attr-defined]
    codes = next((one.wrap() for one in held if one.type == "recovery_codes"), None)
    context = {
        "app": next((one for one in held if one.type == "totp"), None),
        "passkeys": [one for one in held if one.type == "webauthn"],
        "codes_left": len(codes.get_unused_codes()) if codes else None,
        "owes_factor": OWES_FACTOR in request.session,
        "takes_passkeys": _takes_passkeys(request),
        "has_provider": bool(settings.OIDC),
        "address_form": address_form,
    }
    return render(request, "sign_in/own.html", context)


def _takes_passkeys(request: Request) -> bool:
    """Browsers make passkeys only for a host name, and only over TLS or for localhost."""
    host = split_domain_port(request.get_host())[0]
    try:
        ip_address(host.strip("[]"))
    except ValueError:
        return request.is_secure() or host == "localhost"
    return False
