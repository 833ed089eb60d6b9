"""The table of comparison methods, and the settings that choose one."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated

import numpy as np
import polars as pl
from pydantic import Field
from rapidfuzz import fuzz
from rapidfuzz.distance import OSA, JaroWinkler, Levenshtein

from matching.compare import conflicts, edits, knowledge, ngrams, numeric, phonetic, words
from matching.compare.aspects import ASPECTS
from matching.compare.similarity import Similarity, rapidfuzz_measure
from matching.core import Advanced, FieldName, OneOf, OnlyFor, Option, Settings, Share
from matching.normalise import Column, NormalisedRecords, mailbox, where

Builder = Callable[[pl.Series, "Comparison", str], Similarity]
"""Builds a measure from a column's distinct values, the comparison's settings and the field's type."""
_MISSING_POLICIES = {
    "mismatch": Option("Matches nothing"),
    "match_missing": Option("Matches another blank"),
    "match_any": Option("Matches anything"),
    "ignore": Option("Is left out of the score"),
}


def _normalised(normalised: NormalisedRecords, comparison: "Comparison") -> Column:
    return normalised.column(comparison.field)


@dataclass(frozen=True)
class Method:
    """A comparison method: what it reads of a field, how it measures a pair, and the shortcuts that it allows."""

    title: str
    description: str
    similarity: Builder | None = None
    """Builds a measure from 0 to 1. A method with neither this nor `distance` tests for equality."""
    distance: Builder | None = None
    unit: str = ""
    default_distance: float = 0
    read: Callable[[NormalisedRecords, "Comparison"], Column] = _normalised
    types: tuple[str, ...] = ()
    """The field types that it can compare, if not all. A join reads its column as the first."""
    line: Callable[[pl.Series], pl.Series] | None = None
    """Each value's point on a line, along which no two are further apart than their distance. A join then sorts."""
    bounds: Callable[[pl.Series], tuple[Similarity, Similarity]] | None = None
    """Builds a cheap upper bound on `similarity` and a lower bound on `distance`, to prune pairs by."""
    bucket: Callable[[pl.Series], pl.Series] | None = None
    """Something that any two matching values share. A join then compares only within it."""
    of_records: Callable[[NormalisedRecords, "Comparison", Column], Similarity] | None = None
    """Takes the place of `similarity` in a method that reads more of the records than the values of one column."""

    @property
    def has_similarity(self) -> bool:
        return bool(self.similarity or self.of_records)


def _as_given(normalised: NormalisedRecords, comparison: "Comparison") -> Column:
    return normalised.column(comparison.field if "." in comparison.field else f"{comparison.field}.original")


def _unspaced(normalised: NormalisedRecords, comparison: "Comparison") -> Column:
    column = normalised.column(comparison.field)
    spaced = column.values.str.contains(" ", literal=True)
    return column.derive(
        where(column.values, spaced, lambda some: some.str.replace_all(r"(\D) ", "$1").str.replace_all(r" (\D)", "$1"))
    )


def _mailbox(normalised: NormalisedRecords, comparison: "Comparison") -> Column:
    column = normalised.column(comparison.field)
    return column.derive(mailbox(column.values, everywhere=True)) if comparison.ignore_dots else column


def _dialled(normalised: NormalisedRecords, comparison: "Comparison") -> Column:
    return Column.of(
        normalised.text(f"{comparison.field}.country").fill_null("") + ":" + normalised.text(comparison.field)
    )


def _knowledge(normalised: NormalisedRecords, comparison: "Comparison", column: Column) -> Similarity:
    build = knowledge.graded_similarity if isinstance(comparison, RuleComparison) else conflicts.compatibility
    return build(normalised, comparison.field, knowledge.example_rows(column))


def _scorer(scorer: Callable[..., float], scale: float = 1) -> Builder:
    return lambda values, *_: rapidfuzz_measure(values, scorer, scale)


def _of_values(build: Callable[[pl.Series], Similarity]) -> Builder:
    return lambda values, *_: build(values)


def _along(title: str, unit: str, line: Callable[[pl.Series], pl.Series], *types: str) -> Method:
    return Method(
        title,
        f"How far apart they are{f', in {unit}' if unit else ''}.",
        distance=lambda values, *_: numeric.gaps(line(values)),
        unit=unit,
        types=types,
        line=line,
    )


def equality(values: pl.Series, comparison: "Comparison", type_name: str) -> Similarity:
    return lambda left, right: (left == right).astype(np.float64)


