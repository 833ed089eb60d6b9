"""Grade phone numbers and e-mail addresses."""

from matching.compare.grades import Grader, equal_or_conflict
from matching.normalise import NormalisedRecords


def phone(normalised: NormalisedRecords, field: str) -> Grader:
    columns = [normalised.column(field + part) for part in ("",)]
    return lambda left, right: [equal_or_conflict(column, left, right) for column in columns]


def email(normalised: NormalisedRecords, field: str) -> Grader:
    columns = [normalised.column(field + part) for part in ("",)]
    return lambda left, right: [equal_or_conflict(column, left, right) for column in columns]
