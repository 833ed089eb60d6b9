"""Grade addresses and places."""

from matching.compare.grades import Grader, equal_or_conflict
from matching.normalise import NormalisedRecords


def street(normalised: NormalisedRecords, field: str) -> Grader:
    columns = [normalised.column(field + part) for part in ("", ".number", ".flat", ".postcode")]
    return lambda left, right: [equal_or_conflict(column, left, right) for column in columns]


def postcode(normalised: NormalisedRecords, field: str) -> Grader:
    columns = [normalised.column(field + part) for part in ("",)]
    return lambda left, right: [equal_or_conflict(column, left, right) for column in columns]


def coordinates(normalised: NormalisedRecords, field: str) -> Grader:
    columns = [normalised.column(field + part) for part in ("",)]
    return lambda left, right: [equal_or_conflict(column, left, right) for column in columns]
