"""Compare values by pairing each word with the most alike word on the other side."""

from collections.abc import Callable
from functools import cache

import numpy as np
import polars as pl
from rapidfuzz.distance import OSA

from matching.compare.edits import edit_bounds
from matching.compare.grades import EQUAL, Grades
from matching.compare.phonetic import metaphones
from matching.compare.similarity import Similarity, rapidfuzz_measure
from matching.core import Floats, Ints, batch_slices, expand_counts, in_sorted, pair_codes, pair_rows
from matching.normalise import Column

MAX_WORDS = 30
_WORD_PAIRS_IN_A_BATCH = 1_000_000
_LEAST_ALIKE = 0.6
_NICKNAME, _SAME_SOUND, _INITIAL = 0.95, 0.9, 0.7
# A word left over on both sides (North, South) says more than a word that one side lacks.
_CONTRADICTED = 0.8


def word_by_word(values: pl.Series, *, people: bool) -> Similarity:
    """Align the words of two values and average their similarity. With `people`, nicknames and initials count."""
    aligned = _align(values, lambda words: _names_alike(words) if people else _words_alike(words), _CONTRADICTED)
    unspaced = Column.of(values.str.replace_all(r"(\D) ", "$1")).codes
    return lambda left, right: np.where(unspaced[left] == unspaced[right], 1, aligned(left, right))


def phonetic(values: pl.Series) -> Similarity:
    """The share of words that have a word of the same Metaphone code on the other side."""
    return _align(metaphones(values), lambda words: lambda left, right: (left == right).astype(np.float64), 1)


def edit_counts(values: pl.Series, most: int) -> Similarity:
    """How many slips lie between two values, a swap of neighbours being one. Above `most` it is only a lower bound."""
    _, fewest = edit_bounds(values)
    distance = rapidfuzz_measure(values, OSA.distance)

    def measure(left: Ints, right: Ints) -> Floats:
        edits = fewest(left, right)
        near = np.flatnonzero(edits <= most)
        edits[near] = distance(left[near], right[near])
        return edits

    return measure


def on_distinct_pairs(grade: Callable[[Ints, Ints], Grades], left: Ints, right: Ints) -> Grades:
    """Grade each pair of different values once, whichever way round it comes. The same value is EQUAL."""
    grades, at = np.full(len(left), EQUAL, np.uint8), np.flatnonzero(left != right)
    if len(at):
        one, other = left[at], right[at]
        pairs, position = np.unique(pair_codes(np.minimum(one, other), np.maximum(one, other)), return_inverse=True)
        grades[at] = grade(*pair_rows(pairs))[position]
    return grades


def _align(values: pl.Series, alike: Callable[[pl.Series], Similarity], contradicted: float) -> Similarity:
    """The mean similarity of each word to the best word opposite, over the words of both values.

    It is multiplied by `contradicted` where both values have a word that is like none opposite.
    """
    split = values.str.split(" ").list.head(MAX_WORDS)
    words = Column.of(split.explode())
    sizes = split.list.len().cast(pl.Int32).to_numpy()
    starts = np.cumsum(sizes) - sizes
    word_similarity = alike(words.values)

    def measure_batch(left: Ints, right: Ints) -> Floats:
        pair, cell = expand_counts(sizes[left] * sizes[right])
        positions = np.divmod(cell, sizes[right][pair])
        similarity = word_similarity(
            *(words.codes[starts[side][pair] + at] for side, at in zip((left, right), positions, strict=True))
        )
        total, left_over = np.zeros(len(left)), np.ones(len(left), dtype=bool)
        for side, at in zip((left, right), positions, strict=True):
            first = np.cumsum(sizes[side]) - sizes[side]
            best = np.zeros(sizes[side].sum())
            np.maximum.at(best, first[pair] + at, similarity)
            total += np.add.reduceat(best, first)
            left_over &= np.minimum.reduceat(best, first) == 0
        return np.asarray(total / (sizes[left] + sizes[right]) * np.where(left_over, contradicted, 1))

    def measure(left: Ints, right: Ints) -> Floats:
        cuts = batch_slices(sizes[left] * sizes[right], _WORD_PAIRS_IN_A_BATCH)
        return np.concatenate([np.zeros(0), *(measure_batch(left[cut], right[cut]) for cut in cuts)])

    return measure


def _words_alike(words: pl.Series) -> Similarity:
    spelling = rapidfuzz_measure(words, OSA.normalized_similarity)
    numeral = words.str.contains(r"^(?:\d+(?:st|nd|rd|th)?|[ivx]+)$").to_numpy()

    def measure(left: Ints, right: Ints) -> Floats:
        similarity = (left == right).astype(np.float64)
        fuzzy = np.flatnonzero((left != right) & ~numeral[left] & ~numeral[right])
        similarity[fuzzy] = spelling(left[fuzzy], right[fuzzy])
        return np.where(similarity >= _LEAST_ALIKE, similarity, 0)

    return measure


def _names_alike(words: pl.Series) -> Similarity:
    spelled = _words_alike(words)
    # The ending is part of the sound, to keep Daniel from Daniela, and so is the first vowel's row, for Tim and Tom.
    vowel = words.str.extract("([aeiouy])").replace({"y": "i"}).fill_null("")
    sound = Column.of(metaphones(words) + vowel + words.str.contains("[aiouy]$").cast(pl.String)).codes
    initial, is_initial = Column.of(words.str.head(1)).codes, (words.str.len_chars() == 1).to_numpy()
    numbered = words.to_frame("word").with_row_index()
    known = nicknames().join(numbered, left_on="name", right_on="word").join(numbered, left_on="nick", right_on="word")
    one, other = (known[side].cast(pl.Int64).to_numpy() for side in ("index", "index_right"))
    related = np.sort(np.concatenate([pair_codes(one, other), pair_codes(other, one)]))

    def measure(left: Ints, right: Ints) -> Floats:
        return np.asarray(
            np.maximum.reduce(
                [
                    spelled(left, right),
                    _NICKNAME * in_sorted(pair_codes(left, right), related),
                    _SAME_SOUND * (sound[left] == sound[right]),
                    _INITIAL * ((initial[left] == initial[right]) & (is_initial[left] | is_initial[right])),
                ]
            )
        )

    return measure


@cache
def nicknames() -> pl.DataFrame:
    from nicknames import NickNamer

    pairs = [(name, nick) for name, nicks in NickNamer().nickname_lookup.items() for nick in nicks]
    return pl.DataFrame(pairs, schema=["name", "nick"], orient="row")
