import numpy as np
import polars as pl
import pytest
from scipy import stats

from matching.evaluation.bounds import at_least, at_most
from matching.evaluation.estimates import Audit
from matching.evaluation.samples import VETOED, Design, draw_from
from matching.evaluation.targets import faultless_labels_needed, labels_needed, lowest_threshold

MERGE = 9000
RUN = [(9950, 4000, 3980), (9200, 600, 540), (7500, 500, 250), (3500, 1500, 150), (50, 20_000, 60)]
"""score, pairs, and how many of them are matches."""


def sampled(run=RUN, size=400, seed=1, design=None, vetoed=()):
    """The design's sizes, and its draws answered truly."""
    score = np.repeat([row[0] for row in run], [row[1] for row in run])
    same = np.concatenate([np.arange(pairs) < matches for _, pairs, matches in run])
    rows = np.arange(len(score))
    tickets = np.random.default_rng(seed).integers(2**62, size=len(rows))
    pairs = pl.DataFrame({"left": rows, "right": rows, "score": score, "vetoed": np.isin(score, vetoed)})
    drawn = draw_from(pairs.with_columns(ticket=tickets, sampling_weight=1.0), design or Design(seed, size, MERGE), 0)
    label = pl.Series(np.where(same[drawn.pairs["left"]], "match", "distinct"))
    return drawn.sizes, drawn.pairs.with_columns(label=label, taught=False)


def estimate(sizes, draws, uncompared=0):
    return Audit.of(sizes, draws, [MERGE]).estimates(uncompared)[0]


def relabelled(draws, where, label):
    return draws.with_columns(label=pl.when(where).then(pl.lit(label, pl.String)).otherwise("label"))


@pytest.mark.parametrize(("hits", "draws"), [(0, 299), (1, 50), (7, 20), (20, 20)])
def test_in_one_large_stratum_the_bounds_are_clopper_and_pearsons(hits, draws):
    given = np.array([[1e9], [draws], [hits]])
    found = at_least(*given).at(0.025) / 1e9, at_most(*given).at(0.975) / 1e9
    assert found == pytest.approx(tuple(stats.binomtest(hits, draws).proportion_ci()), abs=1e-5)


def test_a_sample_of_everything_leaves_no_doubt():
    found = estimate(*sampled([(9950, 50, 45), (3500, 100, 15)]))
    assert (found.precision.low, found.precision.high, found.recall.low, found.recall.high) == (0.9, 0.9, 0.75, 0.75)


def test_the_estimates_are_unbiased_and_their_intervals_cover():
    found = [estimate(*sampled(seed=seed)) for seed in range(150)]
    for rate, true in (("precision", 4520 / 4600), ("recall", 4520 / 4980)):
        intervals = [getattr(one, rate) for one in found]
        assert np.mean([one.value for one in intervals]) == pytest.approx(true, abs=0.006)
        assert np.mean([one.low <= true <= one.high for one in intervals]) >= 0.93


def test_a_larger_sample_holds_the_smaller_and_every_stratum_is_drawn_from():
    small, large = sampled(size=40)[1], sampled(size=400)[1]
    assert (small.height, large.height, small["stratum"].n_unique()) == (40, 400, len(RUN))
    assert set(small["left"]) == set(large["left"].head(40))
    assert (1 / large["chance"]).sum() == pytest.approx(26_600)


@pytest.mark.parametrize("label", ["unsure", None])
def test_unsure_and_unanswered_draws_widen_the_intervals_both_ways(label):
    sizes, draws = sampled()
    whole, part = estimate(sizes, draws), estimate(sizes, relabelled(draws, pl.col("place") % 4 == 0, label))
    assert part.precision.low < whole.precision.low - 0.2
    assert part.recall.low < whole.recall.low - 0.2
    assert part.recall.high > whole.recall.high


def test_leaving_the_wrong_merges_blank_does_not_raise_the_lower_bound():
    sizes, draws = sampled([(9950, 4000, 3200)])
    found = estimate(sizes, relabelled(draws, pl.col("label") == "distinct", None)).precision
    assert found.low < 0.8 < found.value


def test_half_way_through_the_draws_not_yet_reached_do_not_count_against_the_run():
    sizes, draws = sampled()
    assert estimate(sizes, relabelled(draws, pl.int_range(pl.len()) >= 200, None)) == estimate(*sampled(size=200))


