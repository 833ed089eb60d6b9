"""Golden records."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import polars as pl

from matching.core import Ints
from matching.survivorship.flags import flag_values
from matching.survivorship.members import Members
from matching.survivorship.ranking import ranked_by, taken, winners
from matching.survivorship.settings import Survivorship
from matching.survivorship.strategies import FILLED_GAP, ONLY_RECORD, PREFERRED, RECORD_STRATEGIES
from matching.survivorship.values import failures, ruled_values

_SURVIVING_VALUES = pl.Schema(
    {
        "group": pl.Int64(),
        "column": pl.String(),
        "value": pl.String(),
        "rows": pl.List(pl.Int64()),
        "strategy": pl.String(),
    }
)


@dataclass(frozen=True)
class Golden:
    """The golden records, each held as its surviving record and the values that replace that record's own."""

    survivors: pl.DataFrame
    """A row for each cluster, in order: group (its lowest row), size, survivor (a row) and the deciding strategy."""
    surviving_values: pl.DataFrame
    """The values that a rule or a gap chose: group, column, value, rows (its source records) and strategy."""

    def values(self, originals: pl.DataFrame) -> pl.DataFrame:
        """The golden records as a table with the columns of `originals`, in the order of `survivors`."""
        golden = originals[self.survivors["survivor"]]
        for (column,), surviving_values in self.surviving_values.partition_by("column", as_dict=True).items():
            at = self.survivors["group"].search_sorted(surviving_values["group"])
            golden = golden.with_columns(golden.get_column(str(column)).scatter(at, surviving_values["value"]))
        return golden


def build_golden(cluster: Ints, everyone: Members, settings: Survivorship) -> Golden:
    """Choose each cluster's surviving record and surviving values, from that cluster's records alone."""
    sizes = np.bincount(cluster)
    rows, firsts = np.flatnonzero(sizes[cluster] > 1), np.flatnonzero(cluster == np.arange(len(cluster)))
    survivors = pl.DataFrame({"group": firsts, "size": sizes[firsts], "survivor": firsts, "strategy": ONLY_RECORD})
    formed, chosen = everyone.in_forms(settings.standard_forms), pl.DataFrame(schema=_SURVIVING_VALUES)
    if len(rows):
        members = everyone.at(rows)
        ranked = _ranked(members, rows, cluster[rows], settings)
        survivors = survivors.update(
            winners(ranked).select("group", "strategy", survivor="row"), "group", maintain_order="left"
        )
        written = members.records.values.with_columns(text.gather(rows) for text in formed.values())
        chosen = pl.concat([chosen, *_surviving_values(ranked.drop("strategy"), members, written, settings)])
    chosen = pl.concat([chosen, *_survivors_in_forms(survivors, chosen, everyone.records.values, formed)])
    return Golden(survivors, chosen.sort("group", maintain_order=True))


def _ranked(members: Members, rows: Ints, groups: Ints, settings: Survivorship) -> pl.DataFrame:
    """The members, each cluster's `survivor` first, with what strategies rank by. `member` numbers them as given."""
    trust = {source: rank for rank, source in reversed(list(enumerate(map(str.lower, settings.source_ranking))))}
    facts = members.records.ids.select(
        *members.times(settings.dates),
        row=rows,
        group=groups,
        trust=pl.col("source").str.to_lowercase().replace_strict(trust, default=None, return_dtype=pl.Int64),
        filled=members.real.sum_horizontal().cast(pl.Int64),
        failures=failures(members, settings.prefer),
    ).with_row_index("member")
    ranks = [(PREFERRED, pl.col("failures")), *((name, RECORD_STRATEGIES[name].rank) for name in settings.record)]
    ranked = ranked_by(facts, ranks, "row", settings.record[0]).with_row_index("place")
    is_first = pl.col("group").ne_missing(pl.col("group").shift())
    return ranked.with_columns(
        survivor=pl.when(is_first).then("member").forward_fill(),
        is_preferred=pl.col("failures") == pl.when(is_first).then("failures").forward_fill(),
    )


def _surviving_values(
    ranked: pl.DataFrame, members: Members, written: pl.DataFrame, settings: Survivorship
) -> Iterator[pl.DataFrame]:
    for rule in settings.values:
        # Safeguards give most columns a rule, and storing all of those again would double the golden records.
        yield from ruled_values(rule, ranked, members, written, only_changes=settings.safeguards)
    for flag in settings.flags:
        yield from flag_values(flag, ranked, members)
    ruled, places = members.named(settings.ruled_columns), ranked.select("group", "member", "row", "survivor")
    for column in written.columns if settings.fill_gaps else ():
        if column not in ruled:
            first = winners(places.filter(members.real[column].gather(places["member"])))
            donors = first.filter(pl.col("member") != pl.col("survivor"))
            yield taken(donors, column, written[column].gather(donors["member"]), pl.lit(FILLED_GAP))


def _survivors_in_forms(
    survivors: pl.DataFrame, chosen: pl.DataFrame, originals: pl.DataFrame, formed: Mapping[str, pl.Series]
) -> Iterator[pl.DataFrame]:
    """The survivors' own values that a standard form changes."""
    for column, text in formed.items():
        own = survivors.filter((text != originals[column]).gather(survivors["survivor"])).rename({"survivor": "row"})
        own = own.join(chosen.filter(column=column), "group", "anti", maintain_order="left")
        yield taken(own, column, text.gather(own["row"]), pl.col("strategy"))
