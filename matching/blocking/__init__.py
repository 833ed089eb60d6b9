"""Choose the candidate pairs: those that are worth comparing."""

from matching.blocking.blocks import Block, Found
from matching.blocking.candidates import (
    ALL_PAIRS,
    BlockingReport,
    CandidatePairs,
    Finders,
    Stretch,
    find_candidates,
    report_blocking_rule,
)
from matching.blocking.deterministic import first_alike, stars
from matching.blocking.keys import TAKES, KeyPart, build_keys, key_parts, shown
from matching.blocking.nearest import nearest_rows
from matching.blocking.pair_sets import Listed, PairSet, pair_set
from matching.blocking.rules import BLOCKING_METHODS, Blocking, BlockingRule, Scope, nearness_entries

__all__ = [
    "ALL_PAIRS",
    "BLOCKING_METHODS",
    "TAKES",
    "Block",
    "Blocking",
    "BlockingReport",
    "BlockingRule",
    "CandidatePairs",
    "Finders",
    "Found",
    "KeyPart",
    "Listed",
    "PairSet",
    "Scope",
    "Stretch",
    "build_keys",
    "find_candidates",
    "first_alike",
    "key_parts",
    "nearest_rows",
    "nearness_entries",
    "pair_set",
    "report_blocking_rule",
    "shown",
    "stars",
]
