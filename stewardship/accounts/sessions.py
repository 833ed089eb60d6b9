"""Send someone whose session has ended to sign in, and then back to a page that can be opened."""

from collections.abc import Callable
from urllib.parse import urlsplit

from django.contrib import messages
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponseBase, HttpResponseRedirect
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _


class SignInRequired(LoginRequiredMiddleware):
    def handle_no_permission(
        self, request: HttpRequest, view_func: Callable[..., HttpResponseBase]
    ) -> HttpResponseRedirect:
        """A form cannot be sent again by a redirect, so the way back leads to the page that it was on."""
        if request.method != "POST":
            return super().handle_no_permission(request, view_func)
        if request.path == reverse("sign-out"):
            return redirect_to_login(reverse("campaigns"))
        # A script keeps what it could not send, and says so itself.
        if "HX-Request" not in request.headers:
            messages.error(request, _("Your session had ended, so that was not done. Sign in, and do it again."))
        return redirect_to_login(_sending_page(request))


def _sending_page(request: HttpRequest) -> str:
    page = request.headers.get("Referer", "")
    if not url_has_allowed_host_and_scheme(page, request.get_host()):
        return reverse("campaigns")
    return urlsplit(page)._replace(scheme="", netloc="").geturl()
