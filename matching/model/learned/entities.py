"""Read comparison vectors for a wider kind of entity than a person, or a company at one site."""

import numpy as np

from matching.compare import EQUAL, SLIP, UNSTATED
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


def read_for(entity: str | None, vectors: Bytes, layout: Layout) -> Bytes:
    """The vectors without the differences that this kind of entity allows, such as the addresses of two branches."""
    if entity not in _MAY_DIFFER:
        return vectors
    vectors = vectors.copy()
    for at, slot in enumerate(layout.slots):
        entries = slot.of(vectors)
        if entity == "household" and slot.type == "person_name":
            _by_surname(slot, vectors)
        elif at and slot.type in _MAY_DIFFER[entity]:
            _blank(entries, entries[SIMILARITY] != SAME)
    return vectors


def _blank(entries: Bytes, pairs: Flags) -> None:
    entries[: len(MEASURES), pairs], entries[len(MEASURES) :, pairs] = BLANK, UNSTATED


def _by_surname(slot: Slot, vectors: Bytes) -> None:
    entries, grades = slot.of(vectors), slot.grades(vectors)
    family = np.flatnonzero(grades["surname"] >= SLIP)
    entries[SIMILARITY, family] = entries[CONTAINED, family] = SAME
    entries[LESSER_LEFTOVER, family] = entries[GREATER_LEFTOVER, family] = 0
    for aspect in ("given", "middle", "generation", "sex"):
        grades[aspect][:] = UNSTATED
    grades["given"][family] = EQUAL
