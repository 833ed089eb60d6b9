"""A fitted model as a rule set stores it: numbers in text, never code, and no value of any record."""

import zlib
from base64 import b64decode, b64encode
from collections.abc import Sequence
from hashlib import blake2b
from math import prod
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field, field_validator, model_validator

from matching.compare import Comparison
from matching.core import Settings, Share
from matching.model.learned import starting
from matching.model.learned.adaptation import LEVELS, Adaptation
from matching.model.learned.classifier import Model
from matching.model.learned.context import Goal
from matching.model.learned.correction import Correction, input_count

FORMAT = 2
MOST_COMPARISONS, MOST_CENTRES = 64, 150
UNSURE_FROM = 0.35
"""The share of the pairs in doubt from which a file's scores count as not separating."""
_REMEDY = "Remove the model, and it will be fitted again."


def without_trees(given: Any) -> Any:
    """Migrate a rule or a model that was stored with the size of a forest."""
    return {name: value for name, value in given.items() if name != "trees"} if isinstance(given, dict) else given


class StoredModel(Settings):
    format: int = Field(title="Format", description="The version of the model's layout and meaning.")
    fitted_to: str = Field(title="Fitted to", description="A digest of the comparisons that it was fitted to.")
    starts_from: str = Field("", title="Starts from", description="A digest of the starting model that it adapts.")
    link: bool = Field(title="For linking", description="Whether it was fitted to link rather than to dedupe.")
    entity: str | None = Field(None, title="For entities", description="What it was fitted to take for one entity.")
    comparisons: int = Field(ge=1, le=MOST_COMPARISONS, title="Comparisons", description="How many it reads.")
    labels: int = Field(ge=0, title="Labels", description="How many labels it was fitted on.")
    centres: int = Field(0, ge=0, le=MOST_CENTRES, title="Centres", description="How many labelled pairs it recalls.")
    doubt: Share = Field(0, title="Doubt", description="Of the pairs that may match, the share that it is unsure of.")
    numbers: str = Field(title="Numbers", description="Its arrays as 32-bit floats, compressed, in base64.", repr=False)

    _migrated = model_validator(mode="before")(staticmethod(without_trees))

    @field_validator("format")
    @classmethod
    def _is_known(cls, version: int) -> int:
        if not 1 <= version <= FORMAT:
            raise ValueError(f"This model has format {version}, and this release reads up to {FORMAT}. {_REMEDY}")
        return version

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        try:
            if not self.is_outdated:
                self.unpacked()
        except (ValueError, zlib.error):
            raise ValueError(f"The fitted model is damaged. {_REMEDY}") from None
        return self

    @property
    def is_outdated(self) -> bool:
        """Whether another release fitted it, from another starting model. It is then not used, but fitted again."""
        return self.format < FORMAT or self.starts_from != starting.starting_model().digest

    @classmethod
    def of(cls, model: Model, comparisons: Sequence[Comparison], goal: Goal, labels: int, doubt: float) -> Self:
        assert model.adaptation
        arrays: list[ArrayLike] = [
            [model.caution, model.size_caution, model.waived],
            model.importances,
            *vars(model.adaptation).values(),
        ]
        arrays += vars(model.correction).values() if model.correction else []
        packed = zlib.compress(np.concatenate([np.ravel(array) for array in arrays]).astype("<f4").tobytes())
        text = b64encode(packed).decode()
        return cls(
            format=FORMAT,
            fitted_to=digest(comparisons),
            starts_from=starting.starting_model().digest,
            link=goal.link,
            entity=goal.entity,
            comparisons=len(comparisons),
            labels=labels,
            centres=len(model.correction.centres) if model.correction else 0,
            doubt=round(doubt, 3),
            # YAML breaks its lines at the spaces.
            numbers=" ".join(text[at : at + 120] for at in range(0, len(text), 120)),
        )

    def unpacked(self) -> Model:
        fields, inputs = self.comparisons, input_count(self.comparisons)
        shapes = [(3,), (fields,), (fields, LEVELS), (fields, LEVELS), (3,)]
        shapes += [(inputs,), (inputs + 2,), (self.centres, inputs), (self.centres,)] if self.centres else []
        ends = np.cumsum([prod(shape) for shape in shapes])
        reader = zlib.decompressobj()
        numbers = np.frombuffer(reader.decompress(b64decode(self.numbers), 4 * ends[-1] + 4), "<f4").astype(np.float64)
        if not reader.eof or len(numbers) != ends[-1] or not np.isfinite(numbers).all():
            raise ValueError
        arrays = [array.reshape(shape) for array, shape in zip(np.split(numbers, ends[:-1]), shapes, strict=True)]
        (caution, size_caution, waived), importances, m, u, figures, *correction = arrays
        if min(importances.min(), m.min(), u.min()) <= 0 or size_caution < 0 or not 0 <= waived < 2**24:
            raise ValueError
        taught = Correction(*correction) if correction else None
        return Model(importances, Adaptation(m, u, figures), float(caution), float(size_caution), taught, int(waived))


def digest(comparisons: Sequence[Comparison]) -> str:
    """A hash of the settings that decide the comparison vectors.

    Weights are left out, so changing one keeps the model.
    """
    said = (one.model_dump_json(include=set(Comparison.model_fields), exclude_defaults=True) for one in comparisons)
    return "m" + blake2b("".join(said).encode(), digest_size=8).hexdigest()
