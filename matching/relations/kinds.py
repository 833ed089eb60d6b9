"""What shows each kind of relation. Each needs a tie, and a sign that the two records are not one entity."""

from collections.abc import Mapping

import numpy as np

from matching.compare import CONFLICT, PARTIAL, SLIP, UNLIKE, UNSTATED, VARIANT, Grades
from matching.core import Flags

RELATION_KINDS = HOUSEHOLD, BRANCH, PARENT_OR_SISTER, SHARED_ACCOUNT = (
    "household",
    "branch",
    "parent_or_sister",
    "shared_account",
)
"""Where the evidence fits several, the first is suggested."""


def of_people(grade: Mapping[str, Grades], tie: Mapping[str, Flags]) -> dict[str, Flags]:
    other_date, other_id = grade["date"] == CONFLICT, grade["national_id"] == CONFLICT
    other_sex, other_name = grade["sex"] == CONFLICT, _differs(grade["given"])
    # One of these alone is as often a slip or an unlisted nickname.
    hints = np.sum([other_name, other_sex, other_date, other_id, grade["generation"] == UNLIKE], axis=0)
    by_title = other_sex & (grade["date"] < SLIP)
    are_two = (grade["given"] == CONFLICT) | (grade["generation"] == CONFLICT) | by_title | (hints > 1)
    are_two &= grade["national_id"] < PARTIAL
    one_surname, in_touch = grade["surname"] >= PARTIAL, tie["phone"] | tie["email"] | tie["bank_account"]
    no_address = (grade["street"] == UNSTATED) & (grade["postcode"] != CONFLICT)
    at_home = tie["address"] | in_touch & (grade["street"] >= SLIP)
    at_home &= (grade["postcode"] != CONFLICT) & (grade["house"] != CONFLICT) & (grade["flat"] != CONFLICT)
    together = at_home & (one_surname | in_touch) | no_address & one_surname & in_touch
    return {HOUSEHOLD: are_two & together, SHARED_ACCOUNT: are_two & tie["bank_account"]}


def of_companies(grade: Mapping[str, Grades], tie: Mapping[str, Flags], start_alike: Flags) -> dict[str, Flags]:
    """`start_alike` marks the names with the same first word: Hale Foods is no sister of Tilney Foods next door."""
    words, one_number = grade["words"], tie["vat_number"] | tie["national_id"]
    other_number = (grade["vat_number"] == CONFLICT) | (grade["national_id"] == CONFLICT)
    # At the same number in the same postcode, an unlike street is a garbled one.
    other_street = _differs(grade["street"]) & ((grade["house"] < VARIANT) | (grade["postcode"] == CONFLICT))
    no_street = grade["street"] == UNSTATED
    elsewhere = other_street | (grade["house"] == CONFLICT) | no_street & (grade["postcode"] == CONFLICT)
    same_name = (words >= SLIP) & (grade["legal_form"] != CONFLICT)
    one_firm = one_number & (same_name | (words == CONFLICT) & start_alike) | tie["bank_account"] & same_name
    other_form = (grade["legal_form"] == CONFLICT) & _differs(grade["bank_account"])
    sisters = (words == CONFLICT) & start_alike | (words >= SLIP) & (other_number | other_form)
    one_office = tie["address"] & (grade["postcode"] != CONFLICT) | tie["phone"] | tie["email"]
    tax_group = tie["vat_number"] & (grade["national_id"] == CONFLICT)
    return {
        BRANCH: one_firm & elsewhere & ~other_number,
        PARENT_OR_SISTER: sisters & (one_office | tie["bank_account"]) & ~one_number | tax_group,
        # With one number, or in one office, another name is as likely the firm's new one.
        SHARED_ACCOUNT: tie["bank_account"] & (other_number | _differs(words) & ~one_number & ~one_office),
    }


def _differs(grades: Grades) -> Flags:
    return np.asarray((grades == CONFLICT) | (grades == UNLIKE))
