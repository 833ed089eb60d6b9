"""The pages for a user's own password and tokens, and for managing accounts."""

import secrets
from collections.abc import Iterator
from typing import Any, TypeVar

from axes.utils import reset
from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm, UserCreationForm
from django.db import transaction
from django.db.models import Q
from django.forms import BaseForm
from django.http import HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.formats import date_format
from django.utils.timezone import localtime
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from matching.core import InputError
from stewardship.accounts.access import Request, require_admin
from stewardship.accounts.models import Token, User
from stewardship.accounts.tokens import MOST_DAYS, Limits, make_service_account, make_token, new_secret
from stewardship.audit.log import log
from stewardship.audit.models import Event
from stewardship.campaigns.access import campaigns_of
from stewardship.campaigns.models import Campaign
from stewardship.review.assignments import release
from stewardship.sign_in.ways import is_tied, may_use_password

_ROLES = ("member", "admin")
_Form = TypeVar("_Form", bound=BaseForm)


class TokenForm(forms.Form):
    name = forms.CharField(label="What it is for", max_length=100, help_text="Such as: nightly load.")
    campaigns = forms.ModelMultipleChoiceField(
        Campaign.objects.none(),
        label="Only in these campaigns",
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="With none ticked, it works in all of the account's, also in later ones.",
    )
    is_read_only = forms.BooleanField(label="It can only read", required=False)
    days = forms.IntegerField(
        label="Days until it expires",
        required=False,
        min_value=1,
        max_value=MOST_DAYS,
        help_text="Left blank, it works until it is revoked.",
    )

    def __init__(self, request: Request, owner: User) -> None:
        super().__init__(request.POST if "name" in request.POST else None)
        self._request, self._owner, field = request, owner, dict[str, Any](self.fields)["campaigns"]
        field.queryset = campaigns_of(owner).order_by("name", "pk")
        if not field.queryset.exists():
            field.widget = forms.MultipleHiddenInput()

    def save(self) -> HttpResponse:
        """Make the token, and redirect to the page that shows its secret."""
        request, given, nonce = self._request, self.cleaned_data, secrets.token_urlsafe(16)
        limits = Limits([one.pk for one in given["campaigns"]], given["is_read_only"], given["days"])
        make_token(self._owner, given["name"], _seed(request, nonce), limits, request.user)
        return redirect(f"{request.path}?made={nonce}")

    def context(self) -> dict[str, Any]:
        """For `accounts/tokens.html`."""
        request, owner = self._request, self._owner
        secret = new_secret(owner, _seed(request, request.GET["made"])) if "made" in request.GET else None
        names = dict(campaigns_of(owner).values_list("pk", "name"))
        tokens = [(one, "; ".join(_reach(one, names))) for one in owner.tokens.order_by("pk")]
        return {"token_form": self, "secret": secret, "tokens": tokens}


def _reach(token: Token, names: dict[int, str]) -> Iterator[str]:
    if token.is_read_only:
        yield "only reads"
    if token.campaign_ids is not None:
        reached = [names[pk] for pk in token.campaign_ids if pk in names]
        yield f"only in {', '.join(reached)}" if reached else "in no campaign any more"
    if token.expires_at:
        yield f"until {date_format(localtime(token.expires_at), 'j M Y, H:i')}"


class ServiceAccountForm(forms.Form):
    service = forms.CharField(label="Name", max_length=150, help_text="For a program. It has tokens, and no password.")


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
    token_form = TokenForm(request, user)
    password_form = PasswordChangeForm(user, request.POST if "old_password" in request.POST else None)
    if password_form.is_valid():
        update_session_auth_hash(request, password_form.save())
        log(None, user, Event.ACCOUNT, "Changed their password")
        messages.success(request, "Your password is changed, and your other sessions are signed out.")
        return redirect("own-account")
    if token_form.is_valid():
        return token_form.save()
    context = {"password_form": _with_plain_help(password_form)} | token_form.context()
    context["token_days"] = settings.OIDC and is_tied(user) and settings.OIDC.token_days
    return render(request, "accounts/own_account.html", context)


def service_account(request: Request, user_id: int) -> HttpResponse:
    require_admin(request.user)
    account = get_object_or_404(User, pk=user_id, is_service=True)
    if (form := TokenForm(request, account)).is_valid():
        return form.save()
    return render(request, "accounts/service_account.html", {"account": account} | form.context())


@require_POST
@transaction.atomic
def revoke_token(request: Request, token_id: int) -> HttpResponse:
    managed = Q(user=request.user) | (Q(user__is_service=True) if request.user.is_superuser else Q())
    token = get_object_or_404(Token, managed, pk=token_id)
    token.delete()
    is_own = token.user == request.user
    log(None, request.user, Event.ACCOUNT, f"Revoked the token “{token.name}”{'' if is_own else f' of {token.user}'}")
    return redirect("own-account") if is_own else redirect("service-account", token.user_id)


def accounts(request: Request) -> HttpResponse:
    require_admin(request.user)
    service_form = ServiceAccountForm(request.POST if "service" in request.POST else None)
    if service_form.is_valid():
        try:
            made = make_service_account(service_form.cleaned_data["service"], request.user)
            messages.success(request, f"{made} is created. Give it a role on a campaign's Team page, and a token here.")
            return redirect("service-account", made.pk)
        except InputError as error:
            service_form.add_error("service", str(error))
    form = AccountForm(None if service_form.is_bound else request.POST or None)
    if settings.PASSWORDS and form.is_valid():
        with transaction.atomic():
            user = form.save()
            log(None, request.user, Event.ACCOUNT, f"Created {user}", after="admin" if user.is_superuser else "active")
        messages.success(request, f"{user} can now sign in. Add them to a campaign on its Team page.")
        return redirect("accounts")
    users = User.objects.order_by("-is_active", "username").select_related("identity")
    users = users.prefetch_related("memberships__campaign", "authenticator_set")
    context = {"form": _with_plain_help(form), "users": users, "passwords": settings.PASSWORDS}
    return render(request, "accounts/accounts.html", context | {"service_form": service_form})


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
    if user.is_service or (user.is_active and not may_use_password(user)):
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
