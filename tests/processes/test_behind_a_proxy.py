"""Production settings. The tests send what a TLS proxy would."""

import json
import re
import subprocess
from contextlib import closing
from http.client import HTTPConnection
from http.cookies import SimpleCookie
from urllib.parse import urlencode

import pytest

from tests.processes.server import PASSWORD, installed
from tests.services import PATIENCE

HOST = "stewardship.example.com"


@pytest.fixture(scope="module")
def deployed(tmp_path_factory):
    settings = {"STEWARDSHIP_URL": f"https://{HOST}", "STEWARDSHIP_MAX_FILE_MB": "2"}
    with installed(tmp_path_factory.mktemp("deployed"), **settings) as installation:
        installation.serve("--no-workers")
        yield installation


def send(installation, method, path, body=None, **more):
    headers = {"Host": HOST, "X-Forwarded-Proto": "https", "X-Forwarded-For": "192.0.2.1"}
    headers |= {name.replace("_", "-"): value for name, value in more.items()}
    with closing(HTTPConnection("127.0.0.1", installation.port, timeout=PATIENCE)) as connection:
        connection.request(method, path, body, headers)
        response = connection.getresponse()
        response.text = response.read().decode()
    response.cookies = SimpleCookie("; ".join(response.headers.get_all("Set-Cookie", [])))
    return response


def sign_in(installation, password, **headers):
    page = send(installation, "GET", "/sign-in/")
    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', page.text)[1]
    form = urlencode({"username": "admin", "password": password, "csrfmiddlewaretoken": token})
    headers |= {"Cookie": f"csrftoken={page.cookies['csrftoken'].value}", "Origin": f"https://{HOST}"}
    return send(installation, "POST", "/sign-in/", form, Content_Type="application/x-www-form-urlencoded", **headers)


def test_one_address_gives_settings_that_pass_djangos_checks(deployed):
    assert "no issues (0 silenced)" in deployed.run("check", "--deploy")


def test_an_address_that_is_not_https_is_refused(deployed):
    environment = deployed.environment | {"STEWARDSHIP_URL": HOST}
    done = subprocess.run(
        [*deployed.command, "serve"], env=environment, capture_output=True, text=True, timeout=PATIENCE
    )
    assert done.returncode == 1 and done.stderr.startswith("STEWARDSHIP_URL must be like https://")


def test_signing_in_sets_secure_cookies(deployed):
    response = sign_in(deployed, PASSWORD)
    assert response.status == 302
    assert response.cookies["sessionid"]["secure"] and response.cookies["csrftoken"]["secure"]
    assert "max-age=31536000" in response.headers["Strict-Transport-Security"]


def test_only_the_health_check_answers_plain_http(deployed):
    assert (
        send(deployed, "GET", "/sign-in/", X_Forwarded_Proto="http").headers["Location"] == f"https://{HOST}/sign-in/"
    )
    assert deployed.fetch("/healthz") == "ok\n"
    assert send(deployed, "GET", "/sign-in/", Host="other.example.com").status == 400


def test_a_lock_is_on_the_address_that_the_proxy_saw(deployed):
    tries = [sign_in(deployed, "wrong", X_Forwarded_For=f"198.51.100.{claimed}, 192.0.2.7") for claimed in range(5)]
    assert [one.status for one in tries] == [200, 200, 200, 200, 429]
    assert sign_in(deployed, PASSWORD, X_Forwarded_For="192.0.2.8").status == 302


@pytest.mark.parametrize("asking_first", [{}, {"Expect": "100-continue"}])
def test_an_upload_over_the_limit_is_refused_before_it_is_sent(deployed, asking_first):
    page, call = (
        send(deployed, "POST", path, Content_Length="2200000", **asking_first)
        for path in ("/campaigns/new/", "/api/campaigns/1/loads")
    )
    assert page.status == call.status == 413
    assert json.loads(call.text) == {"detail": "The upload is over the limit of 2 MB (max_file_mb)."}
    assert "<h1>That upload is too large</h1>" in page.text and "limit of 2 MB" in page.text


def test_an_upload_at_the_limit_reaches_the_application(deployed):
    assert send(deployed, "POST", "/api/campaigns/1/loads", b"a" * 2_001_000).status == 401
