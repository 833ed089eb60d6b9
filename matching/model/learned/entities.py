"""Read comparison vectors for a wider kind of entity than a person, or a company at one site."""

import numpy as np

from matching.compare import CONFLICT, EQUAL, PARTIAL, SLIP, UNSTATED, VARIANT
from matching.core import Flags
from matching.model.learned.features import HOUSEHOLD_TYPES
from matching.model.learned.layout import (
    BLANK,
    CONTAINED,
    GREATER_LEFTOVER,
    LESSER_LEFTOVER,
    MEASURES,
    SAME,
    SIMILARITY,
    Bytes,
    Layout,
    Slot,
)

_MAY_DIFFER = {
    "legal_entity": (*HOUSEHOLD_TYPES, "email", "iban", "person_name", "text", "identifier"),
    "household": ("sex", "date", "national_id", "identifier", "email", "phone", "iban"),
}


def read_for_entity(vectors: Bytes, layout: Layout) -> Bytes:
    """The vectors without the differences that the kind of entity allows, such as the addresses of two branches."""
    if layout.entity not in _MAY_DIFFER:
        return vectors
    of_households, vectors = layout.entity == "household", vectors.copy()
    # Those who do not live together are one household only as one person who has moved.
    allowed = _may_be_a_family(layout.best_grades(vectors)) if of_households else np.ones(vectors.shape[1], bool)
    for at, slot in enumerate(layout.slots):
        entries = slot.of(vectors)
        if of_households and slot.type == "person_name":
            _by_surname(slot, vectors, allowed)
        elif at and slot.type in _MAY_DIFFER[layout.entity]:
            _blank(entries, allowed & (entries[SIMILARITY] != SAME))
    return vectors


def are_one_by_definition(vectors: Bytes, layout: Layout) -> Flags:
    """Which pairs have one surname at one whole address, or one company name and number, if that is an entity.

    The model was trained on duplicates, and relatives or branches have too little in common to make it sure.
    """
    if layout.entity not in _MAY_DIFFER:
        return np.zeros(vectors.shape[1], bool)
    grade = layout.best_grades(vectors)
    if layout.entity == "legal_entity":
        has_number = np.maximum(grade["vat_number"], grade["national_id"]) >= VARIANT
        return np.asarray(has_number & (grade["words"] >= VARIANT))
    in_one_town = (grade["postcode"] >= VARIANT) | (grade["phone"] >= PARTIAL)
    at_one_door = (grade["street"] >= VARIANT) & (grade["house"] == EQUAL)
    return np.asarray(_may_be_a_family(grade) & in_one_town & at_one_door)


def _may_be_a_family(grade: dict[str, Bytes]) -> Flags:
    elsewhere = (grade["house"] == CONFLICT) | (grade["flat"] == CONFLICT) | (grade["postcode"] == CONFLICT)
    in_touch = (grade["phone"] >= PARTIAL) | (grade["email"] == EQUAL)
    together = np.where(grade["street"] == UNSTATED, in_touch, grade["street"] >= SLIP)
    return np.asarray((grade["surname"] >= SLIP) & together & ~elsewhere)


def _blank(entries: Bytes, pairs: Flags) -> None:
    entries[: len(MEASURES), pairs], entries[len(MEASURES) :, pairs] = BLANK, UNSTATED


def _by_surname(slot: Slot, vectors: Bytes, family: Flags) -> None:
    entries, grades = slot.of(vectors), slot.grades(vectors)
    entries[SIMILARITY, family] = entries[CONTAINED, family] = SAME
    entries[LESSER_LEFTOVER, family] = entries[GREATER_LEFTOVER, family] = 0
    for aspect in ("middle", "generation", "sex"):
        grades[aspect][family] = UNSTATED
    grades["given"][family] = EQUAL
