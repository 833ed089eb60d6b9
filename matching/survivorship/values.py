"""The values of columns that have a rule of their own."""

from collections.abc import Iterator, Sequence

import polars as pl

from matching.normalise import BLANK
from matching.survivorship.members import Members
from matching.survivorship.ranking import ranked_by, taken, winners
from matching.survivorship.sameness import are_the_same
from matching.survivorship.settings import Condition, ValueRule
from matching.survivorship.strategies import ALL_DISTINCT, BETWEEN_VALUES, FILLED_FROM_SAME, PREFERRED, VALUE_STRATEGIES


def failures(members: Members, conditions: Sequence[Condition]) -> pl.Series:
    """For each record, a rank by the conditions that it fails. It is lowest for those that meet all."""
    rank = pl.repeat("", len(members.records), eager=True)
    for condition in conditions:
        rank += (members.judged_by(condition) & ~members.passes(condition)).cast(pl.UInt8).cast(pl.String)
    return rank.rank("dense")


def ruled_values(
    rule: ValueRule, ranked: pl.DataFrame, members: Members, written: pl.DataFrame, *, only_changes: bool
) -> Iterator[pl.DataFrame]:
    """The values that a rule chooses. `written` has the members' values in their standard forms.

    `only_changes` leaves out the clusters in which the survivor has those very values.
    """
    columns = members.named(rule.columns)
    text = [pl.when(members.real[name]).then(written[name].str.strip_chars()).otherwise(pl.lit("")) for name in columns]
    value = pl.select(pl.concat_str(text)).to_series()
    offered = ranked.with_columns(value=value.gather(ranked["member"])).filter(pl.col("value") != "")
    if rule.only_preferred:
        offered = offered.filter("is_preferred")
    own = [(PREFERRED, pl.lit(failures(members, rule.prefer).gather(offered["member"])))] if rule.prefer else []
    ranks = [*own, (PREFERRED, pl.col("failures")), *((name, VALUE_STRATEGIES[name].rank) for name in rule.strategies)]
    offered = ranked_by(offered, ranks, "place", rule.strategies[0])
    if rule.strategies[0] == ALL_DISTINCT:
        yield from _all_distinct(offered, dict(zip(columns, (pl.select(one).to_series() for one in text), strict=True)))
        return
    chosen = winners(offered)
    donors = _donors(chosen, offered, members, columns, members.named(rule.fill_if_same))
    if only_changes:
        differs = [
            written[name].gather(chosen["member"]) != written[name].gather(chosen["survivor"]) for name in columns
        ]
        chosen = chosen.filter(pl.any_horizontal(*differs))
    for name in columns:
        real = members.real[name]
        filling = donors.filter(real.gather(donors["member"]) & ~real.gather(donors["chosen"]))
        whole = chosen.join(filling, "group", "anti", maintain_order="left")
        if only_changes:
            whole = whole.filter(
                pl.any_horizontal(*(written[name].gather(whole[at]) != "" for at in ("member", "survivor")))
            )
        yield taken(whole, name, written[name].gather(whole["member"]), pl.col("strategy"))
        yield taken(filling, name, written[name].gather(filling["member"]), pl.lit(FILLED_FROM_SAME))


def _donors(
    chosen: pl.DataFrame, offered: pl.DataFrame, members: Members, columns: Sequence[str], keys: Sequence[str]
) -> pl.DataFrame:
    """For each chosen record, the one that agrees with it and fills most of its gaps. Two might disagree."""
    pairs = offered if keys else offered.clear()
    pairs = pairs.select("group", "member", "row").join(
        chosen.select("group", chosen="member"), "group", maintain_order="left"
    )
    real = (members.real[name] for name in columns)
    gaps = (one.gather(pairs["member"]) & ~one.gather(pairs["chosen"]) for one in real)
    pairs = pairs.with_columns(gaps=pl.DataFrame(gaps).sum_horizontal()).filter(pl.col("gaps") > 0)
    if pairs.is_empty():
        return pairs
    one, other = (pl.DataFrame(members.text(name, pairs[side]) for name in columns) for side in ("chosen", "member"))
    same = pairs.filter(are_the_same(one, other, keys, members.readers))
    return winners(same.sort("group", "gaps", descending=[False, True], maintain_order=True))


def _all_distinct(offered: pl.DataFrame, columns: dict[str, pl.Series]) -> Iterator[pl.DataFrame]:
    """List the distinct values. Several columns keep in step, so that the second holder is the second account's."""
    parts = {f"part {at}": text.gather(offered["member"]) for at, text in enumerate(columns.values())}
    distinct = offered.with_columns(**parts).unique(["group", *parts], keep="first", maintain_order=True)
    for name, part in zip(columns, parts, strict=True):
        joined = distinct.group_by("group", maintain_order=True).agg(
            value=pl.col(part).replace("", BLANK).str.join(BETWEEN_VALUES), rows="row", has=(pl.col(part) != "").any()
        )
        value = pl.when("has").then("value").otherwise(pl.lit(""))
        yield joined.select("group", column=pl.lit(name), value=value, rows="rows", strategy=pl.lit(ALL_DISTINCT))
