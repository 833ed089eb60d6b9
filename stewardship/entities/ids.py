"""Which id each group gets, given those that the campaign has given out."""

from collections.abc import Collection

import polars as pl

from matching.grouping.ids import assign_ids
from matching.pipeline import Resolved
from matching.tables.records import Records
from stewardship.entities.models import EntityId, entity_ids
from stewardship.runs.models import Publication
from stewardship.storing.rows import Guard, insert_rows, narrowed, read_rows, update_rows

_GIVEN = {"id": pl.Int64, "entity_id": pl.String, "anchor": pl.Int64, "age": pl.Int64}


def write_ids(
    publication: Publication,
    records: Records,
    resolved: Resolved,
    was: pl.DataFrame,
    guard: Guard,
    scope: Collection[int] | None,
) -> pl.Series:
    """Gives each group's id. `was` has the record and entity_id of the crosswalk's present rows."""
    group, survivors = resolved.groups.group, resolved.golden.groups["survivor"].to_numpy()
    rows = records.ids.select("record", row=pl.int_range(pl.len()), group=pl.Series(group))
    given = _given(publication, "anchor", scope)
    moved = _heirs(given, was, rows)
    given = pl.concat([given.join(moved, "id", "anti"), moved])
    previous = rows.join(was, "record", "left", maintain_order="left")["entity_id"]
    while True:
        known = given.join(rows, left_on="anchor", right_on="record", how="left")
        live = pl.col("entity_id").is_in(was["entity_id"].implode())
        ids = assign_ids(
            group, survivors, records.ids, known.select("entity_id", "age", anchor="row", live=live), previous
        )
        new = ids.with_columns(resolved.golden.groups["size"], anchor_id=records.ids["record"].gather(survivors))
        new = new.filter("new")
        # A record that left and came back may derive an id that has passed to records outside the scope.
        if scope is None or (taken := _given(publication, "entity_id", new["entity_id"])).is_empty():
            break
        given = pl.concat([given, taken])

    generation = publication.generation + 1
    # Of ids given out together, the larger entity's counts as the older, and then the first.
    place = (-pl.col("size")).rank("ordinal").cast(pl.Int64)
    new = new.select("entity_id", "anchor_id", age=(generation << 32) + place).sort("entity_id")
    update_rows(EntityId, moved["id"], guard, {"until": generation})
    written = pl.concat([moved.select("entity_id", anchor_id="anchor", age="age"), new])
    insert_rows(EntityId, written, guard, campaign_id=publication.campaign_id, since=generation)
    return ids["entity_id"]


def _given(publication: Publication, field: str, among: Collection[object] | None) -> pl.DataFrame:
    by_anchor = among is not None and field == "anchor"
    rows = EntityId.objects.at(publication.generation) if by_anchor else entity_ids(publication)
    return pl.concat(read_rows(found, **_GIVEN) for found in narrowed(rows, field, among))


def _heirs(given: pl.DataFrame, was: pl.DataFrame, rows: pl.DataFrame) -> pl.DataFrame:
    """The ids whose anchor has just gone while others of its entity stay, each with its new anchor.

    An id in use passes to the first record of the largest part. One that led to it goes on doing so.
    """
    holders = was.select(anchor="record", holder="entity_id")
    orphans = given.join(rows, left_on="anchor", right_on="record", how="anti").join(holders, "anchor")
    staying = was.join(orphans, left_on="entity_id", right_on="holder", how="semi").join(rows, "record")
    anchors = given.select("entity_id", record="anchor", is_anchor=True)
    staying = staying.join(anchors, ["entity_id", "record"], "left")
    ranked = staying.sort(pl.col("is_anchor").is_null(), -pl.len().over("entity_id", "group").cast(pl.Int64), "row")
    heirs = ranked.unique("entity_id", keep="first").select(holder="entity_id", anchor="record")
    return orphans.drop("anchor").join(heirs, "holder").select(*_GIVEN)
