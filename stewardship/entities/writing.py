"""Write the next generation of entities: all of a campaign's after a run, or some records' after a decision."""

import json
from collections.abc import Collection

import polars as pl

from matching.pipeline import Resolved
from matching.results.frames import memberships
from matching.tables.records import Records
from stewardship.entities.ids import write_ids
from stewardship.entities.models import EntityId, Generation, GoldenRecord, Membership, OverrideMember, golden_records
from stewardship.entities.overrides import pass_on_typed_values, read_reaches, records_of, sort_into_entities
from stewardship.runs.models import Publication
from stewardship.storing.generations import write_difference
from stewardship.storing.rows import Guard, narrowed, read_rows, short_transaction


def write_entities(
    publication: Publication, records: Records, resolved: Resolved, guard: Guard, scope: Collection[int] | None = None
) -> pl.Series:
    """Gives each group's entity id. A `scope` of record ids must be whole entities."""
    campaign, generation = publication.campaign_id, publication.generation + 1
    members = Membership.objects.at(publication.generation)
    current = narrowed(members.filter(campaign=campaign) if scope is None else members, "record", scope)
    was = pl.concat(read_rows(rows, record=pl.Int64, entity_id=pl.String) for rows in current)
    ids = write_ids(publication, records, resolved, was, guard, scope)
    write_difference(current, _memberships(records, resolved, ids), generation, guard, campaign_id=campaign)

    golden = narrowed(golden_records(publication), "entity_id", None if scope is None else was["entity_id"].unique())
    pass_on_typed_values(publication, was, records.ids["record"], scope, guard)
    overrides = _overrides(campaign, generation, records, resolved, scope)
    write_difference(golden, _golden(records, resolved, ids, overrides), generation, guard, campaign_id=campaign)
    with short_transaction(guard):
        Generation.objects.update_or_create(
            campaign_id=campaign, number=generation, defaults={"run_id": publication.incoming_id}
        )
    return ids


def roll_back_entities(publication: Publication, guard: Guard) -> None:
    for model in (EntityId, Membership, GoldenRecord, OverrideMember):
        model.objects.filter(campaign=publication.campaign_id).roll_back(publication.generation, guard)


def _memberships(records: Records, resolved: Resolved, entity_ids: pl.Series) -> pl.DataFrame:
    members = memberships(resolved, entity_ids)
    return members.select(
        "entity_id",
        "is_survivor",
        "score",
        pl.col("rule").fill_null(""),
        record_id=records.ids["record"],
        version_id=records.ids["version"],
        partner_id=records.ids["record"].gather(members["partner"]),
    ).sort("entity_id", "record_id")


def _overrides(
    campaign: int, generation: int, records: Records, resolved: Resolved, scope: Collection[int] | None
) -> pl.DataFrame:
    """group and pick, as JSON"""
    reaches = read_reaches(campaign, generation, scope)
    groups = records.ids.select("record", group=resolved.groups.group)
    group_of = dict(groups.filter(pl.col("record").is_in(list(records_of(reaches)))).iter_rows())
    picks = [
        (group, json.dumps(pick))
        for group, overrides in sort_into_entities(reaches, group_of).items()
        for pick in overrides.picks()
        if pick["column"] in records.values.columns
    ]
    return pl.DataFrame(picks, {"group": pl.Int64, "pick": pl.String}, orient="row")


def _golden(records: Records, resolved: Resolved, entity_ids: pl.Series, overrides: pl.DataFrame) -> pl.DataFrame:
    givers = resolved.golden.picks.with_row_index("pick").explode("rows")
    givers = givers.with_columns(records=records.ids["record"].gather(givers["rows"]))
    picks = givers.group_by("pick", "group", "column", "value", "strategy").agg("records").sort("pick")
    encoded = picks.select("group", pick=pl.struct("column", "value", "records", "strategy").struct.json_encode())
    by_group = pl.concat([encoded, overrides]).group_by("group").agg(picks=pl.col("pick").str.join(","))
    # Squares, so that swapping members seldom keeps the sum.
    versions = records.ids.select(group=resolved.groups.group, members=(pl.col("version") % 2**31) ** 2 % (2**31 - 1))
    groups = resolved.golden.groups.join(by_group, "group", "left", maintain_order="left")
    return (
        groups.join(versions.group_by("group").sum(), "group", "left", maintain_order="left")
        .select(
            "size",
            "strategy",
            "members",
            entity_id=entity_ids,
            survivor_id=records.ids["version"].gather(resolved.golden.groups["survivor"]),
            picks=pl.format("[{}]", "picks").fill_null(""),
        )
        .sort("entity_id")
    )
