"""What a steward knows and no likeness overrules: the differences that keep a pair from merging unasked."""

import numpy as np

from matching.compare import CONFLICT, PARTIAL, SLIP, UNLIKE, UNSTATED, VARIANT
from matching.core import Flags
from matching.model.learned.features import ROW
from matching.model.learned.layout import SIMILARITY, Bytes, Layout, Singles, decoded

OBJECTIONS = (
    *("given", "middle", "generation", "sex", "date", "national_id", "vat_number", "words", "numbers", "legal_form"),
    *("site", "name", "household"),
)
OPPOSING = OBJECTIONS.index("name")
"""The objections before this one say that two records are different things. The others say that too little is known."""
_RARE = 0.3
"""An agreeing id counts as rare from this worth, which it has while up to some ten records in a thousand share it."""
_MUCH_ALIKE = 0.55
"""The similarity of two values that differ in about one letter of four."""


def objections(vectors: Bytes, features: Singles, layout: Layout) -> Flags:
    """A row for each of OBJECTIONS."""
    grade = layout.best_grades(vectors)
    found = {name: grade[name] == CONFLICT for name in OBJECTIONS}
    agrees = {name: features[ROW[f"{name}_agrees"]] >= _RARE for name in ("national_id", "vat_number", "personal")}
    # At the same number in the same postcode, an unlike street is a garbled one.
    garbled = (grade["street"] == UNLIKE) & (grade["house"] >= VARIANT) & (grade["postcode"] >= VARIANT)
    other_building = (_differs(grade["street"]) & ~garbled) | (grade["house"] == CONFLICT)
    if layout.subject == "person_name":
        for name in ("given", "middle", "date", "sex"):
            found[name] &= ~agrees["national_id"]
        beyond_the_name = (grade["date"] >= SLIP) | agrees["national_id"] | agrees["personal"]
        # The shared word of two unlike names may be the surname, written first: Wang Xiaoming and Wang Xiaohong.
        by_name = (grade["given"] >= SLIP) & ~_differs(grade["surname"])
        neighbours = (grade["flat"] == CONFLICT) & (np.maximum(grade["phone"], grade["email"]) < SLIP)
        found["household"] = ~beyond_the_name & (~by_name | neighbours | (grade["generation"] == UNLIKE))
    elif layout.subject == "company_name":
        found["legal_form"] &= _differs(grade["bank_account"]) | ~agrees["vat_number"]
        found["site"] = other_building & ~_is_mistyped_street(vectors, layout, grade)
        # No list has every word that makes a sister, and a name that ends in its legal form was not cut short.
        adds_a_word = (grade["words"] == PARTIAL) & (grade["legal_form"] != UNSTATED)
        same_number = np.maximum.reduce([grade["vat_number"], grade["national_id"], grade["bank_account"]]) >= SLIP
        found["name"] = (grade["words"] == UNLIKE) | (adds_a_word & ~same_number)
    elif layout.subject == "street":
        found["site"] = other_building | (grade["flat"] == CONFLICT)
    else:
        found["words"] &= grade["numbers"] < VARIANT
        # A further word or number beside a model's number often names a variant of it, as mini or Pro does.
        found["name"] = ((grade["words"] == PARTIAL) & (grade["numbers"] >= PARTIAL)) | (grade["numbers"] == PARTIAL)
    return np.array(list(found.values()))


def _is_mistyped_street(vectors: Bytes, layout: Layout, grade: dict[str, Bytes]) -> Flags:
    """A company is seldom at the same number in two streets that are spelled much alike, and that no postcode parts."""
    streets = layout.by_field(vectors, SIMILARITY)[[slot.type == "street" for slot in layout.slots]]
    alike = decoded(streets).max(axis=0, initial=0) >= _MUCH_ALIKE
    return np.asarray(alike & (grade["postcode"] != CONFLICT) & (grade["house"] >= VARIANT))


def deserves_review(features: Singles) -> Flags:
    """Which pairs share a rare id or a personal e-mail address, and so are offered whatever else they say."""
    shared = np.maximum.reduce([features[ROW[f"{name}_agrees"]] for name in ("national_id", "vat_number", "personal")])
    return np.asarray(shared > 0.61)


def _differs(grades: Bytes) -> Flags:
    return np.asarray((grades == CONFLICT) | (grades == UNLIKE))
