"""Every route of the URL configuration, as someone for whom the planted values are masked."""

import json
import re
from itertools import product

from django.urls import resolve

from stewardship.checks.models import Violation
from stewardship.label_io.formats.table import FORMATS
from tests.stewardship.api import operations
from tests.stewardship.api.caller import Caller
from tests.stewardship.campaigns.test_access import OWNERS, routes
from tests.stewardship.privilege.planted import OTHER, TRACES, traces_in

ASKED = {
    "entities": [{"q": "Tilney"}, {"show": "invalid", "column": "iban"}, {"show": "duplicates"}],
    "tasks": [{"state": "any"}, {"column": "iban", "test": "blank"}, {"saved_queue": "queue_id"}],
    "review": [{"saved_queue": "queue_id"}],
    "queues": [{"saved_queue": "queue_id"}],
    "merge": [{"with": "entity_id"}],
    "mistakes": [{"kind": "missed"}, {"kind": "uncompared"}],
    "export-golden": [{"xlsx": ""}, {"exact": ""}],
    "export-labels": [{"format": "format"}, {"format": "splink", "id_column": "iban"}, {"split": "60/20/20"}],
    "list_entities": [{"q": "Tilney"}],
    "suggest_entities": [{"prefix": "Tilney"}],
}
"""The queries to send beside none, by route. A value that names an argument stands for each of that argument's."""
ASKED["export_labels"] = ASKED["export-labels"]
PROPERTIES = [{"id": name} for name in ("born", "iban", "ssn", "remark")]


def real_arguments(scene):
    campaign, ids = scene.campaign, scene.ids()
    outputs = [one["name"] for one in campaign.runs.get(number=1).summary["outputs"]]
    return {
        "campaign_id": [campaign.pk],
        "entity_id": sorted({ids[key] for key in ("1", "3", "8", "9", "10")}),
        "left": [scene.record(key).pk for key in ("3", "9")],
        "right": [scene.record(key).pk for key in ("4", "10")],
        "name": outputs,
        "number": campaign.runs.values_list("number", flat=True),
        "violation_id": Violation.objects.values_list("pk", flat=True),
        "task_id": campaign.tasks.values_list("pk", flat=True),
        "pattern_id": campaign.patterns.values_list("pk", flat=True),
        "queue_id": campaign.saved_queues.values_list("pk", flat=True),
        "record_id": [scene.record("1").pk],
        "load_id": campaign.loads.values_list("pk", flat=True)[:1],
        "format": FORMATS,
    }


def addresses(arguments):
    """Each route's name, with every address that the campaign's own ids give it."""
    for route, name in routes():
        names = re.findall(r"<(?:\w+:)?(\w+)>", route)
        for values in product(*(arguments.get(one, [999999]) for one in names)):
            yield name, "/" + re.sub(r"<[^>]+>", "{}", route).format(*values)


def queries(name, arguments):
    yield {}
    for asked in ASKED.get(name, []):
        yield from (
            dict(zip(asked, one, strict=True)) for one in product(*(arguments.get(v, [v]) for v in asked.values()))
        )


def crawl(scene, browser):
    """Each request's route, status and traces. It reads everything, and then posts what only looks things up."""
    arguments, program = real_arguments(scene), Caller(browser.user, scene.campaign).client
    base, found = f"/api/campaigns/{scene.campaign.pk}", []

    def note(response):
        address = response.wsgi_request.get_full_path()
        assert response.status_code < 500, address
        route = resolve(response.wsgi_request.path).url_name
        found.append((route, address, response.status_code, traces_in(response)))

    for name, address in addresses(arguments):
        if "campaign" in address or name in ("campaigns", "whole-log", "export-whole-log"):
            for query in queries(resolve(address).url_name, arguments):
                note((program if address.startswith("/api/") else browser).get(address, query))
    sent = {"values": {"name": "Tilney", "city": "York"}}
    note(program.post(f"{base}/match", sent, "application/json"))
    note(
        program.post(
            f"{base}/reconcile", {"queries": json.dumps({"q": {"properties": [{"pid": "name", "v": "Tilney"}]}})}
        )
    )
    extension = {"ids": arguments["entity_id"], "properties": PROPERTIES}
    note(program.post(f"{base}/reconcile", {"extend": json.dumps(extension)}))
    for queue in ("review", "groups", "golden", "guarded", "audit"):
        note(program.post(f"{base}/tasks/next?queue={queue}"))
    for entity_id in arguments["entity_id"]:
        stale = {"column": ["name", "iban", "remark"], "shown": ["0"] * 3, "choice-0": "typed", "typed-0": "Other"}
        note(browser.post(scene.url("override", entity_id), stale))
    for where, methods in operations.addresses(scene).items():
        for method in methods.keys() - {"GET"}:
            note(operations.call(program, method, where, methods[method]))
    return found


def test_no_route_gives_a_masked_value_even_to_a_validator_who_exports(planted):
    scene = planted.with_a_past().scene
    planted.protect(sensitive_from="owner")
    found = crawl(scene, scene.member("validator"))
    assert [(address, traces) for _, address, _, traces in found if traces] == []
    assert {one.queue for one in scene.campaign.tasks.all()} >= {"review", "groups", "golden", "guarded", "audit"}

    # A new route that this crawl cannot open needs its ids in `real_arguments`.
    statuses = {}
    for route, _, status, _ in found:
        statuses.setdefault(route, set()).add(status)
    never_found = {route for route, seen in statuses.items() if seen == {404}} - OWNERS
    assert never_found <= {"import", "get_import", "check_import", "confirm_import", "discard_import"}


def test_the_same_crawl_finds_every_value_for_someone_with_the_right(planted):
    scene = planted.with_a_past().scene
    found = crawl(scene, scene.member("validator"))
    assert set().union(*(traces for *_, traces in found)) == set(TRACES)
    assert {route for route, *_, traces in found if traces} >= {
        *(
            "entities",
            "entity",
            "merge",
            "override",
            "tasks",
            "task",
            "review",
            "groups",
            "golden",
            "guarded",
            "queues",
        ),
        *("labels", "label", "patterns", "pattern", "checks", "like-values", "held-changes", "run", "output", "log"),
        *("export-golden", "export-labels", "export-sample", "export-log", "export_golden_records", "export_labels"),
        *("list_entities", "get_entity", "list_changes", "match_record", "take_task", "list_violations", "get_checks"),
        *("list_like_values", "get_run", "list_log", "preview_entity", "suggest_entities"),
    }
    assert OTHER[4:12] in set().union(*(traces for _, address, _, traces in found if address.endswith("/reconcile")))
