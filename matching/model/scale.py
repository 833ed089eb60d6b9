"""The scale of scores: whole points from 0 to 10,000, so that no test of a threshold depends on floating point."""

import numpy as np
import polars as pl

from matching.core import Floats, Ints

FULL = 10_000


def points(score: float) -> int:
    """A score from 0 to 1 in points."""
    return round(score * FULL)


def to_points(scores: Floats) -> Ints:
    """An array of scores from 0 to 1 in points."""
    return np.rint(scores * FULL).astype(np.int64)


def as_fraction(score: pl.Expr) -> pl.Expr:
    return (score / FULL).round(4)
