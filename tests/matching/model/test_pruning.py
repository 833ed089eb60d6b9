"""Leaving hopeless pairs unscored changes no result."""

import random

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from rapidfuzz.distance import OSA

from matching import pipeline
from matching.compare.edits import edit_bounds
from matching.model import shards
from matching.model.scorer import Scorer
from tests.matching.examples import prepare, rules

FIELDS = "abcd"


def word(chance):
    return "".join(chance.choices("abz19é中 ", k=chance.randint(1, 6)))


def comparison(chance):
    how = chance.choice(
        [
            {"method": "exact"},
            {"method": "normalised_exact"},
            {"method": "qgram", "min_similarity": 0.5},
            {"method": "transposed_digits"},
            {"method": "jaro_winkler", "min_similarity": 0.7},
            {"method": "levenshtein"},
            {"method": "levenshtein", "swaps": True, "min_similarity": 0.5},
            {"method": "levenshtein", "max_distance": 2},
        ]
    )
    missing = chance.choice(["mismatch", "ignore", "match_any", "match_missing"])
    return {"field": chance.choice(FIELDS), "missing": missing, **how}


def group(chance, depth):
    inner = [group(chance, depth - 1) for _ in range(chance.randint(0, depth))]
    return {
        "require": chance.choice(["all", "any"]),
        "compare": [comparison(chance), comparison(chance)],
        "groups": inner,
    }


def rule(chance, name):
    if chance.random() < 0.4:
        return {"name": name, "kind": "conditions", "score": chance.choice([0.5, 1]), **group(chance, 2)}
    return {"name": name, "compare": [comparison(chance) | {"weight": chance.randint(1, 5)} for _ in range(4)]}


def scored(seed):
    chance = random.Random(seed)
    words = ["", "N/A", *(word(chance) for _ in range(12))]
    records = pl.DataFrame({"id": range(40), **{name: chance.choices(words, k=40) for name in FIELDS}})
    rule_set = rules(
        fields={name: {"on_placeholder": chance.choice(["ignore", "mismatch", "missing"])} for name in FIELDS},
        rules=[rule(chance, name) for name in "xy"[: chance.randint(1, 2)]],
        thresholds={"merge": 0.95, "review": 0.9, "floor": chance.choice([0, 0.25, 0.5, 0.75, 0.9])},
    )
    prepared = prepare(records, rule_set)
    candidates, _ = pipeline.block(prepared)
    return pipeline.finish(prepared, candidates, [pipeline.score(prepared, candidates)])[0]


@pytest.mark.parametrize("seeds", [range(20), range(20, 40)])
def test_scores_sample_and_count_are_those_of_scoring_every_pair(seeds, monkeypatch):
    monkeypatch.setattr(shards, "SAMPLE_BELOW_FLOOR", 20)
    monkeypatch.setattr(shards, "PAIRS_IN_A_CHUNK", 200)
    may_reach, hopes = Scorer.may_reach, []
    monkeypatch.setattr(Scorer, "may_reach", lambda *given: hopes.append(found := may_reach(*given)) or found)
    pruned = list(map(scored, seeds))
    assert np.concatenate(hopes).mean() < 0.8
    monkeypatch.setattr(Scorer, "may_reach", lambda self, left, right, floor: np.ones(len(left), bool))
    for one, whole in zip(pruned, map(scored, seeds), strict=True):
        assert_frame_equal(one.kept, whole.kept)
        assert_frame_equal(one.sample, whole.sample)
        assert one.compared == whole.compared


def test_the_fewest_edits_are_never_more_than_the_edits():
    chance = random.Random(1)
    values = pl.Series([word(chance) for _ in range(60)])
    left, right = np.triu_indices(len(values), 1)
    edits = [OSA.distance(values[a], values[b]) for a, b in zip(left.tolist(), right.tolist(), strict=True)]
    fewest = edit_bounds(values)[1](left, right)
    assert (fewest <= edits).all() and (fewest == edits).any()
