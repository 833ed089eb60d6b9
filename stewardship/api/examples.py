"""A `curl` command for each operation, made from its schema, so that a new operation has one too."""

import json
import re
from shlex import quote
from typing import Any
from urllib.parse import urlencode

Schema = dict[str, Any]

_PAIR = {"left": {"source": "erp", "key": "10442"}, "right": {"source": "crm", "key": "7731"}}
_QUERIES = {"q0": {"query": "Oakes Timber Ltd", "properties": [{"pid": "city", "v": "Hull"}]}}
_SENT: dict[str, Schema] = {
    "add_decisions": {"pairs": [_PAIR | {"verdict": "match"}]},
    "add_rule_set": {"yaml": "fields: {name: company_name}\ncompare: [{field: name}]"},
    "add_tasks": {"pairs": [_PAIR]},
    "answer_task": {"verdict": "match", "seen": [17, 23]},
    "list_entities": {"q": "Oakes"},
    "list_log": {"event": "decision", "since": "2026-01-01"},
    "match_record": {"values": {"name": "Oakes Timber Ltd", "city": "Hull"}},
    "override_values": {"values": {"name": {"typed": "Oakes Timber Ltd"}}},
    "reconcile": {"queries": json.dumps(_QUERIES)},
    "set_schedule": {"when": "every day at 02:00", "time_zone": "Europe/London"},
    "suggest_entities": {"prefix": "Oak"},
    "suggest_properties": {"prefix": "ci"},
}
"""What an operation's example sends, where the required values alone would not show its use."""
_TEXTS = {
    "source": "erp",
    "key": "10442",
    "entity_id": "E1",
    "column": "city",
    "name": "Suppliers",
    "text": "Checked with the supplier",
    "value": "Hul",
    "typed": "Hull",
    "table": "suppliers",
}
"""By the name of a value. Any other text stands as its name in capitals."""
_FORMATS = {"date": "2026-01-31", "date-time": "2026-01-31T12:00:00Z", "time": "02:30", "uri": "https://example.org/"}
_MOST_NESTED = 20


def example(method: str, address: str, operation: Schema, shapes: dict[str, Schema]) -> str:
    """A command for a shell in which `URL` and `TOKEN` are set."""
    parameters = {place: [p for p in operation["parameters"] if p["in"] == place] for place in ("path", "query")}
    in_path = {p["name"]: _made_up(p["schema"], p["name"], shapes) for p in parameters["path"]}
    query = {p["name"]: _made_up(p["schema"], p["name"], shapes) for p in parameters["query"] if p["required"]}
    content, written = operation.get("requestBody", {}).get("content", {}), _SENT.get(operation["operationId"])
    options = [] if method == "GET" or (method == "POST" and content) else [f"-X {method}"]
    for kind, body in list(content.items())[:1]:
        options += _body(kind, written or _made_up(body["schema"], "", shapes))
    if written and not content:
        query |= written
    path = re.sub(r"\{(\w+)\}", lambda found: str(in_path.get(found[1], 1)), address)
    url = f'"$URL{path}{"?" * bool(query)}{urlencode(query, doseq=True)}"'
    return " \\\n  ".join([f'curl -H "Authorization: Bearer $TOKEN" {url}', *options])


def _body(kind: str, sent: Any) -> list[str]:
    if kind == "application/json":
        return [f"--json {quote(json.dumps(sent))}"]
    option = "-F" if kind == "multipart/form-data" else "--data-urlencode"
    return [f"{option} {quote(f'{name}={value}')}" for name, value in sent.items()]


def _made_up(schema: Schema, name: str, shapes: dict[str, Schema], depth: int = 0) -> Any:
    """A value that fits a schema, with only what it requires. A field's own `examples` come first."""

    def inner(part: Schema, called: str = name) -> Any:
        return _made_up(part, called, shapes, depth + 1) if depth < _MOST_NESTED else None

    if given := schema.get("examples") or schema.get("enum") or ([schema["const"]] if "const" in schema else None):
        return given[0]
    if "$ref" in schema:
        return inner(shapes[schema["$ref"].rpartition("/")[2]])
    if options := schema.get("anyOf") or schema.get("oneOf") or schema.get("allOf"):
        return inner(options[0])
    if "properties" in schema:
        return {one: inner(schema["properties"][one], one) for one in schema.get("required", [])}
    if schema.get("type") == "object":
        values = schema.get("additionalProperties")
        return {_TEXTS["column"]: inner(values)} if isinstance(values, dict) else {}
    if schema.get("type") == "array":
        return [
            inner(one) for one in schema.get("prefixItems") or [schema.get("items", {})] * schema.get("minItems", 1)
        ]
    return _plain(schema, name)


def _plain(schema: Schema, name: str) -> Any:
    if schema.get("type") in ("integer", "number"):
        low = schema.get("minimum") or schema.get("exclusiveMinimum") or 0
        high = schema.get("maximum", schema.get("exclusiveMaximum"))
        if schema["type"] == "number" and high is not None:
            return (low + high) / 2
        return int(max(low + ("exclusiveMinimum" in schema), min(1, 1 if high is None else high)))
    if schema.get("type") == "boolean":
        return True
    if schema.get("format") == "binary":
        return "@file.csv"
    return _FORMATS.get(schema.get("format", "")) or _TEXTS.get(name, name.upper())
