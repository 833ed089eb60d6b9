"""The preview of each field's own cleaning: what its clean-up, lookup, words and filter do to the records."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import polars as pl

from matching.io import Records
from matching.normalise import FieldSettings, cleaned_up, field_text, filtered_out, looked_up, normalise_values
from matching.rules import RuleSet
from stewardship.rules.drafts import Editing
from stewardship.rules.previews.workbench import Cache, partial_rules, records_of

_EXAMPLES = 4
_RECORDS_FOR_WORDS = 20_000
"""Showing what words change takes cleaning twice, so it is done on a sample."""
_effects = Cache(40)


@dataclass(frozen=True)
class Effect:
    field: str
    setting: str
    count: int
    out_of: int
    examples: list[tuple[str, str, int]]
    """The most frequent values that it acts on: each with what it becomes, and its count."""
    is_filter: bool = False


def effects(editing: Editing) -> list[Effect]:
    records, loaded = records_of(editing)
    rules = partial_rules(editing, ())

    def of(field: FieldSettings) -> list[Effect]:
        return [
            *_of_rewriting(records, field, rules),
            *_of_words(records, field, rules),
            *_of_filter(records, field, rules),
        ]

    keys = ((field, (loaded, repr((field, rules.placeholders)))) for field in rules.fields)
    return [effect for field, key in keys for effect in _effects.get_or_make(key, partial(of, field))]


def _of_rewriting(records: Records, field: FieldSettings, rules: RuleSet) -> Iterator[Effect]:
    given = pl.concat(records.column(name).rename("") for name in field.read_from)
    cleaned = cleaned_up(given, field, rules.placeholders)
    if field.clean_up:
        yield _changes(field, "Clean-up", given.str.strip_chars(), cleaned.str.strip_chars())
    if field.lookup:
        yield _changes(field, "Lookup", cleaned, looked_up(cleaned, field))


def _of_words(records: Records, field: FieldSettings, rules: RuleSet) -> Iterator[Effect]:
    if not field.synonyms and not field.word_lists:
        return
    text = field_text(records, field, rules.placeholders).gather_every(-(-len(records) // _RECORDS_FOR_WORDS))
    own = FieldSettings(name="value", type=field.type, synonyms=field.synonyms, word_lists=field.word_lists)
    usual, now = (
        normalise_values(text, settings, rules.placeholders, rules.formats).frame
        for settings in (FieldSettings(name="value", type=field.type), own)
    )
    differs = pl.select(pl.any_horizontal(one.ne_missing(now[one.name]) for one in usual)).to_series()
    yield _effect(field, "Synonyms and word lists", text, now["value"].fill_null(""), differs)


def _of_filter(records: Records, field: FieldSettings, rules: RuleSet) -> Iterator[Effect]:
    if field.filters:
        text = field_text(records, field, rules.placeholders)
        yield replace(_effect(field, "Filter", text, text, filtered_out(text, field)), is_filter=True)


def _changes(field: FieldSettings, setting: str, before: pl.Series, after: pl.Series) -> Effect:
    return _effect(field, setting, before, after, before != after)


def _effect(field: FieldSettings, setting: str, before: pl.Series, after: pl.Series, acts: pl.Series) -> Effect:
    counts = pl.DataFrame({"before": before, "after": after}).filter(acts).group_by("before", "after").len()
    frequent = counts.sort("len", "before", descending=[True, False]).head(_EXAMPLES)
    return Effect(field.name, setting, int(acts.sum()), len(before), frequent.rows())
