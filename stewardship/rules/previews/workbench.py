"""A draft applied to the campaign's records, with caches so that a small edit repeats little work."""

from collections import OrderedDict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from threading import Lock
from typing import Any, TypeVar

import polars as pl

from matching.core import InputError
from matching.io import Records, Roles, SourceSettings, gather_records
from matching.normalise import FieldSettings, NormalisedRecords, normalise
from matching.pipeline import Prepared
from matching.rules import RuleError, RuleSet, check_columns, checked_rules, infer_formats
from stewardship.rules.drafts import Editing
from stewardship.rules.form_layout import STEPS, step_of
from stewardship.sources.tables import stored_tables, with_keys, with_stored_ids

_Made = TypeVar("_Made")
_CLEANING = ("fields", "placeholders", "columns", "formats", "sources")
_ALWAYS = ("mode", "entity", "repeating_sources", *_CLEANING)


class Cache:
    """The few values that were used last, by key. Threads can share it."""

    def __init__(self, size: int) -> None:
        self._size, self._kept, self._lock = size, OrderedDict[Hashable, Any](), Lock()

    def get_or_make(self, key: Hashable, make: Callable[[], _Made]) -> _Made:
        with self._lock:
            found: _Made | None = self._kept.get(key)
        made = make() if found is None else found
        with self._lock:
            self._kept[key] = made
            self._kept.move_to_end(key)
            while len(self._kept) > self._size:
                self._kept.popitem(last=False)
        return made


_tables, _records, _fields, _normalised_fields = Cache(2), Cache(2), Cache(40), Cache(2)


@dataclass(frozen=True)
class Workbench:
    prepared: Prepared
    key: Hashable
    """A cache key that is equal where the records and their normalisation are."""


def records_of(editing: Editing) -> tuple[Records, Hashable]:
    """The campaign's records and their cache key. It works however incomplete the draft is."""
    if not editing.loads:
        raise InputError("Once a file is loaded, this shows what the settings do to it.")
    loaded = tuple((load.pk, load.uploaded_at) for load in editing.loads)
    tables = _tables.get_or_make(loaded, lambda: stored_tables(editing.loads))
    roles = Roles(source=editing.data.get("columns", {}).get("source"))
    sources = [SourceSettings(name=name[:200], rename=rename) for name, rename in editing.renames.items()]
    key = (loaded, repr((roles, sources)))
    return _records.get_or_make(
        key, lambda: with_stored_ids(gather_records([t.table for t in tables], roles, sources), tables)
    ), key


def partial_rules(editing: Editing, settings: Sequence[str]) -> RuleSet:
    """A rule set of the fields and these settings alone, so that a fault in another step stops no preview."""
    data = {name: value for name, value in editing.data.items() if name in (*_ALWAYS, *settings)}
    if "rules" not in settings:
        first = next((field.get("name") for field in data.get("fields", [])), None)
        data["rules"] = [{"name": "any", "compare": [{"field": first}]}]
    try:
        rules = checked_rules(data)
        check_columns(rules, editing.columns)
    except RuleError as error:
        step = STEPS[step_of(error.faults[0].at[0])].title
        raise InputError(f"This shows once the step “{step}” is complete.") from None
    return with_keys(rules, editing.campaign)


def workbench(editing: Editing, *settings: str) -> Workbench:
    records, loaded = records_of(editing)
    rules = partial_rules(editing, settings)
    cleaning = (loaded, rules.model_dump_json(include=set(_CLEANING)))
    sources, normalised = _normalised_fields.get_or_make(cleaning, lambda: _normalise(records, loaded, rules))
    return Workbench(Prepared(rules.model_copy(update={"sources": sources}), records, normalised), cleaning)


def _normalise(records: Records, loaded: Hashable, rules: RuleSet) -> tuple[list[SourceSettings], NormalisedRecords]:
    rules = infer_formats(rules, records)
    formats = rules.formats_of(sorted(records.ids["table"].unique()))

    def one(field: FieldSettings) -> pl.DataFrame:
        key = (loaded, repr((field, rules.placeholders, formats)))
        return _fields.get_or_make(key, lambda: normalise(records, [field], rules.placeholders, formats).frame)

    frames = list(map(one, rules.fields))
    excluded = pl.DataFrame({str(at): frame[".excluded"] for at, frame in enumerate(frames)}).max_horizontal()
    columns = {column.name: column for frame in frames for column in frame} | {".excluded": excluded}
    return rules.sources, NormalisedRecords(pl.DataFrame(columns), {field.name: field for field in rules.fields})
