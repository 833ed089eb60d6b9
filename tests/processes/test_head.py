import socket

import pytest

from tests.services import PATIENCE


@pytest.mark.parametrize("path", ["/no-such-page/", "/api/campaigns", "/static/icon.svg"])
def test_a_response_to_head_ends_with_its_headers(site, path):
    with socket.create_connection(("127.0.0.1", site.port), PATIENCE) as line:
        line.sendall(f"HEAD {path} HTTP/1.1\r\nHost: 127.0.0.1:{site.port}\r\nConnection: close\r\n\r\n".encode())
        headers, _, body = line.makefile("rb").read().partition(b"\r\n\r\n")
    assert (headers[:8], body) == (b"HTTP/1.1", b"")
    assert b"Content-Length: 0\r" not in headers
