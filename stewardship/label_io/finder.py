"""Find the records that a file names, and the versions of them that its answers were given to."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Literal

from django.db.models import F

from matching.core import InputError
from matching.io import find_column, without_guard
from stewardship.campaigns.values import MASK
from stewardship.label_io.answers import Named
from stewardship.label_io.columns import Columns
from stewardship.sources.models import RecordVersion, Source
from stewardship.sources.tables import current_versions
from stewardship.storage.rows import narrowed

_WHOLE_NUMBER = re.compile(r"^(\d+)\.0$")
_Values = tuple[tuple[str, str], ...]
"""Shared columns with their values, whatever the case and spacing."""


@dataclass(frozen=True)
class Found:
    record: int
    version: int
    name: str
    differs: bool = False
    """The answer was given to values that the record has never had here. `version` is then the current one."""


@dataclass(frozen=True)
class NamedSource:
    """A source as a file calls it, and which of the campaign's that is."""

    name: str
    how: Literal["named", "recognised", "chosen", "unknown"]
    source: str | None
    """None if it is unknown, or if the name is a value of the rules' source column."""
    records: int
    """How many the file names in it."""
    fits: dict[str, int]
    """For each of the campaign's sources, how many of those keys it has."""


@dataclass
class _Record:
    pk: int
    source: Source
    key: str
    versions: list[tuple[int, int, str]] = field(default_factory=list)
    """id, load and cells, the current one first."""


