"""Match new and changed records against a finished run, without matching the others again."""

from matching.incremental.clusters import connected_records, possible_links, renumbered_clusters
from matching.incremental.index import RecordIndex
from matching.incremental.lookup import Found, Lookup
from matching.incremental.records import ABSENT, Change, inverse_rows, prepared_subset, renumbered, subset_rows
from matching.incremental.updates import NeedsFullRun, apply_change, is_exact

__all__ = [
    "ABSENT",
    "Change",
    "Found",
    "Lookup",
    "NeedsFullRun",
    "RecordIndex",
    "apply_change",
    "connected_records",
    "inverse_rows",
    "is_exact",
    "possible_links",
    "prepared_subset",
    "renumbered",
    "renumbered_clusters",
    "subset_rows",
]
