"""The caller and the size of a body are checked before it is read, under any WSGI server."""

import json
import os
import subprocess
import sys
from urllib.parse import urlencode

import pytest
from django.test import Client

from stewardship import admission, limits
from stewardship.accounts.tokens import issue_token
from stewardship.api import rate
from stewardship.api.urls import api
from tests.shared import ROOT
from tests.stewardship.api.caller import Caller
from tests.stewardship.campaigns.test_access import routes
from tests.stewardship.scene import text

MB = 1_000_000


class Unread:
    def read(self, *size):
        pytest.fail("The body was read")

    readline = read


def announce(client, address, size):
    client.handler.enforce_csrf_checks, client.cookies["csrftoken"] = True, "a" * 32
    body = {"CONTENT_LENGTH": str(size), "CONTENT_TYPE": "multipart/form-data; boundary=b", "wsgi.input": Unread()}
    return client.generic("POST", address, **body)


def test_a_page_reads_nothing_from_someone_who_may_not_send_it(scene):
    sources = scene.url("sources")
    assert announce(Client(), sources, 100).status_code == 302
    assert announce(Client(), "/sign-in/", MB).status_code == 413
    assert announce(scene.outsider, sources, MB).status_code == 404
    assert announce(scene.steward, sources, MB).status_code == 403
    assert announce(scene.owner, "/campaigns/new/", MB).status_code == 403
    assert announce(scene.member("viewer"), scene.url("import-labels"), MB).status_code == 403
    assert "over the limit of 4,000 kB" in text(announce(scene.owner, scene.url("people"), 5 * MB))
    assert "over the limit of 2,000 MB (max_file_mb)" in text(announce(scene.owner, sources, 2_001 * MB))


def test_the_api_reads_nothing_from_someone_who_may_not_send_it(scene):
    owner, steward, outsider = (
        Caller(one.user, scene.campaign) for one in (scene.owner, scene.steward, scene.outsider)
    )
    for client, path, size, status in [
        (Client(), "loads", MB, 401),
        (scene.owner, "loads", MB, 401),
        (outsider.client, "match", MB, 404),
        (steward.client, "rule-sets", 18 * MB, 403),
        (owner.client, "decisions", 18 * MB, 413),
        (owner.client, "/campaigns", MB, 413),
    ]:
        response = announce(client, owner.url(path), size)
        assert (response.status_code, list(response.json())) == (status, ["detail"])


def test_json_with_very_many_values_is_not_parsed_and_commas_in_text_are_no_values(scene):
    owner = Caller(scene.owner.user, scene.campaign)
    assert "over 51,000 values" in owner.post("rule-sets", 413, **dict.fromkeys(map(str, range(60_000)), 0))["detail"]
    wide = json.dumps([[]] * 60_000).encode("utf-16")
    assert owner.client.post(owner.url("decisions"), wide, "application/json").status_code == 413
    owner.post("rule-sets", 422, note='\\",[{' * 60_000)


def test_each_allowance_names_a_route_and_each_operation_with_a_file_has_one():
    known = [route for route, _ in routes()]
    for key in admission.ALLOWANCES:
        assert any(route.startswith(key[:-1]) if key.endswith("*") else route == key for route in known), key
    with_files = [
        path[1:].replace("{campaign_id}", "<int:campaign_id>")
        for path, methods in api.get_openapi_schema()["paths"].items()
        if "multipart/form-data" in methods.get("post", {}).get("requestBody", {}).get("content", {})
    ]
    assert with_files and all(admission.allowance_of(route).size is admission.FILE for route in with_files)


@pytest.fixture
def clock(settings, tmp_path, monkeypatch):
    """Three calls a minute are allowed. Gives a function that sets the time."""
    settings.HOME = tmp_path
    monkeypatch.setattr(limits, "MAX_API_CALLS", 3)
    return lambda seconds: monkeypatch.setattr(rate, "time", lambda: seconds)


def test_an_account_with_too_many_calls_waits_for_the_next_minute_and_others_do_not(scene, clock):
    first, second, other = (Caller(one.user, scene.campaign) for one in (scene.owner, scene.owner, scene.steward))
    clock(6_015)
    for caller in first, second, first, other:
        caller.get("")
    refused = second.client.get(second.url(""))
    assert (refused.status_code, refused["Retry-After"]) == (429, "45")
    assert "max_api_calls" in refused.json()["detail"]
    assert scene.owner.get(scene.url("sources")).status_code == 200
    clock(6_060)
    first.get("")


def test_another_process_counts_towards_the_same_limit(clock, tmp_path):
    clock(0)
    script = "from stewardship.api import rate; rate.time = lambda: 0; rate.count_call(1); rate.count_call(1)"
    environment = os.environ | {"STEWARDSHIP_HOME": str(tmp_path)}
    subprocess.run([sys.executable, "-c", script], env=environment, cwd=ROOT, check=True)
    assert rate.count_call(1) == 3


def test_counting_goes_on_after_its_file_was_damaged(clock, tmp_path):
    clock(0)
    (tmp_path / "api-calls.sqlite3").write_text("not a database" * 100)
    assert [rate.count_call(1) for _ in range(3)] == [0, 1, 2]


def test_a_viewer_can_reconcile_a_large_batch_with_a_token_in_the_address(matched):
    token = issue_token(matched.member("viewer").user, "OpenRefine")

    def status(queries, token):
        address = f"/api/campaigns/{matched.campaign.pk}/reconcile?token={token}"
        return Client().post(address, urlencode({"queries": queries}), "application/x-www-form-urlencoded").status_code

    padded = '{"q0": {"query": "Norcross"}}' + " " * 70_000
    assert [status(padded, token), status(padded, "wrong"), status(json.dumps([0] * 60_000), token)] == [200, 401, 413]
