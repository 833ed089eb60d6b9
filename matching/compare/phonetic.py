"""Codes for how words sound in English. Words in other scripts, and numbers, stand for themselves."""

import jellyfish
import numpy as np
import polars as pl

from matching.compare.similarity import MAX_FUZZY_CHARACTERS, Similarity
from matching.core import Floats, Ints

SOUNDEX_POSITIONS = 4


def metaphones(values: pl.Series) -> pl.Series:
    """The Metaphone code of each word, in order."""
    words = values.str.head(MAX_FUZZY_CHARACTERS).str.split(" ")
    distinct = words.explode().drop_nulls().unique()
    codes = {word: jellyfish.metaphone(word) or word for word in distinct.filter(distinct.str.contains("^[a-z]+$"))}
    return (words.list.eval(pl.element().replace(codes)) if codes else words).list.join(" ")


def soundexes(values: pl.Series) -> pl.Series:
    """The Soundex code of a value's Latin letters, or empty text where it has none."""
    letters = values.str.to_lowercase().str.replace_all("[^a-z]+", "").str.head(MAX_FUZZY_CHARACTERS)
    return pl.Series([jellyfish.soundex(text or "") for text in letters], dtype=pl.String)


def soundex(values: pl.Series) -> Similarity:
    codes = soundexes(values).to_numpy().astype(f"U{SOUNDEX_POSITIONS}").view(np.uint32).reshape(-1, SOUNDEX_POSITIONS)

    def measure(left: Ints, right: Ints) -> Floats:
        return np.asarray(((codes[left] == codes[right]) & (codes[left] != 0)).mean(axis=1))

    return measure
