"""The examples on the API's page, its answer to a wrong method, and its audit log."""

import html
import re
import shlex
from urllib.parse import urlencode

from django.core.files.uploadedfile import SimpleUploadedFile
from django.http import HttpResponse
from ninja.errors import ValidationError

from stewardship.api import urls
from tests.stewardship.api.operations import addresses
from tests.stewardship.scene import rows, signed_in


def send(client, command):
    """Do what curl would."""
    url, *rest = shlex.split(command.replace("\\\n", "").replace("$URL", ""))[3:]
    options = list(zip(rest[::2], rest[1::2], strict=True))
    method, given = dict(options).get("-X", "POST" if options else "GET"), dict(options)
    form = dict(value.split("=", 1) for option, value in options if option in ("-F", "--data-urlencode"))
    if "-F" in given:
        files = {name: SimpleUploadedFile("file.csv", b"a\n1\n") for name in form if form[name].startswith("@")}
        return client.post(url, form | files)
    if form:
        return client.generic(method, url, urlencode(form), "application/x-www-form-urlencoded")
    return client.generic(method, url, given.get("--json", ""), "application/json")


def test_every_operation_has_an_example_that_fits_its_schema(scene, api, monkeypatch):
    """If a new operation's fails, give its fields `examples`, or write one in api/examples.py."""
    page = scene.owner.get("/api/docs").content.decode()
    commands = list(map(html.unescape, re.findall(r'<pre class="example"><code>(.*?)</code>', page, re.DOTALL)))
    assert len(commands) == sum(map(len, addresses(scene).values()))
    handlers = urls.api._exception_handlers
    monkeypatch.setitem(handlers, ValidationError, lambda _, error: HttpResponse(str(error.errors), status=418))
    # No campaign has this id, so each is checked and none takes effect.
    client = api(scene.outsider).client
    answers = {one: send(client, one.replace("campaigns/1", "campaigns/999")) for one in commands}
    faulty = (
        one for one, got in answers.items() if got.status_code in (400, 405, 418) or b"no such route" in got.getvalue()
    )
    assert {one: answers[one].content for one in faulty} == {}


def test_a_wrong_method_is_answered_like_any_other_fault(scene, api):
    response = api(scene.owner).client.delete("/api/campaigns")
    assert (response.status_code, sorted(response["Allow"].split(", "))) == (405, ["GET", "POST"])
    assert response.json() == {"detail": "This route takes GET or POST, not DELETE."}


def test_the_log_is_listed_filtered_and_exported(matched, api):
    matched.decide("3", "4", "match")
    caller = api(matched.member("viewer"))
    (entry,) = caller.get("log", event="decision", about="3")["items"]
    assert (entry["by"], entry["left"], entry["right"]) == ("steward", "erp 3", "erp 4")
    every, first = caller.get("log")["items"], caller.get("log", limit=1)
    assert first["items"] + caller.get("log", after=first["next"])["items"] == every
    assert caller.get("log", until="2001-01-01")["items"] == []
    assert "since" in caller.get("log", 422, since="1900-01-01")["detail"]
    assert [one["by"] for one in rows(caller.client.get(caller.url("exports/log.csv?event=decision")))] == ["steward"]
    caller.get("/log", 403)
    assert entry in api(signed_in("root", is_superuser=True)).get("/log")["items"]
