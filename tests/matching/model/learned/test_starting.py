import json

import numpy as np
import pytest

from matching.model.learned.features import AGAINST, FEATURES, FOR
from matching.model.learned.starting import INPUTS, StartingModel, starting_model
from tests.shared import ROOT


def points(stage):
    return np.random.default_rng(0).uniform(-1, 2, (len(INPUTS[stage]), 200)).astype(np.float32)


@pytest.mark.parametrize("stage", INPUTS)
def test_more_of_a_feature_moves_the_score_only_the_way_that_is_declared(stage):
    network, features = getattr(starting_model(), stage), points(stage)
    for row, (name, sign) in enumerate(INPUTS[stage].items()):
        more = features.copy()
        more[row] += 0.5
        assert (sign * (network(more) - network(features))).min() > -1e-9, name


def test_agreeing_is_declared_for_a_match_and_differing_against():
    assert {sign for name, sign in FEATURES.items() if name.endswith("_agrees")} == {FOR}
    assert {sign for name, sign in FEATURES.items() if name.endswith("_differs")} == {AGAINST}


def test_the_contributions_of_the_features_add_up_to_the_change_in_log_odds():
    network, features = starting_model().alone, points("alone")
    baseline = features[:, :1]
    added = network.contributions(features, baseline).sum(axis=0)
    assert added == pytest.approx(network(features) - network(baseline), abs=1e-3)


def test_a_model_that_was_trained_on_other_features_is_refused():
    stages = json.loads((ROOT / "matching/model/learned/starting_model.json").read_text())
    stages["alone"]["features"].reverse()
    with pytest.raises(ValueError, match="Train it again"):
        StartingModel.parse(json.dumps(stages))
