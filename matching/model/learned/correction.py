"""What labels add to the starting model's log odds: the mean of a Gaussian process."""

from dataclasses import dataclass

import numpy as np

from matching.core import Floats
from matching.model.learned.context import CONTEXT
from matching.model.learned.features import ROW
from matching.model.learned.layout import (
    BLANK,
    CONTAINED,
    LESSER_LEFTOVER,
    SAME,
    SHARED_WORD,
    SIMILARITY,
    Bytes,
    Layout,
    Singles,
    encoded,
)

_OF_A_FIELD = (SIMILARITY, CONTAINED, SHARED_WORD, LESSER_LEFTOVER)
_FEATURES = [
    ROW[name]
    for name in (
        *("words", "codes", "other_codes", "other_numbers", "name_equal", "name_greater_leftover"),
        *(f"{aspect}_differs" for aspect in ("given", "middle", "surname", "date", "words", "numbers", "legal_form")),
        *("house_differs", "flat_differs", "given_agrees", "surname_agrees"),
    )
]
_CONTEXT = [
    list(CONTEXT).index(name)
    for name in ("least_margin", "least_similarity_margin", "most_similarity_margin", "least_shared_partners")
]
WIDTH = 1.5
"""The distance between two pairs' inputs over which what a label says of its own kind of pair fades."""


def input_count(comparisons: int) -> int:
    return comparisons * (len(_OF_A_FIELD) + 1) + len(_FEATURES) + len(_CONTEXT)


def correction_inputs(vectors: Bytes, layout: Layout, features: Singles, context: Singles) -> Bytes:
    """What the correction reads of each pair. Unlike the starting model, it tells this file's fields apart."""
    measures = np.vstack([layout.by_field(vectors, measure) for measure in _OF_A_FIELD])
    measures[measures == BLANK] = SAME // 2
    blanks = (layout.by_field(vectors, SIMILARITY) == BLANK) * np.uint8(SAME // 2)
    pooled = np.vstack([features[_FEATURES] * 0.7, 0.5 + context[_CONTEXT] / 3])
    return np.vstack([measures, blanks, encoded(pooled.astype(np.float64))])


def linear_terms(prior: Floats, inputs: Floats) -> Floats:
    """A constant, which moves the threshold, the prior's log odds, which rescales it, and the centred inputs."""
    return np.vstack([np.ones(len(prior)), prior.clip(-8, 8) / 4, inputs])


def closeness(centres: Floats, inputs: Floats) -> Floats:
    """The radial kernel, by centre and pair."""
    squares = (centres**2).sum(axis=1)[:, None] + (inputs**2).sum(axis=0) - 2 * centres @ inputs
    return np.asarray(np.exp(squares / (-2 * WIDTH**2)))


@dataclass(frozen=True)
class Correction:
    middle: Floats
    """The mean inputs of the pairs that were in doubt."""
    linear: Floats
    centres: Floats
    """The centred inputs of labelled pairs."""
    radial: Floats

    def __call__(self, prior: Floats, inputs: Bytes) -> Floats:
        centred = inputs / SAME - self.middle[:, None]
        return np.asarray(self.linear @ linear_terms(prior, centred) + self.radial @ closeness(self.centres, centred))
