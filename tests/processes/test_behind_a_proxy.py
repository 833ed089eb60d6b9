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
    settings = {"STEWARDSHIP_URL": f"https://{HOST}", "STEWARDSHIP_MAX_FILE_MB": "2", "STEWARDSHIP_LOG_FORMAT": "json"}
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


def test_an_ipv4_address_is_the_same_client_however_the_proxy_writes_it(deployed):
    forms = ["::ffff:192.0.2.9", "[::ffff:192.0.2.9]:4711", "::ffff:c000:209", "192.0.2.9:4711", "192.0.2.9"]
    assert [sign_in(deployed, "wrong", X_Forwarded_For=form).status for form in forms] == [200, 200, 200, 200, 429]
    assert sign_in(deployed, PASSWORD, X_Forwarded_For="::ffff:192.0.2.10").status == 302


def test_an_upload_is_taken_in_up_to_the_limit_and_refused_before_it_is_sent_beyond_it(deployed):
    session = {"Cookie": f"sessionid={sign_in(deployed, PASSWORD).cookies['sessionid'].value}"}
    page = send(deployed, "POST", "/campaigns/new/", Content_Length="2200000", **session)
    assert page.status == 413 and "<h1>That upload is too large</h1>" in page.text and "limit of 2 MB" in page.text

    token = {"Authorization": f"Bearer {deployed.run('token', 'admin').strip()}"}
    made = send(deployed, "POST", "/api/campaigns", '{"name": "Suppliers"}', Content_Type="application/json", **token)
    loads = f"/api/campaigns/{json.loads(made.text)['id']}/loads"
    call = send(deployed, "POST", loads, Content_Length="2200000", **token)
    assert (call.status, json.loads(call.text)) == (
        413,
        {"detail": "The upload is over the limit of 2 MB (max_file_mb)."},
    )
    assert send(deployed, "POST", loads, b"a" * 2_001_000, **token).status == 422


def test_the_log_is_json_on_request(deployed):
    deployed.clear_log()
    assert send(deployed, "GET", "/sign-in/", Host="other.example.com").status == 400
    (line,) = map(json.loads, deployed.log.splitlines())
    assert (line["level"], line["logger"]) == ("ERROR", "django.security.DisallowedHost")
