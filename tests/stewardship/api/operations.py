"""Every operation of the API, who may call it, and a request that gets as far as that check."""

import json
import re
from functools import cache

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from tests.stewardship.api.caller import pair
from tests.stewardship.examples import RULES

ANYONE, ADMINS = {"list_campaigns"}, {"add_campaign", "list_whole_log", "export_whole_log"}
ADMINS |= {"list_connections", "add_connection", "change_connection", "delete_connection"}
ADMINS |= {"list_webhooks", "add_webhook", "change_webhook", "delete_webhook", "replace_webhook_secret"}
ADMINS |= {"try_webhook", "list_deliveries", "send_again"}
NEEDS = {
    "viewer": {
        *("list_log", "export_log", "get_reconciliation_address", "get_reconciliation", "reconcile", "preview_entity"),
        *("suggest_entities", "suggest_properties", "suggest_types", "propose_properties"),
        *("get_topics", "set_topics"),
        *("get_checks", "list_violations", "list_like_values"),
        *("get_campaign", "list_runs", "get_run", "list_tasks", "get_task", "list_decisions", "list_labels"),
        *("list_entities", "get_entity", "look_up_records", "match_record", "list_changes"),
        *("export_crosswalk", "export_golden_records", "export_labels", "get_quality", "list_queues"),
        *("get_report", "export_report"),
        *("list_relations", "export_relations"),
        *("list_patterns", "list_settlements"),
    },
    "steward": {
        "correct_violations",
        *("regroup_patterns", "draw_from_pattern", "split_pattern"),
        *("add_tasks", "take_task", "answer_task", "skip_task", "add_comment", "add_decisions", "undo_action"),
        *("split_entity", "merge_entities", "override_values", "save_queue", "delete_queue"),
        *("add_import", "get_import", "check_import", "confirm_import", "discard_import"),
    },
    "validator": {"settle_pattern", "audit_settlement", "change_task", "validate_task"},
    "owner": {
        *("list_schedules", "set_schedule", "remove_schedule", "start_schedule", "list_occurrences"),
        *("accept_load", "discard_load", "publish_run", "discard_run"),
        *("get_databases", "add_database_source", "disconnect_source", "load_database_sources"),
        *("add_destination", "remove_destination", "write_destinations"),
        *("list_flag_questions", "decide_flag", "get_protection", "change_protection"),
        *("list_rule_sets", "add_rule_set", "get_rule_set", "list_loads", "add_load", "get_load"),
        *("keep_settlement", "start_run", "cancel_run", "draw_sample", "change_checks"),
    },
}
BODIES = {
    "set_topics": {"topics": []},
    "add_webhook": {"url": "no address"},
    "change_webhook": {"url": "no address"},
    **{name: {"name": "erp", "url": "no URL"} for name in ("add_connection", "change_connection")},
    "add_database_source": {"connection": "erp", "table": "suppliers", "source": "erp"},
    "add_destination": {"connection": "erp", "content": "golden", "table": "golden"},
    "change_checks": {"columns": {"note": {}}},
    "correct_violations": {"column": "note", "value": "", "typed": "New"},
    "decide_flag": {"column": "vip", "answer": "any"},
    "add_campaign": {"name": "Another"},
    "add_rule_set": {"yaml": RULES},
    "add_tasks": {"pairs": [pair("1", "7")]},
    "add_decisions": {"pairs": [pair("1", "7", verdict="distinct")]},
    "confirm_import": {"token": "none"},
    "save_queue": {"name": "Late", "filters": {"overdue": True}},
    "settle_pattern": {"verdict": "match", "most_mistakes": 0},
    "add_comment": {"text": "Seen"},
    "split_entity": {"key": "1"},
    "merge_entities": {"entity_id": "E0"},
    "override_values": {"values": {"name": {"typed": "New"}}},
    "look_up_records": {"records": [{"key": "1"}]},
    "match_record": {"values": {"name": "Oakes"}},
}
EVERY = ANYONE.union(ADMINS, *NEEDS.values())


@cache
def _paths():
    return Client().get("/api/openapi.json").json()["paths"]


def addresses(scene):
    """Each with its operations' names, by method."""
    return {
        re.sub(r"\{\w+\}", "999999", address.replace("{campaign_id}", str(scene.campaign.pk))): {
            method.upper(): operation["operationId"] for method, operation in methods.items()
        }
        for address, methods in _paths().items()
    }


def call(client, method, address, name):
    if name in ("add_load", "add_import"):
        return client.post(address, {"source": "none", "file": SimpleUploadedFile("a.csv", b"a")})
    return client.generic(method, address, json.dumps(BODIES.get(name, {})), "application/json")


def statuses(client, scene):
    return {
        name: call(client, method, address, name).status_code
        for address, methods in addresses(scene).items()
        for method, name in methods.items()
    }