METHODS = {
    "exact": Method(
        "Exactly the same", "Equal character for character, after only a clean-up or lookup.", read=_as_given
    ),
    "normalised_exact": Method(
        "The same once cleaned", "Equal after cleaning, whatever the case, spaces and punctuation.", read=_unspaced
    ),
    "email": Method(
        "The same mailbox", "Case is ignored, and so are dots and +tag at Gmail.", read=_mailbox, types=("email",)
    ),
    "phone": Method(
        "The same phone number",
        "The final ten digits, or all of a shorter local number. Numbers from different countries differ.",
        _of_values(numeric.phone),
        read=_dialled,
        types=("phone",),
        bucket=lambda values: values.str.replace(".*:", "").str.tail(numeric.SHORTEST_LOCAL_NUMBER),
    ),
    "jaro_winkler": Method(
        "Similar start and letters (Jaro-Winkler)",
        "Suits short names. MARTHA and MARHTA are 0.9611 alike.",
        _scorer(JaroWinkler.normalized_similarity),
    ),
    "levenshtein": Method(
        "Few typing errors (Levenshtein)",
        "Counts letters added, dropped or changed. Mark Smith and Mack Smith are 1 edit apart, or 0.9 alike.",
        lambda values, comparison, _: rapidfuzz_measure(
            values, (OSA if comparison.swaps else Levenshtein).normalized_similarity
        ),
        lambda values, comparison, _: rapidfuzz_measure(values, (OSA if comparison.swaps else Levenshtein).distance),
        unit="edits",
        bounds=edits.edit_bounds,
    ),
    "qgram": Method(
        "Shared letter pairs (q-gram)",
        "The share of letter pairs in common, in any word order.",
        _of_values(ngrams.qgram),
    ),
    "tfidf": Method(
        "Shared rare letter runs (TF-IDF)",
        "The cosine over runs of three letters, rare runs counting most, in any word order.",
        _of_values(ngrams.tfidf),
        of_records=lambda normalised, one, column: ngrams.tfidf(column.values, normalised.census / one.field / "tfidf"),
    ),
    "token_set": Method(
        "One's words within the other's (token set)",
        "Harbour Foods matches Foods Harbour Group.",
        _scorer(fuzz.token_set_ratio, 100),
    ),
    "word_by_word": Method(
        "Word by word",
        "Each word needs a like word opposite. Numbers must be equal. Knows people's nicknames and initials.",
        lambda values, _, type_name: words.word_by_word(values, people=type_name == "person_name"),
    ),
    "knowledge": Method(
        "By what is known of such values",
        "Bill and William are 0.95 alike. John and Joan are 0, and so are North and South, or two house numbers. "
        "A veto acts only on such a contradiction.",
        read=lambda normalised, comparison: knowledge.spellings_of(normalised, comparison.field),
        types=tuple(ASPECTS),
        of_records=_knowledge,
    ),
    "phonetic": Method(
        "Sounds alike (Metaphone)",
        "The share of words that sound like a word opposite. Kathryn matches Catherine.",
        _of_values(words.phonetic),
    ),
    "soundex": Method(
        "Sounds roughly alike (Soundex)",
        "The share of the four positions in which the codes agree. Jackie and Jacquelin agree in 2, which is 0.5.",
        _of_values(phonetic.soundex),
    ),
    "transposed_digits": Method(
        "Digits swapped",
        "Counts swaps of neighbours: 12345678 and 12435678 are 1 apart. Any other difference is no match.",
        distance=_of_values(numeric.transpositions),
        unit="swaps",
        default_distance=1,
        bucket=lambda values: numeric.sorted_characters(values.str.replace_all(" ", "", literal=True)),
    ),
    "time_distance": _along("Close in time of day", "seconds", numeric.seconds_of_day, "time", "datetime"),
    "date_distance": _along("Close in date", "days", numeric.days, "date", "datetime"),
    "datetime_distance": _along("Close in date and time", "seconds", numeric.seconds, "datetime", "date"),
    "numeric_distance": _along("Close in amount", "", numeric.amounts, "number"),
    "geo_distance": Method(
        "Close on the map",
        "How far apart two places are, in metres.",
        distance=_of_values(numeric.metres_apart),
        unit="metres",
        default_distance=50,
        types=("coordinates",),
        line=numeric.metres_north,
    ),
}
_BY_DISTANCE = [name for name, method in METHODS.items() if method.distance]
_BY_SIMILARITY = [name for name, method in METHODS.items() if method.has_similarity]


class Comparison(Settings):
    field: FieldName = Field(title="Field", description="A field, or a part of one such as postcode.outward.")
    method: Annotated[str, OneOf(METHODS)] | None = Field(
        None, title="Method", description="How the two values are compared. Left out, the field's type decides."
    )
    min_similarity: Annotated[Share | None, OnlyFor("method", "", *_BY_SIMILARITY)] = Field(
        None, title="At least this alike", description="Anything less counts as no likeness at all."
    )
    max_distance: Annotated[float | None, Field(ge=0), OnlyFor("method", "", *_BY_DISTANCE)] = Field(
        None, title="At most this far apart", description="In the method's unit. Within it the values count as equal."
    )
    swaps: Annotated[bool, OnlyFor("method", "levenshtein"), Advanced] = Field(
        False, title="A swap is one edit", description="Count two neighbouring letters swapped as one edit, not two."
    )
    ignore_dots: Annotated[bool, OnlyFor("method", "email"), Advanced] = Field(
        False, title="Ignore dots and +tag everywhere", description="As Gmail does, but for every domain."
    )


class RuleComparison(Comparison):
    weight: float = Field(1, gt=0, le=1_000_000, title="Weight", description="How much it counts in a weighted rule.")
    missing: Annotated[str, OneOf(_MISSING_POLICIES)] = Field(
        "mismatch", title="A blank", description="What it means when either record has no value."
    )
