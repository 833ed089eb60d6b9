"""Someone's own password and tokens."""

import secrets

from django import forms
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.forms import PasswordChangeForm
from django.db import transaction
from django.http import HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from stewardship.accounts.passwords import plainly
from stewardship.accounts.requests import Request
from stewardship.accounts.tokens import new_secret
from stewardship.audit.log import log
from stewardship.audit.models import Event
from stewardship.team.tokens import make_token


class TokenForm(forms.Form):
    name = forms.CharField(label="What it is for", max_length=100, help_text="Such as: nightly load.")


@never_cache
@transaction.atomic
def own_account(request: Request) -> HttpResponse:
    user = request.user
    token_form = TokenForm(request.POST if "name" in request.POST else None)
    password_form = PasswordChangeForm(user, request.POST if "old_password" in request.POST else None)
    if password_form.is_valid():
        update_session_auth_hash(request, password_form.save())
        log(None, user, Event.ACCOUNT, "Changed their password")
        messages.success(request, "Your password is changed, and your other sessions are signed out.")
        return redirect("own-account")
    if token_form.is_valid():
        nonce = secrets.token_urlsafe(16)
        make_token(user, token_form.cleaned_data["name"], _seed(request, nonce))
        return redirect(reverse("own-account", query={"made": nonce}))
    secret = new_secret(user, _seed(request, request.GET["made"])) if "made" in request.GET else None
    context = {"password_form": plainly(password_form), "token_form": token_form, "secret": secret}
    return render(request, "team/own_account.html", context | {"tokens": user.tokens.order_by("pk")})


def _seed(request: Request, nonce: str) -> str:
    """Lets the page after the redirect work the secret out again. Only this browser holds its CSRF cookie."""
    get_token(request)
    return f"{nonce} {request.META['CSRF_COOKIE']}"


@require_POST
@transaction.atomic
def revoke_token(request: Request, token_id: int) -> HttpResponse:
    token = get_object_or_404(request.user.tokens, pk=token_id)
    token.delete()
    log(None, request.user, Event.ACCOUNT, f"Revoked the token “{token.name}”")
    return redirect("own-account")
