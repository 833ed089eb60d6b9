"""The part of the published results that an update has to write."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from matching.arrays import Flags
from matching.grouping.labels import MATCH
from matching.pipeline import Finished
from matching.scoring.scale import points
from matching.updating.groups import reach
from matching.updating.rows import ABSENT
from stewardship.labels.frames import binding_on
from stewardship.runs.files import RunFiles
from stewardship.workflows.updating import decisions_since, rows_in


@dataclass(frozen=True)
class Touched:
    rows: Flags
    """Whole entities, both of the run and of the results that it replaces."""
    records: list[int]
    """Their ids, and those of the records that have left."""
    around: list[int]
    """Those, and all that pairs of any band or labels connect to them."""
    arrived: Flags
    earlier_ids: pl.Series
    """Each record's entity id in the base run, which still holds for those that are not touched."""

    @classmethod
    def of(cls, files: RunFiles, run: Finished, labels: pl.DataFrame) -> "Touched":
        """Decisions made since the update began may have been applied already, so they widen what it touched."""
        base, records = files.run.base, run.prepared.records
        assert base
        (was, touched), decided = files.change(), decisions_since(base)
        merging = run.resolved.groups.pairs.filter(pl.col("score") >= points(run.prepared.rules.thresholds.merge))
        # A label that has been taken back links nothing, but both its records are among the decided.
        binding = binding_on(records, labels)
        links = merging, binding.filter(label=MATCH)
        rows = reach(len(records), np.append(np.flatnonzero(touched), rows_in(decided, records)), links)
        ids = pl.concat([records.ids["record"].filter(rows), files.left()]).unique().sort()
        wider = reach(len(records), np.flatnonzero(rows), (run.resolved.groups.pairs, binding))
        around = pl.concat([records.ids["record"].filter(wider), ids]).unique().sort()
        earlier_ids = RunFiles(base).entity_ids().gather(pl.Series(was).replace(ABSENT, None))
        return cls(rows, ids.to_list(), around.to_list(), was == ABSENT, earlier_ids)
