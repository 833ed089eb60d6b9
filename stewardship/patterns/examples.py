"""A few of a pattern's pairs, with the values that its fields read."""

from dataclasses import dataclass

import numpy as np

from stewardship.patterns.board import Row
from stewardship.sources.models import RecordVersion

_COLUMNS = 6


@dataclass(frozen=True)
class Example:
    score: int
    sides: list[tuple[RecordVersion, list[tuple[str, str]]]]
    """Each record, with a column and its value for each column that is shown."""

    @property
    def rows(self) -> list[tuple[str, str, str]]:
        (_, left), (_, right) = self.sides
        return [(column, one, other) for (column, one), (_, other) in zip(left, right, strict=True)]


def examples(row: Row, count: int) -> list[Example]:
    """Pairs that are spread evenly over the pattern's scores."""
    run, ranked = row.board.publication.run, row.waiting.sort("score", descending=True, maintain_order=True)
    assert run
    count = min(count, ranked.height)
    places = ((np.arange(count) + 0.5) * ranked.height / max(count, 1)).astype(int)
    chosen = ranked[places].select("score", "left_version", "right_version").rows()
    versions = RecordVersion.objects.select_related("load", "record__source")
    found = versions.in_bulk([version for _, *both in chosen for version in both])
    shown = []
    for score, *both in chosen:
        values = {found[version]: run.values_of(found[version]) for version in both}
        columns = [name for name in run.field_columns if any(own[name].strip() for own in values.values())][:_COLUMNS]
        sides = [(version, [(name, own[name]) for name in columns]) for version, own in values.items()]
        shown.append(Example(score, sides))
    return shown
