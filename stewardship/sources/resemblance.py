"""How far a file resembles each of a campaign's sources, judged by its records, since its name often misleads."""

from contextlib import suppress
from dataclasses import dataclass, replace

from django.db.models import F

from matching.core import InputError
from matching.io import SheetFault, Table, find_column, source_name
from stewardship.sources.difference import Difference, of_snapshot
from stewardship.sources.layouts import Reader
from stewardship.sources.models import Load
from stewardship.storage.ordering import ByCodePoint


@dataclass(frozen=True)
class Resemblance:
    current: Load
    """The source's current load."""
    shared: int = 0
    """How many of its records the file has."""
    is_likely: bool = False
    """Whether those are at least half of the source, or of the file."""
    difference: Difference | None = None
    """The file's difference from the source, if working out `shared` gave all of it."""


def resemblances(load: Load, reader: Reader) -> list[Resemblance]:
    """Compare the file with each source, removed ones included, and list the closest first."""
    current = load.campaign.loads.filter(generation=F("source__generation")).select_related("source", "job")
    found = [_resemblance(one, reader) for one in current.order_by(ByCodePoint("source__name"))]
    stem = source_name(load.file_name)
    return sorted(found, key=lambda one: (not one.is_likely, -one.shared, str(one.current.source) != stem))


def _resemblance(current: Load, reader: Reader) -> Resemblance:
    assert current.source
    with suppress(InputError):
        key, table = current.source.key_column, None
        try:
            table = readable = reader.read(current)[0]
        except SheetFault:
            # A workbook that lacks the source's sheet can still be its file, and should be refused as that.
            readable = reader.read(None)[0]
        columns = sum(bool(find_column(readable.values.columns, name)) for name in current.columns)
        if 2 * columns >= len(current.columns):
            usable = _with_usable_keys(readable, key) if key else readable
            found = of_snapshot(current, usable, key)
            is_likely = 2 * found.recognised >= max(1, min(current.counts["records"], readable.values.height))
            return Resemblance(current, found.recognised, is_likely, found if usable is table else None)
    return Resemblance(current)


def _with_usable_keys(table: Table, key: str) -> Table:
    """Drop the rows with blank or repeated keys, so that such a file is still refused as its source's file."""
    keys = table.column(key, "the key").str.strip_chars()
    usable = (keys != "") & keys.is_first_distinct()
    return table if usable.all() else replace(table, values=table.values.filter(usable), lines=None)
