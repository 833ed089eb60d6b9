"""Read tables as a proposal does: align the sources, and choose the fields. A preview shows the same reading."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import polars as pl

from matching.autoconfig.alignment import guess_renames
from matching.autoconfig.fields import ChosenFields, choose_fields
from matching.io import DATE_ORDERS, Formats, Records, Roles, SourceSettings, Table, gather_records, shared_names
from matching.normalise import FIELD_TYPES, AmbiguousFormatError, infer_format, read_dates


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
    entity: str | None = None,
) -> Reading:
    """Work out what the columns hold. Without `sources`, how the tables' columns correspond is guessed too."""
    settings = {source.name: source for source in (align_sources(tables) if sources is None else sources)}
    records = gather_records(tables, roles, list(settings.values()))
    headers = _headers(tables, settings)
    keys = [source.key and source.rename.get(source.key, source.key) for source in settings.values()]
    upkeep = [*(name for _, name in roles), *keys]
    chosen = choose_fields(records, upkeep, link=link, uses=uses, headers=headers, entity=entity)

    given = {name: _given_formats(formats, settings.get(name)) for name in sorted(table.name for table in tables)}

    def unclear(setting: str, columns: Sequence[str]) -> list[str]:
        """The sources that neither say nor show how they write these dates or numbers."""
        unsaid = (name for name, said in given.items() if getattr(said, setting) is None)
        return [name for name in unsaid if _is_ambiguous(setting, _of_table(records, name, columns))]

    def read_as(setting: str, *kinds: str) -> list[str]:
        typed = (one for one in chosen.fields if FIELD_TYPES[one.type].format == setting)
        return [name for one in typed for name in one.read_from if not kinds or chosen.columns[name].kind in kinds]

    births = read_as("date_order", "birth_date")
    for name in unclear("date_order", births):
        if order := _likelier_order(records, name, births):
            source = settings.get(name) or SourceSettings(name=name)
            given[name] = given[name].model_copy(update={"date_order": order})
            own = source.formats.model_copy(update={"date_order": order})
            settings[name] = source.model_copy(update={"formats": own})
    doubtful = {
        name for setting in Formats.model_fields if unclear(setting, read_as(setting)) for name in read_as(setting)
    }
    fields = [
        one.model_copy(update={"type": "text"}) if one.read_from[0] in doubtful - {*births} else one
        for one in chosen.fields
    ]

    def dated(role: str) -> str | None:
        dates = (one.name for one in chosen.columns.values() if one.type in ("date", "datetime") and one.hints(role))
        clear = (name for name in dates if not unclear("date_order", [name, *read_as("date_order")]))
        return getattr(roles, role) or next(clear, None)

    roles = roles.model_copy(update={role: dated(role) for role in ("created", "updated")})
    return Reading(records, roles, list(settings.values()), replace(chosen, fields=fields))


def _given_formats(formats: Formats | None, source: SourceSettings | None) -> Formats:
    return (formats or Formats()).model_copy(update=source.formats.model_dump(exclude_none=True) if source else {})


def _of_table(records: Records, table: str, columns: Sequence[str]) -> list[pl.Series]:
    return [records.column(name).filter(records.ids["table"] == table) for name in columns]


def _is_ambiguous(setting: str, columns: list[pl.Series]) -> bool:
    try:
        if columns:
            infer_format(setting, columns, str)
    except AmbiguousFormatError:
        return True
    return False


def _likelier_order(records: Records, table: str, columns: Sequence[str]) -> str | None:
    """Choose the order under which a source shares more birth dates with the others. None if the user must say.

    A source on its own agrees with itself under either.
    """
    is_own = records.ids["table"] == table
    own, others = (
        pl.concat([records.column(name).filter(rows).rename("") for name in columns]).unique()
        for rows in (is_own, ~is_own)
    )
    one_way = read_dates(others, "dmy")
    certain = one_way.filter(one_way == read_dates(others, "mdy")).implode()
    shared = {order: read_dates(own, order).is_in(certain).sum() for order in DATE_ORDERS}
    if shared["dmy"] != shared["mdy"]:
        return max(shared, key=shared.__getitem__)
    return "dmy" if one_way.is_null().all() else None


def align_sources(tables: Sequence[Table]) -> list[SourceSettings]:
    """Give each table's columns the names that the tables before it, in the order of their names, have for them."""
    if len(tables) < 2:
        return []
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
