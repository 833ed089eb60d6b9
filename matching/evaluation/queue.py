"""What a run leaves for people to decide."""

import polars as pl

from matching.cluster import pairs_to_ask
from matching.core import Ints
from matching.io import Records
from matching.rules import RuleSet


def review_queue(
    records: Records, rules: RuleSet, pairs: pl.DataFrame, cluster: Ints, labels: pl.DataFrame
) -> pl.DataFrame:
    """The pairs to ask under these rules, best first. `labels` are the binding ones."""
    if not rules.link:
        return pairs_to_ask(pairs, cluster, labels, None)
    limited = pl.when(~pl.col("source").is_in(rules.repeating_sources)).then("source")
    return pairs_to_ask(pairs, cluster, labels, records.ids.select(limited).to_series())
