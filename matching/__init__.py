"""Find the records that are the same thing, and build a golden record for each.

    result = matching.match(polars.read_csv("suppliers.csv", infer_schema=False), id_column="id")
    result.crosswalk, result.golden, result.review

The names below are the public interface. Everything else in this package is internal.
"""

from matching.core import InputError, Limits
from matching.evaluation import Evaluation
from matching.io import Formats, Layout, read_table
from matching.joins import Fuzzy, Joined, join
from matching.local import evaluate, match
from matching.results import Result
from matching.rules import RuleSet, dump_rules, parse_rules, read_rules, starter_rules

__all__ = [
    "Evaluation",
    "Formats",
    "Fuzzy",
    "InputError",
    "Joined",
    "Layout",
    "Limits",
    "Result",
    "RuleSet",
    "dump_rules",
    "evaluate",
    "join",
    "match",
    "parse_rules",
    "read_rules",
    "read_table",
    "starter_rules",
]
