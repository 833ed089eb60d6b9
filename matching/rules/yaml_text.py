"""Rule sets as YAML. Scalars are read as text and typed by their settings, so NO stays Norway and 007 stays 007."""

from importlib.resources import files
from pathlib import Path
from typing import IO, Any

import yaml

from matching.core import DEFAULT_LIMITS, InputError, Limits, Location, not_among
from matching.io import decode
from matching.rules.checks import Fault, RuleError, checked_rules
from matching.rules.ruleset import RuleSet

STARTERS = ("companies", "people")
_MOST_BYTES_IN_A_CHARACTER = 4


def read_rules(path: str | Path, *, limits: Limits = DEFAULT_LIMITS) -> RuleSet:
    """Read a rule file."""
    try:
        with Path(path).open("rb") as file:
            return load_rules(file, str(path), limits)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from error


def load_rules(file: IO[bytes], origin: str, limits: Limits) -> RuleSet:
    data = file.read(_MOST_BYTES_IN_A_CHARACTER * limits.max_rule_characters + 1)
    limits.check("max_rule_characters", len(data) / _MOST_BYTES_IN_A_CHARACTER, f"{origin} has too many characters")
    return parse_rules(decode(data, origin), origin, limits=limits)


def starter_rules(name: str) -> RuleSet:
    """One of the rule sets that ship with the program: `companies` or `people`."""
    if name not in STARTERS:
        raise InputError(f"The starting rule set {not_among(name, list(STARTERS))}")
    return parse_rules(files("matching.rules").joinpath("starters", f"{name}.yaml").read_text(encoding="utf-8"), name)


def parse_rules(text: str, origin: str = "The rules", *, limits: Limits = DEFAULT_LIMITS) -> RuleSet:
    """A rule set from YAML. Each fault is given with its line and its setting."""
    data, lines = _parse_yaml(text, origin, limits)
    try:
        return checked_rules(data)
    except RuleError as error:
        raise RuleError(error.faults, "\n".join(_placed(fault, lines, origin) for fault in error.faults)) from None


def dump_rules(rules: RuleSet) -> str:
    """A rule set as YAML, without the settings that are at their defaults."""
    return dump_yaml(plain_rules(rules))


def plain_rules(rules: RuleSet) -> dict[str, Any]:
    always = {"format": rules.format, "mode": rules.mode, "thresholds": rules.thresholds.model_dump()}
    data = rules.model_dump(exclude_defaults=True) | always
    return {name: data[name] for name in RuleSet.model_fields if name in data}


def dump_yaml(data: dict[str, Any]) -> str:
    # Unless it escapes the next-line character, PyYAML reads it back as a space.
    unescaped = "\\x85" not in repr(data)
    return yaml.safe_dump(data, sort_keys=False, allow_unicode=unescaped, default_flow_style=None, width=120)


def _parse_yaml(text: str, origin: str, limits: Limits = DEFAULT_LIMITS) -> tuple[Any, dict[Location, int]]:
    """Plain dicts, lists and text, and the line of each."""
    try:
        _check_size(text, origin, limits)
        root = yaml.compose(text, yaml.BaseLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise InputError(f"{origin}, line {line}: this is not valid YAML: {error.problem}.") from None
    except (yaml.YAMLError, RecursionError, UnicodeError):
        raise InputError(f"{origin}: this is not valid YAML, or it is nested too deeply.") from None
    if root is None:
        raise InputError(f"{origin} is empty.")
    expansion = _Expansion(origin, limits)
    return expansion.plain(root, ()), expansion.lines


def _check_size(text: str, origin: str, limits: Limits) -> None:
    """Count values by a quick scan that builds nothing. They are counted again as aliases are written out."""
    limits.check("max_rule_characters", len(text), f"{origin} has {len(text):,} characters")
    depth = 0
    for count, event in enumerate(yaml.parse(text, yaml.CBaseLoader)):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        # A value takes up to three events: its name, its start and its end.
        _check_shape(count // 3, depth - 1, origin, limits)


def _check_shape(values: int, depth: int, origin: str, limits: Limits) -> None:
    limits.check("max_rule_values", values, f"{origin} has too many values")
    limits.check("max_rule_depth", depth, f"{origin} nests its values too deeply")


class _Expansion:
    """Turns YAML nodes into plain data, noting each one's line and checking the limits as aliases are written out."""

    def __init__(self, origin: str, limits: Limits) -> None:
        self.lines: dict[Location, int] = {}
        self._origin, self._limits, self._characters = origin, limits, 0

    def plain(self, node: yaml.Node, at: Location) -> Any:
        self.lines.setdefault(at, node.start_mark.line + 1)
        _check_shape(len(self.lines), len(at), self._origin, self._limits)
        if isinstance(node, yaml.SequenceNode):
            return [self.plain(item, (*at, index)) for index, item in enumerate(node.value)]
        return self._settings(node, at) if isinstance(node, yaml.MappingNode) else self._text(node, self.lines[at])

    def _settings(self, node: yaml.MappingNode, at: Location) -> dict[str, Any]:
        settings = {}
        for key, value in node.value:
            name = self._text(key, line := key.start_mark.line + 1)
            if (inside := (*at, name)) in self.lines:
                raise InputError(f"{self._origin}, line {line}: {name!r} is already set on line {self.lines[inside]}.")
            self.lines[inside] = line
            if not (isinstance(value, yaml.ScalarNode) and not value.style and value.value in ("", "~", "null")):
                settings[name] = self.plain(value, inside)
        return settings

    def _text(self, node: yaml.Node, line: int) -> str:
        if not isinstance(node, yaml.ScalarNode):
            raise InputError(f"{self._origin}, line {line}: a setting's name cannot be a list or hold settings.")
        if "\0" in node.value:
            raise InputError(f"{self._origin}, line {line}: a value cannot hold a NUL character.")
        self._characters += len(node.value)
        self._limits.check("max_rule_characters", self._characters, f"{self._origin} has too many characters")
        return str(node.value)


def _placed(fault: Fault, lines: dict[Location, int], origin: str) -> str:
    nearest = next(fault.at[:length] for length in range(len(fault.at), -1, -1) if fault.at[:length] in lines)
    return f"{origin}, line {lines[nearest]}: {fault}"
