"""Comparison vectors of pairs of records. Each entry is one byte, so that millions of pairs fit in memory."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import polars as pl
from numpy.typing import NDArray
from rapidfuzz.distance import OSA

from matching.compare import Comparer, Comparison, rapidfuzz_measure, without_conflicting_words
from matching.core import Floats, Ints, pair_codes, pair_rows, threaded
from matching.model.learned.tokens import Tokens, letter_runs, listed
from matching.normalise import MISSING, NormalisedRecords, compact

Bytes = NDArray[np.uint8]
Singles = NDArray[np.float32]
_Vectorise = Callable[[Ints, Ints], Bytes]

SAME, BLANK = 250, 255
"""An entry runs from 0 to SAME, and is BLANK where a record has nothing to compare."""
_FIELD_ENTRIES = SIMILARITY, SPELLING, RUNS, CONTAINED, NUMBERS, TERM_FREQUENCY = range(6)
_RECORD_ENTRIES = WORDS, WORDS_CONTAINED, CODES = range(-3, 0)
TERM_FREQUENCY_SCALE = 16
"""The TERM_FREQUENCY entry is this times the logarithm of the number of records with the pair's common value."""

_WORDY_TYPES = ("text", "person_name", "company_name", "street", "email")
_CHARACTERS_SPELLED = 64
_OTHER_WORD, _OTHER_NUMBER = 0.2, 0.35
"""What is left of the similarity of two names, or two streets, that contradict each other."""
_AMOUNTS_FROM = 200
"""The fewest distinct numbers in a column of amounts. Fewer are codes, such as years, where near is not alike."""


def vector_length(comparisons: int) -> int:
    return comparisons * len(_FIELD_ENTRIES) + len(_RECORD_ENTRIES)


def by_field(vectors: Bytes, entry: int) -> Bytes:
    """One kind of entry, such as SIMILARITY, with a row for each comparison."""
    return vectors[entry : -len(_RECORD_ENTRIES) : len(_FIELD_ENTRIES)]


def decode_similarity(vectors: Bytes, blank: float = 0) -> Singles:
    """Entries as numbers from 0 to 1, with `blank` in place of BLANK."""
    table = (np.arange(256) / SAME).astype(np.float32)
    table[BLANK] = blank
    return table[vectors]


def _as_bytes(values: Floats) -> Bytes:
    return np.where(np.isnan(values), BLANK, np.rint(values.clip(0, 1) * SAME)).astype(np.uint8)


class _FieldVectoriser:
    """Works out the entries of one comparison."""

    def __init__(self, comparison: Comparison, normalised: NormalisedRecords) -> None:
        self.type = normalised.field_of(comparison.field).type
        self.column = column = normalised.column(comparison.field)
        self._spelling = rapidfuzz_measure(column.values, OSA.normalized_similarity, longest=_CHARACTERS_SPELLED)
        self._lengths = column.values.str.len_chars().clip(upper_bound=_CHARACTERS_SPELLED).cast(pl.UInt8).to_numpy()
        self._term_frequency = np.minimum(
            TERM_FREQUENCY_SCALE * np.log(normalised.term_frequencies(comparison.field)), SAME
        ).astype(np.uint8)
        example = np.zeros(len(column.values), np.int32)
        example[column.codes[column.present]] = np.flatnonzero(column.present)
        self._by_method = Comparer(comparison, normalised).by_example(example)
        self._as_written = None
        if self.type == "date" and comparison.field in normalised.fields:
            self._unread = ~column.values.str.contains("-", literal=True).to_numpy()
            # A date that a typing error has made unreadable keeps its own order of day, month and year.
            written = compact(normalised.text(f"{comparison.field}.original", example))
            self._as_written = rapidfuzz_measure(written, OSA.normalized_similarity, longest=_CHARACTERS_SPELLED)
        self._runs = letter_runs(column.values) if self.type in _WORDY_TYPES else None
        named = self.type in ("company_name", "person_name")
        self._words = without_conflicting_words(column.values, people=self.type == "person_name") if named else None
        self._numbers = self._amounts = None
        if self._runs and column.values.str.contains(r"\d").any():
            self._numbers = listed([column.values.str.extract_all(r"\d+")], [np.arange(len(column.values))])
        if self.type == "number" and len(column.values) >= _AMOUNTS_FROM:
            self._amounts = column.values.cast(pl.Float64, strict=False).abs().to_numpy()

    def __call__(self, left: Ints, right: Ints) -> Bytes:
        vectors = np.full((len(_FIELD_ENTRIES), len(left)), BLANK, np.uint8)
        one, other = self.column.codes[left], self.column.codes[right]
        both = self.column.present[left] & self.column.present[right]
        equal, differ = np.flatnonzero(both & (one == other)), np.flatnonzero(both & (one != other))
        vectors[:TERM_FREQUENCY, equal] = SAME
        vectors[TERM_FREQUENCY, equal] = self._term_frequency[one[equal]]
        if len(differ):
            distinct, places = np.unique(pair_codes(one[differ], other[differ]), return_inverse=True)
            vectors[:TERM_FREQUENCY, differ] = self._different(*pair_rows(distinct))[:, places]
        return vectors

    def _different(self, one: Ints, other: Ints) -> Bytes:
        spelling = self._spelling(one, other)
        if self._as_written:
            unread = np.flatnonzero(self._unread[one] != self._unread[other])
            spelling[unread] = self._as_written(one[unread], other[unread])
        # Unrelated words share a fifth of their letters, which squaring brings close to nothing.
        runs, contained = self._runs.overlap(one, other) if self._runs else (spelling**2, spelling**2)
        numbers = self._numbers.overlap(one, other)[1] if self._numbers else np.full(len(one), np.nan)
        similarity = np.fmax(runs, spelling**2)
        if self._amounts is not None:
            with np.errstate(invalid="ignore"):
                amounts = self._amounts[one], self._amounts[other]
                similarity = numbers = np.nan_to_num(np.minimum(*amounts) / np.maximum(*amounts))
        similarity = np.fmax(similarity, self._by_method(one, other) ** 2).clip(max=(SAME - 1) / SAME)
        # Sister companies, siblings and neighbouring houses look much alike, but differ in a whole word.
        edits = (1 - spelling) * np.maximum(self._lengths[one], self._lengths[other])
        alike = np.flatnonzero((similarity > _OTHER_WORD) & (edits > 1.5))
        if self._words:
            similarity[alike[self._words(one[alike], other[alike]) == 0]] *= _OTHER_WORD
        elif self.type == "street":
            similarity[alike[numbers[alike] == 0]] *= _OTHER_NUMBER
        return _as_bytes(np.array([similarity, spelling, runs, contained, numbers]))


