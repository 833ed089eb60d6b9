"""The formats. The export form, the recognising of files and the API all follow from this table."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from matching.core import InputError
from matching.io import Table, find_column
from stewardship.label_io.answers import Answer
from stewardship.label_io.columns import Columns
from stewardship.label_io.formats import dedupe, deepmatcher, ours, splink, talend
from stewardship.label_io.selection import Selection
from stewardship.labels.models import Verdict


@dataclass(frozen=True)
class Format:
    title: str
    description: str
    extension: str
    write: Callable[[Selection], Iterable[Iterable[object]] | Iterable[str]]
    """Gives a table's header and rows, or any other file's text."""
    read: Callable[[Table, Columns], Iterable[Answer]] | None = None
    recognises: Callable[[list[str]], object] | None = None
    """Given a file's columns, whether it is in this format. The first format that says so reads it."""
    verdicts: tuple[str, ...] = tuple(Verdict.values)
    """The verdicts that it can hold."""

    @property
    def has_origins(self) -> bool:
        return self.read is ours.read

    @property
    def has_values(self) -> bool:
        """Whether it holds the records' values, and does not only name the records."""
        return not self.has_origins and self.write is not splink.rows


def _has(column: str) -> Callable[[list[str]], object]:
    return lambda columns: find_column(columns, column)


_FIRM = (Verdict.MATCH.value, Verdict.DISTINCT.value)


FORMATS = {
    "csv": Format(
        "CSV",
        "Who, when and how each pair was asked, with the sampling weights.",
        "csv",
        ours.rows,
        ours.read,
        _has("left_key"),
    ),
    "xlsx": Format("Workbook", "The same, as xlsx.", "xlsx", ours.rows, ours.read, _has("left_key")),
    "jsonl": Format("JSON Lines", "The same, as one object a line.", "jsonl", ours.lines, ours.read, _has("left_key")),
    "splink": Format(
        "Splink",
        "Same and different pairs, to measure a model's accuracy. Not for training.",
        "csv",
        splink.rows,
        splink.read,
        splink.recognises,
        _FIRM,
    ),
    "splink-matches": Format(
        "Splink, matches only",
        "For estimate_m_from_pairwise_labels, which takes every row for a match.",
        "csv",
        splink.rows,
        verdicts=(Verdict.MATCH.value,),
    ),
    "dedupe": Format(
        "dedupe",
        "A training file. Unsure pairs are in both lists.",
        "json",
        dedupe.text,
        dedupe.read,
        _has(dedupe.PLACE),
    ),
    "talend": Format("Talend", "Two rows a pair, for tMatchModel.", "csv", talend.rows, talend.read, _has("PAIR_ID")),
    "deepmatcher": Format(
        "DeepMatcher",
        "Both records' values on one row. Unsure pairs are left out, and it cannot be imported.",
        "csv",
        deepmatcher.rows,
        verdicts=_FIRM,
    ),
}


def read_answers(table: Table, columns: Columns) -> list[Answer]:
    for one in FORMATS.values():
        if one.read and one.recognises and one.recognises(table.values.columns):
            return list(one.read(table, columns))
    raise InputError(
        f"{table.title} is not a file of labels that can be imported. It needs the columns left_key, right_key and "
        "label, or to be in Splink's, dedupe's or Talend's format."
    )
