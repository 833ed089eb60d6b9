"""A sample group, and the golden record that the draft would give it."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from matching.autoconfig import with_safeguards
from matching.cluster import connected_components
from matching.core import InputError
from matching.io import Records
from matching.model import NO_VETO, points
from matching.pipeline import members_of
from matching.rules import infer_formats
from matching.survivorship import build_golden
from stewardship.entities.entity import GoldenRow, strategy_title
from stewardship.entities.models import crosswalk, golden_records
from stewardship.rules.drafts import Editing
from stewardship.rules.previews.effects import Effect, effects
from stewardship.rules.previews.scores import scoring
from stewardship.rules.previews.workbench import Workbench, workbench
from stewardship.runs.models import Publication
from stewardship.storage.rows import read_rows

_SAMPLES = 500
_MOST_MEMBERS = 4
_PAIRS_TO_TRY = 5_000


@dataclass(frozen=True)
class SampleGroup:
    names: list[str]
    survivor: str
    rows: list[GoldenRow]
    sampled: int
    """How many groups the effects were counted in."""
    effects: list[Effect]
    effect: Effect | None
    """The one that this group shows."""


def sample_rows(editing: Editing, records: Records, number: int) -> list[int]:
    """The rows of one sample group. `number` chooses among them, and wraps around."""
    groups = _sample_groups(editing, records)
    return groups[number % len(groups)]


def sample_group(editing: Editing, number: int, setting: str) -> SampleGroup:
    """One of the groups in which a setting makes a difference, or of all groups if it makes none."""
    everyone = workbench(editing, "survivorship").prepared
    rules = infer_formats(with_safeguards(everyone.rules, everyone.records), everyone.records)
    groups = _sample_groups(editing, everyone.records)
    members = members_of(everyone.records, rules).at(np.concatenate(groups))
    sizes = np.array(list(map(len, groups)))
    cluster = np.repeat(np.cumsum(sizes) - sizes, sizes)
    # The rules are complete by now, and without safeguards each gives its reason even where it changes nothing.
    golden = build_golden(cluster, members, rules.survivorship.model_copy(update={"safeguards": False}))
    found = list(effects(rules.survivorship, cluster, members, golden))
    effect = next((one for one in found if one.setting == setting), None)
    among = (effect and effect.groups) or golden.survivors["group"].to_list()
    group, records = among[number % len(among)], members.records
    rows = np.flatnonzero(cluster == group).tolist()
    survivor = golden.survivors.filter(group=group).row(0, named=True)
    chosen = {one["column"]: one for one in golden.surviving_values.filter(group=group).iter_rows(named=True)}
    shown = []
    for column in dict.fromkeys([*rules.field_columns(records.values.columns), *records.values.columns]):
        values, row = records.values[column], survivor["survivor"]
        surviving = chosen.get(column) or {"value": values[row], "rows": [row], "strategy": survivor["strategy"]}
        cells = [(values[row], row in surviving["rows"]) for row in rows]
        if surviving["value"] or any(value for value, _ in cells):
            shown.append(GoldenRow(column, surviving["value"], strategy_title(surviving["strategy"]), cells))
    return SampleGroup(
        list(map(records.name, rows)), records.name(survivor["survivor"]), shown, len(groups), found, effect
    )


def _sample_groups(editing: Editing, records: Records) -> list[list[int]]:
    """The rows of some published entities or, failing that, of clusters that the draft's rules merge."""
    publication = Publication.of(editing.campaign)
    several = golden_records(publication).filter(size__gt=1, size__lte=_MOST_MEMBERS).order_by("-size", "entity_id")
    ids = list(several.values_list("entity_id", flat=True)[:_SAMPLES])
    members = read_rows(crosswalk(publication).filter(entity_id__in=ids), record=pl.Int64, entity_id=pl.String)
    found = records.ids.select("record").with_row_index("row").join(members, "record", maintain_order="left")
    rows = dict(found.group_by("entity_id").agg("row").rows())
    if published := [rows[one] for one in ids if len(rows.get(one, ())) > 1]:
        return published
    if clusters := _merged_by(workbench(editing, "blocking", "rules", "vetoes", "thresholds")):
        return [cluster[:_MOST_MEMBERS] for cluster in clusters]
    raise InputError("No records that these rules merge were found to show. Run the rules, and look again.")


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
            rows = np.flatnonzero(np.isin(cluster, np.unique(cluster[merged["left"]])[:_SAMPLES]))
            return [rows[cluster[rows] == first].tolist() for first in np.unique(cluster[rows])]
    return []
