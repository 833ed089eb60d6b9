"""The web server: waitress, told which proxy to believe and to ask before it takes in a large body."""

import gc
import socket
import sys
from typing import Any

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.urls import reverse
from waitress.server import create_server

from stewardship.web.addresses import plain_address
from stewardship.web.gate import GatedChannel
from stewardship.web.head import HeadTask, without_body_for_head


class _Channel(GatedChannel):
    task_class = HeadTask


def serve(listener: socket.socket) -> None:
    # The application limits each route's body, through the channel.
    options: dict[str, Any] = {"max_request_body_size": sys.maxsize}
    if settings.PUBLIC_URL:
        loopback = "::1" if listener.getsockname()[0] == "::1" else "127.0.0.1"
        options["trusted_proxy"] = plain_address(settings.TRUSTED_PROXY or loopback)
        options["trusted_proxy_headers"] = {"x-forwarded-for", "x-forwarded-proto"}
    server: Any = create_server(without_body_for_head(get_wsgi_application()), sockets=[listener], threads=8, **options)
    server.channel_class = _Channel
    # Import every view and compile the routes now, so that no request waits for that. What they leave lasts.
    reverse(settings.LOGIN_URL)
    gc.freeze()
    # After each statement a request waits this long for a thread that is drawing a page. Python's default is 5 ms.
    sys.setswitchinterval(0.0005)
    server.run()
