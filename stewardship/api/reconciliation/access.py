"""How a reconciliation client gets in: by a token in the address, and from a page of another origin."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from ninja.security import APIKeyQuery

from stewardship.accounts.models import User
from stewardship.accounts.tokens import reconciliation_key, user_of, user_of_reconciliation_key

View = Callable[..., HttpResponseBase]


class TokenInAddress(APIKeyQuery):
    """OpenRefine sends no header of the user's, but it keeps the query of every address that it is given."""

    param_name = "token"

    def authenticate(self, request: HttpRequest, key: str | None) -> User | None:
        assert request.resolver_match
        if user := key and (
            user_of_reconciliation_key(key, request.resolver_match.kwargs["campaign_id"]) or user_of(key)
        ):
            request.user = user
        return user or None


def key_of(request: HttpRequest, campaign_id: int) -> str:
    """The key for the addresses that a client is given, so that none of them holds a token that could do more."""
    bearer, given = request.headers.get("Authorization", "").partition(" ")[2], request.GET.get("token", "")
    return reconciliation_key(bearer, campaign_id) or reconciliation_key(given, campaign_id) or given


def from_any_origin(view: View) -> View:
    """Let any page read the answers, and the faults. No cookie counts here, so a page gets only what its token does."""

    @wraps(view)
    def answer(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        if request.method == "OPTIONS" and "Access-Control-Request-Method" in request.headers:
            allowed = {"Methods": "GET, POST", "Headers": "Authorization, Content-Type"}
            headers = {f"Access-Control-Allow-{name}": value for name, value in allowed.items()}
            response: HttpResponseBase = HttpResponse(status=204, headers=headers)
        else:
            response = view(request, **arguments)
        response["Access-Control-Allow-Origin"] = "*"
        response["Referrer-Policy"] = "no-referrer"
        return response

    return answer
