"""The columns of a join, made ready to compare. The left table's rows come first, then the right's."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from matching.compare import METHODS, SOUNDEX_POSITIONS, Comparer, Comparison
from matching.core import Flags, Floats, InputError, Ints, not_among
from matching.io import Formats, Table
from matching.normalise import FIELD_TYPES, FieldSettings, NormalisedRecords, Vocabulary, fold, infer_format

JOIN_METHODS = {name: method for name, method in METHODS.items() if method.similarity or not method.of_records}


@dataclass(frozen=True)
class Fuzzy:
    """A column to compare, by one of the comparison methods, with a threshold in that method's unit."""

    column: str
    method: str = "levenshtein"
    threshold: float | None = None
    right_column: str | None = None


class FuzzyColumn:
    def __init__(self, fuzzy: Fuzzy, left: Table, right: Table, formats: Formats) -> None:
        if fuzzy.method not in JOIN_METHODS:
            raise InputError(f"The method {not_among(fuzzy.method, list(JOIN_METHODS))}")
        self._scale = SOUNDEX_POSITIONS if fuzzy.method == "soundex" else 1
        field = FieldSettings(name="value", type=next(iter(METHODS[fuzzy.method].types), "text"))
        sides = ((left, fuzzy.column), (right, fuzzy.right_column or fuzzy.column))
        frame = pl.concat(_cleaned(table, name, field.type, fuzzy.method, formats) for table, name in sides)
        self.comparer = Comparer(self._comparison(fuzzy), NormalisedRecords(frame, {field.name: field}))
        self.is_distance = self.comparer.limit is not None
        self.counts = self._scale > 1 or (self.is_distance and bool(self.comparer.method.unit))
        """Whether its measures are whole numbers."""
        self.warnings = list(self._unread(sides, frame["value"], FIELD_TYPES[field.type].title.lower()))

    def compare(self, left: Ints, right: Ints) -> tuple[Floats, Flags]:
        """The measure, in the method's unit, and whether it meets the threshold."""
        codes, limit = self.comparer.column.codes, self.comparer.limit
        measured = self.comparer.measure(codes[left], codes[right])
        if limit is not None:
            return measured, measured <= limit
        return np.round(measured * self._scale, 4), self.comparer.meets(measured)

    def _unread(self, sides: Iterable[tuple[Table, str]], cleaned: pl.Series, kind: str) -> Iterator[str]:
        line, start = self.comparer.method.line, 0
        if line is None:
            return
        for table, name in sides:
            text = cleaned.slice(start, table.values.height)
            start += len(text)
            if len(rows := (text.is_not_null() & line(text).is_null()).arg_true()):
                value = table.column(name, "the fuzzy comparison")[rows[0]]
                yield (
                    f"{table.title}, {table.place(rows[0])}: {value[:80]!r} in the column {name!r} cannot be read as "
                    f"a {kind}. Such values match nothing; the column has {len(rows):,}."
                )

    def _comparison(self, fuzzy: Fuzzy) -> Comparison:
        method, threshold = METHODS[fuzzy.method], fuzzy.threshold
        if not (method.distance or method.similarity) or (threshold is None and method.types == ("phone",)):
            return Comparison(field="value", method=fuzzy.method)
        if threshold is None:
            raise InputError(f"The method {fuzzy.method} needs a threshold: {threshold_unit(fuzzy.method)}.")
        # No count of edits lies between 0 and 1, so such a threshold is a similarity.
        if method.distance and 0 <= threshold < np.inf and not (method.similarity and 0 < threshold < 1):
            return Comparison(field="value", method=fuzzy.method, max_distance=threshold)
        if not (method.similarity and 0 <= threshold <= self._scale):
            raise InputError(f"The threshold of {fuzzy.method} is {threshold_unit(fuzzy.method)}, not {threshold:g}.")
        return Comparison(field="value", method=fuzzy.method, min_similarity=threshold / self._scale)


def threshold_unit(name: str) -> str:
    method = METHODS[name]
    if name == "soundex":
        return f"the fewest equal positions, from 0 to {SOUNDEX_POSITIONS}"
    if method.distance:
        return f"the greatest distance{f' in {method.unit}' if method.unit else ''}, from 0 up"
    return "the least similarity, from 0 to 1" if method.similarity else "not needed"


def _cleaned(table: Table, name: str, type_name: str, method: str, formats: Formats) -> pl.DataFrame:
    """Text loses only its case and outer spaces, so that distances are those of what the user sees."""
    values = table.column(name, "the fuzzy comparison")
    text = values.str.normalize("NFKC").str.strip_chars().str.to_lowercase()
    kind = FIELD_TYPES[type_name]
    if kind.format and getattr(formats, kind.format) is None:
        inferred = infer_format(kind.format, [values], lambda row: f"{table.title}, {table.place(row)}")
        formats = formats.model_copy(update={kind.format: inferred})
    if type_name != "text":
        parts = kind.clean(values, Vocabulary(), formats)
    else:
        parts = {"": fold(values) if method in ("normalised_exact", "phonetic", "soundex", "word_by_word") else text}
    columns = {f"value.{part}".rstrip("."): series for part, series in parts.items()} | {"value.original": text}
    return pl.DataFrame(columns).select(pl.all().replace("", None))


def exact_keys(exact: list[tuple[str, str]], left: Table, right: Table) -> list[pl.Series]:
    return [
        pl.concat(t.column(n, "the exact comparison").rename("") for t, n in zip((left, right), names, strict=True))
        .str.normalize("NFKC")
        .str.strip_chars()
        .replace("", None)
        for names in exact
    ]
