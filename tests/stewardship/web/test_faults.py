"""Input and failures that have a plain answer, and not a 500."""

import re
import shutil
from types import SimpleNamespace

import pytest
from django.db import OperationalError, connection
from django.test import Client

from matching.core import InputError
from matching.io import parse_table
from stewardship.api.urls import api
from stewardship.entities import exports
from stewardship.sources.tables import current_loads
from tests.stewardship.api.caller import Caller
from tests.stewardship.campaigns.test_access import routes
from tests.stewardship.examples import SUPPLIERS
from tests.stewardship.scene import text

HUGE = "9" * 30


@pytest.mark.services
def test_an_id_too_large_to_store_is_not_found_at_any_address(matched):
    caller, tried = Caller(matched.owner.user, matched.campaign), 0
    for route, _ in routes():
        own = route.replace("<int:campaign_id>", str(matched.campaign.pk))
        for pattern in {route, own}:
            if "<int:" in pattern:
                address = "/" + re.sub(r"<[^>]+>", HUGE, pattern)
                client = caller.client if route.startswith("api/") else matched.owner
                assert {client.get(address).status_code, client.post(address).status_code} <= {404, 405}, address
                tried += 1
    assert tried > 100
    assert caller.get("entities/a%00b", 404)


@pytest.mark.services
def test_no_number_in_a_query_of_the_api_is_too_large_to_answer(matched):
    caller, tried = Caller(matched.owner.user, matched.campaign), 0
    for path, methods in api.get_openapi_schema()["paths"].items():
        address = re.sub(r"{\w+}", "1", path.replace("{campaign_id}", str(matched.campaign.pk)))
        for parameter in methods.get("get", {}).get("parameters", []):
            if parameter["in"] == "query":
                assert caller.client.get(address, {parameter["name"]: HUGE}).status_code < 500, (path, parameter)
                tried += 1
    assert tried > 20


def test_a_nul_in_a_columns_name_is_refused():
    with pytest.raises(InputError, match="the name of column 2 holds a NUL character"):
        parse_table(rb'{"id": "1", "na\u0000me": "Norcross"}', "erp.jsonl")


def stopped(*arguments, **options):
    raise OperationalError("server closed the connection unexpectedly")


def test_a_database_that_stops_as_an_export_begins_is_told_as_that(matched, monkeypatch):
    monkeypatch.setattr(exports, "crosswalk", stopped)
    page = matched.owner.get(matched.url("export-crosswalk"))
    assert page.status_code == 503 and "The database could not be used" in text(page)
    assert "database" in Caller(matched.owner.user, matched.campaign).get("exports/crosswalk.csv", 503)["detail"]


def test_a_database_that_stops_before_the_view_is_told_as_that(scene):
    scene.owner.raise_request_exception = False
    with connection.execute_wrapper(stopped):
        page = scene.owner.get(scene.url("sources"))
    assert page.status_code == 503 and "The database could not be used" in text(page)


@pytest.mark.services
def test_the_health_check_fails_when_nothing_can_be_stored(db, settings, tmp_path, monkeypatch):
    def health():
        response = Client().get("/healthz")
        return response.status_code, response.content.decode().strip()

    assert health() == (200, "ok")
    with monkeypatch.context() as full:
        full.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=8192))
        assert health() == (503, "The disk of the data folder is full.")
    if connection.vendor == "postgresql":
        connection.cursor().execute("SET TRANSACTION READ ONLY")
        assert health() == (503, "The database is read-only.")
    settings.HOME = tmp_path / "unmounted"
    assert health() == (503, "The data folder cannot be written: No such file or directory.")


@pytest.mark.services
def test_sources_have_one_order_whatever_the_language_of_the_database(scene):
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SET CONSTRAINTS ALL IMMEDIATE")
            cursor.execute('ALTER TABLE sources_source ALTER name TYPE text COLLATE "en-x-icu"')
            cursor.execute("SET CONSTRAINTS ALL DEFERRED")
    scene.use()
    for name in "erp", "Web", "Ärzte":
        scene.load(SUPPLIERS.replace("Ltd", name), name)
    for loads in current_loads(scene.campaign), scene.run().ordered_loads():
        assert [load.source.name for load in loads] == ["Web", "erp", "Ärzte"]
