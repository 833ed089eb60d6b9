"""Which settings each step of the editor shows. Drawing a form and reading it back must agree on this."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from matching.compare import Comparison
from matching.core import Location
from matching.io import Roles, SourceSettings
from matching.normalise import FIELD_TYPES
from matching.rules import Shape, shapes
from stewardship.rules.drafts import Data

SUMMARY = "summary"
_NOT_READ = {"conditions": "weight", "learned": "missing"}
"""The setting of a comparison that each kind of rule has no use for."""


@dataclass(frozen=True)
class Step:
    title: str
    lead: str
    settings: tuple[str, ...] = ()


STEPS = {
    "fields": Step(
        "Fields and cleaning",
        "Say which columns describe the thing itself, and what each holds. Values are cleaned for comparing only.",
        ("mode", "entity", "fields", "placeholders", "columns", "formats", "sources", "repeating_sources"),
    ),
    "blocking": Step(
        "Blocking",
        "Comparing every record with every other takes too long, so only the pairs that a pass finds are compared.",
        ("blocking",),
    ),
    "matching": Step(
        "Matching rules",
        "Rules are tried in order, and the first that a pair passes gives its score. A veto overrules them all.",
        ("rules", "vetoes"),
    ),
    "scoring": Step(
        "Scoring",
        "Two thresholds sort the pairs into those that merge unasked, those for stewards, and the rest.",
        ("thresholds", "patterns", "grouping"),
    ),
    "scenarios": Step(
        "Scenarios",
        "Optional: describe kinds of duplicate, and send each kind to a file of its own.",
        ("scenarios", "outputs"),
    ),
    "survivorship": Step(
        "Survivorship",
        "Choose which record stands for a group, and where each value of its golden record comes from.",
        ("survivorship",),
    ),
    SUMMARY: Step("Summary", "Check what has changed, then save it as a new version."),
}


def step_of(setting: str | int) -> str:
    return next((name for name, step in STEPS.items() if setting in step.settings), SUMMARY)


def input_name(at: Location) -> str:
    return "-".join(map(str, at))


def location(name: str) -> Location:
    return tuple(int(step) if step.isdecimal() else step for step in name.split("-"))


def is_group(shape: Shape) -> bool:
    return issubclass(shape.kind, BaseModel)


def is_fixed(model: type[BaseModel], shape: Shape) -> bool:
    """Whether the editor leaves a setting alone: a hidden one, or a source's key, which is chosen at loading."""
    return shape.hidden or (model in (Roles, SourceSettings) and shape.name == "key")


def applicable(model: type[BaseModel], values: Mapping[str, Any], at: Location, data: Data) -> Iterator[Shape]:
    """The settings that mean something, given the others."""
    siblings = {shape.name: values.get(shape.name, shape.default) for shape in shapes(model)}
    if issubclass(model, Comparison):
        siblings["method"] = siblings["method"] or default_method(values.get("field", ""), data)
    rule = data["rules"][at[1]] if at[:1] == ("rules",) and len(at) > 2 else {}
    is_knowing_veto = at[:1] == ("vetoes",) and siblings.get("method") == "knowledge"
    not_read = "min_similarity" if is_knowing_veto else _NOT_READ.get(rule.get("kind", ""))
    for shape in shapes(model):
        if shape.applies(siblings) and shape.name != not_read:
            yield shape


def default_method(reference: str, data: Data) -> str:
    if "." in reference:
        return "normalised_exact"
    kind = next((field.get("type", "text") for field in data.get("fields", []) if field.get("name") == reference), "")
    return FIELD_TYPES[kind].method if kind in FIELD_TYPES else ""
