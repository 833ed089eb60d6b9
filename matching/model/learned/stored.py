"""A fitted model as a rule set stores it: numbers in text, never code, and no value of any record."""

import zlib
from base64 import b64decode, b64encode
from collections.abc import Sequence
from hashlib import blake2b
from math import prod
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field, field_validator, model_validator

from matching.compare import Comparison
from matching.core import Settings
from matching.model.learned.classifier import DEPTH, Forest, Model
from matching.model.learned.features import SIGNALS, TERMS_OF_A_FIELD
from matching.model.learned.vectors import vector_length
from matching.model.learned.weights import LEVELS, STATES, STEPS, MatchWeights

FORMAT = 1
MOST_COMPARISONS, MOST_TREES = 64, 500
_REMEDY = "Remove the model, and it will be fitted again."


class StoredModel(Settings):
    format: int = Field(title="Format", description="The version of the model's layout and meaning.")
    fitted_to: str = Field(title="Fitted to", description="A digest of the comparisons that it was fitted to.")
    link: bool = Field(title="For linking", description="Whether it was fitted to link rather than to dedupe.")
    comparisons: int = Field(ge=1, le=MOST_COMPARISONS, title="Comparisons", description="How many it reads.")
    labels: int = Field(ge=0, title="Labels", description="How many labels it was fitted on.")
    trees: int = Field(ge=0, le=MOST_TREES, title="Trees", description="How many its forest has.")
    numbers: str = Field(title="Numbers", description="Its arrays as 32-bit floats, compressed, in base64.", repr=False)

    @field_validator("format")
    @classmethod
    def _is_known(cls, version: int) -> int:
        if version != FORMAT:
            raise ValueError(f"This model has format {version}, and this release reads format {FORMAT}. {_REMEDY}")
        return version

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        try:
            self.unpacked()
        except (ValueError, zlib.error):
            raise ValueError(f"The fitted model is damaged. {_REMEDY}") from None
        return self

    @classmethod
    def of(cls, model: Model, comparisons: Sequence[Comparison], labels: int) -> Self:
        match_weights, forest = model.match_weights, model.forest
        arrays: list[ArrayLike] = [
            [match_weights.prior, model.cut],
            match_weights.weights,
            match_weights.usual_term_frequency,
            match_weights.importance,
        ]
        arrays += [
            match_weights.kept,
            match_weights.household,
            match_weights.household_weight,
            match_weights.ceilings,
            model.weights,
            forest.reads,
            forest.splits,
            forest.leaves,
        ]
        packed = zlib.compress(np.concatenate([np.ravel(array) for array in arrays]).astype("<f4").tobytes())
        text = b64encode(packed).decode()
        return cls(
            format=FORMAT,
            fitted_to=digest(comparisons),
            link=model.link,
            comparisons=len(comparisons),
            labels=labels,
            trees=len(forest),
            # YAML breaks its lines at the spaces.
            numbers=" ".join(text[at : at + 120] for at in range(0, len(text), 120)),
        )

    def unpacked(self) -> Model:
        fields = self.comparisons
        shapes = [
            (2,),
            (fields, LEVELS),
            (fields,),
            (fields,),
            (fields, fields, STATES, STATES),
            (fields,),
            STEPS.shape,
            (fields, LEVELS),
        ]
        shapes += [(len(SIGNALS) + fields * TERMS_OF_A_FIELD,), *[(self.trees, 2**DEPTH)] * 3]
        ends = np.cumsum([prod(shape) for shape in shapes])
        reader = zlib.decompressobj()
        numbers = np.frombuffer(reader.decompress(b64decode(self.numbers), 4 * ends[-1] + 4), "<f4").astype(np.float64)
        if not reader.eof or len(numbers) != ends[-1] or not np.isfinite(numbers).all():
            raise ValueError
        arrays = [array.reshape(shape) for array, shape in zip(np.split(numbers, ends[:-1]), shapes, strict=True)]
        (prior, cut), *match_weights, weights, reads, splits, leaves = arrays
        if ((reads < 0) | (reads >= len(SIGNALS) + fields + vector_length(fields))).any():
            raise ValueError
        forest = Forest(reads.astype(np.int64), splits.astype(np.float32), leaves.astype(np.float32))
        return Model(self.link, MatchWeights(float(prior), *match_weights), float(cut), weights, forest)


def digest(comparisons: Sequence[Comparison]) -> str:
    """A hash of the settings that decide the comparison vectors.

    Weights are left out, so changing one keeps the model.
    """
    said = (one.model_dump_json(include=set(Comparison.model_fields), exclude_defaults=True) for one in comparisons)
    return "m" + blake2b("".join(said).encode(), digest_size=8).hexdigest()
