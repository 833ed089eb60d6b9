"""Train the three stages in turn, each on what the one before it makes of the examples."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from benchmarks.train.descent import fitted_network
from benchmarks.train.examples import Examples
from matching.core import Floats
from matching.model import Adaptation, ComparedPairs, is_close
from matching.model.learned.classifier import judged_alone
from matching.model.learned.context import ClosePairs, context_features
from matching.model.learned.features import overall_similarity, pooled
from matching.model.learned.layout import Singles
from matching.model.learned.network import Network
from matching.model.learned.starting import INPUTS

_FAR = 0.3
_FULL_WEIGHT_FROM = 1_000
"""A set with fewer records weighs less."""
_INVENTED_FAMILY = 2.5
"""How many public sets each invented family weighs."""


@dataclass(frozen=True)
class Stage:
    """One set's pairs with the features that a stage reads."""

    examples: Examples
    features: Singles
    alone: ClosePairs | None = None


def first_stage(examples: Examples) -> Stage:
    return Stage(examples, pooled(examples.pairs.vectors, examples.pairs.layout, examples.importances))


def second_stage(stage: Stage, network: Network) -> Stage:
    one, pairs = stage.examples, stage.examples.pairs
    alone = judged_alone(network, pairs, stage.features)
    close = is_close(alone)
    context, _ = context_features(alone[close], one.linking)
    kept = ComparedPairs(pairs.left[close], pairs.right[close], pairs.vectors[:, close], pairs.layout)
    examples = replace(one, pairs=kept, matches=one.matches[close], drawn=one.drawn[close])
    return Stage(examples, np.vstack([stage.features[:, close], context]), alone[close])


def third_stage(stage: Stage, network: Network) -> Stage:
    pairs, alone, log_odds = stage.examples.pairs, stage.alone, network(stage.features)
    assert alone
    adaptation = Adaptation.estimate(pairs.vectors, pairs.layout, alone, log_odds, stage.examples.drawn)
    adapted = adaptation.features(pairs.vectors, pairs.layout, log_odds, alone.similarity)
    return Stage(stage.examples, np.vstack([stage.features, adapted]))


def trained(first: Sequence[Stage]) -> str:
    """A starting model as the text of its file."""
    alone = _network("alone", first)
    second = [second_stage(stage, alone) for stage in first]
    among_neighbours = _network("among_neighbours", second)
    adapted = _network("adapted", [third_stage(stage, among_neighbours) for stage in second])
    stages = (
        f"{json.dumps(name)}: "
        + json.dumps({"features": list(INPUTS[name]), "network": {k: v.tolist() for k, v in vars(network).items()}})
        for name, network in zip(INPUTS, (alone, among_neighbours, adapted), strict=True)
    )
    return "{\n" + ",\n".join(stages) + "\n}\n"


def _network(name: str, stages: Sequence[Stage]) -> Network:
    sets = [stage.examples for stage in stages]
    rows, matches, weights = [], [], []
    for stage, weight in zip(stages, _weights(sets), strict=True):
        # Most pairs are far from matching, and every tenth of those stands for the rest.
        is_far = ~stage.examples.matches & (overall_similarity(stage.features) < _FAR)
        taken = np.flatnonzero(stage.examples.drawn & (~is_far | (np.arange(len(is_far)) % 10 == 0)))
        rows.append(stage.features.T[taken])
        matches.append(stage.examples.matches[taken])
        # A mistake costs precision and recall in proportion to the set's matches, however many other pairs it has.
        weights.append(np.where(is_far[taken], 10, 1) * weight / stage.examples.scale)
    return fitted_network(
        np.vstack(rows), np.concatenate(matches), np.concatenate(weights), list(INPUTS[name].values())
    )


def _weights(sets: Sequence[Examples]) -> Floats:
    """Sets weigh alike, but for small ones, and a family weighs as the root of its number of sets."""
    sizes = [min(one.records / _FULL_WEIGHT_FROM, 1) ** 0.5 for one in sets]
    totals: Counter[str] = Counter()
    for one, size in zip(sets, sizes, strict=True):
        totals[one.family] += size
    shares = {name: _INVENTED_FAMILY if name.startswith("invented") else total**0.5 for name, total in totals.items()}
    return np.array([size / totals[one.family] * shares[one.family] for one, size in zip(sets, sizes, strict=True)])
