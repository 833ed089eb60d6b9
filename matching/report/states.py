"""Whether each value of a column is blank, invalid or valid."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from matching.io import find_column
from matching.normalise import CHECKS, FieldSettings, find_placeholders, rewritten, validity
from matching.rules import RuleSet

BLANK, INVALID, VALID = 0, 1, 2
_LISTS = ("phone", "email")
"""The types whose every column holds a whole value. Of any other, several columns each hold a part."""


class ColumnJudge:
    """Judges a column's values by the first field that reads it."""

    def __init__(self, rules: RuleSet, column: str, columns: list[str]) -> None:
        self._placeholders = rules.placeholders
        readers = (one for one in rules.fields if column in (find_column(columns, name) for name in one.read_from))
        self.field: FieldSettings | None = next(readers, None)

    @property
    def is_checked(self) -> bool:
        field = self.field
        return field is not None and field.type in CHECKS and (len(field.read_from) == 1 or field.type in _LISTS)

    def states(self, values: pl.Series, is_placeholder: pl.Series | None = None) -> NDArray[np.uint8]:
        """A placeholder counts as a blank. `is_placeholder` saves finding those again."""
        field = self.field
        text = rewritten(values, field, self._placeholders) if field else values
        if is_placeholder is None:
            # A column that no field reads may hold amounts, so its zeros are values.
            kind, own = (field.type, [field.placeholders]) if field else ("number", [])
            is_placeholder = find_placeholders(text, kind, self._placeholders, *own)
        is_filled = (text.str.strip_chars_start() != "") & ~is_placeholder
        states: NDArray[np.uint8] = is_filled.to_numpy() * np.uint8(VALID)
        if field and self.is_checked and len(rows := is_filled.arg_true()):
            is_valid = validity(text.filter(is_filled), field.type, field.vocabulary)
            states[rows.filter(~is_valid).to_numpy()] = INVALID
        return states
