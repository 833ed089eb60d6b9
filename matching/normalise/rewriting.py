"""What a field's own settings do to a column before its type cleans it: the clean-up, the lookup and the filter."""

from functools import partial

import polars as pl

from matching.core import InputError
from matching.normalise.patterns import listed, plain, replaced
from matching.normalise.placeholders import find_placeholders
from matching.normalise.settings import FieldSettings, Placeholders
from matching.normalise.text import where

_LONGEST_CLEANED_UP = 10_000
"""Each search takes linear time, but a value can need a search for each of its characters."""
_MOST_GROWTH = 1_000


def rewritten(values: pl.Series, settings: FieldSettings, placeholders: Placeholders) -> pl.Series:
    """One column of a field after its clean-up and its lookup."""
    return looked_up(cleaned_up(values, settings, placeholders), settings)


def cleaned_up(values: pl.Series, settings: FieldSettings, placeholders: Placeholders) -> pl.Series:
    """Apply the clean-up. It spares blanks and placeholders, which it could turn into values that match each other."""
    if not settings.clean_up:
        return values

    def change(some: pl.Series) -> pl.Series:
        text = some.str.strip_chars()
        for number, step in enumerate(settings.clean_up, 1):
            text = where(text, text != "", partial(replaced, pattern=step.pattern, replacement=step.replace_with))
            if (text.str.len_chars() > some.str.len_chars() + _MOST_GROWTH).any():
                raise InputError(
                    f"Clean-up {number} of the field {settings.name!r} makes a value over {_MOST_GROWTH:,} characters "
                    "longer. Check what its pattern finds."
                )
        return text

    fillers = find_placeholders(values, settings.type, placeholders, settings.placeholders)
    return where(values, ~fillers & (values.str.len_chars() <= _LONGEST_CLEANED_UP), change)


def looked_up(values: pl.Series, settings: FieldSettings) -> pl.Series:
    if not settings.lookup:
        return values
    meant = dict(zip(plain(pl.Series(list(settings.lookup))), settings.lookup.values(), strict=True))
    return plain(values).replace_strict(meant, default=values, return_dtype=pl.String)


def filtered_out(values: pl.Series, settings: FieldSettings) -> pl.Series:
    """Which of a field's rewritten values keep their record out of matching.

    A blank passes `keep_only`, as a source that lacks the column would otherwise be kept out whole.
    """
    found = listed(values, settings.keep_out)
    if settings.keep_only:
        found |= ~listed(values, settings.keep_only) & (plain(values) != "")
    return found
