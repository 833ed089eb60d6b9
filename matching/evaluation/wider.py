"""Draws among the pairs that blocking never compared: records drawn at random, beside their nearest in a wider search.

Nearly all such pairs plainly differ. So they are ranked by likeness and cut into strata, each larger than the one
before, and every stratum gets as many draws.
"""

import numpy as np
import polars as pl

from matching.blocking import CandidatePairs, KeyPart, WideSearch, key_parts
from matching.cluster import connected_components
from matching.core import Ints, in_sorted, pair_codes, pair_ends
from matching.evaluation.counts import were_compared
from matching.evaluation.lottery import Lottery
from matching.pipeline import Prepared

WIDER = -2
"""The stratum of the most alike pairs that were never compared. The less alike follow it downwards."""
RECORDS_DRAWN, NEAREST_SHOWN = 2_000, 20
_FIRST_RANKS = (20, 100, 500, 2_500, 12_500)
"""The rank at which each stratum after the first begins."""
_NAMES = ("person_name", "company_name")


def draw_wider(
    prepared: Prepared, candidates: CandidatePairs, merges: pl.DataFrame, lottery: Lottery, count: int
) -> pl.DataFrame:
    """Draw up to `count` pairs that were never compared, and that no chain of the pairs `merges` joins.

    It gives left, right, stratum, place, and how many `pairs` like them the whole run is estimated to have.
    """
    rows = np.arange(len(prepared.records))
    rows = rows[~prepared.normalised.excluded & (candidates.link | (candidates.by_row["merged_copy"] == rows))]
    drawn = rows[np.argsort(lottery.marks[rows])[:RECORDS_DRAWN]]
    joined = connected_components(len(prepared.records), *pair_ends(merges))
    pool = _nearest_uncompared(prepared, candidates, joined, rows, drawn)
    pool = pool.with_columns(ticket=lottery.tickets(*pair_ends(pool))).sort(-pl.col("cosine"), "ticket")
    return (
        pool.with_columns(stratum=WIDER - np.searchsorted(_FIRST_RANKS, np.arange(pool.height), "right"))
        .sort("ticket")
        .select(
            "left",
            "right",
            "stratum",
            place=pl.int_range(pl.len()).over("stratum"),
            pairs=(pl.len().over("stratum") * (len(rows) / max(len(drawn), 1))).round().cast(pl.Int64),
        )
        .sort("place", -pl.col("stratum"))
        .head(count)
    )


def _nearest_uncompared(
    prepared: Prepared, candidates: CandidatePairs, joined: Ints, rows: Ints, drawn: Ints
) -> pl.DataFrame:
    """The pairs that belong to the drawn records: left, right and cosine.

    A pair belongs to the record whose search finds it or, if both do, to the earlier. So every pair that the search
    could find has the chance of one record.
    """
    search = WideSearch(_texts(prepared).with_row_index("row")[rows])

    def nearest(asking: Ints) -> pl.DataFrame:
        found = search.nearest(asking, candidates.by_row["source"] if candidates.link else joined)
        left, right = pair_ends(found)
        found = found.filter(~were_compared(found, candidates) & (joined[left] != joined[right]))
        return found.filter(pl.int_range(pl.len()).over("left") < NEAREST_SHOWN)

    found = nearest(drawn)
    left, right = pair_ends(found)
    back = pl.concat([found, nearest(np.setdiff1d(right[right < left], drawn))])
    is_theirs = (right < left) & in_sorted(pair_codes(right, left), np.sort(pair_codes(*pair_ends(back))))
    return found.with_columns(left=np.minimum(left, right), right=np.maximum(left, right)).filter(~is_theirs)


def _texts(prepared: Prepared) -> pl.DataFrame:
    """Every field, whether or not blocking reads it, and the sound of each name."""
    fields = prepared.rules.fields
    sounds = [KeyPart(field=field.name, take="metaphone") for field in fields if field.type in _NAMES]
    return key_parts([*(KeyPart(field=field.name) for field in fields), *sounds], prepared.normalised)
