"""Read a step's form back into the draft, and do what its buttons ask."""

from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from itertools import chain, count
from typing import Any

from django.core.exceptions import BadRequest
from django.http import QueryDict
from pydantic import BaseModel

from matching.core import Location
from matching.io import find_column
from matching.normalise import field_name
from matching.rules import RuleSet, Shape, shapes
from stewardship.rules.drafts import Data
from stewardship.rules.form_layout import applicable, input_name, is_fixed, is_group, location
from stewardship.rules.typed import read_pairs, read_share
from stewardship.rules.wording import noun

_MAX_NESTING = 6


def with_posted(data: Data, posted: QueryDict, settings: Sequence[str]) -> Data:
    """The draft's data with a step's posted values, which stay text until the rule set is checked.

    The form was drawn from `data`, so its lists have the same items. A setting that was not posted stays.
    """
    edited = deepcopy(data)
    _read(RuleSet, [shape for shape in shapes(RuleSet) if shape.name in settings], edited, (), posted)
    _tidy_fields(edited)
    for key, kind in (("fields", "field"), ("rules", "rule")):
        names = [[item.get("name") for item in version.get(key, [])] for version in (data, edited)]
        for old, new in zip(*names, strict=True):
            if old and new and old != new and names[0].count(old) == names[1].count(new) == 1:
                _follow_rename(edited, kind, old, new)
    for at, model, values in _groups_in(edited):
        kept = {shape.name for shape in applicable(model, values, at, edited)}
        for name in values.keys() - kept:
            del values[name]
    return edited


def act(data: Data, action: str, target: str, value: str) -> None:
    """Do what a button asks: add, remove or move an item, make a placeholder, or keep records out.

    `target` is an input's name or, for `placeholder` and `keep_out`, a column.
    """
    if action == "placeholder":
        _make_placeholder(data, target, value)
    elif action == "keep_out":
        _keep_out(data, target, value)
    elif action == "add":
        shape, items = _list_at(data, location(target))
        if target.count("groups") <= _MAX_NESTING:
            items.append(_new_item(shape, items))
    elif action in ("remove", "up", "down"):
        *at, index = location(target)
        _, items = _list_at(data, tuple(at))
        if not isinstance(index, int) or index >= len(items):
            raise BadRequest("The draft has no such item.")
        item = items.pop(index)
        if action != "remove":
            items.insert(max(index - 1, 0) if action == "up" else index + 1, item)
    else:
        raise BadRequest("The editor has no such action.")


def _groups_in(
    values: Data, model: type[BaseModel] = RuleSet, at: Location = ()
) -> Iterator[tuple[Location, type[BaseModel], Data]]:
    yield at, model, values
    for shape in filter(is_group, shapes(model)):
        if shape.many:
            for index, item in enumerate(values.get(shape.name, [])):
                yield from _groups_in(item, shape.kind, (*at, shape.name, index))
        elif shape.name in values:
            yield from _groups_in(values[shape.name], shape.kind, (*at, shape.name))


def _read(model: type[BaseModel], shown: Sequence[Shape], values: Data, at: Location, posted: QueryDict) -> None:
    for shape in shown:
        here = (*at, shape.name)
        if is_fixed(model, shape):
            continue
        if is_group(shape) and shape.many:
            for index, item in enumerate(values.get(shape.name, [])):
                _read(shape.kind, shapes(shape.kind), item, (*here, index), posted)
        elif is_group(shape):
            _read(shape.kind, shapes(shape.kind), values.setdefault(shape.name, {}), here, posted)
        elif input_name(here) in posted:
            values[shape.name] = _value(shape, [text.replace("\0", "") for text in posted.getlist(input_name(here))])
            if values[shape.name] == "":
                del values[shape.name]


def _value(shape: Shape, texts: list[str]) -> Any:
    if shape.choices or shape.names:
        return list(dict.fromkeys(filter(None, texts))) if shape.many else texts[-1]
    text = texts[-1]
    if shape.kind is dict:
        return read_pairs(text)
    if shape.many:
        return [line.strip() for line in text.splitlines() if line.strip()]
    return text if shape.verbatim else read_share(text.strip()) if shape.is_share else text.strip()


def _tidy_fields(data: Data) -> None:
    """Name each new field after its column, and drop a list of columns that only repeats the field's name."""
    for field in data.get("fields", []):
        if not field.get("name") and field.get("columns"):
            field["name"] = field["columns"][0].replace(".", " ")
        if field.get("columns") == [field.get("name")]:
            del field["columns"]


def _follow_rename(data: Data, kind: str, old: str, new: str) -> None:
    def renamed(name: str) -> str:
        whole = field_name(name) if kind == "field" else name
        return new + name[len(old) :] if whole == old else name

    for _, model, values in _groups_in(data):
        for shape in _naming(model, values, kind):
            value = values[shape.name]
            values[shape.name] = list(map(renamed, value)) if shape.many else renamed(value)


def _naming(model: type[BaseModel], values: Mapping[str, Any], kind: str) -> list[Shape]:
    return [shape for shape in shapes(model) if shape.names == kind and shape.name in values]


def _list_at(data: Data, at: tuple[str | int, ...]) -> tuple[Shape, list[Data]]:
    for here, model, values in _groups_in(data):
        for shape in shapes(model):
            if (*here, shape.name) == at and shape.many and is_group(shape):
                return shape, values.setdefault(shape.name, [])
    raise BadRequest("The draft has no such list.")


def _new_item(shape: Shape, siblings: list[Data]) -> Data:
    """A new item for a list, with a free name if it takes one, and a first row in any list that it requires."""
    item: dict[str, Any] = {}
    for inner in shapes(shape.kind):
        if inner.name == "name" and not (inner.names or inner.choices) and shape.name != "fields":
            names = (f"{noun(shape)} {number}" for number in count(len(siblings) + 1))
            item["name"] = next(name for name in names if all(name != other.get("name") for other in siblings))
        elif inner.name == "output":
            item["output"] = "duplicates"
        elif is_group(inner) and (inner.name in ("key", "compare") or (inner.many and inner.required)):
            item[inner.name] = [{}]
    return item


def _keep_out(data: Data, column: str, value: str) -> None:
    """Keep out the records that have a value in a column, by a field that reads it as it is, or a new one."""
    fields = data.setdefault("fields", [])
    for field in fields:
        columns = field.get("columns") or [field.get("name", "")]
        if len(columns) == 1 and find_column(columns, column) and not (field.get("clean_up") or field.get("lookup")):
            break
    else:
        stem, taken = column.replace(".", " ")[:100], [field.get("name") for field in fields]
        name = next(name for name in chain([stem], (f"{stem} {number}" for number in count(2))) if name not in taken)
        fields.append(field := {"name": name} | ({} if name == column else {"columns": [column]}))
    # An entry is one line of its input, so a line break within the value is left to a wildcard.
    field["keep_out"] = list(dict.fromkeys([*field.get("keep_out", []), "*".join(value.strip().splitlines())]))


def _make_placeholder(data: Data, column: str, value: str) -> None:
    """Make a value a placeholder in the fields that read the column or, if none does, in all."""
    readers = [f for f in data.get("fields", []) if find_column(f.get("columns") or [f.get("name", "")], column)]
    for settings in readers or [data]:
        changes = settings.setdefault("placeholders", {})
        changes["add"] = list(dict.fromkeys([*changes.get("add", []), " ".join(value.split())]))
        changes["remove"] = [kept for kept in changes.get("remove", []) if kept.lower() != value.strip().lower()]
