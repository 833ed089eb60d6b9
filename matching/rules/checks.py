"""Check a rule set, and report each fault with the place of its setting."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from matching.cluster import UNIQUE
from matching.compare import CONFLICTS, METHODS, Comparison, method_name
from matching.core import InputError, Location, not_among, walk_settings
from matching.io import find_column
from matching.model import COPY_RULE, EXPRESS_RULE, LABEL_RULE, PATTERN_RULE
from matching.normalise import field_name
from matching.rules.ruleset import RuleSet
from matching.rules.schema import Shape, shapes


@dataclass(frozen=True)
class Fault:
    at: Location
    message: str

    @property
    def setting(self) -> str:
        """The setting's path, such as `rules[2].compare[1].method`, counting from 1."""
        return "".join(f"[{step + 1}]" if isinstance(step, int) else f".{step}" for step in self.at).lstrip(".")

    def __str__(self) -> str:
        return f"{self.setting}: {self.message}" if self.at else self.message


class RuleError(InputError):
    def __init__(self, faults: Sequence[Fault], message: str = "") -> None:
        super().__init__(message or "\n".join(map(str, faults)))
        self.faults = list(faults)


def checked_rules(data: Any) -> RuleSet:
    """A rule set from plain dicts and lists, or a RuleError with all that is wrong."""
    try:
        rules = RuleSet.model_validate(data)
    except ValidationError as error:
        faults = [Fault(tuple(details["loc"]), _reword(details)) for details in error.errors()]
        # What else a newer format says cannot be judged.
        raise RuleError([fault for fault in faults if fault.at == ("format",)] or faults) from None
    if faults := [*_repeated_names(rules), *_unknown_names(rules)] or list(_misplaced_settings(rules)):
        raise RuleError(faults)
    return rules


def check_columns(rules: RuleSet, columns: list[str]) -> None:
    """Refuse a rule set that reads a column which no source has."""
    if missing := missing_columns(rules, columns):
        raise RuleError([Fault(at, f"The column {not_among(name, columns)}") for at, name in missing])


def missing_columns(rules: RuleSet, columns: list[str]) -> list[tuple[Location, str]]:
    """The columns that the rules read and that are not among these, each with the setting that names it."""
    named = [(at, name) for at, name in _named(rules, "column") if at != ("columns", "key")]
    named += [(("fields", at, "name"), field.name) for at, field in enumerate(rules.fields) if not field.columns]
    return [(at, name) for at, name in named if find_column(columns, name) is None]


def _known_names(rules: RuleSet) -> dict[str, list[str]]:
    return {
        "field": [reference for field in rules.fields for reference in field.references],
        "rule": [*(rule.name for rule in rules.rules), LABEL_RULE, COPY_RULE, EXPRESS_RULE, PATTERN_RULE],
        "output": [*dict.fromkeys([*(scenario.output for scenario in rules.scenarios), UNIQUE])],
    }


def _named(rules: RuleSet, kind: str) -> Iterator[tuple[Location, str]]:
    for at, settings in walk_settings(rules):
        for shape in shapes(type(settings)):
            value = getattr(settings, shape.name)
            if shape.names == kind and isinstance(value, list):
                yield from (((*at, shape.name, index), name) for index, name in enumerate(value))
            elif shape.names == kind and value is not None:
                yield (*at, shape.name), value


def _unknown_names(rules: RuleSet) -> Iterator[Fault]:
    for kind, known in _known_names(rules).items():
        for at, name in _named(rules, kind):
            allowed = [field.name for field in rules.fields] if "matched_fields" in at else known
            allowed = [trait.name for trait in rules.traits] if at[0] == "patterns" else allowed
            if name not in allowed:
                yield Fault(at, f"The {kind} {not_among(name, allowed)}")


def _repeated_names(rules: RuleSet) -> Iterator[Fault]:
    seen: Counter[tuple[Location, str]] = Counter()
    for at, settings in walk_settings(rules):
        if name := getattr(settings, "name", None):
            seen[at[:-1], name] += 1
            if seen[at[:-1], name] > 1:
                yield Fault((*at, "name"), f"The name {name!r} is already taken.")


def _misplaced_settings(rules: RuleSet) -> Iterator[Fault]:
    fields = {field.name: field for field in rules.fields}
    for at, settings in walk_settings(rules):
        values = dict(settings)
        if isinstance(settings, Comparison):
            field = fields[field_name(settings.field)]
            values["method"] = method_name(settings, field)
            yield from _comparison_faults(at, settings, values["method"], field.type)
        for shape in shapes(type(settings)):
            if not shape.applies(values) and values[shape.name] != shape.default:
                yield Fault((*at, shape.name), _only_for(shape))


def _only_for(shape: Shape) -> str:
    assert shape.only_for
    return f"This applies only where {shape.only_for.setting} is {' or '.join(filter(None, shape.only_for.values))}."


def _comparison_faults(at: Location, comparison: Comparison, method: str, field_type: str) -> Iterator[Fault]:
    types = METHODS[method].types
    if types and (field_type not in types or "." in comparison.field):
        needs = f"{method} compares a whole field of type {' or '.join(types)}"
        yield Fault((*at, "method"), f"{needs}, which {comparison.field!r} is not.")
    # A cluster is rebuilt from its own records alone, so a veto cannot depend on what the other records hold.
    if at[0] == "vetoes" and method == "tfidf":
        yield Fault((*at, "method"), "A veto cannot use tfidf, which depends on all the other records. Use qgram.")
    if at[0] == "vetoes" and method == "knowledge":
        if field_type in types and field_type not in CONFLICTS:
            advice = "To allow one slip, use levenshtein with a distance of 1."
            yield Fault((*at, "method"), f"A veto cannot use knowledge on a field of type {field_type}. {advice}")
        if comparison.min_similarity is not None:
            yield Fault((*at, "min_similarity"), "Leave this out: a veto by knowledge acts on a contradiction.")
    if comparison.min_similarity is not None and comparison.max_distance is not None:
        yield Fault((*at, "max_distance"), "Give min_similarity or max_distance, not both.")


def _reword(details: ErrorDetails) -> str:
    kind, given = details["type"], details["input"]
    if kind == "value_error":
        return str(details["ctx"]["error"])
    if kind == "extra_forbidden":
        return "The setting " + not_among(str(details["loc"][-1]), list(_model_at(details["loc"][:-1]).model_fields))
    if kind == "missing" or given in (None, ""):
        return "This is required."
    if kind == "too_short":
        return "At least one is required."
    if kind == "too_long":
        return f"There can be up to {details['ctx']['max_length']:,} of these."
    if kind in ("model_type", "dict_type"):
        return "This should be settings of the form name: value."
    if kind == "list_type":
        return "This should be a list, each item starting with a dash."
    if kind == "bool_parsing":
        return not_among(str(given), ["true", "false"])
    advice = details["msg"].partition(", unable")[0].replace("Input", "This", 1).replace("a valid ", "a ")
    return advice.replace("a integer", "a whole number") + (f", not {given!r:.80}." if isinstance(given, str) else ".")


def _model_at(at: Location) -> type[BaseModel]:
    model: type[BaseModel] = RuleSet
    for step in at:
        if isinstance(step, str):
            model = next(shape.kind for shape in shapes(model) if shape.name == step)
    return model
