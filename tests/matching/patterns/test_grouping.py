from itertools import product

import numpy as np
import polars as pl
import pytest

from matching.patterns import Conditions, Doubts, Draws, Standing, Step, Trait, advise, group

TRAITS = [Trait("name", "text"), Trait("vat", "vat_number"), Trait("phone", "phone")]


def doubts(*kinds):
    """Each kind is a signature, a score, a label and how many pairs have them."""
    rows = [(signature, score, label, label is None) for signature, score, label, count in kinds for _ in range(count)]
    schema = {"signature": pl.String, "score": pl.Int16, "label": pl.String, "is_open": pl.Boolean}
    return Doubts(TRAITS, pl.DataFrame(rows, schema, orient="row"))


@pytest.mark.parametrize("answered", [0, 0.3])
def test_every_pair_that_there_could_be_fits_exactly_one_pattern(answered):
    random, every = np.random.default_rng(1), ["".join(one) for one in product("=~x.", repeat=3)]
    seen = [(str(one), int(random.integers(1000, 9000))) for one in random.choice(every[::3], 900)]
    said = [("match" if one[1] == "=" else "distinct") if random.random() < answered else None for one, _ in seen]
    patterns = group(doubts(*((*pair, label, 1) for pair, label in zip(seen, said, strict=True))))
    possible = doubts(*((one, score, None, 1) for one in every for score in range(0, 10_001, 100)))
    assert 1 < len(patterns) <= 8
    assert (sum(possible.fitting(one).astype(int) for one in patterns) == 1).all()


def test_an_empty_queue_is_one_pattern_and_nothing_to_do():
    assert (group(doubts()), advise([], 0).step) == ([[Conditions()]], Step.ONE_BY_ONE)


def test_small_kinds_that_are_answered_alike_are_pooled():
    kinds = {"==x": "match", "x==": "match", "=xx": "distinct", "xx=": "distinct", "x=x": "distinct"}
    known = doubts(*((one, 5000, label, 60) for one, said in kinds.items() for label in (said, None)))
    found = {frozenset(known.pairs["signature"].filter(known.fitting(one))) for one in group(known)}
    assert found == {frozenset(["==x", "x=="]), frozenset(["=xx", "xx=", "x=x"])}


def test_a_large_mixed_pattern_is_split_at_the_score_if_that_is_what_separates_it():
    known = doubts(
        *(("=.x", *kind) for kind in ((7000, "match", 9), (3000, "distinct", 9), (7000, None, 150), (3000, None, 150)))
    )
    standing = Standing(known, [Conditions()], Draws(318, 300, ["match", "distinct"] * 9))
    assert advise([standing], 0).step == Step.SPLIT
    assert [set(known.pairs["score"].filter(known.fitting(half))) for half in standing.halves] == [{7000}, {3000}]


def test_the_advice_is_to_settle_after_just_as_many_answers_as_it_said_were_needed():
    def after(count):
        known = doubts(("==x", 8000, "match", count), ("==x", 8000, None, 500 - count))
        return Standing(known, [Conditions()], Draws(500, 500 - count, ["match"] * count))

    needed = 10 + after(10).needed
    assert [advise([after(count)], 0).step for count in (needed - 1, needed)] == [Step.DRAW, Step.SETTLE]
    assert 0.85**needed < 0.05


def test_a_kept_pattern_reaches_no_pair_that_speaks_more_against_it_than_those_seen():
    known, later = doubts(("==.", 5000, None, 20)), doubts(*((one, 5000, None, 1) for one in ("===", "==x", "=..")))
    assert later.fitting([known.fenced(Conditions(), is_same=True)]).tolist() == [True, False, False]
    assert later.fitting([known.fenced(Conditions(), is_same=False)]).tolist() == [False, True, True]


def test_a_pattern_is_not_kept_if_many_of_its_kind_were_answered_otherwise():
    draws, rest = Draws(240, 200, ["match"] * 40), [("==x", 8000, "match", 40), ("==x", 8000, None, 200)]
    assert Standing(doubts(*rest), [Conditions()], draws).may_be_kept
    contested = Standing(doubts(*rest, ("==x", 8000, "distinct", 30)), [Conditions()], draws)
    assert (contested.is_ready, contested.may_be_kept) == (True, False)
