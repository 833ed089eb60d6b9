"""The values of flags, which hold for an entity whichever record survives."""

from collections.abc import Iterator

import polars as pl

from matching.normalise import BLANK
from matching.survivorship.conditions import TESTS
from matching.survivorship.members import Members
from matching.survivorship.ranking import taken, winners
from matching.survivorship.settings import FlagRule, Sign
from matching.survivorship.strategies import ALL, ANY, ASK, SURVIVOR, UNDECIDED


def flag_values(rule: FlagRule, ranked: pl.DataFrame, members: Members) -> Iterator[pl.DataFrame]:
    """The values that a flag rule puts in place of the survivor's."""
    judged = [members.judged_by(sign) for sign in rule.when]
    shown = [members.passes(sign) & among for sign, among in zip(rule.when, judged, strict=True)]
    has, is_judged = (pl.select(pl.any_horizontal(*flags)).to_series() for flags in (shown, judged))
    records = ranked.select("group", "member", "row", "survivor", "place").with_columns(
        has=has.gather(ranked["member"]), is_judged=is_judged.gather(ranked["member"])
    )
    records = records.filter(pl.col("has").any().over("group")).with_columns(lacks=pl.col("is_judged") & ~pl.col("has"))
    is_disputed = pl.col("lacks").any().over("group")
    for column in members.named(rule.columns):
        sign = next(sign for sign in rule.when if column in members.named(sign.columns))
        shows = members.passes(sign.model_copy(update={"columns": [column]})) & members.judged_by(sign)
        own = records.with_columns(
            value=members.records.values[column].gather(records["member"]), shows=shows.gather(records["member"])
        )
        if rule.holds == ASK:
            # A flag may be unsafe to lose or to gain, also where the survivor's source has no such column.
            asked = winners(own.filter(is_disputed | ~pl.col("is_judged").first().over("group")))
            yield taken(asked, column, pl.col("value"), pl.lit(UNDECIDED))
            continue
        if rule.holds == SURVIVOR:
            # Its blank in another source's column would lift the flag there.
            is_open = pl.col("has").first().over("group") & ~pl.lit(members.judged_by(sign).gather(own["survivor"]))
            yield taken(winners(own.filter(is_open & pl.col("shows"))), column, pl.col("value"), pl.lit(SURVIVOR))
            continue
        yield _raised(own if rule.holds == ANY else own.filter(~is_disputed), column, sign, rule.holds)
        if rule.holds == ALL:
            lowered = winners(own.filter("lacks").sort("group", pl.col("value") == "", "place"))
            yield taken(lowered, column, pl.col("value"), pl.lit(ALL))


def _raised(records: pl.DataFrame, column: str, sign: Sign, strategy: str) -> pl.DataFrame:
    """A record's own spelling of the flag if one has it in this column, and otherwise the rule's."""
    listed = sign.values[0].replace("*", "").replace(BLANK, "") if sign.test == "one_of" else TESTS[sign.test].example
    chosen = winners(records.filter("has").sort("group", ~pl.col("shows"), "place"))
    value = pl.when("shows").then("value").otherwise(pl.lit(listed if sign.written_as is None else sign.written_as))
    return taken(chosen, column, value, pl.lit(strategy))
