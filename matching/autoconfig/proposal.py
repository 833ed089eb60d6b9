"""Propose an ordinary rule set, which people can read and edit."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import polars as pl

from matching import pipeline
from matching.autoconfig.blocking_rules import choose_blocking_rules
from matching.autoconfig.columns import Profile, guess_key, guess_renames, profile
from matching.autoconfig.likely_matches import choose_clustering, choose_vetoes, likely_matches
from matching.autoconfig.rules import learned_comparisons, weigh, with_learned_rule, write_rules
from matching.blocking import Blocking, BlockingReport, CandidatePairs
from matching.cluster import no_labels
from matching.core import InputError
from matching.io import Formats, Records, Roles, SourceSettings, Table, find_column, gather_records
from matching.normalise import FIELD_TYPES, FieldSettings, Placeholders
from matching.rules import RuleSet
from matching.survivorship import Survivorship

_MOST_FIELDS = 16
_RECORDS_TO_JUDGE_BY = 200
"""With fewer records there is too little to learn from, and a column's being sparse or constant says little."""


@dataclass(frozen=True)
class Proposal:
    """Rules with what was worked out on the way. Its learned rule, if any, is fitted to the data alone."""

    prepared: pipeline.Prepared
    candidates: CandidatePairs
    blocking_reports: list[BlockingReport]


def propose(
    tables: Sequence[Table],
    roles: Roles,
    *,
    link: bool = False,
    formats: Formats | None = None,
    sources: Sequence[SourceSettings] | None = None,
) -> Proposal:
    """Propose a rule set for some tables. Without `sources`, how their columns correspond is guessed too."""
    sources = _sources(tables, sources)
    records = gather_records(tables, roles, sources)
    profiles = [profile(column) for column in records.values]
    roles = roles.model_copy(update={role: _dated(profiles, role) for role in ("created", "updated")})
    useful = _useful(profiles, records, [*(name for _, name in roles), *(source.key for source in sources)])
    weights = dict(list(weigh(useful).items())[:_MOST_FIELDS])
    fields = _fields([one for one in useful if one.name in weights])
    weights = {field.name: weights[field.read_from[0]] for field in fields}
    rules = RuleSet(
        mode="link" if link else "dedupe",
        columns=roles,
        formats=formats or Formats(),
        sources=sources,
        fields=fields,
        rules=list(write_rules(fields, weights)),
        survivorship=Survivorship(fill_gaps=True),
    )
    compare = learned_comparisons(fields, weights, {one.name: one for one in useful})
    if len(records) >= _RECORDS_TO_JUDGE_BY:
        rules = with_learned_rule(rules, compare)
    prepared = pipeline.prepare(records, rules)
    blocking_rules = choose_blocking_rules(compare, prepared.normalised, link=link)
    prepared = replace(prepared, rules=prepared.rules.model_copy(update={"blocking": Blocking(passes=blocking_rules)}))
    candidates, reports = pipeline.block(prepared)
    prepared = pipeline.fit(prepared, candidates, no_labels())
    matches = likely_matches(prepared, candidates)
    chosen = {
        "vetoes": list(choose_vetoes(prepared, candidates, weights, matches)),
        "grouping": choose_clustering(candidates, *matches),
    }
    return Proposal(replace(prepared, rules=prepared.rules.model_copy(update=chosen)), candidates, reports)


def _sources(tables: Sequence[Table], given: Sequence[SourceSettings] | None) -> list[SourceSettings]:
    if given is not None:
        return list(given)
    ordered = sorted(tables, key=lambda table: table.name)
    renames = {table.name: guess_renames(ordered[0].values, table.values) for table in ordered[1:]}
    return [SourceSettings(name=name, rename=rename) for name, rename in renames.items() if rename]


def _dated(profiles: list[Profile], role: str) -> str | None:
    return next((one.name for one in profiles if one.type in ("date", "datetime") and one.hints(role)), None)


def _useful(profiles: list[Profile], records: Records, upkeep: list[str | None]) -> list[Profile]:
    """Leave out the columns that describe the row and not the thing, and those that tell nothing apart."""
    values = records.values
    ignored = {find_column(values.columns, name) for name in upkeep if name}
    by_table = _by_table(records)
    ignored |= {key for part in by_table if (key := guess_key(part)) and _is_row_id(key, profiles)}
    ignored |= {
        one.name for one in profiles if one.hints("key") and not one.hints("official") and guess_key(values[[one.name]])
    }
    candidates = [one for one in profiles if one.filled and one.name not in ignored and not one.hints("source")]
    if len(by_table) > 1:
        shared = [one for one in candidates if sum((part[one.name] != "").any() for part in by_table) > 1]
        candidates = shared or candidates
    if len(records) >= _RECORDS_TO_JUDGE_BY:
        full = [one for one in candidates if one.filled >= (0.005 if FIELD_TYPES[one.type].telling else 0.05)]
        candidates = [one for one in full if (values[one.name] != values[one.name][0]).any()] or candidates
    if not candidates:
        raise InputError("There is nothing to match on: every column is empty, or is a key, a source or a timestamp.")
    return candidates


def _by_table(records: Records) -> list[pl.DataFrame]:
    tables = records.ids["table"]
    return [records.values.filter(tables == table) for table in tables.unique()]


def _is_row_id(name: str, profiles: list[Profile]) -> bool:
    found = next(one for one in profiles if one.name == name)
    return not found.hints("official") and (found.hints("key") or found.type in ("text", "number"))


def _fields(profiles: list[Profile]) -> list[FieldSettings]:
    fields: dict[str, FieldSettings] = {}
    for column in profiles:
        name = column.name.replace(".", " ").strip().lstrip("^ ")[:100] or "field"
        while name in fields:
            name += "_"
        fields[name] = FieldSettings(
            name=name,
            columns=[column.name] * (name != column.name),
            type=column.type,
            placeholders=Placeholders(add=["0", "0.0", "0.00"] * column.zero_is_blank),
        )
    return list(fields.values())
