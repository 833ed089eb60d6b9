"""The index by which new records are matched against a run, stored with the run and mapped by each web process."""

from dataclasses import dataclass
from functools import lru_cache
from hashlib import sha256

import polars as pl

from matching.core import Ints
from matching.incremental import Lookup, RecordIndex
from matching.io import Records
from matching.pipeline import Prepared, normalised_by
from stewardship.runs.files import RunFiles
from stewardship.runs.models import Run

_IDS = "index-records"


@dataclass(frozen=True)
class Indexed:
    lookup: Lookup
    records: Ints
    """Each row's record id."""


def write_index(run: Run, prepared: Prepared) -> None:
    """Store a run's index. An update starts from its base's."""
    files = RunFiles(run)
    earlier = stored_index(run.base) if run.changes and run.base else None
    index = RecordIndex.of(prepared) if earlier is None else earlier.updated(prepared, files.change()[0])
    _store(files, prepared, index)


def _store(files: RunFiles, prepared: Prepared, index: RecordIndex, prefix: str = "index") -> None:
    files.work.write_array(_IDS, prepared.records.ids["record"].to_numpy())
    # The last of them says that the others are there.
    for name in RecordIndex.ARRAYS:
        files.work.write_array(f"{prefix}-{name}", index.arrays[name])


def stored_index(run: Run, prefix: str = "index") -> RecordIndex | None:
    """None if the run has none, or one that this release cannot use."""
    work = RunFiles(run).work
    if not work.holds_array(f"{prefix}-{RecordIndex.ARRAYS[-1]}"):
        return None
    index = RecordIndex({name: work.read_array(f"{prefix}-{name}") for name in RecordIndex.ARRAYS})
    return index if index.is_current else None


def indexed(run: Run, masked: frozenset[str] = frozenset()) -> Indexed:
    """A published run's index. For a run that has none, the first call makes it.

    The `masked` columns are blank in it. Words and scores cross fields, so any value could otherwise try one out.
    """
    return _opened(run, run.published_at, masked.intersection(run.field_columns))


@lru_cache(maxsize=4)
def _opened(run: Run, published_at: object, masked: frozenset[str]) -> Indexed:
    """`published_at` only serves as part of the cache's key."""
    prefix = f"index-{sha256(repr(sorted(masked)).encode()).hexdigest()[:16]}" if masked else "index"
    files, index = RunFiles(run), stored_index(run, prefix)
    if index is None:
        prepared = _without(files, masked) if masked else files.prepared()
        index = RecordIndex.of(prepared)
        _store(files, prepared, index, prefix)
    return Indexed(Lookup(run.rules, index), files.work.read_array(_IDS))


def _without(files: RunFiles, masked: frozenset[str]) -> Prepared:
    values = files.work.read("values").with_columns(pl.lit("").alias(column) for column in masked)
    return normalised_by(Records(files.record_ids(), values), files.run.rules)
