"""What an owner demands of a column's values, and which values break it."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import Annotated, Self

import polars as pl
from pydantic import Field, field_validator, model_validator

from matching.core import Settings
from matching.io import Formats, number_readings
from matching.normalise.dates import read_moments
from matching.normalise.patterns import check_pattern, plain
from matching.normalise.placeholders import find_placeholders
from matching.normalise.rewriting import rewritten
from matching.normalise.settings import FieldSettings, Placeholders
from matching.normalise.type_checks import CHECKS, validity

_Short = Annotated[str, Field(max_length=200)]


class Constraint(Settings):
    required: bool = Field(False, description="It is neither blank nor a placeholder.")
    valid: bool = Field(False, description="It is valid for the column's type.")
    pattern: str = Field("", description="A regular expression that the whole value fits.")
    allowed: list[_Short] = Field([], max_length=1_000, description="It is one of these, in any case.")
    minimum: _Short = Field("", description="A number, or a date as 2024-12-31.")
    maximum: _Short = Field("", description="A number, or a date as 2024-12-31.")

    @field_validator("pattern")
    @classmethod
    def _can_be_run(cls, pattern: str) -> str:
        check_pattern(pattern)
        check_pattern(_whole(pattern))
        return pattern

    @model_validator(mode="after")
    def _is_a_range(self) -> Self:
        if self.minimum or self.maximum:
            least, most = _bounds(self)
            if least is not None and most is not None and least > most:
                raise ValueError("The range starts after its end.")
        return self

    @property
    def demands_anything(self) -> bool:
        return any(getattr(self, name) for name in Constraint.model_fields)


@dataclass(frozen=True)
class ColumnReading:
    """How the rules read one column."""

    type: str = "text"
    settings: FieldSettings | None = None
    """Of the field that reads it, whose clean-up, lookup and words make more values valid."""
    placeholders: Placeholders = field(default_factory=Placeholders)
    formats: Collection[Formats] = (Formats(),)
    """Those of the sources. A value is in a range if any source would read it so."""


def broken_rules(values: pl.Series, constraint: Constraint, reading: ColumnReading) -> pl.DataFrame:
    """A column for each rule that is set, which says whether each value breaks it. A blank breaks only `required`.

    The rules are `required`, `valid`, `pattern`, `allowed` and `range`.
    """
    text, own, broken = values.str.strip_chars(), reading.settings, dict[str, pl.Series]()
    is_given, is_listed = text != "", plain(text).is_in(plain(pl.Series(constraint.allowed, dtype=pl.String)).implode())
    is_valid = pl.repeat(False, len(text), eager=True)
    if reading.type in CHECKS and (constraint.valid or constraint.required):
        read = rewritten(text, own, reading.placeholders) if own else text
        is_valid = validity(read, reading.type, own.vocabulary if own else None, exact=True).fill_null(False)
    if constraint.required:
        # As a number, so that 0 is a value. NA is one too, where it is a country.
        fillers = find_placeholders(text, "number", reading.placeholders, *([own.placeholders] if own else []))
        broken["required"] = ~is_given | (fillers & ~is_valid & ~is_listed)
    if constraint.valid and reading.type in CHECKS:
        broken["valid"] = is_given & ~is_valid & ~is_listed
    if constraint.pattern:
        broken["pattern"] = is_given & ~text.str.contains(_whole(constraint.pattern))
    if constraint.allowed:
        broken["allowed"] = is_given & ~is_listed
    if constraint.minimum or constraint.maximum:
        broken["range"] = is_given & ~_in_range(text, constraint, reading.formats)
    return pl.DataFrame(broken)


def _whole(pattern: str) -> str:
    return rf"\A(?:{pattern})\z"


def _are_dates(constraint: Constraint) -> bool:
    given = pl.Series([bound for bound in (constraint.minimum, constraint.maximum) if bound])
    return given.str.contains(r"^\d{4}-\d\d-\d\d$").all()


def _bounds(constraint: Constraint) -> tuple[float | None, float | None]:
    """The ends of the range as numbers, with dates in days."""
    text = pl.Series([constraint.minimum, constraint.maximum])
    read = text.str.to_date("%Y-%m-%d", strict=False) if _are_dates(constraint) else text
    least, most = bounds = read.cast(pl.Float64, strict=False)
    if not bounds.filter(text != "").is_finite().fill_null(False).all():
        raise ValueError("Write both ends of a range as numbers, such as 0.5, or both as dates, such as 2024-12-31.")
    return least, most


def _in_range(text: pl.Series, constraint: Constraint, formats: Collection[Formats]) -> pl.Series:
    least, most = _bounds(constraint)
    low, high = float("-inf") if least is None else least, float("inf") if most is None else most
    readings = _days(text, formats) if _are_dates(constraint) else _numbers(text, formats)
    fits = (pl.lit(one).cast(pl.Float64).is_between(low, high).fill_null(False) for one in readings)
    return pl.select(pl.any_horizontal(fits)).to_series()


def _days(text: pl.Series, formats: Collection[Formats]) -> Iterator[pl.Series]:
    for order in {one.date_order for one in formats if one.date_order} or ("dmy", "mdy"):
        yield read_moments(text, order).dt.date().cast(pl.Int32)


def _numbers(text: pl.Series, formats: Collection[Formats]) -> Iterator[pl.Series]:
    readings = number_readings(text)
    for mark in {one.decimal_mark for one in formats if one.decimal_mark} or ("point",):
        yield readings[mark].fill_null(readings["comma" if mark == "point" else "point"])
