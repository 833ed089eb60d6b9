"""DeepMatcher's table of pairs. It names no records, since DeepMatcher would take a key for an attribute."""

from collections.abc import Iterator

from stewardship.label_io.selection import SIDES, Selection
from stewardship.labels.models import Verdict


def rows(labels: Selection) -> Iterator[list[object]]:
    yield ["id", "label", *(f"{side}_{name}" for side in SIDES for name in labels.columns.names)]
    for number, one in enumerate(labels):
        left, right = map(labels.values, one.sides)
        yield [number, int(one.verdict == Verdict.MATCH), *left, *right]
