"""End a session that is over, and hold one that owes a second factor. Other sessions cost no query here."""

from collections.abc import Callable
from typing import Any, TypeVar

from django.contrib import messages
from django.contrib.auth import logout
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _
from django_htmx.http import HttpResponseClientRedirect

from stewardship.accounts.access import Request
from stewardship.sign_in import factors, sessions

_View = TypeVar("_View", bound=Callable[..., HttpResponseBase])


def before_a_factor(view: _View) -> _View:
    """Mark a view that is open to someone who has yet to set up a required second factor."""
    view.needs_factor = False  # type: ignore[attr-defined]
    return view


class SessionGuard(MiddlewareMixin):
    """It comes before the middleware that sends anyone without a session to sign in."""

    def process_view(self, request: Request, view: Any, *arguments: object) -> HttpResponse | None:
        if not getattr(view, "login_required", True) or not request.user.is_authenticated:
            return None
        owes_factor = sessions.OWES_FACTOR in request.session
        # A factor that was set up in another session proves nothing about this one.
        if sessions.is_over(request) or (owes_factor and factors.has_factor(request.user)):
            logout(request)
            if request.method != "POST":
                messages.info(request, _("Your session has ended. Sign in to carry on."))
            return None
        sessions.note_use(request)
        if not owes_factor or not getattr(view, "needs_factor", True):
            return None
        if not factors.is_required():
            del request.session[sessions.OWES_FACTOR]
            return None
        return HttpResponseClientRedirect(reverse("mfa_index")) if request.htmx else redirect("mfa_index")
