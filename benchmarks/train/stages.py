"""Train the three stages in turn, each on what the one before it makes of the examples."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from benchmarks.train.descent import fitted_network
from benchmarks.train.examples import Examples
from matching.core import Flags, Floats
from matching.learning.unsupervised import partners_of
from matching.model import Adaptation, ComparedPairs, is_close, probability
from matching.model.learned.classifier import judged_alone
from matching.model.learned.context import context_features
from matching.model.learned.features import overall_similarity, pooled
from matching.model.learned.layout import Singles
from matching.model.learned.network import Network
from matching.model.learned.starting import INPUTS

_FULL_WEIGHT_FROM = 1_000
"""A set with fewer records weighs less."""
_INVENTED_FAMILY = 2.5
"""How many public sets each invented family weighs."""


@dataclass(frozen=True)
class Stage:
    """One set's pairs with the features that a stage reads."""

    examples: Examples
    features: Singles


def first_stage(examples: Examples) -> Stage:
    return Stage(examples, pooled(examples.pairs.vectors, examples.pairs.layout, examples.importances))


def second_stage(stage: Stage, network: Network) -> Stage:
    one, pairs = stage.examples, stage.examples.pairs
    alone = judged_alone(network, pairs, stage.features)
    close = is_close(alone)
    context, _ = context_features(alone[close], one.linking)
    kept = ComparedPairs(pairs.left[close], pairs.right[close], pairs.vectors[:, close], pairs.layout)
    examples = replace(one, pairs=kept, matches=one.matches[close], drawn=one.drawn[close])
    return Stage(examples, np.vstack([stage.features[:, close], context]))


def third_stage(stage: Stage, network: Network) -> Stage:
    pairs, drawn = stage.examples.pairs, stage.examples.drawn
    log_odds, similarity = network(stage.features), overall_similarity(stage.features)
    chances = probability(log_odds)
    partners = partners_of(pairs.left, pairs.right, chances)
    sample = pairs.vectors[:, drawn], pairs.layout, chances[drawn], similarity[drawn], partners[drawn]
    adapted = Adaptation.estimate(*sample).features(pairs.vectors, pairs.layout, log_odds, similarity)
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
    features = np.vstack([stage.features[:, stage.examples.drawn].T for stage in stages])
    matches: Flags = np.concatenate([one.matches[one.drawn] for one in sets])
    counts = np.array([one.drawn.sum() for one in sets])
    # A mistake costs precision and recall in proportion to the set's matches, however many other pairs it has.
    weights = np.repeat(_weights(sets) / [one.scale for one in sets], counts)
    return fitted_network(features, matches, weights, list(INPUTS[name].values()))


def _weights(sets: Sequence[Examples]) -> Floats:
    """Sets weigh alike, but for small ones, and a family weighs as the root of its number of sets."""
    sizes = [min(one.records / _FULL_WEIGHT_FROM, 1) ** 0.5 for one in sets]
    totals: Counter[str] = Counter()
    for one, size in zip(sets, sizes, strict=True):
        totals[one.family] += size
    shares = {name: _INVENTED_FAMILY if name.startswith("invented") else total**0.5 for name, total in totals.items()}
    return np.array([size / totals[one.family] * shares[one.family] for one, size in zip(sets, sizes, strict=True)])
