"""Our own columns, which `match` and `evaluate` also read."""

import json
from collections.abc import Iterator
from datetime import UTC
from itertools import chain

from matching.evaluation import is_yes, optional_column
from matching.io import Table
from matching.results import timestamp
from stewardship.label_io.answers import Answer, Named
from stewardship.label_io.columns import Columns
from stewardship.label_io.selection import SIDES, Selection

PAIR = ["left_source", "left_key", "right_source", "right_key", "label", "origin"]
VERSIONS = ["left_version", "right_version"]
_HEADER = [*PAIR, "rule_set", "steward", "score", "decided_at", "stale", "sample", "stratum", "chance", *VERSIONS]
_HEADER += ["left_removed", "right_removed", "relation"]
_DETAILS = ("origin", "steward", "score", "decided_at", "sample", "stratum", "chance", "relation")


def rows(labels: Selection) -> Iterator[list[object]]:
    yield [*_HEADER]
    for one in chain(labels, labels.implied_by_erased()):
        yield [
            *(name for side in one.sides for name in (side.source, side.key)),
            *(one.verdict, one.origin, one.rule_set, one.steward, one.score),
            timestamp(one.at.astimezone(UTC)) if one.at else None,
            one.is_stale,
            *((one.draw.design, one.draw.stratum_name, one.draw.chance) if one.draw else (None, None, None)),
            *(labels.columns.fingerprint(side.load, side.cells) for side in one.sides),
            *one.are_removed,
            one.relation or None,
        ]


def lines(labels: Selection) -> Iterator[str]:
    found = rows(labels)
    next(found)
    for row in found:
        yield json.dumps(dict(zip(_HEADER, row, strict=True)), ensure_ascii=False) + "\n"


def read(table: Table, _: Columns) -> Iterator[Answer]:
    left, right = (
        [
            Named(source, key, version, is_removed=is_removed)
            for source, key, version, is_removed in zip(
                optional_column(table, f"{side}_source"),
                table.column(f"{side}_key", f"the {side} record's key").str.strip_chars(),
                optional_column(table, f"{side}_version"),
                is_yes(table, f"{side}_removed"),
                strict=True,
            )
        ]
        for side in SIDES
    )
    details = zip(*(optional_column(table, name) for name in _DETAILS), strict=True)
    for at, (one, other, label, more) in enumerate(
        zip(left, right, table.column("label", "the answers"), details, strict=True)
    ):
        yield Answer(table.place(at), (one, other), label, dict(zip(_DETAILS, more, strict=True)))