def test_a_rate_that_needs_a_stratum_without_answers_is_not_measured():
    sizes, draws = sampled()
    found = estimate(sizes, relabelled(draws, pl.col("score") == 50, None))
    assert (found.precision, found.recall) == (estimate(sizes, draws).precision, None)
    assert estimate(sizes, relabelled(draws, pl.col("score") == 9950, None)).precision is None


def test_a_label_that_the_model_was_fitted_on_counts_against_it_and_never_for_it():
    sizes, draws = sampled([(9950, 40_000, 38_000)])
    whole = estimate(sizes, draws).precision
    assert estimate(sizes, draws.with_columns(taught=pl.col("label") == "distinct")).precision == whole
    assert estimate(sizes, draws.with_columns(taught=pl.col("place") < 200)).precision.low < whole.low - 0.03
    assert estimate(sizes, draws.with_columns(taught=True)).precision.low == 0


def test_vetoed_and_uncompared_matches_are_misses():
    sizes, draws = sampled([(9950, 60, 60), (9990, 20, 20)], vetoed=[9990])
    assert sizes.filter(stratum=VETOED)["pairs"].sum() == 20
    assert [estimate(sizes, draws, uncompared).recall.value for uncompared in (0, 20)] == [0.75, 0.6]


def test_recall_says_how_low_it_could_be_without_its_assumption():
    found = estimate(*sampled([(9950, 2000, 2000), (0, 200_000, 0)]))
    assert found.recall.low == pytest.approx(0.95, abs=0.005)
    assert found.recall_assuming_nothing == pytest.approx(2000 / (2000 + 200_000 * 3.69 / 220), abs=0.01)


def test_299_clean_labels_show_99_percent_and_fewer_do_not():
    run, design = [(9950, 1_500_000, 1_500_000)], Design(1, 100, MERGE)
    assert faultless_labels_needed(0.99) == 299
    assert lowest_threshold(*sampled(run, 299), design, 0.99).at_least >= 0.99
    assert lowest_threshold(*sampled(run, 298), design, 0.99) is None
    assert labels_needed(*sampled(run, 100), design, 0.99).labels == 199


def test_the_labels_asked_for_are_enough_if_they_are_as_clean():
    run, design = [(9950, 9000, 9000), (9200, 2000, 2000), (7500, 3000, 1000)], Design(1, 400, MERGE)
    needed = labels_needed(*sampled(run), design, 0.99)
    sizes, draws = sampled(run, design=needed.design)
    assert draws.height == 400 + needed.labels
    assert 9000 <= lowest_threshold(sizes, draws, needed.design, 0.99).threshold <= 9200


def test_the_threshold_is_the_lowest_that_the_sample_vouches_for():
    design = Design(1, 2000, MERGE)
    found = [lowest_threshold(*sampled(size=2000), design, wanted).threshold for wanted in (0.9, 0.96, 0.985)]
    assert found == [7500, 9000, 9300]


def test_no_labels_are_asked_for_where_the_merges_are_not_good_enough():
    assert labels_needed(*sampled([(9950, 40_000, 36_000)]), Design(1, 400, MERGE), 0.99) is None


@pytest.mark.parametrize("seed", range(40))
def test_estimated_recall_never_falls_as_the_threshold_is_lowered(seed):
    random = np.random.default_rng(seed)
    scores, pairs = np.unique(random.integers(0, 10_001, 150)), random.integers(1, 300, 150)
    run = [(at, count, random.binomial(count, at / 10_000)) for at, count in zip(scores, pairs, strict=False)]
    sizes, draws = sampled(run, size=int(random.integers(60, 400)), seed=seed)
    draws = relabelled(draws, pl.Series(random.random(draws.height) < 0.03), "unsure")
    draws = draws.with_columns(taught=random.random(draws.height) < 0.2 * (seed % 2))
    thresholds = list(range(10_000, 0, -100))
    found = Audit.of(sizes, draws, thresholds).estimates(uncompared=seed)
    recalls = [one.recall.value for one in found if one.recall]
    assert recalls == sorted(recalls) and len(recalls) > 20
    assert Audit.of(sizes, draws, thresholds[33:34]).estimates(seed) == found[33:34]


def test_recall_is_unbiased_at_a_threshold_that_cuts_a_stratum():
    run = [(at, 40, round(40 * at / 10_000)) for at in range(2_000, 10_000, 50)]
    found = [Audit.of(*sampled(run, seed=seed), [7_700]).estimates()[0].recall.value for seed in range(60)]
    true = sum(matches for at, _, matches in run if at >= 7_700) / sum(matches for *_, matches in run)
    assert np.mean(found) == pytest.approx(true, abs=0.015)
