"""The tables that a campaign gives out, with the same rows as their downloads."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from matching.core import InputError
from matching.results import GOLDEN_COLUMNS, unclashed_names
from stewardship.accounts.models import User
from stewardship.audit.log import log
from stewardship.audit.models import Event
from stewardship.campaigns.models import Campaign
from stewardship.databases.models import Content
from stewardship.entities.exports import Export, crosswalk_export, golden_export
from stewardship.label_io.columns import Columns
from stewardship.label_io.formats import ours
from stewardship.label_io.selection import Selection
from stewardship.relations.listing import relations_export
from stewardship.runs.models import Publication, Run

_Exporter = Callable[[Campaign, User | None], Export]
_ID, _NAME, _KEY = 40, 100, 255


@dataclass(frozen=True)
class Shape:
    export: _Exporter
    key: Mapping[str, int]
    """The columns that tell its rows apart, each with its greatest length."""
    numbers: Mapping[str, type] = field(default_factory=dict)
    incidental: Sequence[str] = ()
    """The columns that are no reason to write a row again."""
    former_columns: Callable[[Campaign], set[str]] = field(default=lambda campaign: set())
    """The columns that it has ever had. Any other in its table was added by someone else."""


def _published(export: Callable[[Publication, Run, User | None], Export]) -> _Exporter:
    def of_campaign(campaign: Campaign, user: User | None) -> Export:
        publication = Publication.of(campaign)
        if publication.run is None:
            raise InputError("The campaign has no results yet. Start a run, and wait for it.")
        return export(publication, publication.run, user)

    return of_campaign


def _labels(campaign: Campaign, user: User | None) -> Export:
    chosen = Selection.of(campaign.labels.all(), Columns(campaign))
    count = chosen.rows.height
    log(campaign.pk, user, Event.EXPORT, "Exported labels", after=f"{count:,} label{'s' * (count != 1)}")
    rows: Iterator[Sequence[object]] = ours.rows(chosen)
    return list(map(str, next(rows))), rows


def _golden_columns(campaign: Campaign) -> set[str]:
    published = campaign.runs.exclude(published_at=None).values_list("columns", flat=True)
    return {name for columns in published for name in unclashed_names(columns, GOLDEN_COLUMNS)}


SHAPES: dict[str, Shape] = {
    Content.GOLDEN: Shape(
        _published(golden_export), {"entity_id": _ID}, {"group_size": int}, former_columns=_golden_columns
    ),
    Content.CROSSWALK: Shape(
        _published(crosswalk_export), {"source": _KEY, "source_key": _KEY}, {"score": float}, ["run_at"]
    ),
    Content.RELATIONS: Shape(
        _published(relations_export), {"left_entity_id": _ID, "right_entity_id": _ID, "kind": _ID}
    ),
    Content.LABELS: Shape(
        _labels,
        {"left_source": _NAME, "left_key": _KEY, "right_source": _NAME, "right_key": _KEY, "origin": _ID},
        {"rule_set": int, "score": float, "chance": float},
    ),
}
