import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from matching.evaluation.splits import LEFT_OUT, split_pairs

SHARES = (60, 20, 20)


@given(st.lists(st.tuples(st.integers(0, 30), st.integers(0, 30)), max_size=60), st.integers(0, 99))
def test_no_entity_is_in_two_parts(pairs, seed):
    left, right = np.array(pairs, np.int64).reshape(-1, 2).T
    parts = {}
    for pair, part in zip(pairs, split_pairs(left, right, SHARES, seed), strict=True):
        for entity in pair if part != LEFT_OUT else ():
            assert parts.setdefault(entity, part) == part


def test_pairs_that_share_no_entity_are_split_by_the_shares_and_the_seed():
    left = np.arange(0, 2000, 2)
    found = split_pairs(left, left + 1, SHARES, 1)
    assert np.bincount(found).tolist() == [600, 200, 200]
    assert (found == split_pairs(left, left + 1, SHARES, 1)).all()
    assert (found != split_pairs(left, left + 1, SHARES, 2)).any()


def test_one_long_chain_is_cut_with_the_loss_of_a_few_pairs():
    entities = np.random.default_rng(0).permutation(1001)
    found = split_pairs(entities[:-1], entities[1:], SHARES, 1)
    assert (found == LEFT_OUT).sum() <= 3
    assert np.allclose(np.bincount(found[found != LEFT_OUT]), [600, 200, 200], atol=3)
