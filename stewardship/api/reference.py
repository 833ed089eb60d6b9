"""The OpenAPI schema, arranged for the reference page.

Swagger's own page needs inline styles, which the Content-Security-Policy forbids.
"""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from stewardship.api.examples import Schema, example


@dataclass(frozen=True)
class Value:
    name: str
    kind: list[tuple[str, bool]]
    """The words that describe its type, each with whether it is the name of a schema."""
    is_required: bool
    description: str


def reference(schema: Schema) -> dict[str, Any]:
    sections, shapes = defaultdict(list), schema["components"]["schemas"]
    for address, methods in schema["paths"].items():
        for method, one in methods.items():
            given = [_value(p["name"], p["schema"], p["required"]) for p in one["parameters"] if p["in"] == "query"]
            for body in one.get("requestBody", {}).get("content", {}).values():
                given += _values(shapes.get(_name(body["schema"]), body["schema"]))
            status, response = next(iter(one["responses"].items()))
            gives = [word for body in response.get("content", {}).values() for word in _kind(body["schema"])]
            about = {"method": method.upper(), "address": address, "given": given, "status": status, "gives": gives}
            sections[one["tags"][0]].append(one | about | {"example": example(method.upper(), address, one, shapes)})
    return {
        "sections": dict(sections),
        "shapes": [(name, _values(one), one.get("enum")) for name, one in sorted(shapes.items())],
    }


def _values(shape: Schema) -> list[Value]:
    return [_value(name, one, name in shape.get("required", [])) for name, one in shape.get("properties", {}).items()]


def _value(name: str, schema: Schema, is_required: bool) -> Value:
    default = f"Default: {str(schema['default']).lower()}." if schema.get("default") not in (None, "") else ""
    return Value(name, _kind(schema), is_required, f"{schema.get('description', '')} {default}".strip())


def _name(schema: Schema) -> str:
    return str(schema.get("$ref", "")).rpartition("/")[2]


def _kind(schema: Schema) -> list[tuple[str, bool]]:
    if name := _name(schema):
        return [(name, True)]
    if options := schema.get("anyOf") or schema.get("allOf"):
        return [word for option in options for word in [("or", False), *_kind(option)]][1:]
    if "items" in schema:
        return [("list of", False), *_kind(schema["items"])]
    if isinstance(inner := schema.get("additionalProperties"), dict):
        return [("by name,", False), *_kind(inner)]
    return [(" | ".join(map(str, schema.get("enum", []))) or schema.get("format") or schema.get("type", "any"), False)]
