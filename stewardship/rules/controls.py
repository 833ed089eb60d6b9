"""A draft as form controls. They follow from the settings themselves, so every setting has one."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from pydantic import BaseModel

from matching.cluster import UNIQUE
from matching.compare import METHODS
from matching.core import Location
from matching.io import find_column
from matching.model import COPY_RULE, EXPRESS_RULE, LABEL_RULE, PATTERN_RULE
from matching.normalise import FIELD_TYPES, WORD_LISTS, FieldSettings
from matching.rules import Fault, RuleSet, Shape, shapes
from stewardship.rules.drafts import Data
from stewardship.rules.form_layout import applicable, default_method, input_name, is_fixed, is_group
from stewardship.rules.typed import BETWEEN, shown_pairs, shown_share
from stewardship.rules.wording import noun

Options = dict[str, str]


@dataclass
class Control:
    kind: str
    """One of text, verbatim, number, checkbox, select, selects, lines, group and list."""
    name: str
    title: str
    help: str
    value: Any = None
    options: Options = field(default_factory=dict)
    hint: str = ""
    """What a blank stands for or, for a list, what one item is called."""
    front: list["Control"] = field(default_factory=list)
    folded: list["Control"] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    is_changed: bool = False
    """Whether it is away from its default."""
    explains: bool = False
    """Whether its help is shown even in a row, where that is otherwise a tooltip."""

    @property
    def choices(self) -> list[tuple[str, str]]:
        return list(self.options.items())

    @property
    def changed_folded(self) -> list[str]:
        return [control.title.lower() for control in self.folded if any(inner.is_changed for inner in control.walk())]

    @property
    def folds_a_fault(self) -> bool:
        return any(inner.faults for control in self.folded for inner in control.walk())

    def walk(self) -> Iterator["Control"]:
        yield self
        for control in (*self.front, *self.folded):
            yield from control.walk()


class Form:
    def __init__(self, data: Data, columns: list[str], sources: list[str]) -> None:
        self._data, self._columns = data, columns
        named = {key: [item["name"] for item in data.get(key, []) if item.get("name")] for key in ("fields", "rules")}
        outputs = [scenario["output"] for scenario in data.get("scenarios", []) if scenario.get("output")]
        choices = {
            "column": columns,
            "source": sources,
            "rule": [*named["rules"], LABEL_RULE, COPY_RULE, EXPRESS_RULE, PATTERN_RULE],
            "output": [*outputs, UNIQUE],
            "whole field": named["fields"],
        }
        self._names = {kind: {name: name for name in names} for kind, names in choices.items()}
        self._names["field"] = dict(_references(data))

    def controls(self, settings: Sequence[str], faults: Sequence[Fault]) -> Control:
        shown = [shape for name in settings for shape in shapes(RuleSet) if shape.name == name]
        root = self._group(Control("group", "", "", ""), RuleSet, shown, self._data, ())
        by_name: dict[str, list[str]] = defaultdict(list, {control.name: control.faults for control in root.walk()})
        for fault in faults:
            names = (input_name(fault.at[:length]) for length in range(len(fault.at), 0, -1))
            by_name[next((name for name in names if name in by_name), "elsewhere")].append(fault.message)
        return root

    def _group(
        self, group: Control, model: type[BaseModel], shown: Sequence[Shape], values: Mapping[str, Any], at: Location
    ) -> Control:
        for shape in shown:
            if not is_fixed(model, shape):
                control = self._control(model, shape, values, (*at, shape.name))
                (group.folded if shape.advanced else group.front).append(control)
        return group

    def _inner(self, control: Control, model: type[BaseModel], values: Mapping[str, Any], at: Location) -> Control:
        return self._group(control, model, list(applicable(model, values, at, self._data)), values, at)

    def _control(self, model: type[BaseModel], shape: Shape, siblings: Mapping[str, Any], at: Location) -> Control:
        value = siblings.get(shape.name, None if is_group(shape) else shape.default)
        control = Control("text", input_name(at), shape.title, shape.description, value)
        if is_group(shape) and shape.many:
            control.kind, control.hint = "list", noun(shape)
            for index, item in enumerate(value or []):
                card = Control("group", input_name((*at, index)), f"{control.hint.capitalize()} {index + 1}", "")
                control.front.append(self._inner(card, shape.kind, item, (*at, index)))
        elif is_group(shape):
            control.kind = "group"
            self._inner(control, shape.kind, value or {}, at)
        elif shape.choices or shape.names:
            if model is FieldSettings and shape.name == "columns" and not value:
                control.value = list(filter(None, [find_column(self._columns, siblings.get("name", ""))]))
            self._choose(control, shape, siblings)
        else:
            _type_in(control, shape)
        control.explains |= shape.verbatim
        control.is_changed = not is_group(shape) and _shown(value).lower() != _shown(shape.default).lower()
        return control

    def _choose(self, control: Control, shape: Shape, siblings: Mapping[str, Any]) -> None:
        if shape.choices:
            options = {name: entry.title for name, entry in shape.choices.items()}
        else:
            options = self._names["whole field" if shape.name == "matched_fields" else shape.names or ""]
        chosen = list(control.value or []) if shape.many else [control.value or ""]
        control.options = options | {name: name for name in chosen if name and name not in options}
        control.kind, control.value = ("selects", [*chosen, ""]) if shape.many else ("select", chosen)
        if shape.many:
            control.hint = "+" if chosen else "Choose…"
        elif shape.choices is METHODS:
            usual = default_method(siblings.get("field", ""), self._data)
            control.hint = f"{METHODS[usual].title} (usual)" if usual else "As its type suggests"
            control.help = METHODS[name].description if (name := chosen[0] or usual) in METHODS else control.help
        elif shape.choices is WORD_LISTS and chosen[0] in WORD_LISTS:
            control.help, control.explains = WORD_LISTS[chosen[0]].description, True
        elif shape.default is None:
            control.hint = "Choose…" if shape.required else "Not set"


def _type_in(control: Control, shape: Shape) -> None:
    value = control.value
    if shape.kind is bool:
        control.kind, control.value = "checkbox", value in (True, "true")
    elif shape.kind is dict:
        control.kind, control.value = "lines", shown_pairs(value)
        control.hint = f"One a line, as: this {BETWEEN} that"
    elif shape.many:
        control.kind, control.value, control.hint = "lines", "\n".join(map(str, value or [])), "One a line"
    elif shape.is_share:
        control.kind = "number"
        control.value, control.hint = ("" if one is None else shown_share(one) for one in (value, shape.default))
    else:
        control.kind = "verbatim" if shape.verbatim else "text" if shape.kind is str else "number"
        control.value, control.hint = _shown(value), _shown(shape.default)


def _shown(value: Any) -> str:
    return "" if value is None else str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def _references(data: Data) -> Iterator[tuple[str, str]]:
    for settings in data.get("fields", []):
        if name := settings.get("name"):
            yield name, name
            kind = FIELD_TYPES.get(settings.get("type", "text"))
            yield from ((f"{name}.{part}", f"{name}: {title}") for part, title in (kind.parts if kind else {}).items())
