"""Splink's table of pairwise labels. Its columns are named after the user's own, with _l and _r for the two sides."""

import re
from collections.abc import Iterator

from matching.core import InputError
from matching.evaluation import optional_column
from matching.io import Table, find_column
from stewardship.label_io.answers import Answer, Named
from stewardship.label_io.columns import Columns
from stewardship.label_io.selection import ID_COLUMN, SOURCE_COLUMN, Selection, Side
from stewardship.labels.models import Verdict

_SCORE = "clerical_match_score"
_LEFT = re.compile(r"(.+)[_ ]l", re.IGNORECASE)
_ALL_MATCHES = f"The file has no column {_SCORE}, so every pair in it is read as a match, as Splink does."


def rows(labels: Selection) -> Iterator[list[object]]:
    """The header and a row for each label. If the records have the id column, its values are the ids to join on."""
    id_column, columns = labels.id_column, labels.columns
    own = None if id_column == ID_COLUMN else _other_than_key(id_column, columns)

    def name(side: Side) -> tuple[str, str]:
        return side.source, columns.values(side.load, side.cells)[own] if own else side.key

    yield [*(f"{column}_{side}" for side in "lr" for column in (labels.source_column, id_column)), _SCORE]
    for one in labels:
        yield [*name(one.sides[0]), *name(one.sides[1]), int(one.verdict == Verdict.MATCH)]


def recognises(header: list[str]) -> bool:
    return bool(_paired(header)) and not find_column(header, "PAIR_ID")


def read(table: Table, columns: Columns) -> Iterator[Answer]:
    paired = _paired(table.values.columns)
    source = _first_of(paired, SOURCE_COLUMN, columns.source_column, *_named_like_a_source(paired, columns))
    id_column = _id_column(table, [name for name in paired if name != source], columns)
    own = _other_than_key(id_column, columns)

    def named(source: str, value: str) -> Named:
        # Our own export has keys under Splink's default name. If the records have such a column too, both must fit.
        key = value if own is None or find_column([id_column], ID_COLUMN) else ""
        return Named(source, key, values={own: value} if own and value else {})

    left, right = (
        map(named, optional_column(table, f"{source or SOURCE_COLUMN}_{s}"), optional_column(table, f"{id_column}_{s}"))
        for s in "lr"
    )
    labels, note = _labels(table, paired)
    for at, (one, other, label) in enumerate(zip(left, right, labels, strict=True)):
        yield Answer(table.place(at), (one, other), label, note=note)


def _paired(header: list[str]) -> list[str]:
    """The names that the file has for both sides."""
    names = (found[1] for column in header if (found := _LEFT.fullmatch(column)))
    return [name for name in names if find_column(header, f"{name}_l") and find_column(header, f"{name}_r")]


def _first_of(paired: list[str], *wanted: str | None) -> str | None:
    return next(filter(None, (find_column(paired, name) for name in wanted if name)), None)


def _named_like_a_source(paired: list[str], columns: Columns) -> list[str]:
    others = (name for name in paired if len(paired) > 1 and not find_column(columns.names, name))
    return [name for name in others if re.search("source|dataset", name, re.IGNORECASE)]


def _id_column(table: Table, paired: list[str], columns: Columns) -> str:
    if found := _first_of(paired, ID_COLUMN, *columns.keys.values(), "id", *(paired if len(paired) == 1 else [])):
        return found
    raise InputError(
        f"{table.title} does not show which columns hold the records' keys. Call them unique_id_l and unique_id_r, "
        "and those of the sources, if it has any, source_dataset_l and source_dataset_r."
    )


def _other_than_key(name: str, columns: Columns) -> str | None:
    """The records' column of this name, unless it is every source's key."""
    own = find_column(columns.names, name)
    return None if all(columns.keys.get(source.pk) == own for source in columns.sources) else own


def _labels(table: Table, paired: list[str]) -> tuple[list[str], str]:
    """Each row's label, with a note if all are assumed to match.

    An unknown column may mean predictions, and is refused.
    """
    header = table.values.columns
    if answers := _first_of(header, _SCORE, "label"):
        return list(map(_label, table.values[answers])), ""
    sides = {find_column(header, f"{name}_{side}") for name in paired for side in "lr"}
    for other in (column for column in header if column not in sides):
        raise InputError(
            f"{table.title} has the column {other[:100]!r} but no {_SCORE}. Give that name to the column of "
            "answers or, if every pair is a match, leave only the columns that name the records."
        )
    return [Verdict.MATCH.value] * table.values.height, _ALL_MATCHES


def _label(score: str) -> str:
    """Read a score as a verdict. Splink counts 0.5 as a match, but a match binds here, so it is taken as unsure."""
    try:
        share = float(score.replace(",", "."))
    except ValueError:
        return score
    if not 0 <= share <= 1:
        return score
    return Verdict.MATCH if share > 0.5 else Verdict.DISTINCT if share < 0.5 else Verdict.UNSURE
