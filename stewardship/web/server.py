"""The web server: waitress, told which proxy to believe and how to refuse an upload."""

import gc
import json
import socket
from time import sleep
from typing import Any

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.template.loader import render_to_string
from django.urls import reverse
from waitress.channel import HTTPChannel
from waitress.server import create_server
from waitress.task import ErrorTask
from waitress.utilities import RequestEntityTooLarge

from matching.core import MB
from stewardship.limits import LIMITS
from stewardship.web.middleware import CONTENT_SECURITY_POLICY

_BYTES_AROUND_A_FILE = 100_000
"""Room in a request for a form's other fields, and the lines between them."""


def serve(listener: socket.socket) -> None:
    options: dict[str, Any] = {"max_request_body_size": LIMITS.max_file_mb * MB + _BYTES_AROUND_A_FILE}
    if settings.PUBLIC_URL:
        options["trusted_proxy"] = settings.TRUSTED_PROXY
        options["trusted_proxy_headers"] = {"x-forwarded-for", "x-forwarded-proto"}
    server: Any = create_server(get_wsgi_application(), sockets=[listener], threads=8, **options)
    server.channel_class = _Channel
    # Import every view and compile the routes now, so that no request waits for that. What they leave lasts.
    reverse(settings.LOGIN_URL)
    gc.freeze()
    server.run()


class _TooLarge(RequestEntityTooLarge):
    def __init__(self, path: str) -> None:
        self._for_a_program = path.startswith("/api/")

    def to_response(self, ident: str | None = None) -> tuple[str, list[tuple[str, str]], Any]:
        reason = f"The upload is over the limit of {LIMITS.max_file_mb:,} MB (max_file_mb)."
        if self._for_a_program:
            kind, body = "application/json", json.dumps({"detail": reason})
        else:
            kind, body = "text/html; charset=utf-8", render_to_string("413.html", {"reason": reason})
        headers = [("Content-Type", kind), ("Content-Security-Policy", CONTENT_SECURITY_POLICY)]
        return f"{self.code} {self.reason}", headers, body.encode()


class _Refusal(ErrorTask):
    """Replace waitress's own words for a request that is too large, which it refuses before Django sees it."""

    request: Any

    def execute(self) -> None:
        if not isinstance(self.request.error, RequestEntityTooLarge):
            super().execute()
            return
        self.request.error = _TooLarge(self.request.path)
        super().execute()
        # Closing resets a connection that is still sending, and a proxy would report that instead of the answer.
        sleep(0.5)


class _Channel(HTTPChannel):
    error_task_class = _Refusal

    def send_continue(self) -> None:
        """Do not ask for a body that is already refused, as waitress would when a client such as curl asks first."""
        if not (self.request and self.request.error):
            super().send_continue()
