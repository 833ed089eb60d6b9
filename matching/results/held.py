"""Keep an earlier run's bank details and tax ids in the golden records, until their changes are accepted."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import polars as pl

from matching.core import InputError
from matching.io import Table, find_column
from matching.normalise import Meanings, likenesses
from matching.pipeline import Prepared
from matching.rules import RuleSet

HELD = "held"
"""The strategy of a golden value that is kept while its change waits."""
_CHANGES = pl.Schema(dict.fromkeys(("entity_id", "column", "kept", "new", "earlier_id", "old"), pl.String()))
_YES = ["yes", "y", "true", "1", "x"]


def held_changes(
    golden: pl.DataFrame,
    links: pl.DataFrame,
    earlier: Table,
    accepted: Table | None,
    guarded: Mapping[str, str],
    rules: RuleSet,
) -> pl.DataFrame:
    """A row for each guarded value that differs from the `earlier` golden records, and is not `accepted`.

    `links` has each record's entity_id and earlier_id. An entity keeps the value of its own id. One with a new id keeps
    a blank, unless it replaces a removed entity that differs from it in nothing else.
    """
    ids = earlier.column("entity_id", "the earlier golden records").str.strip_chars()
    found = ((name, find_column(earlier.values.columns, name)) for name in golden.columns if name != "entity_id")
    was = pl.DataFrame({"earlier_id": ids} | {name: earlier.values[own] for name, own in found if own})
    if len(strangers := links["earlier_id"].filter(~links["earlier_id"].is_in(ids.implode()))):
        raise InputError(f"{earlier.title} lacks {strangers[0]}, so it is not from the same run as the crosswalk.")
    links = links.drop_nulls().unique().with_columns(keeps=pl.col("entity_id") == pl.col("earlier_id"))
    alike = _replacements(golden, was, links, guarded, rules)
    links = pl.concat([links.with_columns(is_guess=False), alike.with_columns(is_guess=True)])
    answers = _accepted(accepted)
    rows = (
        row
        for column, kind in guarded.items()
        if column in was.columns
        for row in _changes(
            links.join(golden.select("entity_id", new=pl.nth(golden.columns.index(column))), "entity_id").join(
                was.select("earlier_id", old=pl.nth(was.columns.index(column))), "earlier_id"
            ),
            column,
            kind,
            answers,
        )
    )
    return pl.DataFrame(list(rows), _CHANGES, orient="row").sort("entity_id", maintain_order=True)


def _replacements(
    golden: pl.DataFrame, was: pl.DataFrame, links: pl.DataFrame, guarded: Mapping[str, str], rules: RuleSet
) -> pl.DataFrame:
    """Link each entity of new records alone to the entities of its name whose records have all gone."""
    new, gone = golden.join(links, "entity_id", "anti"), was.join(links, "earlier_id", "anti")
    if new.is_empty() or gone.is_empty():
        return links.clear()
    ours, theirs = (
        likenesses(frame.drop(guarded, strict=False), rules.fields).with_columns(frame[key])
        for frame, key in ((new, "entity_id"), (gone, "earlier_id"))
    )
    alike = ours.filter(pl.col("name") != "").join(theirs, "name")
    return alike.select("entity_id", "earlier_id", keeps=pl.col("whole") == pl.col("whole_right"))


def _accepted(table: Table | None) -> dict[tuple[str, str], str]:
    """The value that was accepted, by entity and column."""
    if table is None:
        return {}
    names = ("entity_id", "column", "new", "accept")
    rows = pl.DataFrame({name: table.column(name, "the accepted changes").str.strip_chars() for name in names})
    agreed = rows.filter(pl.col("accept").str.to_lowercase().is_in(_YES))
    return {(entity_id, column): new for entity_id, column, new, _ in agreed.iter_rows()}


def _changes(
    links: pl.DataFrame, column: str, kind: str, accepted: Mapping[tuple[str, str], str]
) -> Iterator[tuple[str, ...]]:
    links = links.filter((pl.col("new") != pl.col("old")).any().over("entity_id")).sort("entity_id", "earlier_id")
    meanings = Meanings(kind, [*links["new"], *links["old"], *accepted.values()])
    entities = links.group_by("entity_id", "new", maintain_order=True).agg(
        was=pl.struct("earlier_id", "old", "keeps", "is_guess")
    )
    for entity_id, new, was in entities.iter_rows():
        if (entity_id, column) in accepted and meanings.are_same(accepted[entity_id, column], new):
            continue
        if any(one["is_guess"] and meanings.are_same(one["old"], new) for one in was):
            continue
        counting = [one for one in was if one["keeps"] or not meanings.is_blank(one["old"])] or was
        differing = [one for one in counting if not meanings.are_same(one["old"], new)]
        kept = next((one["old"] for one in was if one["keeps"]), "")
        if differing and not (meanings.is_blank(new) and meanings.is_blank(kept)):
            first = max(differing, key=lambda one: one["keeps"])
            yield entity_id, column, kept, new, first["earlier_id"], first["old"]


def with_kept_values(values: pl.DataFrame, entity_ids: pl.Series, held: pl.DataFrame) -> pl.DataFrame:
    """Put the values that are kept into rows of entities or of their records. `held` has entity_id, column and kept."""
    for (column,), own in held.partition_by("column", as_dict=True).items():
        given = values.get_column(str(column))
        kept = entity_ids.replace_strict(own["entity_id"], own["kept"], default=given, return_dtype=pl.String)
        values = values.with_columns(kept.rename(given.name))
    return values


def with_kept_records(prepared: Prepared, entity_ids: pl.Series, held: pl.DataFrame) -> Prepared:
    """A run whose records have the values that their entities keep, so that no output carries a waiting one."""
    values = with_kept_values(prepared.records.values, entity_ids, held)
    return replace(prepared, records=replace(prepared.records, values=values))


def with_sources(held: pl.DataFrame, origins: pl.DataFrame, golden: pl.DataFrame) -> pl.DataFrame:
    """The held changes as a spreadsheet to fill in, each with the record that gives its new value."""
    givers = origins.unique(["entity_id", "column"], keep="first", maintain_order=True)
    survivors = golden.select("entity_id", "survivor_source", "survivor_key")
    named = held.join(givers, ["entity_id", "column"], "left", maintain_order="left")
    return named.join(survivors, "entity_id", maintain_order="left").select(
        *("entity_id", "column", "old", "new"),
        accept=pl.lit(None, pl.String),
        source=pl.coalesce("source", "survivor_source"),
        source_key=pl.coalesce("source_key", "survivor_key"),
        old_entity_id="earlier_id",
        kept="kept",
    )


def without_held_origins(origins: pl.DataFrame, held: pl.DataFrame) -> pl.DataFrame:
    """No present record is the origin of a value that is kept."""
    marked = origins.join(
        held.select("entity_id", "column", "kept"), ["entity_id", "column"], "left", maintain_order="left"
    )
    is_free = pl.col("kept").is_null()
    return marked.with_columns(
        pl.when(is_free).then(pl.col("source", "source_key")),
        strategy=pl.when(is_free).then("strategy").otherwise(pl.lit(HELD)),
    ).drop("kept")
