"""Lasting entity ids. An id is derived from the entity's first survivor, its anchor, and then follows that record."""

from hashlib import blake2b

import numpy as np
import polars as pl

from matching.core import Ints

_NAMES_AT_ONCE = 20_000


def derived_ids(ids: pl.DataFrame, attempt: int = 0) -> pl.Series:
    """Derive an id from each record's `source` and `source_key`. A later `attempt` gives another.

    Changing the derivation would change the id of every entity.
    """
    names = ids.select(pl.concat_str("source", "source_key", separator="\0") + "\0" * attempt).to_series()
    return "E" + digests(names).bin.encode("hex").str.head(15).str.to_uppercase()


def digests(names: pl.Series) -> pl.Series:
    """An eight-byte BLAKE2b digest of each name."""
    unused, found = blake2b(digest_size=8), [pl.Series(dtype=pl.Binary)]
    for at in range(0, len(names), _NAMES_AT_ONCE):
        some = []
        for name in names.slice(at, _NAMES_AT_ONCE).cast(pl.Binary).to_list():
            # Copying a hasher takes half the time of making one.
            hasher = unused.copy()
            hasher.update(name)
            some.append(hasher.digest())
        found.append(pl.Series(some, dtype=pl.Binary))
    return pl.concat(found, rechunk=True)


def assign_ids(
    cluster: Ints, survivors: Ints, ids: pl.DataFrame, known: pl.DataFrame | None, previous: pl.Series | None
) -> pl.DataFrame:
    """For each survivor's cluster, `entity_id` and whether it is `new`. `previous` is each row's last entity id.

    `known` has the ids given out before: entity_id, `anchor` (its row, null if it is gone), `age` (lower for older
    ids) and `live` (in use rather than redirected).

    A cluster takes the oldest id in use whose anchor it holds. Failing that it takes one whose anchor is gone
    and which most of that id's members now share, then a redirected id whose anchor it holds, then a new one.
    """
    clusters = pl.DataFrame({"group": cluster[survivors]})
    if known is None or previous is None:
        return clusters.select(entity_id=derived_ids(ids.select("source", "source_key")[survivors]), new=True)
    anchored = known.drop_nulls("anchor")
    claims = pl.concat(
        [
            anchored.select("entity_id", "age", "live", group=cluster[anchored["anchor"]]),
            _orphans(known, previous, cluster),
        ]
    )
    kept = claims.sort("group", ~pl.col("live"), "age", "entity_id").filter(pl.col("group").is_first_distinct())
    assigned = clusters.join(kept, "group", "left", maintain_order="left")["entity_id"]
    new, attempt = assigned.is_null(), 0
    # A record that left and came back may find its derived id in other hands.
    while len(lacking := assigned.is_null().arg_true()):
        fresh = derived_ids(ids[survivors[lacking]], attempt)
        free = ~fresh.is_in(known["entity_id"].implode())
        assigned, attempt = assigned.scatter(lacking.filter(free), fresh.filter(free)), attempt + 1
    return pl.DataFrame({"entity_id": assigned, "new": new})


def _orphans(known: pl.DataFrame, previous: pl.Series, cluster: Ints) -> pl.DataFrame:
    """For each id whose anchor is gone, the cluster that holds most of its former members."""
    members = pl.DataFrame({"entity_id": previous, "group": cluster.astype(np.int64)})
    heirs = members.join(known.filter(pl.col("anchor").is_null()), "entity_id").group_by(
        "entity_id", "age", "live", "group"
    )
    return heirs.len().sort("len", "group", descending=[True, False]).unique("entity_id", keep="first").drop("len")
