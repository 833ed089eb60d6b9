"""A sample group, and the golden record that the draft would give it."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from matching.cluster import connected_components
from matching.core import InputError
from matching.io import Records
from matching.model import NO_VETO, points
from matching.survivorship import build_golden, describe_members
from stewardship.entities.entity import GoldenRow, strategy_title
from stewardship.entities.models import crosswalk, golden_records
from stewardship.rules.drafts import Editing
from stewardship.rules.previews.scores import scoring
from stewardship.rules.previews.workbench import Workbench, workbench
from stewardship.runs.models import Publication

_SAMPLES = 50
_MOST_MEMBERS = 4
_PAIRS_TO_TRY = 5_000


@dataclass(frozen=True)
class SampleGroup:
    names: list[str]
    survivor: str
    rows: list[GoldenRow]


def sample_rows(editing: Editing, records: Records, number: int) -> list[int]:
    """The rows of a published entity or, failing that, of a cluster that the draft's rules merge.

    `number` chooses among the samples, and wraps around.
    """
    publication = Publication.of(editing.campaign)
    several = golden_records(publication).filter(size__gt=1, size__lte=_MOST_MEMBERS).order_by("-size", "entity_id")
    if ids := list(several.values_list("entity_id", flat=True)[:_SAMPLES]):
        members = crosswalk(publication).filter(entity_id=ids[number % len(ids)]).values_list("record", flat=True)
        if len(rows := records.ids["record"].is_in(list(members)).arg_true()) > 1:
            return rows.to_list()
    clusters = _merged_by(workbench(editing, "blocking", "rules", "vetoes", "thresholds"))
    if not clusters:
        raise InputError("No records that these rules merge were found to show. Run the rules, and look again.")
    return clusters[number % len(clusters)][:_MOST_MEMBERS]


def golden_of(bench: Workbench, rows: list[int]) -> SampleGroup:
    rules, everyone = bench.prepared.rules, bench.prepared.records
    records, cluster = Records(everyone.ids[rows], everyone.values[rows]), np.zeros(len(rows), dtype=np.int64)
    formats = rules.formats_of(records.ids["table"].unique())
    members = describe_members(cluster, records, rules.columns, rules.fields, rules.placeholders, formats)
    golden = build_golden(cluster, members, rules.survivorship)
    survivor, values = golden.survivors.row(0, named=True), golden.values(records.values).row(0, named=True)
    surviving_values = {surviving["column"]: surviving for surviving in golden.surviving_values.iter_rows(named=True)}
    shown = []
    for column in dict.fromkeys([*rules.field_columns(records.values.columns), *records.values.columns]):
        surviving = surviving_values.get(column) or {"rows": [survivor["survivor"]], "strategy": survivor["strategy"]}
        cells = [(value, at in surviving["rows"]) for at, value in enumerate(records.values.get_column(column))]
        if any(value for value, _ in cells):
            shown.append(GoldenRow(column, values[column], strategy_title(surviving["strategy"]), cells))
    return SampleGroup([records.name(at) for at in range(len(rows))], records.name(survivor["survivor"]), shown)


def _merged_by(bench: Workbench) -> list[list[int]]:
    rules, scorer = bench.prepared.rules, scoring(bench)
    for pairs in scorer.candidates.pair_sets:
        left, right = pairs.slice(0, min(len(pairs), _PAIRS_TO_TRY))
        keep = scorer.candidates.comparable(left, right)
        scored = scorer.prepared.scorer.score(left[keep], right[keep])
        merged = scored.filter(pl.col("score") >= points(rules.thresholds.merge), pl.col("veto") == NO_VETO)
        if merged.height:
            cluster = connected_components(
                len(bench.prepared.records), merged["left"].to_numpy(), merged["right"].to_numpy()
            )
            return [
                np.flatnonzero(cluster == first).tolist() for first in np.unique(cluster[merged["left"]])[:_SAMPLES]
            ]
    return []
