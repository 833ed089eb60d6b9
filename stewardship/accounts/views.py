"""The pages for a user's own password and tokens, and for managing accounts."""

import secrets
from typing import TypeVar

from axes.utils import reset
from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm, UserCreationForm
from django.db import transaction
from django.forms import BaseForm
from django.http import HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from stewardship.accounts.access import Request, require_admin
from stewardship.accounts.models import User
from stewardship.accounts.tokens import make_token, new_secret
from stewardship.audit.log import log
from stewardship.audit.models import Event
from stewardship.review.assignments import release
from stewardship.sign_in.ways import may_use_password

_ROLES = ("member", "admin")
_Form = TypeVar("_Form", bound=BaseForm)


class TokenForm(forms.Form):
    name = forms.CharField(label="What it is for", max_length=100, help_text="Such as: nightly load.")


class AccountForm(UserCreationForm):  # type: ignore[type-arg]
    is_superuser = forms.BooleanField(
        label="Admin", required=False, help_text="Creates accounts, and owns every campaign."
    )

    class Meta:
        model = User
        fields = ("username", "is_superuser")
        labels = {"username": "User name"}
        help_texts = {"username": ""}

    field_order = ("username", "password1", "password2", "is_superuser")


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
    context = {"password_form": _with_plain_help(password_form), "token_form": token_form, "secret": secret}
    return render(request, "accounts/own_account.html", context | {"tokens": user.tokens.order_by("pk")})


@require_POST
@transaction.atomic
def revoke_token(request: Request, token_id: int) -> HttpResponse:
    token = get_object_or_404(request.user.tokens, pk=token_id)
    token.delete()
    log(None, request.user, Event.ACCOUNT, f"Revoked the token “{token.name}”")
    return redirect("own-account")


def accounts(request: Request) -> HttpResponse:
    require_admin(request.user)
    form = AccountForm(request.POST or None)
    if settings.PASSWORDS and form.is_valid():
        with transaction.atomic():
            user = form.save()
            log(None, request.user, Event.ACCOUNT, f"Created {user}", after="admin" if user.is_superuser else "active")
        messages.success(request, f"{user} can now sign in. Add them to a campaign on its Team page.")
        return redirect("accounts")
    users = User.objects.order_by("-is_active", "username").select_related("identity")
    users = users.prefetch_related("memberships__campaign", "authenticator_set")
    context = {"form": _with_plain_help(form), "users": users, "passwords": settings.PASSWORDS}
    return render(request, "accounts/accounts.html", context)


def account(request: Request, user_id: int) -> HttpResponse:
    require_admin(request.user)
    user = get_object_or_404(User.objects.exclude(pk=request.user.pk), pk=user_id)
    if (wanted := request.POST.get("state")) in ("active", "deactivated"):
        before, user.is_active = "active" if user.is_active else "deactivated", wanted == "active"
        _save_change(user, "is_active", request.user, before, wanted)
        messages.success(request, f"{user} is {wanted}.")
        return redirect("accounts")
    if (wanted := request.POST.get("role")) in _ROLES:
        before, user.is_superuser = _ROLES[user.is_superuser], wanted == "admin"
        _save_change(user, "is_superuser", request.user, before, wanted)
        messages.success(request, f"{user} is {'an admin' if user.is_superuser else 'no admin'} now.")
        return redirect("accounts")
    if user.is_active and not may_use_password(user):
        messages.error(request, f"{user} does not sign in with a password.")
        return redirect("accounts")
    form = SetPasswordForm(user, request.POST or None)
    if not form.is_valid():
        return render(request, "accounts/account.html", {"form": _with_plain_help(form), "account": user})
    with transaction.atomic():
        form.save(commit=False).save(update_fields=["password"])
        reset(username=user.username)
        log(None, request.user, Event.ACCOUNT, f"Set the password of {user}")
    messages.success(request, f"{user} has the new password.")
    return redirect("accounts")


def _seed(request: Request, nonce: str) -> str:
    """The seed of a new token, from which the page after the redirect derives the secret again.

    Only this browser holds the CSRF cookie, so nobody else who sees the address can do the same.
    """
    get_token(request)
    return f"{nonce} {request.META['CSRF_COOKIE']}"


def _save_change(user: User, field: str, by: User, before: str, after: str) -> None:
    with transaction.atomic():
        user.save(update_fields=[field])
        log(None, by, Event.ACCOUNT, f"Changed {user}", before=before, after=after)
    release(user)


def _with_plain_help(form: _Form) -> _Form:
    """Drop a password form's autofocus and replace its help, which Django writes in markup, with plain text."""
    for name, field in form.fields.items():
        field.widget.attrs.pop("autofocus", None)
        if name.endswith(("password1", "password2")):
            field.help_text = "At least 8 characters, and not a common one." if name.endswith("1") else ""
    return form
