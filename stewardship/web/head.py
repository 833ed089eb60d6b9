"""Answer HEAD without a body. Django leaves that to the server, and waitress to the application.

A client that keeps its connection would read the body as the start of the next response.
"""

from collections.abc import Iterable
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from waitress.task import WSGITask


def without_body_for_head(application: WSGIApplication) -> WSGIApplication:
    def answer(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        body = application(environ, start_response)
        if environ["REQUEST_METHOD"] != "HEAD":
            return body
        if hasattr(body, "close"):
            body.close()
        return []

    return answer


class HeadTask(WSGITask):
    request: Any

    def build_response_header(self) -> bytes:
        header = super().build_response_header()
        if self.request.command == "HEAD":
            # Not even the empty chunk that ends a streamed response.
            self.chunked_response = False
        return header
