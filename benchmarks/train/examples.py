"""A labelled set's candidate pairs, as the examples that the starting model is trained on."""

from dataclasses import dataclass

import numpy as np

from benchmarks.labelled_sets import LabelledSet
from matching.autoconfig import draft, read_columns
from matching.core import Flags, Floats
from matching.io import Roles
from matching.model import ComparedPairs, LearnedScorer, Linking

_PAIRS_OF_A_SET = 25_000
_MAY_BE_CLOSE = 0.3
"""The overall similarity from which a drawn record's candidate has its own pairs compared too."""


@dataclass(frozen=True)
class Examples:
    name: str
    family: str
    records: int
    pairs: ComparedPairs
    matches: Flags
    drawn: Flags
    """The pairs to train on. The others are there as their neighbours."""
    scale: float
    """The number of matches among those pairs, or a few in a set that has none."""
    importances: Floats
    linking: Linking | None


def examples_of(labelled: LabelledSet) -> Examples:
    """Propose fields and passes as for any file, and compare the pairs around a seeded sample of the records."""
    proposal = draft(read_columns(labelled.tables, Roles(key="id"), link=labelled.link), link=labelled.link)
    prepared, candidates = proposal.prepared, proposal.candidates
    assert prepared.rules.learned_rule
    scorer = LearnedScorer(prepared.rules.learned_rule, prepared.normalised, prepared.goal)
    entity = np.unique(prepared.records.ids["source_key"].replace_strict(labelled.truth), return_inverse=True)[1]
    drawn = np.random.default_rng(0).random(len(entity)) < _PAIRS_OF_A_SET / max(candidates.size, 1)
    left, right = candidates.pairs_of(np.flatnonzero(drawn))
    alike = (scorer.similarity(left, right) >= _MAY_BE_CLOSE) | (entity[left] == entity[right])
    whole = drawn.copy()
    whole[left[alike]] = whole[right[alike]] = True
    left, right = candidates.pairs_of(np.flatnonzero(whole))
    matches, linking = entity[left] == entity[right], scorer.linking
    if linking:
        _, places, counts = np.unique([entity, linking.sources], axis=1, return_inverse=True, return_counts=True)
        repeated = np.bincount(linking.sources, counts[places] > 1) / np.bincount(linking.sources)
        linking = Linking(linking.sources, ((repeated > 0.25) & (repeated == repeated.max()))[linking.sources])
    return Examples(
        labelled.name,
        labelled.family,
        len(entity),
        scorer.compared(left, right),
        matches,
        drawn[left] | drawn[right],
        max(int((matches & (drawn[left] | drawn[right])).sum()), 0.05 * drawn.sum() + 2),
        scorer.model.importances,
        linking,
    )
