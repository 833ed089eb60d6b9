"""The reference of the rule language, written from the settings and tables themselves."""

import json
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from pydantic import BaseModel

from matching.compare import METHODS, Method
from matching.normalise import FIELD_TYPES, WORD_LISTS, FieldType, word_list
from matching.rules.ruleset import RuleSet
from matching.rules.schema import Shape, shapes

COMMAND = "python -m matching.rules.reference > docs/rules-reference.md"
_KINDS = {str: "text", int: "whole number", float: "number", bool: "true or false", dict: "text: text"}
_BOUNDS = {"minimum": "from", "exclusiveMinimum": "above", "maximum": "up to"}


def reference() -> str:
    places: dict[type[BaseModel], str] = {}
    _find_places(RuleSet, "", places)
    blocks = [
        "# Rules reference",
        f"Every setting of a rule set. [The guide](rules.md) says how they combine. `{COMMAND}` writes this page.",
        *(block for model in places for block in _section(model, places)),
        "## Field types",
        _table(("type", "holds", "default method", "parts"), (_field_type(*entry) for entry in FIELD_TYPES.items())),
        "## Comparison methods",
        _table(("method", "what it does", "limit", "field types"), (_method(*entry) for entry in METHODS.items())),
        "## Built-in placeholders",
        ", ".join(f"`{entry}`" for entry in word_list("placeholders")) + ".",
        "So are punctuation alone, three or more of `0` or `x`, and seven or more of any one digit. "
        "In `number` and `time` fields, digits are always a value.",
    ]
    return "\n\n".join(blocks) + "\n"


def _shown(model: type[BaseModel]) -> list[Shape]:
    return [shape for shape in shapes(model) if not (shape.hidden and issubclass(shape.kind, BaseModel))]


def _find_places(model: type[BaseModel], path: str, places: dict[type[BaseModel], str]) -> None:
    """Record the path of each class of settings. One that can stand in several places gets the first."""
    places[model] = path
    for shape in _shown(model):
        if issubclass(shape.kind, BaseModel) and shape.kind not in places:
            _find_places(shape.kind, f"{path}.{shape.name}".lstrip("."), places)


def _section(model: type[BaseModel], places: Mapping[type[BaseModel], str]) -> Iterator[str]:
    yield f"## `{places[model]}`" if places[model] else "## Top level"
    schema = model.model_json_schema()
    schema = schema["$defs"][model.__name__] if "$ref" in schema else schema
    rows = (
        (f"`{s.name}`", _value(s, schema["properties"][s.name], places), _default(s), _meaning(s))
        for s in _shown(model)
    )
    yield _table(("setting", "value", "default", "meaning"), rows)
    for shape in _shown(model):
        if shape.choices is WORD_LISTS:
            yield _table(("`name`", "its lines"), ((f"`{k}`", v.description) for k, v in WORD_LISTS.items()))
        elif shape.choices and shape.choices not in (FIELD_TYPES, METHODS):
            yield _table((f"`{shape.name}`", "meaning"), ((f"`{k}`", v.title) for k, v in shape.choices.items()))


def _value(shape: Shape, schema: Mapping[str, Any], places: Mapping[type[BaseModel], str]) -> str:
    if issubclass(shape.kind, BaseModel):
        kind = f"[`{places[shape.kind]}`](#{places[shape.kind].replace('.', '')})"
    elif shape.choices is FIELD_TYPES:
        kind = "[field type](#field-types)"
    elif shape.choices is METHODS:
        kind = "[comparison method](#comparison-methods)"
    else:
        limits = schema.get("anyOf", [schema])[0]
        bounds = [f"{word} {limits[bound]:,.15g}" for bound, word in _BOUNDS.items() if bound in limits]
        named = "choice below" if shape.choices else f"{shape.names} name" if shape.names else _KINDS[shape.kind]
        kind = " ".join([named, *bounds])
    return f"list: {kind}" if shape.many else kind


def _default(shape: Shape) -> str:
    if shape.required:
        return "required"
    if isinstance(shape.default, BaseModel) or shape.default in (None, "", [], {}):
        return ""
    return "`" + json.dumps(shape.default).replace('"', "") + "`"


def _meaning(shape: Shape) -> str:
    meaning = f"**{shape.title}.** {shape.description}"
    if not shape.only_for:
        return meaning
    values = ", ".join(f"`{value}`" for value in shape.only_for.values if value)
    return f"{meaning} Only with `{shape.only_for.setting}` {values}."


def _field_type(name: str, kind: FieldType) -> Sequence[str]:
    parts = "; ".join(f"`.{part}`: {meaning}" for part, meaning in kind.parts.items())
    return f"`{name}`", kind.title, f"`{kind.method}`", parts


def _method(name: str, method: Method) -> Sequence[str]:
    limits = ["`min_similarity`"] if method.has_similarity else []
    if method.distance:
        default = "" if method.similarity else f", {method.default_distance:g} by default"
        limits.append(f"`max_distance`{f' in {method.unit}' if method.unit else ''}{default}")
    types = ", ".join(f"`{kind}`" for kind in method.types) or "any"
    return f"`{name}`", method.description, " or ".join(limits), types


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (header, ["---"] * len(header), *rows))


if __name__ == "__main__":
    sys.stdout.buffer.write(reference().encode())
