"""Survivorship: choose the record and the values that stand for each cluster."""

from matching.survivorship.golden import FILLED_GAP, ONLY_RECORD, Golden, build_golden, describe_members
from matching.survivorship.strategies import RECORD_STRATEGIES, VALUE_STRATEGIES, Survivorship

__all__ = [
    "FILLED_GAP",
    "ONLY_RECORD",
    "RECORD_STRATEGIES",
    "VALUE_STRATEGIES",
    "Golden",
    "Survivorship",
    "build_golden",
    "describe_members",
]
