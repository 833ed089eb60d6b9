"""Who may send a large body to each route, and how large. Both are checked before the body is stored or parsed.

A small body passes unchecked, so a steward's answer costs nothing here. Every view still checks its caller itself.
"""

import json
import re
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote_to_bytes

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin
from ninja.errors import AuthenticationError

from matching.core import MB
from stewardship.accounts.access import Request, require_admin
from stewardship.api.access import TokenAuth, allowed
from stewardship.api.reconciliation.access import TokenInAddress
from stewardship.api.urls import api
from stewardship.campaigns.access import access_to
from stewardship.campaigns.models import Role
from stewardship.limits import LIMITS, MAX_API_ITEMS
from stewardship.web.gate import ANNOUNCED, LIMIT_HEADER, SMALL_BODY

_BYTES_AROUND_A_FILE = 100_000
"""Room in a request for a form's other fields, and the lines between them."""
_MOST_JSON_VALUES = 50 * MAX_API_ITEMS + LIMITS.max_columns
_JSON_STRING = re.compile(r'"(?:[^"\\]++|\\.?)*+"?', re.DOTALL)


@dataclass(frozen=True)
class Size:
    most: int
    refusal: str


def _size(most: int, advice: str = "") -> Size:
    return Size(most, f"The request is over the limit of {most // 1000:,} kB for this address. {advice}".strip())


FILE = Size(
    LIMITS.max_file_mb * MB + _BYTES_AROUND_A_FILE,
    f"The upload is over the limit of {LIMITS.max_file_mb:,} MB (max_file_mb).",
)
RULES = _size(max(20 * MB, 4 * LIMITS.max_rule_characters))
BATCH = _size(4_000 * max(MAX_API_ITEMS, 1_000), "Send smaller batches.")
SMALL = _size(SMALL_BODY)


@dataclass(frozen=True)
class Allowance:
    size: Size = BATCH
    role: Role = Role.STEWARD
    """The least role, on a route of a campaign."""
    is_for_admins: bool = False
    takes_token_in_address: bool = False


_PAGES, _API = "campaigns/<int:campaign_id>/", "api/campaigns/<int:campaign_id>/"
ALLOWANCES = {
    "campaigns/new/": Allowance(FILE, is_for_admins=True),
    "joins/": Allowance(FILE),
    f"{_PAGES}sources/": Allowance(FILE, Role.OWNER),
    f"{_PAGES}labels/import/": Allowance(FILE),
    f"{_PAGES}rules/*": Allowance(RULES, Role.OWNER),
    f"{_API}loads": Allowance(FILE, Role.OWNER),
    f"{_API}imports": Allowance(FILE),
    f"{_API}rule-sets": Allowance(RULES, Role.OWNER),
    f"{_API}match": Allowance(role=Role.VIEWER),
    f"{_API}crosswalk": Allowance(role=Role.VIEWER),
    f"{_API}reconcile": Allowance(role=Role.VIEWER, takes_token_in_address=True),
    "joins/*": Allowance(),
    f"{_PAGES}*": Allowance(),
    f"{_API}*": Allowance(),
}
"""By route, or else by the first start of routes that fits, before a `*`. Any other route takes only a small body."""


def allowance_of(route: str) -> Allowance:
    by_start = (one for key, one in ALLOWANCES.items() if key.endswith("*") and route.startswith(key[:-1]))
    return ALLOWANCES.get(route) or next(by_start, Allowance(SMALL))


class Admission(MiddlewareMixin):
    """It follows the middleware that asks for a session, and precedes the check of CSRF, which parses a form."""

    def process_view(self, request: Request, view: Any, _: object, arguments: dict[str, Any]) -> HttpResponse | None:
        is_question, is_api = ANNOUNCED in request.META, request.path_info.startswith("/api/")
        sent = request.META[ANNOUNCED] if is_question else _content_length(request)
        if sent <= SMALL_BODY and not is_question:
            return None
        try:
            size = _size_allowed(request, view, arguments.get("campaign_id"), is_api)
        except (AuthenticationError, PermissionDenied, Http404) as error:
            if not is_api:
                # Django's error pages would otherwise parse the body, to look for its CSRF token.
                request.csrf_processing_done = True  # type: ignore[attr-defined]
                raise
            return api.on_exception(request, error)
        if sent > size.most:
            return _too_large(size.refusal, is_api)
        if is_question:
            return HttpResponse(status=100, headers={LIMIT_HEADER: size.most})
        if is_api and size is not FILE and _json_values(request) > _MOST_JSON_VALUES:
            return _too_large(f"The request has over {_MOST_JSON_VALUES:,} values. Send smaller batches.", is_api)
        return None


def _size_allowed(request: Request, view: Any, campaign_id: int | None, is_api: bool) -> Size:
    assert request.resolver_match
    allowance = allowance_of(request.resolver_match.route)
    if is_api and not (TokenAuth()(request) or (allowance.takes_token_in_address and TokenInAddress()(request))):
        raise AuthenticationError
    if not (is_api or getattr(view, "login_required", True)):
        return SMALL
    if allowance.is_for_admins:
        require_admin(request.user)
    if campaign_id is not None and is_api:
        allowed(request, campaign_id, allowance.role)
    elif campaign_id is not None:
        access_to(campaign_id, request.user).require(allowance.role, changing=True)
    return allowance.size


def _content_length(request: Request) -> int:
    """As Django reads it, which takes in no body at all if it is not a number."""
    try:
        return int(request.META.get("CONTENT_LENGTH", ""))
    except ValueError:
        return 0


def _json_values(request: Request) -> int:
    """At least as many as the values in some JSON. Each can cost a kilobyte to parse and to find fault with."""
    is_form = request.content_type == "application/x-www-form-urlencoded"
    # A reconciliation client sends its JSON in a form's field. Other operations parse JSON whatever its type.
    bodies = [request.body, unquote_to_bytes(request.body)] if is_form else [request.body]
    texts = (body.decode(json.detect_encoding(body), "replace") for body in bodies)
    return max(sum(map(_JSON_STRING.sub("", text).count, ",[{")) for text in texts)


def _too_large(reason: str, is_api: bool) -> HttpResponse:
    if is_api:
        return JsonResponse({"detail": reason}, status=413)
    return HttpResponse(render_to_string("413.html", {"reason": reason}), status=413)
