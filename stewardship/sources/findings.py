"""The findings that a preview shows, which a worker gathers from the whole file before it is loaded."""

from collections.abc import Callable

from pydantic import BaseModel

from matching.autoconfig import looks_sensitive
from matching.core import InputError
from matching.io import Formats, Layout, SheetFault, SourceSettings, Table, find_column
from matching.normalise import infer_format
from stewardship.sources.columns import free_name, source_so_far
from stewardship.sources.deltas import marker_of
from stewardship.sources.difference import difference_of
from stewardship.sources.keys import key_fault, likely_key
from stewardship.sources.layouts import Reader
from stewardship.sources.models import Load
from stewardship.sources.resemblance import Resemblance, resemblances
from stewardship.sources.risks import Risk, copy_risks, record_risks
from stewardship.sources.uses import Use, guess_shared_names, plan_of

_ROWS_SHOWN = 8
_CHARACTERS_SHOWN = 100


class Choices(BaseModel):
    """The owner's choices that the counts depend on. Whatever is None is worked out."""

    into: int | None = None
    """The source's id, or 0 for a new one."""
    layout: Layout | None = None
    removal_column: str | None = None


class Column(BaseModel):
    name: str
    use: Use = Use()
    key_fault: str = ""
    same_as: str | None = None
    """The campaign's column of another name that it seems to be."""


class Candidate(BaseModel):
    """A source that the file could be loaded into."""

    id: int
    name: str
    key_column: str
    records: int
    shared: int
    is_likely: bool
    is_removed: bool


class Findings(BaseModel):
    candidates: list[Candidate] = []
    into: Candidate | None = None
    layout: Layout = Layout()
    sheets: tuple[str, ...] = ()
    fault: str = ""
    """Why it cannot be loaded as it is. Without `columns`, it could not be read at all."""
    columns: list[Column] = []
    rows: list[tuple[str, ...]] = []
    row_count: int = 0
    notes: tuple[str, ...] = ()
    key: str | None = None
    """The likely key column of a new source."""
    are_rules_provisional: bool = False
    """Whether this load will have rules proposed afresh, so that the use of its columns can be chosen."""
    entities: tuple[str, ...] = ()
    """What one entity can be for such records, the stricter first."""
    format_doubts: dict[str, str] = {}
    """For each format that the values do not settle, why."""
    removal_column: str = ""
    removal_columns: list[str] = []
    """The columns that could mark a delta's removals."""
    counts: dict[str, int] = {}
    risks: list[Risk] = []


def examine(load: Load, choices: Choices, report: Callable[[float], None]) -> Findings:
    reader, is_delta = Reader(load), load.kind == Load.Kind.DELTA
    target: Resemblance | None
    if is_delta:
        current = load.source.current_load() if load.source else None
        assert current
        alike, target = [], Resemblance(current)
    else:
        alike = resemblances(load, reader)
        target = _target(load, alike, load.source_id if choices.into is None and load.is_scheduled else choices.into)
    found = Findings(candidates=list(map(_candidate, alike)), into=target and _candidate(target), layout=load.read_as)
    before = target.current if target else None
    report(0.4)
    try:
        table, found.layout = reader.read(before)
        _describe(found, table)
        report(0.6)
        if is_delta and before:
            found.removal_columns = [name for name in table.values.columns if not find_column(before.columns, name)]
            chosen = choices.removal_column if choices.removal_column in found.removal_columns else None
            load.removal_column = found.removal_column = chosen or _usual_marker(before, table) or ""
        else:
            _guess_settings(found, load, before, table)
        report(0.8)
        known = target.difference if target and not marker_of(table, target.current.columns) else None
        difference = known or difference_of(load, before, table, found.into.key_column if found.into else None)
        found.counts, found.risks = difference.counts, record_risks(load, before, difference)
        if target is None and choices.into is None:
            found.risks += copy_risks(load, alike)
    except InputError as error:
        found.fault = str(error)
        found.sheets = error.sheets if isinstance(error, SheetFault) else found.sheets
    return found


def _target(load: Load, alike: list[Resemblance], chosen: int | None) -> Resemblance | None:
    if chosen is not None:
        return next((one for one in alike if one.current.source_id == chosen), None)
    return next((one for one in alike if one.is_likely and not _came_together(one.current, load)), None)


def _came_together(current: Load, load: Load) -> bool:
    """Whether the source was created by a file that waited beside this one, so that both are meant to be sources."""
    return Load.objects.filter(source=current.source_id, generation=1, job__created_at__gt=load.uploaded_at).exists()


def _candidate(one: Resemblance) -> Candidate:
    source = one.current.source
    assert source
    about = {name: getattr(source, name) for name in ("id", "name", "key_column", "is_removed")}
    return Candidate(**about, records=one.current.counts["records"], shared=one.shared, is_likely=one.is_likely)


def _describe(found: Findings, table: Table) -> None:
    found.columns = [Column(name=name) for name in table.values.columns]
    found.rows = [tuple(cell[:_CHARACTERS_SHOWN] for cell in row) for row in table.values.head(_ROWS_SHOWN).rows()]
    found.row_count, found.notes, found.sheets = table.values.height, table.warnings, table.sheets


def _usual_marker(before: Load, table: Table) -> str | None:
    last = Load.objects.filter(source=before.source_id).exclude(removal_column="").order_by("pk").last()
    others = [name for name in table.values.columns if name not in before.columns]
    return marker_of(table, before.columns) or (find_column(others, last.removal_column) if last else None)


def _guess_settings(found: Findings, load: Load, before: Load | None, table: Table) -> None:
    """Guess a snapshot's key and the shared names of its new columns, and say how each column will be used."""
    had = before.columns if before else []
    new = [name for name in table.values.columns if not find_column(had, name)]
    renames = guess_shared_names(load.campaign, table) if new else {}
    for column in found.columns:
        column.same_as = renames.get(column.name) if column.name in new else None
        column.key_fault = "" if before else key_fault(table, column.name)
    if before is None:
        unique = (table.values[column.name] for column in found.columns if not column.key_fault)
        # A key names its record to everyone, so it cannot be masked.
        found.key = likely_key([column for column in unique if not looks_sensitive(column)])
    earlier = source_so_far(before) if before else SourceSettings(name=free_name(load), key=found.key)
    guessed = {one.name: one.same_as for one in found.columns if one.same_as not in (None, *earlier.rename.values())}
    plan = plan_of(load.campaign, table, earlier.model_copy(update={"rename": guessed | earlier.rename}))
    found.entities, found.are_rules_provisional = plan.entities, plan.is_proposed
    for column in found.columns:
        column.use = plan.uses.get(column.name, column.use)
    for setting in Formats.model_fields:
        if columns := [table.values[one.name] for one in found.columns if one.use.format == setting]:
            try:
                infer_format(setting, columns, lambda row: f"{table.title}, {table.place(row)}")
            except InputError as error:
                found.format_doubts[setting] = str(error)
