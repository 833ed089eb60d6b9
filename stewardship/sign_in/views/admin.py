"""The admins' pages: the rule on second factors, what groups give, invitations, and how one account signs in."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from stewardship.accounts.access import Request, require_admin
from stewardship.accounts.models import User
from stewardship.audit.log import log
from stewardship.audit.models import Event
from stewardship.campaigns.models import Campaign, Role
from stewardship.sign_in import factors, mail
from stewardship.sign_in.groups import group_roles, set_group_role
from stewardship.sign_in.identities import untie
from stewardship.sign_in.links import INVITATION
from stewardship.sign_in.provider import PROVIDER_ID
from stewardship.sign_in.views.own import AddressForm
from stewardship.sign_in.ways import has_password


class GroupRoleForm(forms.Form):
    group = forms.CharField(max_length=255, help_text="Exactly as the provider names it, which may be by an id.")
    campaign = forms.ModelChoiceField(Campaign.objects.filter(deletion=None).order_by("name", "pk"), empty_label=None)
    role = forms.ChoiceField(choices=Role.choices[::-1], initial=Role.STEWARD)


class InvitationForm(forms.Form):
    username = forms.CharField(label="User name", max_length=150, validators=[User.username_validator])
    email = forms.EmailField(
        label="E-mail address",
        required=False,
        max_length=254,
        help_text="Without one, or without a mail server, you get the link to pass on.",
    )
    is_superuser = forms.BooleanField(
        label="Admin", required=False, help_text="Creates accounts, and owns every campaign."
    )

    def clean_username(self) -> str:
        name: str = User.normalize_username(self.cleaned_data["username"])
        if User.objects.filter(username__iexact=name).exists():
            raise forms.ValidationError(f"There is already an account named {name}.")
        return name


def sign_in_rules(request: Request) -> HttpResponse:
    require_admin(request.user)
    if (wanted := request.POST.get("second_factor")) in ("required", "optional"):
        factors.set_required(request, wanted == "required")
        messages.success(request, f"A second factor is now {wanted}.")
        return redirect("sign-in-rules")
    if "remove" in request.POST:
        for one in group_roles():
            if str(one.pk) == request.POST["remove"]:
                set_group_role(one.campaign, one.group, "", request.user)
        return redirect("sign-in-rules")
    form = GroupRoleForm(request.POST or None)
    if form.is_valid():
        set_group_role(**form.cleaned_data, by=request.user)
        messages.success(request, "Saved. The group's members have that role from their next sign-in.")
        return redirect("sign-in-rules")
    without_factor = User.objects.exclude(pk__in=factors.factors().values("user")).select_related("identity")
    callback = reverse("openid_connect_callback", kwargs={"provider_id": PROVIDER_ID})
    context: dict[str, Any] = {
        "form": form,
        "is_required": factors.is_required(),
        "lacking": sum(map(has_password, without_factor)),
        "passwords": settings.PASSWORDS,
        "idle_minutes": settings.IDLE_SECONDS // 60,
        "session_hours": settings.SESSION_COOKIE_AGE // 3600,
        "provider": settings.OIDC,
        "admin_groups": sorted(settings.OIDC.admin_groups) if settings.OIDC else [],
        "callback": request.build_absolute_uri(callback),
        "group_roles": group_roles().select_related("campaign").order_by("group", "campaign__name", "pk"),
    }
    return render(request, "sign_in/rules.html", context)


def invite(request: Request) -> HttpResponse:
    require_admin(request.user)
    form = InvitationForm(request.POST or None)
    if not form.is_valid():
        return render(request, "sign_in/invite.html", {"form": form})
    with transaction.atomic():
        user = User.objects.create_user(**form.cleaned_data)
        log(None, request.user, Event.ACCOUNT, f"Created {user}", after="admin" if user.is_superuser else "active")
    _invite(request, user)
    return redirect("accounts")


def account_sign_in(request: Request, user_id: int) -> HttpResponse:
    require_admin(request.user)
    user = get_object_or_404(User.objects.exclude(pk=request.user.pk), pk=user_id)
    form = AddressForm(request.POST if "email" in request.POST else None, initial={"email": user.email})
    if form.is_valid():
        form.save(user, request.user)
        messages.success(request, "Saved.")
    elif "invite" in request.POST and INVITATION.is_for(user):
        _invite(request, user)
    elif "reset" in request.POST:
        factors.reset_factors(user, request.user)
        messages.success(request, f"{user} has no second factor now, and is signed out.")
    elif "disconnect" in request.POST:
        untie(user, request.user)
        messages.success(request, f"{user} is disconnected, and signed out. Invite them to let them in again.")
    else:
        context = {"has_factor": factors.has_factor(user), "may_be_invited": INVITATION.is_for(user)}
        return render(request, "sign_in/account.html", context | {"account": user, "form": form})
    return redirect("account-sign-in", user.pk)


def _invite(request: Request, user: User) -> None:
    if address := mail.invite(request, user):
        why = "The mail server did not take the invitation. " * bool(settings.EMAIL_HOST and user.email)
        messages.success(request, f"{why}Give {user} this link, which works once, within seven days: {address}")
    else:
        messages.success(request, f"An invitation is on its way to {user.email}.")
