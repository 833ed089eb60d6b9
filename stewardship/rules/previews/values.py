"""The previews of fields: the columns' contents, and what normalising makes of a value."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from matching.core import InputError
from matching.io import Formats, find_column
from matching.normalise import FIELD_TYPES, FieldSettings, find_placeholders, normalise_values
from matching.pipeline import Prepared
from matching.rules import RuleSet
from stewardship.rules.drafts import Editing
from stewardship.rules.previews.workbench import Cache, partial_rules, records_of

_VALUES_LISTED = 5
_LONGEST_LISTED = 200
_MOST_CATEGORIES = 30
_counts = Cache(2)


@dataclass(frozen=True)
class Frequent:
    value: str
    count: int
    is_placeholder: bool


@dataclass(frozen=True)
class ColumnFacts:
    name: str
    is_read: bool
    filled: float
    distinct: int
    frequent: list[Frequent]

    @property
    def is_category(self) -> bool:
        """Whether it has few values, as a status does, and so is likely to be filtered by."""
        return bool(self.frequent) and self.distinct <= _MOST_CATEGORIES


@dataclass(frozen=True)
class Cleaned:
    field: str
    value: str | None
    parts: list[tuple[str, str]]
    is_placeholder: bool
    keeps_out: bool


def column_facts(editing: Editing) -> list[ColumnFacts]:
    """Each column's fill rate and frequent values. The columns that fields read come first."""
    records, key = records_of(editing)
    try:
        rules = partial_rules(editing, ())
    except InputError:
        rules = editing.latest.rules if editing.latest else RuleSet.model_construct(fields=[], rules=[])
    readers = {find_column(records.values.columns, name): field for field in rules.fields for name in field.read_from}
    counted = _counts.get_or_make(key, lambda: {column.name: _count(column) for column in records.values})
    facts = []
    for name, (filled, distinct, top) in counted.items():
        field = readers.get(name) or FieldSettings(name="column")
        fillers = find_placeholders(top["value"], field.type, rules.placeholders, field.placeholders)
        frequent = [
            Frequent(value, count, filler) for (value, count), filler in zip(top.iter_rows(), fillers, strict=True)
        ]
        facts.append(ColumnFacts(name, name in readers, filled / len(records), distinct, frequent))
    return sorted(facts, key=lambda column: not column.is_read)


def clean_value(editing: Editing, value: str) -> list[Cleaned]:
    """Normalise a value as each field would."""
    rules = partial_rules(editing, ())
    formats = next(iter(rules.formats_of(str(load.source) for load in editing.loads).values()), rules.formats)
    return [_cleaned(value, field, rules, formats) for field in rules.fields]


def why_kept_out(prepared: Prepared, rows: Sequence[int]) -> str:
    """A sentence for each of the records that a filter or a placeholder keeps out of matching."""
    reasons = zip(rows, prepared.normalised.exclusions(np.array(rows)), strict=True)
    return " ".join(f"A {why} keeps {prepared.records.name(row)} out of matching." for row, why in reasons if why)


def _cleaned(value: str, field: FieldSettings, rules: RuleSet, formats: Formats) -> Cleaned:
    normalised = normalise_values(pl.Series([value]), field, rules.placeholders, formats)
    text, row = normalised.text, normalised.frame.row(0, named=True)
    parts = [(title, text(f"{field.name}.{part}").item()) for part, title in FIELD_TYPES[field.type].parts.items()]
    is_placeholder, keeps_out = row[f"{field.name}.placeholder"], normalised.exclusions(np.array([0]))[0] is not None
    return Cleaned(field.name, row[field.name], [part for part in parts if part[1]], is_placeholder, keeps_out)


def _count(column: pl.Series) -> tuple[int, int, pl.DataFrame]:
    values = column.str.strip_chars().rename("value")
    counts = values.filter(values != "").value_counts()
    repeated = counts.filter(pl.col("count") > 1, pl.col("value").str.len_chars() <= _LONGEST_LISTED)
    top = repeated.top_k(_VALUES_LISTED, by=["count", "value"]).sort("count", "value", descending=[True, False])
    return int(counts["count"].sum()), counts.height, top
