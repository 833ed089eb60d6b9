import numpy as np

from benchmarks.train.descent import fitted_network

SIGNS = [1, -1, 0, 1]


def chance(features):
    """The first feature counts only from a half up, and the last is declared with the wrong sign."""
    rising, falling, free, misdeclared = features.T
    return 1 / (1 + np.exp(-(12 * (rising - 0.5).clip(min=0) - 4 * falling - 2 * free - misdeclared)))


def test_descent_learns_a_known_function_as_far_as_the_signs_allow():
    random = np.random.default_rng(1)
    features, new = random.random((2, 20_000, 4), np.float32)
    network = fitted_network(features, random.random(20_000) < chance(features), np.ones(20_000), SIGNS)
    new[:, 3] = 0.5
    assert np.abs(1 / (1 + np.exp(-network(new.T))) - chance(new)).mean() < 0.02
    more = new + np.array([0, 0, 0, 0.5], np.float32)
    assert (network(more.T) >= network(new.T) - 1e-9).all()
