"""Asking for a link to reset a password, and the pages that links lead to.

Opening a link changes nothing, since mail filters open them too.
"""

from axes.utils import reset
from django import forms
from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import SetPasswordForm
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from stewardship.accounts.models import User
from stewardship.audit.log import log
from stewardship.audit.models import Event
from stewardship.sign_in.entry import admit
from stewardship.sign_in.links import COMMAND, INVITATION, RESET
from stewardship.sign_in.mail import offers_reset, send_reset_links
from stewardship.sign_in.trail import log_cheap_failure
from stewardship.sign_in.views.entrance import leave_to_connect
from stewardship.sign_in.ways import Way


class ForgottenForm(forms.Form):
    who = forms.CharField(label=gettext_lazy("Your username or e-mail address"), max_length=254)


@login_not_required
def forgot_password(request: HttpRequest) -> HttpResponse:
    is_offered = offers_reset(request)
    form = ForgottenForm(request.POST or None)
    if is_offered and form.is_valid():
        send_reset_links(request, form.cleaned_data["who"])
        return redirect(reverse("forgot-password", query={"sent": ""}))
    return render(request, "sign_in/forgot_password.html", {"form": form, "is_offered": is_offered})


@login_not_required
def reset_password(request: HttpRequest) -> HttpResponse:
    user = RESET.user_of(request.GET.get("key", ""))
    return _choose_password(request, user, is_invited=False) if user else _void(request)


@login_not_required
def invitation(request: HttpRequest) -> HttpResponse:
    if not (user := INVITATION.user_of(request.GET.get("key", ""))):
        return _void(request)
    if settings.OIDC and "connect" in request.POST:
        return leave_to_connect(request, invitation=request.GET["key"])
    return _choose_password(request, user, is_invited=True)


@login_not_required
def enter(request: HttpRequest) -> HttpResponse:
    if not (user := COMMAND.user_of(request.GET.get("key", ""))):
        return _void(request)
    if request.method == "POST":
        return admit(request, user, Way.COMMAND)
    return render(request, "sign_in/enter.html", {"account": user})


def _choose_password(request: HttpRequest, user: User, *, is_invited: bool) -> HttpResponse:
    form = SetPasswordForm(user, request.POST or None)
    if settings.PASSWORDS and form.is_valid():
        form.save(commit=False)
        with transaction.atomic():
            user.save(update_fields=["password"])
            reset(username=user.username)
            log(None, user, Event.ACCOUNT, "Accepted their invitation" if is_invited else "Reset their password")
        return admit(request, user, Way.PASSWORD)
    first, again = form.fields.values()
    first.label, first.help_text = _("New password"), _("At least 8 characters, and not a common one.")
    again.label, again.help_text = _("The same again"), ""
    offers = {"passwords": settings.PASSWORDS, "provider": is_invited and bool(settings.OIDC)}
    context = {"form": form, "account": user, "is_invited": is_invited, "offers": offers}
    return render(request, "sign_in/choose_password.html", context)


def _void(request: HttpRequest) -> HttpResponse:
    log_cheap_failure(request, None, "the link was used, out of date or made up")
    return render(request, "sign_in/void_link.html", status=410)
