"""The API's routes, the status that each kind of error gets, and the reference page."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import BadRequest, PermissionDenied, RequestDataTooBig
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import render
from django.urls import URLPattern, path, re_path
from django.views.decorators.csrf import csrf_exempt
from ninja import NinjaAPI
from ninja.errors import AuthenticationError, Throttled, ValidationError
from ninja.operation import Operation

from matching.core import InputError
from stewardship.api import (
    campaigns,
    checks,
    databases,
    entities,
    exports,
    feed,
    flags,
    imports,
    labels,
    loads,
    log,
    lookup,
    notices,
    patterns,
    protection,
    quality,
    queues,
    relations,
    report,
    schedules,
    tasks,
)
from stewardship.api.access import TokenAuth
from stewardship.api.rate import CallsInAMinute
from stewardship.api.reconciliation import operations as reconciliation
from stewardship.api.reconciliation.access import View, from_any_origin
from stewardship.api.reference import reference
from stewardship.labels.decisions import Refused


class _Api(NinjaAPI):
    def get_openapi_operation_id(self, operation: Operation) -> str:
        """The function's name without its module, since generated clients name their methods after it."""
        return operation.view_func.__name__


api = _Api(
    title="Stewardship", version="1", auth=TokenAuth(), throttle=CallsInAMinute(), docs_url=None, urls_namespace="api"
)
for module in (
    campaigns,
    flags,
    loads,
    databases,
    schedules,
    notices,
    tasks,
    patterns,
    protection,
    queues,
    labels,
    imports,
    quality,
    report,
    entities,
    checks,
    relations,
    lookup,
    reconciliation,
    feed,
    exports,
    log,
):
    api.add_router("", module.router)


def _answer_error(error: type[Exception], status: int, detail: Callable[[Exception], str] = str) -> None:
    api.add_exception_handler(error, lambda _, raised: JsonResponse({"detail": detail(raised)}, status=status))  # type: ignore[arg-type]


def _faults(error: Exception) -> str:
    assert isinstance(error, ValidationError)
    places = ([str(part) for part in fault["loc"][1:] if part not in ("sent", "paging")] for fault in error.errors)
    return " ".join(
        f"{'.'.join(at)}: {fault['msg'].rstrip('.')}." for at, fault in zip(places, error.errors[:10], strict=False)
    )


def _token_wanted(error: Exception) -> str:
    wanted = "Send a token from your account page that has not expired, as `Authorization: Bearer TOKEN`."
    if not settings.OIDC:
        return wanted
    return f"{wanted} With single sign-on, its owner must have signed in within {settings.OIDC.token_days:,} days."


_answer_error(AuthenticationError, 401, _token_wanted)
_answer_error(PermissionDenied, 403)
_answer_error(Http404, 404)
_answer_error(Refused, 409)
_answer_error(RequestDataTooBig, 413, lambda _: "The request is too large. Send smaller batches.")
_answer_error(Throttled, 429, lambda _: "Too many calls in this minute (max_api_calls). Wait as `Retry-After` says.")
_answer_error(BadRequest, 422)
_answer_error(InputError, 422)
_answer_error(ValidationError, 422, _faults)


def docs(request: HttpRequest) -> HttpResponse:
    return render(request, "api/reference.html", reference(api.get_openapi_schema()))


@csrf_exempt
@login_not_required
def unknown(request: HttpRequest) -> HttpResponse:
    return JsonResponse({"detail": "There is no such route. See /api/docs."}, status=404)


def _naming_its_methods(view: View) -> View:
    @wraps(view)
    def answer(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        response = view(request, **arguments)
        if response.status_code != 405:
            return response
        detail = f"This route takes {' or '.join(sorted(response['Allow'].split(', ')))}, not {request.method}."
        return JsonResponse({"detail": detail}, status=405, headers={"Allow": response["Allow"]})

    return answer


_operations = api.urls
for pattern in _operations[0]:
    assert isinstance(pattern, URLPattern)
    # They ask for a token instead of a session.
    pattern.callback = login_not_required(_naming_its_methods(pattern.callback))
    if "/reconcile" in str(pattern.pattern):
        pattern.callback = from_any_origin(pattern.callback)

urlpatterns = [path("docs", docs, name="api-docs"), path("", _operations), re_path("", unknown)]
