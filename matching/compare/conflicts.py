"""The conflicts that a veto can act on: those that two values show by themselves.

A cluster is rebuilt from its own records alone. The grades of words and of identifiers also rest on the rest of the
file (how common a word is, whether check digits hold), so of names a veto reads only what the word lists settle.
"""

from collections.abc import Callable

import numpy as np
import polars as pl

from matching.compare.aspects import ASPECTS
from matching.compare.grades import CONFLICT, PARTIAL
from matching.compare.names import Names
from matching.compare.similarity import Similarity
from matching.core import Flags, Floats, Ints, expand_counts
from matching.normalise import Column, NormalisedRecords, replace_words

Conflict = Callable[[Ints, Ints], Flags]
"""From pairs of rows that both have the field, to whether they conflict."""
Finder = Callable[[NormalisedRecords, str], Conflict]
_MOST_WORDS, _MOST_CHARACTERS = 10, 250
_MARK = "#"


def _graded(*names: str) -> Finder:
    """A conflict on any of some aspects, whose grades depend on nothing but the pair."""

    def finder(normalised: NormalisedRecords, field: str) -> Conflict:
        aspects = ASPECTS[normalised.fields[field].type]
        grader, places = aspects.grader(normalised, field), [aspects.names.index(name) for name in names]
        return lambda left, right: np.asarray((np.array(grader(left, right))[places] == CONFLICT).any(axis=0))

    return finder


def _given_names(normalised: NormalisedRecords, field: str) -> Conflict:
    """Two different listed given names, neither of which could be another word of the name opposite."""
    full, given = normalised.column(field), normalised.column(f"{field}.given")
    split = full.values.str.split(" ").list.head(_MOST_WORDS)
    words, sizes = Column.of(pl.concat([given.values, split.explode()])), split.list.len().cast(pl.Int64).to_numpy()
    starts = len(given.values) + np.cumsum(sizes) - sizes
    unused = np.zeros((2, len(words.values)), np.int64)
    names = Names(words.values, normalised.fields[field].vocabulary, list(unused), list(unused))
    # The given names come first among the words, so they keep their codes.
    is_listed = np.append(names.is_given[: len(given.values)], False)[given.codes]

    def has_word_for(rows: Ints, others: Ints) -> Flags:
        pair, offset = expand_counts(sizes[full.codes[rows]])
        word = words.codes[starts[full.codes[rows]][pair] + offset]
        return np.bincount(pair[names.given(word, given.codes[others][pair]) >= PARTIAL], minlength=len(rows)) > 0

    def conflict(left: Ints, right: Ints) -> Flags:
        found = is_listed[left] & is_listed[right]
        found[found] = names.given(given.codes[left[found]], given.codes[right[found]]) == CONFLICT
        for one, other in ((left, right), (right, left)):
            found[found] = ~has_word_for(one[found], other[found])
        return np.asarray(found)

    return conflict


def _deciding_words(normalised: NormalisedRecords, field: str) -> Conflict:
    """Each name has a deciding word, number or last letter that the other lacks, or they differ only in those."""
    name, vocabulary = normalised.column(field), normalised.fields[field].vocabulary
    deciding = {word: _MARK + form.replace(" ", "") for word, form in vocabulary.spellings("deciding_words").items()}
    linking = dict.fromkeys(vocabulary.spellings("linking_words"), "")
    text = name.values.str.head(_MOST_CHARACTERS).str.replace(r"(\S\S) (\p{Latin})$", f"$1 {_MARK}$2")
    text = text.str.replace(f"{_MARK}i$", "1").str.replace(f"{_MARK}v$", "5").str.replace(f"{_MARK}x$", "10")
    text = replace_words(text, linking | vocabulary.spellings("number_words") | deciding)
    text = text.str.replace_all(r"(\d)(?:st|nd|rd|th)\b", "$1").str.replace_all(r"\b0*(\d+)\b", f"{_MARK}$1")
    marks, stem = text.str.extract_all(rf"{_MARK}\S+"), Column.of(text.str.replace_all(rf"{_MARK}\S+| ", "")).codes
    unspaced = Column.of(text.str.replace_all(f"[ {_MARK}]", "")).codes
    # The place in the name of a branch makes no other company.
    is_plain = ~normalised.column(f"{field}.branch").present

    def conflict(left: Ints, right: Ints) -> Flags:
        one, other = name.codes[left], name.codes[right]
        found = is_plain[left] & is_plain[right] & (unspaced[one] != unspaced[other])
        one, other = one[found], other[found]
        ours, theirs = marks.gather(one), marks.gather(other)
        lacks = [(a.list.set_difference(b).list.len() > 0).to_numpy() for a, b in ((ours, theirs), (theirs, ours))]
        found[found] = lacks[0] & lacks[1] | (lacks[0] | lacks[1]) & (stem[one] == stem[other])
        return np.asarray(found)

    return conflict


CONFLICTS: dict[str, tuple[Finder, ...]] = {
    "text": (_graded("numbers"),),
    "person_name": (_given_names, _graded("generation", "sex")),
    "sex": (_graded("sex"),),
    "date": (_graded("date"),),
    "company_name": (_deciding_words,),
    "street": (_graded("house", "flat", "postcode"),),
    "postcode": (_graded("postcode"),),
    "coordinates": (_graded("place"),),
}


def compatibility(normalised: NormalisedRecords, field: str, rows: Ints) -> Similarity:
    """For pairs of positions in `rows`, 0 where they conflict and otherwise 1."""
    conflicts = [finder(normalised, field) for finder in CONFLICTS[normalised.fields[field].type]]

    def similarity(left: Ints, right: Ints) -> Floats:
        return np.where(np.any([conflict(rows[left], rows[right]) for conflict in conflicts], axis=0), 0.0, 1.0)

    return similarity
