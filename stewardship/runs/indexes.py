"""The index by which new records are matched against a run, stored with the run and mapped by each web process."""

from dataclasses import dataclass
from functools import lru_cache

from matching.core import Ints
from matching.incremental import Lookup, RecordIndex
from matching.pipeline import Prepared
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


def _store(files: RunFiles, prepared: Prepared, index: RecordIndex) -> None:
    files.work.write_array(_IDS, prepared.records.ids["record"].to_numpy())
    # The last of them says that the others are there.
    for name in RecordIndex.ARRAYS:
        files.work.write_array(f"index-{name}", index.arrays[name])


def stored_index(run: Run) -> RecordIndex | None:
    """None if the run has none, or one that this release cannot use."""
    work = RunFiles(run).work
    if not work.holds_array(f"index-{RecordIndex.ARRAYS[-1]}"):
        return None
    index = RecordIndex({name: work.read_array(f"index-{name}") for name in RecordIndex.ARRAYS})
    return index if index.is_current else None


def indexed(run: Run) -> Indexed:
    """A published run's index. For a run that has none, the first call makes it."""
    return _opened(run, run.published_at)


@lru_cache(maxsize=4)
def _opened(run: Run, published_at: object) -> Indexed:
    """`published_at` only serves as part of the cache's key."""
    files, index = RunFiles(run), stored_index(run)
    if index is None:
        prepared = files.prepared()
        index = RecordIndex.of(prepared)
        _store(files, prepared, index)
    return Indexed(Lookup(run.rules, index), files.work.read_array(_IDS))
