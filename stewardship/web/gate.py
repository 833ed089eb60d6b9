"""Make waitress ask the application before it takes in a large body.

Waitress stores a whole body, on disk if need be, before the application sees the request. Here a connection stops
reading after the headers, and those go to the application alone. It answers 100 to admit the body. Any other answer
is a refusal, and goes to the client.
"""

from contextlib import suppress
from copy import copy
from dataclasses import dataclass
from socket import SHUT_WR
from time import monotonic
from typing import Any

from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.task import WSGITask
from waitress.utilities import InternalServerError

from stewardship.web.addresses import plain_address

SMALL_BODY = 64_000
"""The bytes that anyone may send. They are kept in memory, and cost no question."""
ANNOUNCED = "stewardship.announced_bytes"
"""In the environment of a request that is only headers, the size of the body: as announced, or so far."""
LIMIT_HEADER = "Body-Limit"
"""In the answer 100, the most bytes to take in."""
_SECONDS_TO_LINGER = 30


@dataclass(frozen=True)
class _Answer:
    """A response, in the shape that waitress gives to its own errors."""

    status: str
    headers: list[tuple[str, str]]
    body: bytes

    def to_response(self, ident: str | None = None) -> tuple[str, list[tuple[str, str]], bytes]:
        return self.status, self.headers, self.body


class _Request(HTTPRequestParser):
    limit = SMALL_BODY
    """The application is asked about a body that is, or grows, larger than this."""

    def parse_header(self, header_plus: bytes) -> None:
        super().parse_header(header_plus)
        headers: Any = self.headers
        # Waitress takes the end of some IPv6 addresses for a port.
        if hops := headers.get("X_FORWARDED_FOR"):
            headers["X_FORWARDED_FOR"] = plain_address(hops.rpartition(",")[2])

    @property
    def size(self) -> int:
        """The size of the body as announced or, for one in chunks, so far."""
        return self.body_bytes_received if self.chunked else self.content_length

    @property
    def is_held(self) -> bool:
        return not self.completed and self.size > self.limit


class GatedChannel(HTTPChannel):
    parser_class = _Request
    request: Any
    requests: Any
    requests_lock: Any
    socket: Any
    server: Any
    _is_asking = _is_refused = False
    _lingers_until = 0.0

    def __init__(self, server: Any, sock: Any, addr: Any, adj: Any, map: Any = None) -> None:
        super().__init__(server, sock, (plain_address(addr[0]), *addr[1:]), adj, map)

    def readable(self) -> bool:
        return not self._is_asking and super().readable()

    def received(self, data: bytes) -> bool:
        if self._is_refused:
            self.will_close = self.will_close or 0 < self._lingers_until < monotonic()
            return False
        is_taken = super().received(data)
        if is_taken and self.request is not None and self.request.is_held:
            self._is_asking = True
            self.server.add_task(_Question(self))
        return is_taken

    def send_continue(self) -> None:
        """Do not invite a body that is refused or may yet be, when a client such as curl asks first."""
        if not (self.request.error or self.request.is_held):
            super().send_continue()

    def admit(self, limit: int) -> None:
        with self.requests_lock:
            request = self.request
            request.limit = limit
            if request.expect_continue and not self.requests:
                self.send_continue()
        self._read_again()

    def refuse(self, answer: object) -> None:
        with self.requests_lock:
            request, self.request, self._is_refused = self.request, None, True
            request.error, request.completed = answer, True
            self.requests.append(request)
            if len(self.requests) == 1:
                self.server.add_task(self)
        self._read_again()

    def handle_close(self) -> None:
        """After a refusal, discard what still comes for a while. Closing would reset the connection, and a browser
        or a proxy that is still sending would report that instead of the answer.
        """
        if self._is_refused and self.connected and self.will_close and not self._lingers_until:
            with suppress(OSError):
                self.socket.shutdown(SHUT_WR)
                self.will_close, self._lingers_until = False, monotonic() + _SECONDS_TO_LINGER
                return
        super().handle_close()

    def _read_again(self) -> None:
        self._is_asking = False
        self.server.pull_trigger()


@dataclass(frozen=True)
class _Question:
    """A task for one of the server's threads, as the application reads the database to answer."""

    channel: GatedChannel

    def service(self) -> None:
        try:
            answer = self._answer()
        except Exception:
            self.channel.refuse(InternalServerError("The request could not be checked."))
            raise
        if answer.status.startswith("100"):
            self.channel.admit(int(dict(answer.headers)[LIMIT_HEADER]))
        else:
            self.channel.refuse(answer)

    def cancel(self) -> None:
        self.channel.cancel()

    def _answer(self) -> _Answer:
        request, started = self.channel.request, []
        headers_only = copy(request)
        headers_only.body_rcv = None
        environ = WSGITask(self.channel, headers_only).get_environment()
        environ = {**environ, "CONTENT_LENGTH": "0", ANNOUNCED: request.size}
        chunks = self.channel.server.application(environ, lambda *start: started.append(start))
        try:
            body = b"".join(chunks)
        finally:
            if hasattr(chunks, "close"):
                chunks.close()
        return _Answer(started[0][0], started[0][1], body)
