from functools import cache
from math import comb

import numpy as np
import pytest

from matching.patterns import Evidence, most_exceptions

bound = cache(most_exceptions)


def fixed_sample_bound(size, drawn, exceptions):
    """The textbook bound, which is valid only if the number of draws was fixed beforehand."""

    def tail(total):
        return sum(comb(total, k) * comb(size - total, drawn - k) for k in range(exceptions + 1)) / comb(size, drawn)

    return max(total for total in range(exceptions, size + 1) if tail(total) > 0.05)


def ever_wrong(size, total, bound):
    """The exact chance that some bound on either verdict is too low, for someone who stops as soon as one is."""
    going, stopped = {0: 1.0}, 0.0
    for drawn in range(1, size + 1):
        after = {}
        for seen, chance in going.items():
            exception = (total - seen) / (size - drawn + 1)
            for count, step in ((seen + 1, exception), (seen, 1 - exception)):
                if step > 0:
                    after[count] = after.get(count, 0) + chance * step
        going = {
            seen: chance
            for seen, chance in after.items()
            if bound(size, drawn, seen) >= total and bound(size, drawn, drawn - seen) >= size - total
        }
        stopped += sum(after.values()) - sum(going.values())
    return stopped


def test_the_bound_is_wrong_at_most_one_time_in_twenty_however_people_stop():
    assert max(ever_wrong(60, total, bound) for total in range(61)) <= 0.05
    assert ever_wrong(60, 12, cache(fixed_sample_bound)) > 0.15


@pytest.mark.parametrize("skipping", [0, 0.7])
def test_stopping_at_the_first_good_bound_and_skipping_exceptions_do_not_break_it(skipping, monkeypatch):
    monkeypatch.setattr("matching.patterns.evidence.most_exceptions", bound)
    random, size, trials, wrong = np.random.default_rng(5), 400, 300, 0
    for _ in range(trials):
        is_exception = random.permutation(size) < 48
        skipped = random.random(size) < skipping
        answers = [
            (None if skips else "distinct") if one else "match"
            for one, skips in zip(is_exception, skipped, strict=True)
        ]
        shown = ((n, Evidence.of(size, size - n, answers[:n])) for n in range(10, 200, 5))
        wrong += any(one.verdict == "match" and is_exception[n:].sum() > one.most_mistakes for n, one in shown)
    assert wrong <= 0.05 * trials


def test_it_costs_little_more_than_a_fixed_sample_and_is_exact_once_all_are_drawn():
    assert fixed_sample_bound(1000, 60, 0) <= most_exceptions(1000, 60, 0) <= 1.5 * fixed_sample_bound(1000, 60, 0)
    assert Evidence.of(1000, 940, ["match"] * 60).proven_share >= 0.9
    assert (most_exceptions(50, 50, 7), most_exceptions(50, 0, 0)) == (7, 50)


def test_counting_a_draw_as_an_exception_never_lowers_the_bound():
    for drawn in (5, 30, 59):
        assert (np.diff([bound(60, drawn, seen) for seen in range(drawn + 1)]) >= 0).all()


def test_a_draw_that_is_still_on_a_screen_only_holds_back_the_later_ones():
    answers = ["match"] * 20 + [None] + ["match"] * 3
    assert Evidence.of(100, 76, answers) == Evidence("match", 100, 76, counted=20)
    assert Evidence.of(100, 66, answers + ["match"] * 10) == Evidence("match", 100, 66, counted=34, gaps=1)
