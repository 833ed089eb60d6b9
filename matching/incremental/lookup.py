"""Score one new record against those that share rare words or blocking keys with it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np
import polars as pl
from numpy.typing import NDArray

from matching import pipeline
from matching.blocking import Blocking, build_keys
from matching.core import Floats, InputError, Ints, expand_counts
from matching.incremental.resemblance import number_terms, slips_from
from matching.io import Records, Roles, SourceSettings, Table, gather_records, shared_names
from matching.model import EXPRESS_RULE, FULL, NO_VETO
from matching.normalise import NormalisedRecords
from matching.pipeline import Prepared
from matching.search import slips_of

_RARE, _COMMON = 50, 20_000
"""The term frequency up to which every record with a term is a candidate, and the most records read for a term."""
_BEST = 100
_ROW = np.uint64(2**32 - 1)
_BACKGROUND = 1_000
"""The records beside the candidates among which the rarity of words is judged."""
_COMPETITORS = 20
_MOST_WORDS_VARIED, _LETTERS = 30, 80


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
        """The candidates, the best first: `row`, `veto`, and the columns of `pipeline.explained`.

        One below the floor is kept if it has one of the identifiers, or all the values but for typing errors.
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
        pairs = pairs.with_columns(slips_from(one, NormalisedRecords(self._normalised.frame[found], one.fields)))
        kept = pairs.filter((pl.col("score") >= self._rules.thresholds.lowest_kept) | pl.col("slips").is_not_null())
        best_first = kept.sort(pl.col("veto") != NO_VETO, -pl.col("score"), "slips", "row", nulls_last=True)
        return best_first.drop("left", "right", "slips")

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
        sample = np.arange(0, self._size, max(self._size // _BACKGROUND, 1))
        letters = pl.concat(
            normalised.text(name, sample).str.extract_all(r"\w").explode() for name in normalised.fields
        )
        counts = letters.drop_nulls().rename("letter").value_counts().sort(-pl.col("count").cast(pl.Int64), "letter")
        self._alphabet = counts["letter"].head(_LETTERS).to_list()

    def candidates(self, one: NormalisedRecords) -> Ints:
        """The rows that share rare terms, or many terms, with one record, or would but for a typing error. In order."""
        terms = np.unique(np.concatenate(list(self._terms(one))))
        rows, term_frequency = self._holders(terms)
        near_rows, near_frequency = self._holders(np.setdiff1d(_hashed(self._slips(one)), terms))
        weights = np.log(1 + self._size / term_frequency)
        # A rare misspelling is no better a sign than the commoner word that was typed.
        with_slips = np.append(weights, np.log(1 + self._size / near_frequency) / 2)
        best = _heaviest(rows, weights), _heaviest(np.append(rows, near_rows), with_slips)
        return np.unique(np.concatenate([*best, rows[term_frequency <= _RARE]]))

    def _holders(self, terms: NDArray[np.uint64]) -> tuple[Ints, Ints]:
        """The rows that have each term, with the term's frequency beside each."""
        starts, stops = np.searchsorted(self._entries, terms), np.searchsorted(self._entries, terms | _ROW, "right")
        term, offset = expand_counts(np.minimum(stops - starts, _COMMON))
        return (self._entries[starts[term] + offset] & _ROW).astype(np.int64), (stops - starts)[term]

    def _slips(self, one: NormalisedRecords) -> pl.Series:
        """The words that a record's may have been meant as. A number that some record has is taken as meant."""
        words = pl.concat(one.text(name).str.split(" ").explode() for name in one.fields).drop_nulls()
        words = words.unique(maintain_order=True).head(_MOST_WORDS_VARIED)
        terms = _hashed(words)
        is_known = np.searchsorted(self._entries, terms) < np.searchsorted(self._entries, terms | _ROW, "right")
        doubtful = words.filter(~(words.str.contains(r"\d") & pl.Series(is_known)))
        return pl.Series([slip for word in doubtful for slip in slips_of(word, self._alphabet)], dtype=pl.String)

    def _terms(self, normalised: NormalisedRecords) -> Iterator[NDArray[np.uint64]]:
        """The records' terms, each as 32 bits of its hash above its row. A clash only adds a candidate."""
        words = (normalised.text(name).str.split(" ") for name in normalised.fields)
        keys = (build_keys(key, normalised) + f"\x1f{at}" for at, key in enumerate(self._keys))
        # Marked, so that a number's end does not count as another field's word.
        numbers = (
            ("\x1f" + terms.str.replace_all(" ", " \x1f", literal=True)).str.split(" ")
            for terms in number_terms(normalised).values()
        )
        for terms in (*words, *keys, *numbers):
            entries = pl.DataFrame({"term": terms}).with_row_index().filter(~pl.Series(normalised.excluded))
            entries = (entries.explode("term") if terms.dtype == pl.List else entries).drop_nulls()
            yield _hashed(entries["term"]) | entries["index"].to_numpy()


def _hashed(terms: pl.Series) -> NDArray[np.uint64]:
    return np.asarray(terms.hash().to_numpy() & ~_ROW)


def _heaviest(rows: Ints, weights: Floats) -> Ints:
    """The rows whose weights add up to most."""
    distinct, places = np.unique(rows, return_inverse=True)
    return distinct[np.argsort(-np.bincount(places, weights), kind="stable")[:_BEST]]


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
