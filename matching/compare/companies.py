"""Grade the names of companies and of other things."""

from matching.compare.grades import Grader, equal_or_conflict
from matching.normalise import NormalisedRecords


def company_name(normalised: NormalisedRecords, field: str) -> Grader:
    columns = [normalised.column(field + part) for part in ("", ".legal_form")]
    return lambda left, right: [equal_or_conflict(column, left, right) for column in columns]


def text(normalised: NormalisedRecords, field: str) -> Grader:
    columns = [normalised.column(field + part) for part in ("", ".numerals")]
    return lambda left, right: [equal_or_conflict(column, left, right) for column in columns]
