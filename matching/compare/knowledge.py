"""The method `knowledge`, by which a written rule reads the grades of a field's type as one similarity."""

import numpy as np

from matching.compare.aspects import ASPECTS
from matching.compare.grades import CONFLICT, EQUAL, PARTIAL, SLIP, UNSTATED, VARIANT
from matching.compare.similarity import Similarity
from matching.core import Floats, Ints
from matching.normalise import Column, NormalisedRecords, is_dummy

_SIMILARITY = {EQUAL: 1, VARIANT: 0.95, PARTIAL: 0.9, SLIP: 0.85}
"""Any other grade gives 0."""
_ANOTHER_LEGAL_FORM = 0.5
"""Firms change their form, so another one does not by itself make another firm."""
_STATED_BY_ONE = dict.fromkeys(("given", "surname", "street", "house"), 0.5) | dict.fromkeys(
    ("middle", "generation", "flat"), _SIMILARITY[PARTIAL]
)
"""The most that a pair gets if only one of the two states an aspect: Smith is not enough for John Smith."""


def spellings_of(normalised: NormalisedRecords, field: str) -> Column:
    """A column in which records are equal only if all parts of the field are. A dummy account has no value."""
    column, settings = normalised.column(field), normalised.fields[field]
    values = column.values
    if settings.type == "company_name":
        values = values.set(is_dummy(values, settings.vocabulary), None)
    return Column.of(column.spread(values) + "\x1f" + normalised.text(f"{field}.original"))


def example_rows(column: Column) -> Ints:
    """For each of a column's values, a record that has it."""
    rows = np.zeros(len(column.values), np.int64)
    rows[column.codes[column.present]] = np.flatnonzero(column.present)
    return rows


def graded_similarity(normalised: NormalisedRecords, field: str, rows: Ints) -> Similarity:
    """The similarity of the lowest of the grades, for pairs of positions in `rows`."""
    aspects, codes = ASPECTS[normalised.fields[field].type], normalised.column(field).codes[rows]
    grader, by_grade = aspects.grader(normalised, field), np.array([_SIMILARITY.get(at, 0) for at in range(EQUAL + 1)])
    own_grades = grader(rows, rows)

    def similarity(left: Ints, right: Ints) -> Floats:
        lowest, is_graded = np.ones(len(left)), codes[left] == codes[right]
        for name, grades, own in zip(aspects.names, grader(rows[left], rows[right]), own_grades, strict=True):
            found = np.where(grades == UNSTATED, 1, by_grade[grades])
            if name == "legal_form":
                found[grades == CONFLICT] = _ANOTHER_LEGAL_FORM
            found[(grades == UNSTATED) & (own[left] != own[right])] = _STATED_BY_ONE.get(name, 1)
            lowest, is_graded = np.minimum(lowest, found), is_graded | (grades != UNSTATED)
        return np.asarray(lowest * is_graded)

    return similarity
