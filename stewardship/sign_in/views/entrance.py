"""Signing in with a password or through the provider, and signing out."""

from typing import Any

from allauth.mfa.base.views import AuthenticateView
from allauth.socialaccount.providers.openid_connect.views import callback
from django import forms
from django.conf import settings
from django.contrib.auth import logout
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.views import LoginView
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_GET, require_POST
from django_htmx.http import HttpResponseClientRefresh

from stewardship.accounts.access import Request
from stewardship.accounts.models import User
from stewardship.sign_in import provider, throttle
from stewardship.sign_in.entry import admit
from stewardship.sign_in.mail import offers_reset
from stewardship.sign_in.middleware import before_a_factor
from stewardship.sign_in.trail import log_cheap_failure, log_failure, log_sign_out
from stewardship.sign_in.ways import Way


class SignInForm(AuthenticationForm):
    error_messages = {
        **AuthenticationForm.error_messages,
        "invalid_login": gettext_lazy("The name or the password is wrong. Capital letters count in both."),
    }
    request: HttpRequest

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.fields["username"].label, self.fields["password"].label = _("Username"), _("Password")

    def clean(self) -> dict[str, Any]:
        if not settings.PASSWORDS:
            log_cheap_failure(self.request, None, "passwords are turned off")
            raise forms.ValidationError(_("Passwords are turned off here."))
        name, password = self.cleaned_data.get("username"), self.cleaned_data.get("password")
        if not (name and password):
            return self.cleaned_data
        if throttle.is_sprayed(password):
            log_cheap_failure(self.request, None, "the password has been tried on many names")
            text = _("That password has been tried on many names, so it is not accepted for up to an hour.")
            raise forms.ValidationError(text, code="sprayed")
        try:
            return super().clean()
        except forms.ValidationError:
            throttle.log_refusal(self.request, name)
            if throttle.was_checked(self.request):
                throttle.note_guess(name, password)
            raise


class _SignIn(LoginView):
    template_name = "sign_in/sign_in.html"
    form_class = SignInForm
    redirect_authenticated_user = True

    def get_context_data(self, **more: Any) -> dict[str, Any]:
        offers = {"passwords": settings.PASSWORDS, "provider": bool(settings.OIDC), "mail": offers_reset(self.request)}
        return super().get_context_data(**more, offers=offers)

    def form_valid(self, form: Any) -> HttpResponse:
        return admit(self.request, form.get_user(), Way.PASSWORD, self.get_success_url())

    def form_invalid(self, form: Any) -> HttpResponse:
        status = 429 if form.has_error("__all__", "sprayed") else 200
        return self.render_to_response(self.get_context_data(form=form), status=status)


class SecondFactor(AuthenticateView):  # type: ignore[misc]
    template_name = "sign_in/second_factor.html"

    def form_invalid(self, form: forms.Form) -> Any:
        log_failure(self.request, self.stage.login.user, "the password was right, and the second factor wrong")
        return super().form_invalid(form)


@login_not_required
def sign_in(request: Request) -> HttpResponseBase:
    if request.htmx:
        # The session ended under an open page. Reloading it leads here, and back again afterwards.
        return HttpResponseClientRefresh()
    return _SignIn.as_view()(request)


def locked_out(request: HttpRequest, *arguments: object) -> HttpResponse:
    minutes = int(settings.AXES_COOLOFF_TIME.total_seconds() / 60)
    return render(request, "sign_in/locked_out.html", {"minutes": minutes}, status=429)


@login_not_required
@require_GET
def to_provider(request: HttpRequest) -> HttpResponse:
    """A link and no form, as the Content-Security-Policy lets no form lead to another site."""
    if not settings.OIDC:
        return redirect("sign-in")
    next_page = request.GET.get("next")
    is_ours = url_has_allowed_host_and_scheme(next_page, request.get_host(), request.is_secure())
    try:
        return redirect(provider.leave(request, next_page if is_ours else None))
    except provider.FAULTS as error:
        return provider.failed(request, error)


@login_not_required
@require_GET
def from_provider(request: HttpRequest, provider_id: str) -> HttpResponse:
    if not settings.OIDC:
        return redirect("sign-in")
    try:
        response: HttpResponse = callback(request, provider_id)
    except provider.FAULTS as error:
        return provider.failed(request, error)
    return response


def leave_to_connect(request: HttpRequest, **to_tie: int | str) -> HttpResponse:
    """Answer a form with a page that moves on by itself, since a form may not redirect to another site."""
    try:
        address = provider.leave(request, None, **to_tie)
    except provider.FAULTS as error:
        return provider.failed(request, error)
    response = render(request, "sign_in/leaving.html", {"address": address})
    response["Refresh"] = f"0; url={address}"
    return response


@before_a_factor
@require_POST
def sign_out(request: Request) -> HttpResponse:
    user: User = request.user
    # First, so that a log that cannot be written keeps nobody signed in.
    logout(request)
    log_sign_out(request, user)
    return redirect("sign-in")
