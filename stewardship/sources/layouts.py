"""Read a file as its source's earlier files were read, as far as that fits it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, replace
from functools import cache, partial
from itertools import combinations
from typing import Any

from matching.core import InputError
from matching.io import Layout, Table, find_column
from stewardship.sources.models import Load
from stewardship.web.uploads import read_upload

_UTF_8 = "utf_8"
Reading = tuple[Table, Layout]


class Reader:
    """Of one load's file, which it parses once for each layout."""

    def __init__(self, load: Load) -> None:
        self._load = load
        self._parse = cache(partial(read_upload, load.file, load.file_name, may_be_empty=load.kind == Load.Kind.DELTA))

    def read(self, before: Load | None) -> Reading:
        """For the source whose current load is `before`.

        What was given with the file always holds. A remembered setting is dropped where the file then shows more of
        the source's columns, as when a CSV file follows a workbook or the title above the header is gone.
        """
        given = self._load.read_as
        if before is None or not self._load.reads_as_usual:
            return self._parse(given), given
        usual = {name: value for name, value in self._usual(before).items() if getattr(given, name) is None}
        encoding, readings, faults = usual.pop("encoding", None), [], []
        code_page = None if encoding or given.encoding else self._code_page(before)
        for kept in _subsets(usual):
            try:
                layout = replace(given, **kept)
                reading = self._detected(layout, code_page) if code_page else self._decoded(layout, encoding)
            except InputError as error:
                faults.append(error)
                continue
            found = sum(bool(find_column(reading[0].values.columns, name)) for name in before.columns)
            if found == len(before.columns):
                return reading
            readings.append((found, reading))
        if not readings:
            raise faults[0]
        return max(readings, key=lambda one: one[0])[1]

    def _earlier(self, before: Load) -> list[tuple[Layout, Layout]]:
        """What each load was given and what it showed. Snapshots and deltas can differ, so this one's kind is last."""
        stored = Load.objects.filter(source=before.source_id).exclude(counts={}).exclude(kind=Load.Kind.ERASURE)
        layouts = list(stored.order_by("job").values_list("kind", "layout", "shown_layout"))
        layouts.sort(key=lambda one: one[0] == self._load.kind)
        return [(Layout(**given), Layout(**shown)) for _, given, shown in layouts]

    def _usual(self, before: Load) -> dict[str, Any]:
        """The latest value of each setting."""
        layouts = (replace(given, sheet=given.sheet or shown.sheet) for given, shown in self._earlier(before))
        settings = (setting for layout in layouts for setting in asdict(layout).items())
        return {name: value for name, value in settings if value and (name, value) != ("encoding", _UTF_8)}

    def _code_page(self, before: Load) -> str | None:
        return next((shown.encoding for _, shown in reversed(self._earlier(before)) if shown.encoding), None)

    def _detected(self, layout: Layout, code_page: str) -> Reading:
        """Nobody vouched for a code page that was only detected, so it yields to a file that shows its own."""
        with suppress(InputError):
            return self._parse(tried := replace(layout, encoding=_UTF_8)), tried
        table = self._parse(layout)
        return (table, layout) if table.shown.encoding else self._decoded(layout, code_page)

    def _decoded(self, layout: Layout, usual: str | None) -> Reading:
        """Text in another encoding is hardly ever valid UTF-8, while UTF-8 is nearly always valid in the other."""
        faults = {}
        for encoding in (_UTF_8, usual, None) if usual else (layout.encoding,):
            try:
                return self._parse(tried := replace(layout, encoding=encoding)), tried
            except InputError as error:
                faults[encoding] = error
        raise faults[usual or layout.encoding]


def _subsets(settings: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """The largest first."""
    for size in reversed(range(len(settings) + 1)):
        yield from map(dict, combinations(settings.items(), size))
