"""A real server decides on a large body from its headers, before it takes any of it in."""

import json
import socket
from contextlib import closing, contextmanager
from http.client import HTTPConnection, HTTPResponse

import pytest

from tests.processes.caller import loaded_campaign
from tests.services import PATIENCE
from tests.stewardship.examples import RULES, SUPPLIERS

MB = 1_000_000


@pytest.fixture(scope="module")
def callers(shared_site):
    return loaded_campaign(shared_site, SUPPLIERS, RULES, body_viewer="viewer")


def api_path(caller, path):
    return f"/api{caller.pages}{path}"


@contextmanager
def announced(site, path, token=None, **headers):
    """A connection on which only a request's headers have been sent."""
    headers |= {"Host": "localhost"} | ({"Authorization": f"Bearer {token}"} if token else {})
    lines = [f"POST {path} HTTP/1.1", *(f"{name.replace('_', '-')}: {value}" for name, value in headers.items())]
    with socket.create_connection(("127.0.0.1", site.port), PATIENCE) as connection:
        connection.sendall("\r\n".join([*lines, "", ""]).encode())
        yield connection


def answer(connection):
    response = HTTPResponse(connection)
    response.begin()
    return response


def posted(site, path, body, token, kind="application/json"):
    with closing(HTTPConnection("127.0.0.1", site.port, timeout=PATIENCE)) as connection:
        connection.request("POST", path, body, {"Authorization": f"Bearer {token}", "Content-Type": kind})
        response = connection.getresponse()
        return response.status, json.load(response)


@pytest.mark.parametrize("asking_first", [{}, {"Expect": "100-continue"}])
def test_a_body_that_may_not_be_sent_is_refused_without_waiting_for_it(site, callers, asking_first):
    admin, viewer = callers["admin"], callers["body_viewer"]
    for path, token, size, status in [
        (f"{admin.pages}sources/", None, 900 * MB, 302),
        ("/sign-in/", None, MB, 413),
        ("/nowhere/", None, 900 * MB, 404),
        (api_path(admin, "loads"), None, 900 * MB, 401),
        (api_path(admin, "loads"), viewer.token, 900 * MB, 403),
        (api_path(admin, "decisions"), viewer.token, 18 * MB, 403),
        (api_path(admin, "decisions"), admin.token, 18 * MB, 413),
        (api_path(admin, "loads"), admin.token, 2_001 * MB, 413),
    ]:
        with announced(site, path, token, Content_Length=size, **asking_first) as connection:
            assert connection.recv(12) == f"HTTP/1.1 {status}".encode(), path


def test_a_client_that_sends_all_before_it_listens_still_gets_the_refusal(site, callers):
    status, told = posted(site, api_path(callers["admin"], "loads"), bytes(30 * MB), "wrong")
    assert status == 401 and "Send a token" in told["detail"]


def test_a_body_in_chunks_is_refused_once_it_has_grown_too_large(site, callers):
    admin, chunk = callers["admin"], b"186a0\r\n" + bytes(100_000) + b"\r\n"
    for token, chunks, status in (None, 1, 401), (admin.token, 41, 413):
        with announced(site, api_path(admin, "decisions"), token, Transfer_Encoding="chunked") as connection:
            connection.sendall(chunk * chunks)
            assert answer(connection).status == status


def test_a_large_body_that_is_allowed_is_invited_and_arrives_whole(site, callers):
    admin, rules = callers["admin"], "# A remark.\n" * 60_000 + RULES
    path, body = api_path(admin, "rule-sets"), json.dumps({"yaml": rules}).encode()
    headers = {"Content_Length": len(body), "Content_Type": "application/json", "Expect": "100-continue"}
    with announced(site, path, admin.token, **headers) as connection:
        assert connection.recv(100) == b"HTTP/1.1 100 Continue\r\n\r\n"
        connection.sendall(body)
        assert answer(connection).status == 201
    assert posted(site, path, body, admin.token)[0] == 201
    assert posted(site, path, iter([body[:100_000], body[100_000:]]), admin.token)[0] == 201
