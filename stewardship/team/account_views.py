"""An admin's page of accounts."""

from axes.utils import reset
from django import forms
from django.contrib import messages
from django.contrib.auth.forms import SetPasswordForm, UserCreationForm
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from stewardship.accounts.models import User
from stewardship.accounts.passwords import plainly
from stewardship.accounts.requests import Request, require_admin
from stewardship.audit.log import log
from stewardship.audit.models import Event
from stewardship.team.managing import release

_ROLES = ("member", "admin")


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


def accounts(request: Request) -> HttpResponse:
    require_admin(request.user)
    form = AccountForm(request.POST or None)
    if form.is_valid():
        with transaction.atomic():
            user = form.save()
            log(None, request.user, Event.ACCOUNT, f"Created {user}", after="admin" if user.is_superuser else "active")
        messages.success(request, f"{user} can now sign in. Add them to a campaign on its Team page.")
        return redirect("accounts")
    users = User.objects.order_by("-is_active", "username").prefetch_related("memberships__campaign")
    return render(request, "team/accounts.html", {"form": plainly(form), "users": users})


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
    form = SetPasswordForm(user, request.POST or None)
    if not form.is_valid():
        return render(request, "team/account.html", {"form": plainly(form), "account": user})
    with transaction.atomic():
        form.save(commit=False).save(update_fields=["password"])
        reset(username=user.username)
        log(None, request.user, Event.ACCOUNT, f"Set the password of {user}")
    messages.success(request, f"{user} has the new password.")
    return redirect("accounts")


def _save_change(user: User, field: str, by: User, before: str, after: str) -> None:
    with transaction.atomic():
        user.save(update_fields=[field])
        log(None, by, Event.ACCOUNT, f"Changed {user}", before=before, after=after)
    release(user)