class Vectoriser:
    """Works out comparison vectors, one column for each pair: each comparison's entries, then the whole records'."""

    def __init__(self, comparisons: Sequence[Comparison], normalised: NormalisedRecords) -> None:
        references = list(dict.fromkeys(one.field for one in comparisons))
        normalised.encode(references)
        builders: list[Callable[[], _Vectorise]] = [partial(_RecordVectoriser, references, normalised)]
        builders += [partial(_FieldVectoriser, one, normalised) for one in comparisons]
        # The records' are built first, as they take longest and need most memory meanwhile.
        whole, *fields = threaded(lambda build: build(), builders, len(normalised))
        self._vectorisers = [*fields, whole]

    def __call__(self, left: Ints, right: Ints) -> Bytes:
        return np.concatenate(list(threaded(lambda one: one(left, right), self._vectorisers, len(left))))


class _RecordVectoriser:
    """Works out the entries that compare words across all fields, since values get into the wrong column."""

    def __init__(self, references: Sequence[str], normalised: NormalisedRecords) -> None:
        columns = [normalised.column(name) for name in references]
        self._words = listed((one.values.str.split(" ") for one in columns), [one.codes for one in columns])
        names = [name for name in references if name in normalised.fields]
        texts = [
            normalised.text(f"{n}.original") for n in names if normalised.fields[n].type in ("text", "company_name")
        ]
        self._codes = _codes(texts or [pl.repeat("", len(normalised), eager=True)])

    def __call__(self, left: Ints, right: Ints) -> Bytes:
        return _as_bytes(np.array([*self._words.overlap(left, right), self._codes.overlap(left, right)[1]]))


def _codes(texts: Sequence[pl.Series]) -> Tokens:
    """Words of letters and digits, such as model numbers, without the punctuation that varies in them."""
    rows = [text.str.contains(r"\d").arg_true() for text in texts]
    owners = [np.full(len(text), MISSING, np.int32) for text in texts]
    for owner, some in zip(owners, rows, strict=True):
        owner[some] = np.arange(len(some))
    return listed((_coded_words(text.gather(some)) for text, some in zip(texts, rows, strict=True)), owners)


def _coded_words(text: pl.Series) -> pl.Series:
    word = pl.element()
    words = text.str.to_lowercase().str.replace_all(r"[-./]\b", "").str.extract_all(r"\w*\d\w*")
    return words.list.eval(word.filter(word.str.contains(r"\p{L}") & (word.str.len_chars() > 3)))


def vectoriser(comparisons: Sequence[Comparison], normalised: NormalisedRecords) -> Vectoriser:
    """The cached vectoriser of these comparisons. Building one reads every value, so all steps of a run share it."""
    key = tuple(tuple(getattr(one, name) for name in Comparison.model_fields) for one in comparisons)
    if key not in normalised.vectorisers:
        normalised.vectorisers[key] = Vectoriser(comparisons, normalised)
    found: Vectoriser = normalised.vectorisers[key]
    return found
