"""Describe settings, their faults and the changes between two rule sets in the words of the editor."""

from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Any

from pydantic import BaseModel

from matching.model import StoredModel
from matching.rules import Fault, RuleSet, Shape, shapes
from stewardship.rules.drafts import Data
from stewardship.rules.form_layout import STEPS, input_name, is_group, step_of
from stewardship.rules.typed import BETWEEN, shown_share

_NOUNS = {
    "passes": "pass",
    "vetoes": "veto",
    "key": "part",
    "express_key": "part",
    "values": "rule",
    "prefer": "condition",
    "standard_forms": "standard form",
    "compare": "comparison",
    "when": "condition",
    "clean_up": "clean-up",
    "word_lists": "word list",
}
_THEN = " › "


@dataclass(frozen=True)
class Change:
    kind: str
    """One of added, removed, changed and reordered."""
    where: str
    before: str = ""
    after: str = ""


@dataclass(frozen=True)
class Lack:
    """A fault in a draft, with the step and the input at which to correct it."""

    step: str
    anchor: str
    where: str
    message: str


def noun(shape: Shape) -> str:
    """What one item of a list is called."""
    return _NOUNS.get(shape.name) or shape.name.removesuffix("s")


def lack(fault: Fault, data: Data) -> Lack:
    model: type[BaseModel] = RuleSet
    words: list[str] = []
    value: Any = data
    shape = None
    for step in fault.at:
        if isinstance(step, int) and shape and is_group(shape):
            value = value[step]
            words[-1] = _item_title(shape, value, step)
        elif shape := next((one for one in shapes(model) if one.name == step), None):
            words.append(shape.title)
            model, value = shape.kind if is_group(shape) else model, value.get(step, {}) if is_group(shape) else value
    step_name = step_of(fault.at[0]) if fault.at else step_of("")
    return Lack(step_name, input_name(fault.at), _THEN.join(words) or STEPS[step_name].title, fault.message)


def changes(before: BaseModel, after: BaseModel, where: tuple[str, ...] = ()) -> Iterator[Change]:
    for shape in shapes(type(after)):
        old, new = getattr(before, shape.name), getattr(after, shape.name)
        if old == new:
            continue
        if shape.hidden:
            yield Change("changed", _THEN.join((*where, shape.title)), "", _model(new))
        elif is_group(shape) and shape.many:
            yield from _list_changes(shape, old, new, where)
        elif is_group(shape):
            yield from changes(old, new, (*where, shape.title))
        else:
            yield Change("changed", _THEN.join((*where, shape.title)), _spelled(shape, old), _spelled(shape, new))


def _list_changes(shape: Shape, old: list[BaseModel], new: list[BaseModel], where: tuple[str, ...]) -> Iterator[Change]:
    was, now = ([_identity(dict(item)) for item in items] for items in (old, new))
    if was != now and sorted(was) == sorted(now) and len(set(now)) == len(now):
        yield Change("reordered", _THEN.join((*where, shape.title)), ", ".join(was), ", ".join(now))
        old, was = [old[was.index(name)] for name in now], now
    for tag, start, stop, first, last in SequenceMatcher(None, was, now, autojunk=False).get_opcodes():
        if tag == "equal" or stop - start == last - first == 1:
            for one, at in zip(old[start:stop], range(first, last), strict=True):
                yield from changes(one, new[at], (*where, _item_title(shape, dict(new[at]), at)))
            continue
        for at in range(start, stop):
            yield Change("removed", _THEN.join((*where, _item_title(shape, dict(old[at]), at))), _outline(old[at]))
        for at in range(first, last):
            yield Change("added", _THEN.join((*where, _item_title(shape, dict(new[at]), at))), "", _outline(new[at]))


def _model(model: StoredModel | None) -> str:
    """Describe a fitted model, which is the one hidden setting that can change."""
    return f"fitted to the data and {model.labels:,} answers" if model else "to be fitted by the next run"


def _identity(values: dict[str, Any]) -> str:
    return str(
        values.get("name") or values.get("field") or ", ".join(values.get("columns") or []) or _flag_name(values)
    )


def _flag_name(values: dict[str, Any]) -> str:
    return ", ".join(name for sign in values.get("when", []) for name in dict(sign).get("columns", []))


def _item_title(shape: Shape, values: dict[str, Any], index: int) -> str:
    name = _identity(values)
    return f"{noun(shape).capitalize()} {f'“{name}”' if name else index + 1}"


def _outline(settings: BaseModel) -> str:
    """The settings that are not at their defaults, on one line."""
    parts = []
    for shape in shapes(type(settings)):
        value = getattr(settings, shape.name)
        if shape.name == "name" or shape.hidden or value == shape.default:
            continue
        if is_group(shape):
            parts.append(
                f"{shape.title}: " + ", ".join(f"({_outline(item)})" for item in (value if shape.many else [value]))
            )
        else:
            parts.append(f"{shape.title}: {_spelled(shape, value)}")
    return "; ".join(parts)


def _spelled(shape: Shape, value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{one} {BETWEEN} {other}" for one, other in value.items()) or "none"
    if isinstance(value, list):
        return ", ".join(_spelled(shape, item) for item in value) or "none"
    if value is None or isinstance(value, bool):
        return {None: "not set", True: "yes", False: "no"}[value]
    if shape.is_share:
        return shown_share(value)
    if shape.verbatim:
        return f"“{value}”"
    return shape.choices[value].title if shape.choices else f"{value:g}" if isinstance(value, float) else str(value)
