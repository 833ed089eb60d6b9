"""Where each measure is in a comparison vector. Each entry is one byte, so that millions of pairs fit in memory."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from matching.compare import ASPECTS, Comparison
from matching.core import Floats
from matching.normalise import NormalisedRecords

Bytes = NDArray[np.uint8]
Singles = NDArray[np.float32]

SAME, BLANK = 250, 255
"""A measure runs from 0 to SAME, and is BLANK where a record has nothing to compare."""
MEASURES = SIMILARITY, CONTAINED, VALUE_RARITY, SHARED_WORD, LESSER_LEFTOVER, GREATER_LEFTOVER = range(6)
"""A field's measures, which its grades follow. The last three are the rarities of the rarest word that both values
have, and of each value's rarest word that the other lacks."""
RECORD_MEASURES = WORDS, WORDS_CONTAINED, CODES = range(-3, 0)
_DECODED = np.where(np.arange(256) == BLANK, 0, np.arange(256) / SAME).astype(np.float32)


@dataclass(frozen=True)
class Slot:
    """One comparison's entries."""

    type: str
    aspects: tuple[str, ...]
    start: int

    def of(self, vectors: Bytes) -> Bytes:
        return vectors[self.start : self.start + len(MEASURES) + len(self.aspects)]

    def grades(self, vectors: Bytes) -> dict[str, Bytes]:
        return dict(zip(self.aspects, self.of(vectors)[len(MEASURES) :], strict=True))


@dataclass(frozen=True)
class Layout:
    """The comparisons' slots, which the measures of the whole records follow. The first field names the thing."""

    slots: tuple[Slot, ...]
    entity: str | None = None
    """The kind of entity that the vectors are read for."""

    @classmethod
    def of(cls, comparisons: Sequence[Comparison], normalised: NormalisedRecords) -> Self:
        """A part of a field, such as `postcode.outward`, has no type and no grades."""
        return cls.of_types(
            [normalised.fields[c.field].type if c.field in normalised.fields else "" for c in comparisons]
        )

    @classmethod
    def of_types(cls, types: Sequence[str]) -> Self:
        slots, start = [], 0
        for name in types:
            slots.append(Slot(name, ASPECTS[name].names if name in ASPECTS else (), start))
            start += len(MEASURES) + len(slots[-1].aspects)
        return cls(tuple(slots))

    @property
    def subject(self) -> str:
        """The type of the field that names the thing."""
        return self.slots[0].type

    def by_field(self, vectors: Bytes, measure: int) -> Bytes:
        return vectors[[slot.start + measure for slot in self.slots]]

    def telling_slots(self) -> Iterator[tuple[int, Slot]]:
        """The slots whose grades speak of the thing itself, by position.

        A contact's name and sex say nothing of a company, and an employer's legal form nothing of a person.
        """
        of_people = self.subject == "person_name"
        for at, slot in enumerate(self.slots):
            if slot.type in ("person_name", "sex", "date"):
                tells = of_people
            else:
                tells = at == 0 or slot.type not in ("company_name", "text")
            if tells:
                yield at, slot

    def best_grades(self, vectors: Bytes) -> dict[str, Bytes]:
        """Each aspect's best grade in any field, since a record may hold two ids or two addresses."""
        best: dict[str, Bytes] = defaultdict(lambda: np.zeros(vectors.shape[1], np.uint8))
        for _, slot in self.telling_slots():
            for aspect, grades in slot.grades(vectors).items():
                best[aspect] = np.maximum(best[aspect], grades)
        return best


def decoded(measures: Bytes) -> Singles:
    """Measures as numbers from 0 to 1, where a blank is 0."""
    return _DECODED.take(measures)


def encoded(values: Floats) -> Bytes:
    return np.where(np.isnan(values), BLANK, np.rint(values.clip(0, 1) * SAME)).astype(np.uint8)
