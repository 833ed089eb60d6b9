"""Protective headers, allowed methods, and a plain answer when the storage or the database fails."""

import logging
import sys
from collections.abc import Callable
from typing import Any

from django.db import InterfaceError, OperationalError
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseNotAllowed, JsonResponse
from django.template.loader import render_to_string
from django.utils.cache import patch_cache_control
from django.utils.deprecation import MiddlewareMixin
from django.views.defaults import server_error

from stewardship.storage.backends import StorageError

Handler = Callable[[HttpRequest], HttpResponse]
CONTENT_SECURITY_POLICY = (
    "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'; object-src 'none'"
)
_PAGE_METHODS = ("GET", "HEAD", "POST")
logger = logging.getLogger(__name__)


def protective_headers(get_response: Handler) -> Handler:
    """Add the Content-Security-Policy, and forbid every cache, or Back would show records after Sign out.

    Static files are answered before this.
    """

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.setdefault("Content-Security-Policy", CONTENT_SECURITY_POLICY)
        patch_cache_control(response, private=True, no_store=True)
        return response

    return middleware


def page_methods(get_response: Handler) -> Handler:
    """Refuse methods that pages do not know. A view would take a DELETE for a GET, and answer it with 200."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.path.startswith("/api/"):
            return get_response(request)
        if request.method not in _PAGE_METHODS:
            return HttpResponseNotAllowed(_PAGE_METHODS)
        response = get_response(request)
        if response.status_code == 405 and request.method == "GET":
            # A form's address can be reached from the browser's history.
            response.content = render_to_string("405.html")
            response["Content-Length"] = len(response.content)
        return response

    return middleware


class StorableAddress(MiddlewareMixin):
    """Answer 404 to an address with an id or a name that no database can hold, and so cannot be asked for."""

    def process_view(self, request: HttpRequest, view: object, _: object, parts: dict[str, Any]) -> HttpResponse | None:
        if not any(part >= 2**63 if isinstance(part, int) else "\0" in str(part) for part in parts.values()):
            return None
        if request.path_info.startswith("/api/"):
            return JsonResponse({"detail": "Nothing has that id or name."}, status=404)
        raise Http404


class Unavailable(MiddlewareMixin):
    """Answer 503 with a plain reason when the storage or the database fails."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return _unavailable(request, error)


def last_resort(request: HttpRequest) -> HttpResponse:
    """Django's `handler500`. The database can also fail in middleware, whose errors `Unavailable` is not offered."""
    return _unavailable(request, sys.exception()) or server_error(request)


def _unavailable(request: HttpRequest, error: BaseException | None) -> HttpResponse | None:
    if isinstance(error, StorageError):
        reason = f"The file storage could not be used: {error}."
    elif isinstance(error, OperationalError | InterfaceError):
        # Its own words can name hosts and accounts.
        reason = "The database could not be used. It may be restarting, or its disk may be full."
    else:
        return None
    logger.error("%s could not be served", request.path, exc_info=error)
    if request.path_info.startswith("/api/"):
        return JsonResponse({"detail": reason}, status=503)
    # Without the request, whose user and messages are in the database.
    return HttpResponse(render_to_string("503.html", {"reason": reason}), status=503)
