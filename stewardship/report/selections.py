"""The entities behind one figure of the report."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cached_property

import polars as pl

from matching.report import Figure
from stewardship.entities.entity import WITH_VALUES
from stewardship.entities.models import Membership, crosswalk
from stewardship.report.facts import of_entities
from stewardship.report.standing import standing
from stewardship.runs.models import Publication

_RECORDS_NAMED = 3


@dataclass(frozen=True)
class Selection:
    """It is a sequence of entity ids for a paginator, the largest entity first."""

    figure: Figure
    _records: pl.DataFrame
    """Those that the figure counts. An entity's stand together."""

    @property
    def total(self) -> int:
        """The figure: a number of records or of entities."""
        return self._records.height

    @cached_property
    def _entities(self) -> pl.DataFrame:
        return self._records.filter(pl.col("entity_id").ne_missing(pl.col("entity_id").shift()))

    def __len__(self) -> int:
        return self._entities.height

    def __getitem__(self, page: slice) -> list[str]:
        ordered = self._entities.lazy().sort("size", "entity_id", descending=[True, False]).head(page.stop)
        return ordered.collect()["entity_id"][page.start :].to_list()

    def after(self, entity_id: str, count: int) -> list[str]:
        """The next ids in their own order."""
        later = self._entities.lazy().filter(pl.col("entity_id") > entity_id).sort("entity_id").head(count)
        return later.collect()["entity_id"].to_list()

    def those_of(self, ids: Sequence[str]) -> list[str]:
        """Those of some ids that it has, in their order."""
        ours = set(self._of(ids)["entity_id"])
        return [one for one in ids if one in ours]

    def _of(self, ids: Collection[str]) -> pl.DataFrame:
        return self._records.filter(of_entities(self._records, ids))

    def members(self, publication: Publication, ids: Collection[str]) -> dict[str, tuple[list[Membership], int]]:
        """For each of these entities, the first records that are counted, and how many more there are."""
        groups = self._of(ids).group_by("entity_id").agg(pl.col("record").head(_RECORDS_NAMED), pl.len())
        found = crosswalk(publication).filter(record__in=groups["record"].explode().drop_nulls().to_list())
        known = {one.record_id: one for one in found.select_related(*WITH_VALUES)}
        return {one: ([known[pk] for pk in first], count - len(first)) for one, first, count in groups.iter_rows()}


def select(publication: Publication, query: Mapping[str, object]) -> Selection | None:
    """The entities of the figure that a query names, if it names one. Raises `InputError` or `NotReady`."""
    if not query.get("show"):
        return None
    figure = Figure(*(str(query.get(field.name) or "") for field in fields(Figure)))
    return Selection(figure, standing(publication, with_records=True).selected(figure))
