"""Normalise a few values as one field, and grade pairs of them."""

import numpy as np
import polars as pl

from matching.compare import ASPECTS
from matching.io import Formats
from matching.normalise import FieldSettings, NormalisedRecords, Placeholders, normalise_values


def as_field(kind, values, **settings) -> NormalisedRecords:
    field = FieldSettings(name="f", type=kind, **settings)
    return normalise_values(pl.Series(values, dtype=pl.String), field, Placeholders(), Formats())


def parts_of(kind, value, *parts, **settings):
    normalised = as_field(kind, [value], **settings)
    return tuple(normalised.text(f"f.{part}" if part else "f").item() for part in parts)


def grades_of(kind, one, other, among=(), **settings):
    """The pair's grade on each aspect, which must be the same in either order."""
    grader = ASPECTS[kind].grader(as_field(kind, [one, other, *among], **settings), "f")
    grades = grader(np.array([0, 1]), np.array([1, 0]))
    assert [grade[0] for grade in grades] == [grade[1] for grade in grades]
    return {aspect: int(grade[0]) for aspect, grade in zip(ASPECTS[kind].names, grades, strict=True)}
