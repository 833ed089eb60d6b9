"""The pseudo-random numbers by which records and pairs are drawn."""

from hashlib import blake2b

import numpy as np
import polars as pl
from numpy.typing import NDArray

from matching.core import Ints, splitmix64
from matching.io import Records


class Lottery:
    """Gives each record its mark and each pair its ticket, from the seed and the records' sources and keys."""

    def __init__(self, records: Records, seed: int) -> None:
        # Polars' own hashes may change with its version, and a sample has to outlive that.
        names = records.ids.select(pl.concat_str(pl.lit(str(seed)), "source", "source_key", separator="\n"))
        digests = (blake2b(name, digest_size=8).digest() for name in names.to_series().cast(pl.Binary))
        self.marks = np.frombuffer(b"".join(digests), "<u8")

    def tickets(self, left: Ints, right: Ints) -> NDArray[np.uint64]:
        return splitmix64(self.marks[left] + self.marks[right])
