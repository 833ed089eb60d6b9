"""Choose the candidate pairs: those that are worth comparing."""

from matching.blocking.blocks import Block, FoundPairs
from matching.blocking.candidates import (
    ALL_PAIRS,
    BlockingReport,
    CandidatePairs,
    Finders,
    PairChunk,
    find_candidates,
    report_blocking_rule,
)
from matching.blocking.deterministic import first_alike, star_pairs
from matching.blocking.keys import TAKES, KeyPart, build_keys, display_key, key_parts
from matching.blocking.nearest import WideSearch, nearest_rows
from matching.blocking.pair_sets import ListedPairs, PairSet, pair_set
from matching.blocking.rules import (
    BLOCKING_METHODS,
    Blocking,
    BlockingRule,
    BlockingScope,
    blank_parts,
    nearness_entries,
)

__all__ = [
    "ALL_PAIRS",
    "BLOCKING_METHODS",
    "TAKES",
    "Block",
    "Blocking",
    "BlockingReport",
    "BlockingRule",
    "BlockingScope",
    "CandidatePairs",
    "Finders",
    "FoundPairs",
    "KeyPart",
    "ListedPairs",
    "PairChunk",
    "PairSet",
    "WideSearch",
    "blank_parts",
    "build_keys",
    "display_key",
    "find_candidates",
    "first_alike",
    "key_parts",
    "nearest_rows",
    "nearness_entries",
    "pair_set",
    "report_blocking_rule",
    "star_pairs",
]
