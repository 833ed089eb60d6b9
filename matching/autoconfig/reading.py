"""Read tables as a proposal does: align the sources, and choose the fields. A preview shows the same reading."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import polars as pl

from matching.autoconfig.alignment import guess_renames
from matching.autoconfig.fields import ChosenFields, choose_fields
from matching.io import Formats, Records, Roles, SourceSettings, Table, gather_records, shared_names
from matching.normalise import FIELD_TYPES, AmbiguousFormatError, FieldSettings, infer_format


@dataclass(frozen=True)
class Reading:
    records: Records
    roles: Roles
    """With the columns that say when a record was created and updated."""
    sources: list[SourceSettings]
    chosen: ChosenFields


def read_columns(
    tables: Sequence[Table],
    roles: Roles,
    *,
    link: bool = False,
    formats: Formats | None = None,
    sources: Sequence[SourceSettings] | None = None,
    uses: Mapping[str, str] | None = None,
) -> Reading:
    """Work out what the columns hold. Without `sources`, how the tables' columns correspond is guessed too."""
    settings = {source.name: source for source in (align_sources(tables) if sources is None else sources)}
    records = gather_records(tables, roles, list(settings.values()))
    headers = _headers(tables, settings)
    keys = [source.key and source.rename.get(source.key, source.key) for source in settings.values()]
    chosen = choose_fields(records, [*(name for _, name in roles), *keys], link=link, uses=uses, headers=headers)

    def is_clear(setting: str, columns: Sequence[str]) -> bool:
        """Whether every source either says or shows how it writes these dates or numbers."""
        unsaid = [
            table.name
            for table in tables
            if not getattr(formats, setting, None)
            and not (table.name in settings and getattr(settings[table.name].formats, setting))
        ]
        try:
            for name in unsaid:
                rows = records.ids["table"] == name
                infer_format(setting, [records.column(column).filter(rows) for column in columns], str)
        except AmbiguousFormatError:
            return False
        return True

    def readable(field: FieldSettings) -> FieldSettings:
        setting = FIELD_TYPES[field.type].format
        # A birth date that is read the wrong way round would part a person from themselves, so that is worth asking.
        matters = len(tables) > 1 and chosen.columns[field.read_from[0]].kind == "birth_date"
        if setting is None or matters or is_clear(setting, field.read_from):
            return field
        return field.model_copy(update={"type": "text"})

    def dated(role: str) -> str | None:
        dates = (one for one in chosen.columns.values() if one.type in ("date", "datetime") and one.hints(role))
        return getattr(roles, role) or next((one.name for one in dates if is_clear("date_order", [one.name])), None)

    return Reading(
        records,
        roles.model_copy(update={role: dated(role) for role in ("created", "updated")}),
        list(settings.values()),
        ChosenFields([readable(field) for field in chosen.fields], chosen.unused, chosen.columns),
    )


def align_sources(tables: Sequence[Table]) -> list[SourceSettings]:
    """Give each table's columns the names that the tables before it, in the order of their names, have for them."""
    first, *others = sorted(tables, key=lambda table: table.name)
    known, sources = first.values, []
    for table in others:
        if rename := guess_renames(known, table.values):
            sources.append(SourceSettings(name=table.name, rename=rename))
        names = shared_names(table.values.columns, rename, known.columns, table.title)
        if table is not others[-1]:
            renamed = table.values.rename(dict(zip(table.values.columns, names, strict=True)))
            known = pl.concat([known, renamed], how="diagonal").fill_null("")
    return sources


def _headers(tables: Sequence[Table], sources: Mapping[str, SourceSettings]) -> dict[str, list[str]]:
    """All that the sources call each column, so that it does not matter whose name it goes by."""
    headers: dict[str, list[str]] = {}
    for table in sorted(tables, key=lambda table: table.name):
        rename = sources[table.name].rename if table.name in sources else {}
        names = shared_names(table.values.columns, rename, list(headers), table.title)
        for own, shared in zip(table.values.columns, names, strict=True):
            headers.setdefault(shared, []).append(own)
    return headers
