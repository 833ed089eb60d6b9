"""Entities for people to read."""

from collections.abc import Sequence
from dataclasses import dataclass

from matching.survivorship.golden import FILLED_GAP, ONLY_RECORD
from matching.survivorship.strategies import RECORD_STRATEGIES, VALUE_STRATEGIES
from stewardship.entities.finding import Entity
from stewardship.entities.models import GoldenRecord, Membership, read_picks
from stewardship.entities.overrides import OVERRIDE
from stewardship.runs.models import Run
from stewardship.sources.models import RecordVersion

_STRATEGIES = {name: strategy.title.lower() for name, strategy in (RECORD_STRATEGIES | VALUE_STRATEGIES).items()}
_STRATEGIES |= {FILLED_GAP: "fills a gap", ONLY_RECORD: "the only record", OVERRIDE: "chosen by a steward"}


@dataclass(frozen=True)
class GoldenRow:
    column: str
    value: str
    strategy: str
    cells: list[tuple[str, bool]]
    """Each member's value, and whether it is the one that was taken."""
    is_outdated: bool = False


def golden_values(golden: GoldenRecord, run: Run, without: str = "") -> dict[str, str]:
    """`without` is a strategy whose picks to leave out."""
    picked = {column: pick["value"] for column, pick in read_picks(golden.picks, without).items()}
    return run.values_of(golden.survivor) | picked


def shown_values(entity: Entity) -> dict[str, str]:
    """With the overrides as they are now, so that whoever makes one sees it at once."""
    chosen = {column: one.value or "" for column, one in entity.overrides.items()}
    return golden_values(entity.golden, entity.run, without=OVERRIDE) | chosen


def gist(version: RecordVersion, run: Run) -> str:
    """A record's first few values, to know it by in a list."""
    if version.record.source.name not in run.shared_names:
        return ""
    values = run.values_of(version)
    return " · ".join(filter(None, (values[column].strip()[:60] for column in run.field_columns[:3])))


def ordered_columns(run: Run) -> list[str]:
    return list(dict.fromkeys([*run.field_columns, *run.columns]))


def _value_origins(entity: Entity) -> dict[str, tuple[list[int], str]]:
    """For each column, the records that gave its golden value, and why."""
    golden = entity.golden
    origins = dict.fromkeys(entity.run.columns, ([golden.survivor.record_id], strategy_title(golden.strategy)))
    for column, pick in read_picks(golden.picks, without=OVERRIDE).items():
        origins[column] = pick["records"], strategy_title(pick["strategy"])
    for column, one in entity.overrides.items():
        givers = entity.all_overrides.givers(one)
        origins[column] = givers, f"{'chosen' if givers else 'typed'} by {one.decision.steward}"
    return origins


def golden_rows(entity: Entity, members: Sequence[Membership]) -> list[GoldenRow]:
    values, origins, rows = shown_values(entity), _value_origins(entity), []
    theirs = [(member.record_id, entity.run.values_of(member.version)) for member in members]
    for column in ordered_columns(entity.run):
        givers, why = origins[column]
        cells = [(own[column], record in givers) for record, own in theirs]
        if values[column] or any(value for value, _ in cells):
            rows.append(GoldenRow(column, values[column], why, cells, column in entity.outdated_columns))
    return rows


def strategy_title(name: str) -> str:
    return _STRATEGIES[name]
