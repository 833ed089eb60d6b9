"""Each record's nearest records by TF-IDF over character trigrams."""

from itertools import permutations

import numpy as np
import polars as pl

from matching.compare import tfidf_vectors
from matching.core import Flags, Ints, pair_ends


def nearest_rows(
    entries: pl.DataFrame, count: int, sources: Ints | None, asks: Flags | None = None
) -> tuple[Ints, Ints]:
    """Each row of `entries`, or each that `asks`, beside the `count` rows whose keys are nearest to its own.

    Given every row's source, it gets `count` neighbours in each other source and none in its own.
    """
    from sparse_dot_topn import sp_matmul_topn

    rows, everyone = entries["row"].to_numpy(), np.arange(entries.height)
    if sources is None:
        searches = [(everyone, everyone)]
    else:
        searches = list(permutations((everyone[sources[rows] == source] for source in np.unique(sources[rows])), 2))
    if asks is not None:
        searches = [(asking[asks[rows[asking]]], asked) for asking, asked in searches]
    if not (searches := [(asking, asked) for asking, asked in searches if len(asking)]):
        return np.zeros(0, np.int64), np.zeros(0, np.int64)
    vectors, found = tfidf_vectors(entries["key"]), []
    for asking, asked in searches:
        top = sp_matmul_topn(
            vectors[asking], vectors[asked].T.tocsr(), top_n=count + 1, n_threads=pl.thread_pool_size()
        ).tocoo()
        near = pl.DataFrame({"left": rows[asking[top.row]], "right": rows[asked[top.col]], "cosine": top.data})
        near = near.filter(pl.col("left") != pl.col("right")).sort("left", -pl.col("cosine"), "right")
        found.append(near.filter(pl.int_range(pl.len()).over("left") < count).drop("cosine"))
    return pair_ends(pl.concat(found))
