"""What every column holds, whether or not the rules compare it: its type, and whether a change to it is guarded."""

from collections.abc import Mapping
from dataclasses import dataclass

import polars as pl

from matching.autoconfig.columns import shaped_kind
from matching.autoconfig.headers import hints
from matching.autoconfig.kinds import KINDS
from matching.io import find_column
from matching.normalise import CHECKS
from matching.rules import RuleSet

_GUARDED_TYPES = ("iban", "vat_number", "national_id")
_PARTS = ("latitude", "longitude", "month", "day")
"""The kinds that are only a part of a value of their type."""


@dataclass(frozen=True)
class Contents:
    types: dict[str, str]
    """The columns whose values can be checked, each with its type in `CHECKS`."""
    guarded: dict[str, str]
    """The columns that hold bank details or tax ids, each with its kind as `Meanings` takes it."""


def find_contents(values: pl.DataFrame, rules: RuleSet, uses: Mapping[str, str] | None = None) -> Contents:
    """Type the columns by the rules' fields, else by the kinds that a user chose (`uses`), else by their values."""
    names, seen = values.columns, {column.name: shaped_kind(column) for column in values}
    chosen = {find_column(names, name): use for name, use in (uses or {}).items() if use in KINDS}
    kinds = {name: chosen.get(name, seen[name]) for name in names}
    types = {name: KINDS[kind].type for name, kind in kinds.items() if kind not in _PARTS}
    for field in reversed(rules.fields):
        if field.type in CHECKS and (len(field.read_from) == 1 or field.type in ("phone", "email")):
            types |= {column: field.type for name in field.read_from if (column := find_column(names, name))}
    keys = {find_column(names, key) for key in (rules.columns.key, *(one.key for one in rules.sources)) if key}
    guarded = {name: kind for name in names if (kind := _guarded_kind(name, types.get(name), seen[name]))}
    if {"iban", "account"} & set(guarded.values()):
        # Without a bank's column beside them, these would be a customer's account with us.
        guarded |= {
            name: "account" for name in names if hints(name, "account_number") and name not in {*guarded, *keys}
        }
        guarded |= {name: "holder" for name in names if hints(name, "payee")}
    types |= {name: kind for name, kind in guarded.items() if kind == "iban" and types.get(name) not in CHECKS}
    checked = {name: types[name] for name in names if types.get(name) in CHECKS}
    return Contents(checked, {name: guarded[name] for name in names if name in guarded})


def _guarded_kind(name: str, type_name: str | None, seen: str) -> str | None:
    """Any one sign is enough: the rules, the values or the header."""
    if hints(name, "about_a_value") and seen not in _GUARDED_TYPES and type_name not in _GUARDED_TYPES:
        return None
    if hints(name, "payee") and seen != "iban":
        return None
    if "iban" in (type_name, seen) or hints(name, "iban"):
        return "iban"
    if hints(name, "bank_code"):
        return "account"
    return next((kind for kind in (type_name, seen) if kind in _GUARDED_TYPES), None) or (
        "vat_number" if hints(name, "tax_id") else None
    )
