"""Match new and changed records against a finished run, without matching the others again."""

from matching.incremental.clusters import moved_clusters, reach
from matching.incremental.lookup import Lookup
from matching.incremental.records import ABSENT, Change, inverted, moved, numbered, part_of
from matching.incremental.updates import NeedsFullRun, is_exact, update

__all__ = [
    "ABSENT",
    "Change",
    "Lookup",
    "NeedsFullRun",
    "inverted",
    "is_exact",
    "moved",
    "moved_clusters",
    "numbered",
    "part_of",
    "reach",
    "update",
]
