"""A few of a pattern's pairs, with the values that its fields read."""

from dataclasses import dataclass

import numpy as np

from matching.io import find_column
from stewardship.patterns.board import Row
from stewardship.patterns.names import trait_titles
from stewardship.sources.models import RecordVersion

_FIELDS = 8
Cells = list[tuple[str, str]]
"""Some columns that are filled, each with its value."""


@dataclass(frozen=True)
class Example:
    score: int
    versions: list[RecordVersion]
    rows: list[tuple[str, list[Cells]]]
    """Each field's title, and what each record has in it."""

    @property
    def lines(self) -> list[Cells]:
        """Each record's values in a row."""
        return [[cell for _, sides in self.rows for cell in sides[at]] for at in range(len(self.versions))]


def examples(row: Row, count: int) -> list[Example]:
    """Pairs that are spread evenly over the pattern's scores."""
    publication, ranked = row.board.publication, row.waiting.sort("score", descending=True, maintain_order=True)
    run, count = publication.run, min(count, ranked.height)
    assert run
    places = ((np.arange(count) + 0.5) * ranked.height / max(count, 1)).astype(int)
    chosen = ranked[places].select("score", "left_version", "right_version").rows()
    versions = RecordVersion.objects.select_related("load", "record__source")
    found = versions.in_bulk([version for _, *both in chosen for version in both])
    titles = trait_titles(run.rules.traits, publication.campaign)
    fields = [
        (titles[field.name], [column for name in field.read_from if (column := find_column(run.columns, name))])
        for field in run.rules.fields
    ]

    def example(score: int, pair: list[RecordVersion]) -> Example:
        values = list(map(run.values_of, pair))
        rows = [
            (title, [[(column, own[column]) for column in columns if own[column].strip()] for own in values])
            for title, columns in fields
        ]
        return Example(score, pair, [(title, sides) for title, sides in rows if any(sides)][:_FIELDS])

    return [example(score, [found[left], found[right]]) for score, left, right in chosen]
