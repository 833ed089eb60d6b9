"""The labelled sample of suspect pairs that Talend's tMatchModel reads."""

from collections import defaultdict
from collections.abc import Iterator

from matching.io import Table, find_column
from stewardship.label_io.answers import Answer, Named, verdict_of
from stewardship.label_io.columns import Columns
from stewardship.label_io.selection import Selection
from stewardship.labels.models import Verdict

_OWN = ["PAIR_ID", "SCORE", "LABEL"]
_LABELS = {Verdict.MATCH.value: "YES", Verdict.DISTINCT.value: "NO", Verdict.UNSURE.value: "UNSURE"}


def rows(labels: Selection) -> Iterator[list[object]]:
    yield [*labels.record_header(_OWN), *_OWN]
    for number, one in enumerate(labels, 1):
        for side, label in zip(one.sides, (None, _LABELS[one.verdict]), strict=True):
            yield [*labels.record(side), number, one.score, label]


def read(table: Table, _: Columns) -> Iterator[Answer]:
    labels, pairs = table.column("LABEL", "the answers").str.strip_chars().to_list(), defaultdict[str, list[int]](list)
    for at, pair in enumerate(table.column("PAIR_ID", "the pairs").str.strip_chars()):
        pairs[pair].append(at)
    own = {find_column(table.values.columns, name) for name in _OWN}
    records = [{k: v for k, v in row.items() if k not in own} for row in table.values.iter_rows(named=True)]
    for pair, found in pairs.items():
        given, fault = [labels[at] for at in found if labels[at]], ""
        if not pair:
            fault = "The row has no PAIR_ID." if len(found) == 1 else f"{len(found):,} rows have no PAIR_ID."
        elif len(found) != 2:
            fault = f"PAIR_ID {pair!r} is on {len(found):,} row{'s' * (len(found) > 1)}, and a pair has two."
        elif len(set(map(verdict_of, given))) > 1:
            fault = f"The two rows of PAIR_ID {pair!r} have different labels."
        sides = tuple(Named.by_columns(records[at]) for at in found[:2])
        yield Answer(table.place(found[-1]), sides, given[-1] if given else "", fault=fault)
