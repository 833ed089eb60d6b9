"""dedupe's training file."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from matching.core import InputError
from matching.io import Table
from stewardship.label_io.answers import Answer, Named
from stewardship.label_io.columns import Columns
from stewardship.label_io.selection import SIDES, Selection
from stewardship.labels.models import Verdict

LISTS = (Verdict.MATCH.value, Verdict.DISTINCT.value)
PLACE = "place in the training file"


def text(labels: Selection) -> Iterator[str]:
    header = labels.record_header()
    for opening, name in zip(("{", ",\n"), LISTS, strict=True):
        yield f'{opening}"{name}": ['
        for at, one in enumerate(labels.only(name, Verdict.UNSURE)):
            values = ([value if value.strip() else None for value in labels.record(side)] for side in one.sides)
            records = [dict(zip(header, own, strict=True)) for own in values]
            # In ASCII, because dedupe's examples open the file in the system's own encoding.
            yield ("," if at else "") + "\n" + json.dumps({"__class__": "tuple", "__value__": records})
        yield "\n]"
    yield "}\n"


def flattened(document: Mapping[str, Any], origin: str) -> Iterator[dict[str, Any]]:
    """A row for each pair. dedupe writes all on one line, so a pair is known by its place in its list."""
    for name in LISTS:
        if not isinstance(pairs := document.get(name, []), list):
            raise InputError(f"{origin}: {name!r} is not a list of pairs.")
        for number, pair in enumerate(pairs, 1):
            place, records = f"{name} pair {number:,}", pair.get("__value__") if isinstance(pair, dict) else pair
            if not (isinstance(records, list) and len(records) == 2 and all(isinstance(r, dict) for r in records)):
                raise InputError(f"{origin}, {place}: this is not two records.")
            values = {f"{side}.{k}": v for side, own in zip(SIDES, records, strict=True) for k, v in own.items()}
            yield {PLACE: place, "label": name, **values}


def read(table: Table, _: Columns) -> Iterator[Answer]:
    labels, pairs = table.column("label", "the answers"), dict[frozenset[object], Answer]()
    for label, row in zip(labels, table.values.iter_rows(named=True), strict=True):
        records = [{k.partition(".")[2]: v for k, v in row.items() if k.startswith(f"{side}.")} for side in SIDES]
        answer = Answer(row.get(PLACE, ""), tuple(map(Named.by_columns, records)), label)
        pair = frozenset(frozenset(record.items()) for record in records)
        if pairs.setdefault(pair, answer).label != label:
            pairs[pair] = replace(pairs[pair], label=Verdict.UNSURE)
    return iter(pairs.values())
