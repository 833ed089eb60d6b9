"""Normalise a latitude and a longitude."""

import polars as pl

from matching.normalise.text import Parts
from matching.normalise.vocabulary import Vocabulary


def coordinates(values: pl.Series, vocabulary: Vocabulary) -> Parts:
    return {"": values.str.extract_all(r"-?\d+(?:\.\d+)?").list.join(" ")}
