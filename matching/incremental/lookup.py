"""Score one new record against those that share rare words or blocking keys with it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np
import polars as pl
from numpy.typing import NDArray

from matching import pipeline
from matching.blocking import Blocking, build_keys
from matching.core import InputError, Ints
from matching.io import Records, Roles, SourceSettings, Table, gather_records, shared_names
from matching.model import EXPRESS_RULE, FULL, NO_VETO
from matching.normalise import NormalisedRecords
from matching.pipeline import Prepared

_RARE, _COMMON = 50, 20_000
"""The term frequency up to which every record with a term is a candidate, and the most records read for a term."""
_BEST = 100
_ROW = np.uint64(2**32 - 1)
_BACKGROUND = 1_000
"""The records beside the candidates among which the rarity of words is judged."""
_COMPETITORS = 20


class Lookup:
    def __init__(self, prepared: Prepared) -> None:
        self._rules, self._normalised = prepared.rules, prepared.normalised
        self._one_to_one = self._rules.model_copy(update={"repeating_sources": []})
        self._columns, self._index = prepared.records.values.columns, _TermIndex(self._normalised, self._rules.blocking)
        self._sources = dict(
            pl.DataFrame([prepared.records.ids["source"], self._normalised.frame[".source"]]).unique().rows()
        )
        self._tables, size = prepared.records.ids["table"].unique().to_list(), len(self._normalised)
        self._background = np.arange(0, size, max(size // _BACKGROUND, 1))

    def __call__(self, values: Mapping[str, str], source: str | None = None) -> pl.DataFrame:
        """The candidates from the floor up, the best first: `row`, `veto`, and the columns of `pipeline.explained`.

        `source` is the one whose column names, dates and numbers the values have.
        """
        records, one = self._cleaned(values, source)
        found = self._index.candidates(one)
        rows = np.union1d(found, self._background)
        excerpt = _Excerpt(pl.concat([self._normalised.frame[rows], one.frame]), one.fields, whole=self._normalised)
        prepared, left = Prepared(self._one_to_one, records, excerpt), np.searchsorted(rows, found)
        scored = prepared.scorer.score(left, np.full(len(left), len(rows)))
        # A learned rule reads how a pair's records stand with others, so the best candidates are compared too.
        competitors = np.sort(scored.top_k(_COMPETITORS, by="score")["left"].to_numpy())
        among = prepared.scorer.score(*(competitors[side] for side in np.triu_indices(len(competitors), 1)))
        scored = prepared.scorer.rescore(pl.concat([scored, among])).head(len(left))
        pairs = pipeline.explained(prepared, scored).with_columns(scored["veto"], row=found)
        if express := self._rules.blocking.express_key:
            keys = build_keys(express, excerpt)
            shared = pl.lit(keys.gather(left).eq_missing(keys[-1]) & (keys[-1] is not None))
            pairs = pairs.with_columns(
                score=pl.when(shared).then(FULL).otherwise("score"),
                rule=pl.when(shared).then(pl.lit(EXPRESS_RULE)).otherwise("rule"),
            )
        kept = pairs.filter(pl.col("score") >= self._rules.thresholds.lowest_kept).drop("left", "right")
        return kept.sort(pl.col("veto") != NO_VETO, -pl.col("score"), "row")

    def _cleaned(self, values: Mapping[str, str], source: str | None) -> tuple[Records, NormalisedRecords]:
        rules, name = self._rules, source or "new record"
        names = shared_names(list(values), rules.source(name).rename, self._columns, "The record")
        if unknown := [column for column in names if column not in self._columns]:
            raise InputError(f"There is no column {unknown[0]!r}. The columns are: {', '.join(self._columns)}.")
        given = dict.fromkeys(self._columns, "") | dict(zip(names, values.values(), strict=True))
        records = gather_records(
            [Table(name, pl.DataFrame({column: [text] for column, text in given.items()}))], Roles()
        )
        spellings = set(rules.formats_of([name] if source else self._tables).values())
        if len(spellings) == 1:
            rules = rules.with_source(SourceSettings(name=name, formats=spellings.pop()))
        one = pipeline.prepare(records, rules).normalised
        number = pl.lit(self._sources.get(name, len(self._sources)), pl.Int64).alias(".source")
        return records, NormalisedRecords(one.frame.with_columns(number), one.fields)


class _TermIndex:
    """An inverted index from words and blocking keys to the records that have them."""

    def __init__(self, normalised: NormalisedRecords, blocking: Blocking) -> None:
        keys = [blocking.express_key, *(one.key for one in blocking.passes if one.method != "nearest")]
        # A record's rarest word depends on the other records, and the words themselves stand in for it.
        self._keys = [key for key in keys if key and all(part.take != "rare_token" for part in key)]
        self._size, self._entries = len(normalised), np.sort(np.concatenate(list(self._terms(normalised))))

    def candidates(self, one: NormalisedRecords) -> Ints:
        """The rows that share rare terms, or many terms, with one record, in order."""
        terms = np.unique(np.concatenate(list(self._terms(one))))
        starts, stops = np.searchsorted(self._entries, terms), np.searchsorted(self._entries, terms | _ROW, "right")
        held = [self._entries[at : min(stop, at + _COMMON)] & _ROW for at, stop in zip(starts, stops, strict=True)]
        rows, places = np.unique(np.concatenate([np.zeros(0, np.uint64), *held]), return_inverse=True)
        term_frequency = np.repeat(stops - starts, [len(some) for some in held] or 0)
        best = np.argsort(-np.bincount(places, np.log(1 + self._size / term_frequency)), kind="stable")[:_BEST]
        return rows[np.union1d(best, places[term_frequency <= _RARE])].astype(np.int64)

    def _terms(self, normalised: NormalisedRecords) -> Iterator[NDArray[np.uint64]]:
        """The records' terms, each as 32 bits of its hash above its row. A clash only adds a candidate."""
        words = (normalised.text(name).str.split(" ") for name in normalised.fields)
        keys = (build_keys(key, normalised) + f"\x1f{at}" for at, key in enumerate(self._keys))
        for terms in (*words, *keys):
            entries = pl.DataFrame({"term": terms}).with_row_index().filter(~pl.Series(normalised.excluded))
            entries = (entries.explode("term") if terms.dtype == pl.List else entries).drop_nulls()
            yield entries["term"].hash().to_numpy() & ~_ROW | entries["index"].to_numpy()


@dataclass(frozen=True)
class _Excerpt(NormalisedRecords):
    """Some of the records followed by the new one, whose values keep the term frequencies that they have among all."""

    whole: NormalisedRecords = field(kw_only=True)

    @property
    def population(self) -> int:
        return len(self.whole)

    def term_frequencies(self, reference: str) -> Ints:
        counts, column = super().term_frequencies(reference), self.column(reference)
        if column.present[-1]:
            counts[column.codes[-1]] = 1 + (self.whole.text(reference) == self.text(reference)[-1]).sum()
        return counts
