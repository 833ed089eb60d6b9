"""Make every form safe to send twice: by a double click, a reload, or the same button after a lost answer.

Django masks the CSRF token anew for each page that it renders, so the token and the fields together identify one
submission. The first request to store that digest is served, and the others get the redirect that it ended in.

So a view that changes something must answer with a redirect. Any other answer, and a redirect with an error
message, says that nothing was done, and the same form is then served again. So is a form whose result has
since been discarded or undone.

No page is cached, so Back gives one with a new token. `site.js` then also sends the token of the tab's last form.
"""

import json
from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar
from datetime import timedelta
from hashlib import sha256
from time import monotonic, sleep
from typing import Any, TypeVar
from urllib.parse import parse_qsl, urlencode, urlsplit

from django.apps import apps
from django.contrib import messages
from django.db import Error as DatabaseError
from django.db.models import Model, Q
from django.db.models.signals import post_save
from django.dispatch import receiver
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect
from django.shortcuts import render
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.deprecation import MiddlewareMixin

from stewardship.web.middleware import Unavailable
from stewardship.web.models import Submission

_View = TypeVar("_View", bound=Callable[..., HttpResponseBase])

WAIT_SECONDS = 30.0
_KEPT = timedelta(days=30)
_SEARCHES = ("q", "value")
_TOKEN = "csrfmiddlewaretoken"
_REDIRECT_HEADERS = ("Location", "HX-Redirect")
_DISCARDABLE = {
    **dict.fromkeys(["sources.Load", "label_io.Import", "joins.Join", "rules.Draft", "campaigns.Campaign"], Q()),
    "review.SavedQueue": Q(),
    "labels.Action": Q(undone_by=None),
    "runs.Run": ~(Q(job__state="cancelled") | Q(purpose="what-if", job__state="done", comparison={})),
}
"""The models whose rows a user can make and then discard, each with what selects the rows that still stand.

Tokens and members are left out, because an old form must not give back access that was taken away.
"""
_results: ContextVar[list[tuple[str, int]] | None] = ContextVar("results", default=None)
"""The rows of those models that the form which is being served has saved."""


@receiver(post_save)
def _note_result(instance: Model, **_: object) -> None:
    if (results := _results.get()) is not None and instance._meta.label in _DISCARDABLE:
        results.append((instance._meta.label, instance.pk))


def idempotent(view: _View) -> _View:
    """Mark a view that is safe to repeat by itself, which spares it two writes a request."""
    view.is_idempotent = True  # type: ignore[attr-defined]
    return view


class SentOnce(MiddlewareMixin):
    def process_view(self, request: HttpRequest, view: Any, *_: object) -> HttpResponse | None:
        is_guarded = not getattr(view, "is_idempotent", False) and getattr(view, "login_required", True)
        if not (is_guarded and request.method == "POST" and _TOKEN in request.POST):
            return None
        try:
            return _claim_or_repeat(request)
        except DatabaseError as error:
            # Django offers middleware only the errors of views.
            if response := Unavailable(self.get_response).process_exception(request, error):
                return response
            raise

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        if claim := getattr(request, "claimed_submission", None):
            (digest, earlier_messages), results = claim, _results.get() or []
            _results.set(None)
            headers = {name: _without_search(response[name]) for name in _REDIRECT_HEADERS if name in response}
            # The user is owed the view's answer even so, and a claim that stays open lets no repeat through.
            with suppress(DatabaseError):
                if headers and not _has_error_message(request, after=earlier_messages):
                    # A view may save a row and roll it back, or discard it itself.
                    done = {"status": response.status_code, "headers": headers, "results": _standing(results)}
                    Submission.objects.filter(pk=digest).update(**done)
                    Submission.objects.filter(at__lt=timezone.now() - _KEPT).delete()
                else:
                    Submission.objects.filter(pk=digest).delete()
        return response


def _claim_or_repeat(request: HttpRequest) -> HttpResponse | None:
    """Answer a repeat with the first request's redirect, or return None if this request is to be served."""
    digest, deadline, has_waited = _digest(request), monotonic() + WAIT_SECONDS, False
    while True:
        submission, is_first = Submission.objects.get_or_create(digest=digest)
        if is_first:
            request.claimed_submission = digest, len(_messages(request))  # type: ignore[attr-defined]
            _results.set([])
            return None
        if len(_standing(submission.results)) < len(submission.results):
            # Of two repeats that come together, the slower must not delete the other's new claim.
            Submission.objects.filter(pk=digest, at=submission.at).delete()
            continue
        if submission.status:
            # A request that waited holds an older copy of the session, and must not save that over the first's.
            if not has_waited and "HX-Request" not in request.headers:
                messages.info(request, "That had already been sent, and counts once.")
            if "Location" in submission.headers:
                return HttpResponseRedirect(submission.headers["Location"], status=submission.status)
            return HttpResponse(status=submission.status, headers=submission.headers)
        if monotonic() >= deadline:
            return render(request, "409.html", status=409)
        has_waited = True
        sleep(0.05)


def _standing(results: list[tuple[str, int]]) -> list[tuple[str, int]]:
    """The results that have not been discarded. Each is a model's label and an id."""
    return [
        (label, pk)
        for label, pk in sorted({(label, pk) for label, pk in results})
        if apps.get_model(label)._default_manager.filter(_DISCARDABLE[label], pk=pk).exists()
    ]


def _digest(request: HttpRequest) -> str:
    """The digest of this submission or, if it repeats one from before Back was pressed, of that one."""
    tokens, files = request.POST.getlist(_TOKEN), _files(request)

    def under(token: str) -> str:
        fields = [(name, [token] if name == _TOKEN else values) for name, values in request.POST.lists()]
        sent = [request.user.pk, request.get_full_path(), fields, files]
        return salted_hmac("submission", json.dumps(sent), algorithm="sha256").hexdigest()

    own = under(tokens[-1])
    first = Submission.objects.filter(pk=under(tokens[0])).first() if len(tokens) > 1 else None
    if first is None:
        return own
    if first.status is None:
        return first.pk
    # The next Back will name this page's token.
    outcome = {"status": first.status, "headers": first.headers, "results": first.results}
    return Submission.objects.get_or_create(digest=own, defaults=outcome)[0].pk


def _files(request: HttpRequest) -> list[tuple[str, str | None, str]]:
    files = []
    for field, uploads in request.FILES.lists():
        for upload in uploads:
            content = sha256()
            for chunk in upload.chunks():
                content.update(chunk)
            upload.seek(0)
            files.append((field, upload.name, content.hexdigest()))
    return files


def _messages(request: HttpRequest) -> list[Any]:
    """The messages that wait to be shown. Looking at them leaves them waiting."""
    storage: Any = messages.get_messages(request)
    waiting, storage.used = list(storage), False
    return waiting


def _has_error_message(request: HttpRequest, after: int) -> bool:
    return any(message.level == messages.ERROR for message in _messages(request)[after:])


def _without_search(address: str) -> str:
    """An address without its search, which may be a record's value and must not outlast the record's erasure."""
    parts = urlsplit(address)
    kept = [(name, value) for name, value in parse_qsl(parts.query, keep_blank_values=True) if name not in _SEARCHES]
    return parts._replace(query=urlencode(kept)).geturl()
