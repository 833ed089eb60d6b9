"""Which of the campaign's columns a file's are, and how the rules will use each, in plain words."""

from dataclasses import dataclass, replace

import polars as pl
from pydantic import BaseModel

from matching.autoconfig import KINDS, entities_for, guess_renames, read_columns
from matching.core import InputError
from matching.io import Roles, SourceSettings, Table, find_column
from matching.normalise import FIELD_TYPES, FieldSettings
from matching.rules import RuleSet
from stewardship.campaigns.models import Campaign
from stewardship.sources.columns import are_rules_provisional, campaign_columns, lenient_shared_names, source_so_far
from stewardship.sources.tables import current_loads, stored_tables

_NOT_USED = "Not used"


class Use(BaseModel):
    title: str = _NOT_USED
    """What the column is taken to hold."""
    words: str = ""
    """How it is compared, or why it is not."""
    format: str | None = None
    """The format that must be known to read it."""

    @property
    def is_compared(self) -> bool:
        return self.title != _NOT_USED


@dataclass(frozen=True)
class Plan:
    uses: dict[str, Use]
    """By the file's own column names."""
    is_proposed: bool
    entities: tuple[str, ...] = ()


def guess_shared_names(campaign: Campaign, table: Table) -> dict[str, str]:
    """Pair a file's columns with the campaign's of other names, as `match` pairs those of two files."""
    names, loads = campaign_columns(campaign), current_loads(campaign)
    known = [name for own in names.values() for name in own]
    if not loads or all(find_column(known, name) for name in table.values.columns):
        return {}
    frames = [
        # In the order of the file, so that the same rows are sampled.
        pl.DataFrame(
            dict(zip(names[stored.table.name], stored.table.values[stored.ids["record"].arg_sort()], strict=True))
        )
        for stored in stored_tables(loads)
    ]
    renames = guess_renames(pl.concat(frames, how="diagonal").fill_null(""), table.values)
    written = _written_rules(campaign)
    read = written.field_columns(table.values.columns) if written else []
    return {own: ours for own, ours in renames.items() if own not in read}


def plan_of(campaign: Campaign, table: Table, settings: SourceSettings) -> Plan:
    """Say how a file's columns will be used once it is loaded with these settings."""
    known = [name for source, own in campaign_columns(campaign).items() if source != settings.name for name in own]
    columns = table.values.columns
    shared = dict(zip(columns, lenient_shared_names(columns, settings.rename, known), strict=True))
    if rules := _written_rules(campaign):
        return Plan({own: _by_rules(rules, name, shared, known) for own, name in shared.items()}, is_proposed=False)
    others = [load for load in current_loads(campaign) if str(load.source) != settings.name]
    tables = [
        *(stored.table for stored in (stored_tables(others) if others else [])),
        replace(table, name=settings.name),
    ]
    try:
        reading = read_columns(
            tables,
            Roles(),
            link=campaign.mode == "link" and len(tables) > 1,
            sources=[*map(source_so_far, others), settings],
            uses=campaign.column_uses,
            entity=campaign.entity or None,
        )
    except InputError as error:
        return Plan(dict.fromkeys(shared, Use(words=str(error))), is_proposed=True)
    chosen, uses = reading.chosen, {}
    for own, name in shared.items():
        name = reading.records.column(name).name
        if field := next((field for field in chosen.fields if name in field.read_from), None):
            kind = chosen.columns[name].kind
            words = "It names the record. " * (field is chosen.fields[0]) + _compared(field, shared[own], shared, known)
            uses[own] = Use(title=KINDS[kind].title, words=words, format="date_order" if kind == "birth_date" else None)
        else:
            uses[own] = Use(words=chosen.unused[name])
    return Plan(uses, True, entities_for(chosen.fields))


def _written_rules(campaign: Campaign) -> RuleSet | None:
    latest = campaign.latest_rule_set()
    return latest.rules if latest and not are_rules_provisional(campaign) else None


def _by_rules(rules: RuleSet, column: str, shared: dict[str, str], known: list[str]) -> Use:
    fields = [field for field in rules.fields if find_column(field.read_from, column)]
    formats = [FIELD_TYPES[field.type].format for field in fields]
    formats += [
        "date_order" for role in (rules.columns.created, rules.columns.updated) if find_column([role or ""], column)
    ]
    format_ = next(filter(None, formats), None)
    if not fields:
        return Use(words="No field of the rules reads it.", format=format_)
    return Use(
        title=FIELD_TYPES[fields[0].type].title, words=_compared(fields[0], column, shared, known), format=format_
    )


def _compared(field: FieldSettings, column: str, shared: dict[str, str], known: list[str]) -> str:
    """`shared` gives the campaign's name for each of the file's columns, and `known` the other sources' columns."""
    here = [
        own for name in field.read_from for own, its in shared.items() if its != column and find_column([its], name)
    ]
    elsewhere = [name for name in field.read_from if find_column(known, name)]
    joined = f"joined with {_listed(here)}, and " if here else ""
    return f"It is {joined}compared{f' with {_listed(elsewhere)} of the other sources' if elsewhere else ''}."


def _listed(names: list[str]) -> str:
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))