class Finder:
    """Finds a file's records. It reads only the keys that are named, unless a record is named by its values."""

    def __init__(self, columns: Columns, wanted: Sequence[Named], chosen: Mapping[str, str]) -> None:
        """`chosen` says which of the campaign's sources some of the file's are."""
        self._columns, self._shared = columns, cache(lambda name: find_column(columns.names, name))
        self._by_key: dict[tuple[int, str], _Record] = {}
        self._by_values: dict[tuple[int, _Values], list[_Record]] = defaultdict(list)
        self._found: dict[tuple[str, str, str], Found] = {}
        for source in columns.sources:
            keys = [self._key(named, source) for named in wanted]
            self._read_keys(source, {form for key in set(keys) if key for form in _forms(key)})
            self._read_values(source, {self._values(n) for n, key in zip(wanted, keys, strict=True) if key is None})
        by_source: dict[str, dict[object, Named]] = defaultdict(dict)
        for named in (named for named in wanted if named.source):
            by_source[named.source][named.key, named.version, *named.values.items()] = named
        self.sources = {name: self._identify(name, [*own.values()], chosen) for name, own in sorted(by_source.items())}

    def find(self, named: Named) -> Found:
        """The one record that fits a name. Raises `InputError` if none does, or several do."""
        if named.values:
            return self._find(named)
        if (name := (named.source, named.key, named.version)) not in self._found:
            self._found[name] = self._find(named)
        return self._found[name]

    def _identify(self, name: str, records: list[Named], chosen: Mapping[str, str]) -> NamedSource:
        """Work out which source a file means by a name. Only values can show it, as two files may both count from 1."""
        found = {
            source.name: [(one, named) for named in records for one in self._candidates(named, source)[:1]]
            for source in self._columns.sources
        }
        fits = {source: len(pairs) for source, pairs in found.items()}
        if chosen.get(name) in found:
            return NamedSource(name, "chosen", chosen[name], len(records), fits)
        own = [(one, named) for pairs in found.values() for one, named in pairs if self._is_called(one, name)]
        if not any(self._has_been_seen(*pair) for pair in own):
            shown = sum(map(self._shows_values, records))
            seen = Counter(source for source, pairs in found.items() for pair in pairs if self._has_been_seen(*pair))
            if len(proven := [source for source, count in seen.items() if 2 * count > shown]) == 1:
                return NamedSource(name, "recognised", proven[0], len(records), fits)
        namesake = next((source for source in found if _plain(source) == _plain(name)), None)
        return NamedSource(name, "named" if own or namesake else "unknown", namesake, len(records), fits)

    def _shows_values(self, named: Named) -> bool:
        keys = self._columns.keys.values()
        return bool(named.version) or any(value for column, value in self._values(named) if column not in keys)

    def _has_been_seen(self, record: _Record, named: Named) -> bool:
        return self._shows_values(named) and self._seen(record, named) is not None

    def _find(self, named: Named) -> Found:
        fitting = [one for source in self._columns.sources for one in self._candidates(named, source)]
        fitting = [one for one in fitting if not named.source or self._is_of(one, named.source)]
        seen = [(one, self._seen(one, named)) for one in fitting]
        # Of several records with the key, the one that was seen is meant.
        seen = [(one, version) for one, version in seen if version] or seen
        if len(seen) != 1:
            raise InputError(self._why_not(named, fitting))
        one, version = seen[0]
        return Found(one.pk, version or one.versions[0][0], f"{one.source} {one.key}", differs=version is None)

    def _candidates(self, named: Named, source: Source) -> list[_Record]:
        if (key := self._key(named, source)) is None:
            return self._by_values.get((source.pk, self._values(named)), [])
        return [self._by_key[source.pk, form] for form in _forms(key) if (source.pk, form) in self._by_key][:1]

    def _key(self, named: Named, source: Source) -> str | None:
        if named.key or not named.values:
            return named.key
        column = self._columns.keys.get(source.pk)
        return next((v.strip() for k, v in named.values.items() if column and self._shared(k) == column), None)

    def _is_of(self, record: _Record, source: str) -> bool:
        known = self.sources[source]
        return self._is_called(record, source) if known.how == "named" else record.source.name == known.source

    def _is_called(self, record: _Record, source: str) -> bool:
        """Whether a record's source has this name, or its source column does, as in the command line's files."""
        if _plain(record.source.name) == _plain(source):
            return True
        column = self._columns.source_column
        return column is not None and _plain(self._columns.values(*record.versions[0][1:])[column]) == _plain(source)

    def _seen(self, record: _Record, named: Named) -> int | None:
        values = self._values(named)
        for pk, load, cells in record.versions:
            if named.version and not self._columns.has_fingerprint(load, cells, named.version.lower()):
                continue
            if not values or _among(self._columns.values(load, cells), dict(values)) == values:
                return pk
        return None

    def _values(self, named: Named) -> _Values:
        own = {shared: value for name, value in named.values.items() if (shared := self._shared(name))}
        # A mask says nothing of a record, and a file must not be a way to try out masked values.
        return _among(own, sorted(name for name in own if name not in self._columns.masked and own[name] != MASK))

    def _read_keys(self, source: Source, keys: set[str]) -> None:
        versions = RecordVersion.objects.filter(record__source=source, since__lte=source.generation)
        for rows in narrowed(versions.order_by(F("since").desc()), "record__key", keys):
            for record, key, until, *version in rows.values_list(
                "record", "record__key", "until", "pk", "load", "cells"
            ):
                if until is None or until > source.generation:
                    self._by_key[source.pk, key] = _Record(record, source, key)
                if found := self._by_key.get((source.pk, key)):
                    found.versions.append((version[0], version[1], version[2]))

    def _read_values(self, source: Source, wanted: set[_Values]) -> None:
        if not (shapes := {tuple(dict(values)) for values in wanted if any(dict(values).values())}):
            return
        rows = current_versions(source).values_list("record", "record__key", "pk", "load", "cells")
        for record, key, pk, load, cells in rows.iterator():
            own = self._columns.values(load, cells)
            for values in {_among(own, shape) for shape in shapes} & wanted:
                self._by_values[source.pk, values].append(_Record(record, source, key, [(pk, load, cells)]))

    def _why_not(self, named: Named, fitting: list[_Record]) -> str:
        key = next(filter(None, (self._key(named, source) for source in self._columns.sources)), named.key)
        if fitting:
            some = " or ".join(sorted(f"{one.source} {one.key}" for one in fitting)[:3])
            return f"It could mean {some}. Say which by its source{'' if key else ' and key'}."
        if named.source and self.sources[named.source].how == "unknown":
            return f"The campaign has no source {named.source[:100]!r}. Say which of its sources that is."
        if key:
            return f"No record has the key {key[:255]!r}" + (
                f" in the source {named.source[:100]!r}." if named.source else "."
            )
        if values := " · ".join(value for _, value in self._values(named) if value):
            return f"No record has the values {values[:200]!r}."
        return "A record has no key, and no value in any column that the sources have."


def _forms(key: str) -> tuple[str, ...]:
    """A key as it is written, and as it may have been before a spreadsheet or a data frame changed it."""
    return key, without_guard(key), unicodedata.normalize("NFC", key), _WHOLE_NUMBER.sub(r"\1", key)


def _among(values: Mapping[str, str], columns: Iterable[str]) -> _Values:
    return tuple((column, _plain(values[column])) for column in columns)


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", without_guard(text)).casefold().split())
