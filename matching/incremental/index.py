"""All that matching a new record reads of a run, as flat arrays that can be stored and mapped into memory.

Opening an index reads none of them, and a lookup reads only the pages that it needs.
"""

import io
import json
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from matching.compare import Comparison
from matching.core import Ints, walk_settings
from matching.incremental.records import ABSENT, inverse_rows
from matching.incremental.terms import TermIndex, Terms
from matching.normalise import CensusTaker, NormalisedRecords, TakenCensus
from matching.pipeline import Prepared

_FORMAT = 2
"""Raise it when the terms, the census or the cleaned columns change. A stored index is then made again."""
_AFTER_A_RECORD = "\x1e"
_TYPES = {"String": pl.String, "Boolean": pl.Boolean, "Int64": pl.Int64}
_SAMPLE, _LETTERS = 1_000, 80
_MOST_DRIFT = 0.05
"""The share of the records that may have changed since the term frequencies were counted."""


class RecordIndex:
    """A run's terms, its normalised records by row, and its census."""

    ARRAYS = ("terms", "text", "ends", "frequencies", "about")

    def __init__(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        self.arrays, self._about = arrays, json.loads(arrays["about"].tobytes())

    @classmethod
    def of(cls, prepared: Prepared) -> Self:
        return cls._built(prepared, TermIndex.of(prepared.normalised, prepared.rules.blocking), _census(prepared))

    def updated(self, prepared: Prepared, was: Ints) -> Self:
        """The index of a run that updates this one's. `was` has the earlier row of each unchanged record."""
        now, arrived = inverse_rows(was, len(self)), np.flatnonzero(was == ABSENT)
        terms = self.terms.updated(now, arrived, prepared.normalised, prepared.rules.blocking)
        drift = self._about["drift"] + max(len(arrived), int((now == ABSENT).sum()))
        if drift > _MOST_DRIFT * len(was):
            return self._built(prepared, terms, _census(prepared))
        return self._built(prepared, terms, self.census, drift)

    @classmethod
    def _built(cls, prepared: Prepared, terms: TermIndex, census: TakenCensus, drift: int = 0) -> Self:
        frame, ids = prepared.normalised.frame, prepared.records.ids
        about = {
            "made_by": _made_by(),
            "schema": {name: str(kind) for name, kind in frame.schema.items()},
            "columns": prepared.records.values.columns,
            "sources": dict(pl.DataFrame([ids["source"], frame[".source"]]).unique().sort("source").rows()),
            "tables": ids["table"].unique().sort().to_list(),
            "alphabet": _alphabet(prepared.normalised),
            "findings": census.findings,
            "drift": drift,
        }
        text, ends = _as_text(frame)
        described = np.frombuffer(json.dumps(about).encode(), np.uint8)
        return cls(dict(zip(cls.ARRAYS, (terms.entries, text, ends, census.table, described), strict=True)))

    @property
    def is_current(self) -> bool:
        """False for one that another release has stored, or another version of Polars, whose hashes can differ."""
        return bool(self._about["made_by"] == _made_by())

    def __len__(self) -> int:
        return len(self.arrays["ends"]) - 1

    @property
    def terms(self) -> TermIndex:
        return TermIndex(self.arrays["terms"])

    @property
    def census(self) -> TakenCensus:
        return TakenCensus(findings=self._about["findings"], table=self.arrays["frequencies"])

    @property
    def columns(self) -> list[str]:
        return list(self._about["columns"])

    @property
    def sources(self) -> dict[str, int]:
        return dict(self._about["sources"])

    @property
    def tables(self) -> list[str]:
        return list(self._about["tables"])

    @property
    def alphabet(self) -> list[str]:
        """The commonest characters, which a typing error may have replaced."""
        return list(self._about["alphabet"])

    def records(self, rows: Ints) -> pl.DataFrame:
        """The frame of the normalised records at some rows."""
        schema = {name: _TYPES[kind] for name, kind in self._about["schema"].items()}
        if not len(rows):
            return pl.DataFrame(schema=schema)
        text, ends = self.arrays["text"].data, self.arrays["ends"]
        lines = b"".join(map(text.__getitem__, map(slice, ends[rows].tolist(), ends[rows + 1].tolist())))
        return pl.read_csv(lines, has_header=False, schema=schema, eol_char=_AFTER_A_RECORD)


def _made_by() -> list[int]:
    return [_FORMAT, *pl.Series(["a", "a text of more than twelve bytes"]).hash(), *pl.Series([1]).hash(1)]


def _as_text(frame: pl.DataFrame) -> tuple[NDArray[np.uint8], Ints]:
    """The records one after the other, and where each starts and the last ends."""
    marked, written = frame.select(pl.col(pl.String).str.contains(_AFTER_A_RECORD, literal=True).any()), io.BytesIO()
    frame = frame.with_columns(
        pl.col(one.name).str.replace_all(_AFTER_A_RECORD, "\ufffd") for one in marked if one.item()
    )
    frame.write_csv(written, include_header=False, line_terminator=_AFTER_A_RECORD, quote_style="non_numeric")
    text = np.frombuffer(written.getbuffer(), np.uint8)
    return text, np.append(0, np.flatnonzero(text == ord(_AFTER_A_RECORD)) + 1)


def _census(prepared: Prepared) -> TakenCensus:
    """Build what the rules compare by, over all records, and keep what that counts."""
    rules, taker, none = prepared.rules, CensusTaker(), np.zeros(0, np.int64)
    vetoes = (one for veto in rules.vetoes for _, one in walk_settings(veto) if isinstance(one, Comparison))
    if rules.learned_rule or rules.reads_all_records or any(one.method == "knowledge" for one in vetoes):
        counted = NormalisedRecords(prepared.normalised.frame, prepared.normalised.fields, census=taker)
        if learned := replace(prepared, normalised=counted).scorer.learned:
            learned.compared(none, none)
    table: Terms = taker.table()
    return TakenCensus(findings=taker.findings, table=table)


def _alphabet(normalised: NormalisedRecords) -> list[str]:
    sample = np.arange(0, len(normalised), max(len(normalised) // _SAMPLE, 1))
    letters = pl.concat(normalised.text(name, sample).str.extract_all(r"\w").explode() for name in normalised.fields)
    counts = letters.drop_nulls().rename("letter").value_counts().sort(-pl.col("count").cast(pl.Int64), "letter")
    return counts["letter"].head(_LETTERS).to_list()
