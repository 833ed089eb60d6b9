"""Scores are whole numbers from 0 to 10,000, so that no comparison with a threshold depends on floating point."""

import numpy as np
import polars as pl

from matching.core import Floats, Ints

FULL = 10_000


def points(score: float) -> int:
    return round(score * FULL)


def to_points(scores: Floats) -> Ints:
    return np.rint(scores * FULL).astype(np.int64)


def as_fraction(score: pl.Expr) -> pl.Expr:
    return (score / FULL).round(4)
