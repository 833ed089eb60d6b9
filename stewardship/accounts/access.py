"""The type of a signed-in request, and the check that a user is an admin."""

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django_htmx.middleware import HtmxDetails

from stewardship.accounts.models import User


class Request(HttpRequest):
    """A request as the middleware hands it to a view, with a signed-in user."""

    user: User
    htmx: HtmxDetails


def require_admin(user: User) -> None:
    if not user.is_superuser:
        raise PermissionDenied("Only an admin can do this.")
    if user.token and user.token.is_limited:
        raise PermissionDenied("A token that is limited to campaigns or to reading cannot do an admin's work.")
