"""Grade what two records say of a person."""

from matching.compare.grades import Grader, equal_or_conflict
from matching.normalise import NormalisedRecords


def person_name(normalised: NormalisedRecords, field: str) -> Grader:
    columns = [normalised.column(field + part) for part in (".given", ".middle", ".surname", ".generation", ".sex")]
    return lambda left, right: [equal_or_conflict(column, left, right) for column in columns]


def sex(normalised: NormalisedRecords, field: str) -> Grader:
    columns = [normalised.column(field + part) for part in ("",)]
    return lambda left, right: [equal_or_conflict(column, left, right) for column in columns]


def date(normalised: NormalisedRecords, field: str) -> Grader:
    columns = [normalised.column(field + part) for part in ("",)]
    return lambda left, right: [equal_or_conflict(column, left, right) for column in columns]
