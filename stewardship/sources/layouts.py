"""The layouts that a source remembers, and the reader that applies them to its next file."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, replace
from functools import cache, partial
from itertools import combinations
from typing import Any

import polars as pl
from django.db.models import QuerySet

from matching.core import InputError
from matching.io import Layout, SheetFault, Table, find_column
from stewardship.sources.models import Load
from stewardship.sources.tables import current_versions, stored_tables
from stewardship.web.uploads import read_upload

_UTF_8 = "utf_8"
_BYTES_AS_THEY_ARE = "latin_1"
_CODE_PAGES = ("cp1252", "cp1250", "cp1251", "mac_roman", "cp850", "cp1253", "cp1254", "cp1257", "cp852")
_RECORDS_TO_INSPECT = 50_000
Reading = tuple[Table, Layout]


class Reader:
    """Reads one load's file, and parses it only once for each layout."""

    def __init__(self, load: Load) -> None:
        self._load = load
        self._parse = cache(partial(read_upload, load.file, load.file_name, may_be_empty=load.kind == Load.Kind.DELTA))
        self._stored_accents = cache(_stored_accents)

    def read(self, before: Load | None) -> Reading:
        """Read the file for the source whose current load is `before`. What was given with the file always holds."""
        given = self._load.read_as
        table, layout = self._as_usual(before) if before and self._load.reads_as_usual else (self._parse(given), given)
        source = before.source if before else self._load.source
        return table.keyed_by(source.key_column if source else ""), layout

    def _as_usual(self, before: Load) -> Reading:
        """Fill the gaps in the given layout with the source's remembered settings.

        A separator or header line is dropped where the file then shows more of the source's columns, as when the title
        above the header is gone.
        """
        given = self._load.read_as
        usual = {name: value for name, value in self._usual(before).items() if getattr(given, name) is None}
        encoding, sheet, readings, faults = usual.pop("encoding", None), usual.pop("sheet", None), [], []
        for kept in _subsets(usual):
            try:
                reading = self._of_sheet(before, replace(given, **kept), sheet, encoding)
            except InputError as error:
                faults.append(error)
                continue
            found = sum(bool(find_column(reading[0].values.columns, name)) for name in before.columns)
            if found == len(before.columns):
                return reading
            readings.append((found, reading))
        if faults and not any(found for found, _ in readings):
            raise faults[0]
        return max(readings, key=lambda one: one[0])[1]

    def _usual(self, before: Load) -> dict[str, Any]:
        """Find the latest value of each setting. Snapshots and deltas can differ, so this load's kind comes first."""
        earlier = list(_stored_loads(before).order_by("job").values_list("kind", "layout", "shown_layout"))
        earlier.sort(key=lambda one: one[0] == self._load.kind)
        layouts = (Layout(**given | {"sheet": given.get("sheet") or shown.get("sheet")}) for _, given, shown in earlier)
        settings = (setting for layout in layouts for setting in asdict(layout).items())
        return {name: value for name, value in settings if value and (name, value) != ("encoding", _UTF_8)}

    def _of_sheet(self, before: Load, layout: Layout, sheet: str | None, encoding: str | None) -> Reading:
        """Read the remembered sheet. If it is absent, only a sole table under a name never seen can stand for it."""
        try:
            return self._decoded(before, replace(layout, sheet=sheet or layout.sheet), encoding)
        except SheetFault as fault:
            if sheet and not find_column(list(fault.sheets), sheet):
                others = _stored_loads(before).values_list("other_sheets", flat=True)
                with suppress(InputError):
                    table = self._parse(layout)
                    if not find_column([name for names in others for name in names], table.shown.sheet or ""):
                        return table, layout
            raise

    def _decoded(self, before: Load, layout: Layout, usual: str | None) -> Reading:
        """Try UTF-8 first: other text is hardly ever valid UTF-8, while UTF-8 is nearly always valid in a code page."""
        if layout.encoding:
            return self._parse(layout), layout
        faults = {}
        for encoding in dict.fromkeys((_UTF_8, usual, None)):
            try:
                tried = replace(layout, encoding=encoding or self._code_page(before, layout))
                return self._parse(tried), tried
            except SheetFault:
                raise
            except InputError as error:
                faults[encoding] = error
        raise faults[usual]

    def _code_page(self, before: Load, layout: Layout) -> str | None:
        """Find a code page under which the file agrees with the stored values better than under the detected one.

        It agrees if a quarter of its accented values are stored, or if all their characters occur in stored values.
        """
        try:
            raw = _accented(self._parse(replace(layout, encoding=_BYTES_AS_THEY_ARE)).values)
        except InputError:
            return None
        stored = self._stored_accents(before)
        characters = {*"".join(stored), *map(chr, range(128))}

        def agreement(values: set[str]) -> tuple[int, bool]:
            known = len(values & stored)
            return known * (4 * known >= len(values)), characters.issuperset("".join(values))

        detected = (0, False)
        with suppress(InputError):
            detected = agreement(_accented(self._parse(layout).values))
        agreements: dict[str | None, tuple[int, bool]] = {None: detected}
        for page in _CODE_PAGES:
            with suppress(UnicodeError):
                agreements[page] = agreement({value.encode(_BYTES_AS_THEY_ARE).decode(page) for value in raw})
        return max(agreements, key=agreements.__getitem__)


def _stored_loads(before: Load) -> QuerySet[Load]:
    return Load.objects.filter(source=before.source_id).exclude(counts={}).exclude(kind=Load.Kind.ERASURE)


def _stored_accents(before: Load) -> set[str]:
    assert before.source
    (stored,) = stored_tables([before], [current_versions(before.source)[:_RECORDS_TO_INSPECT]])
    return _accented(stored.table.values)


def _accented(values: pl.DataFrame) -> set[str]:
    """Collect the values of the first rows that are not ASCII."""
    top = values.head(_RECORDS_TO_INSPECT)
    return {value for column in top for value in column.filter(column.str.contains(r"[^\x00-\x7f]")).unique()}


def _subsets(settings: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """Yield every subset of the settings, the largest first."""
    for size in reversed(range(len(settings) + 1)):
        yield from map(dict, combinations(settings.items(), size))
