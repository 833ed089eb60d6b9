from itertools import combinations

import numpy as np
import polars as pl
import pytest

from matching import pipeline
from matching.evaluation import WIDER, Audit, Design, draw_sample, wider
from stewardship.commands.demo import made_up_suppliers
from tests.matching.examples import prepare, rules

MERGE = 9000


class Run:
    """Made-up suppliers that are compared only within a `lot`. Some records have strayed from their entity's lot."""

    def __init__(self, strayed, records=600, passes=({"name": "lot", "key": "lot"},), **more):
        made = made_up_suppliers(records)
        self.entity = made["entity"].rank("dense").to_numpy().astype(int)
        self.lot = np.where(np.random.default_rng(0).random(made.height) < strayed, 50, 0) + self.entity % 50
        self.source = np.arange(made.height) * 2 // made.height
        columns = {"id": [f"{at:05}" for at in range(made.height)], "lot": self.lot, "source": self.source}
        table = made.select("name", "street", "city", **{name: pl.Series(one) for name, one in columns.items()})
        rule_set = rules(
            "compare: [{field: name, method: levenshtein}, {field: street, method: levenshtein}]",
            fields={"name": "company_name", "street": "street", "city": "text", "lot": "text"},
            columns={"key": "id", "source": "source"},
            blocking={"passes": list(passes), "merge_copies": False},
            **more,
        )
        self.prepared = prepare(table, rule_set)
        self.candidates = pipeline.block(self.prepared)[0]
        self.scores = pipeline.finish(self.prepared, self.candidates, [pipeline.score(self.prepared, self.candidates)])[
            0
        ]
        self.matches = [(a, b) for a, b in combinations(range(made.height), 2) if self.entity[a] == self.entity[b]]
        self.missed = sum(self.lot[a] != self.lot[b] for a, b in self.matches)

    def draw(self, seed=1, size=400):
        return draw_sample(self.prepared, self.candidates, self.scores, Design(seed, size, MERGE, wider=True))

    def audit(self, seed=1, size=400, answer=lambda labels: labels):
        drawn = self.draw(seed, size)
        same = self.entity[drawn.pairs["left"]] == self.entity[drawn.pairs["right"]]
        labels = answer(pl.Series(np.where(same, "match", "distinct")))
        return Audit.of(drawn.sizes, drawn.pairs.with_columns(label=labels, taught=False), [MERGE])


@pytest.fixture(scope="module")
def run():
    return Run(strayed=0.2)


def never_compared(drawn):
    return set(drawn.pairs.filter(pl.col("stratum") <= WIDER).select("left", "right").rows())


@pytest.mark.parametrize("records_drawn", [150, 2_000])
def test_the_intervals_hold_the_known_misses_and_the_recall_that_counts_them(run, monkeypatch, records_drawn):
    monkeypatch.setattr(wider, "RECORDS_DRAWN", records_drawn)
    merged = set(run.scores.kept.filter(pl.col("score") >= MERGE).select("left", "right").rows())
    recall = len(merged & set(run.matches)) / len(run.matches)
    audits = [run.audit(seed) for seed in range(12)]
    misses, recalls = [one.missed_by_blocking() for one in audits], [one.estimates()[0].recall for one in audits]
    assert run.missed > 30
    assert sum(one.low <= run.missed <= one.high for one in misses) >= 11
    assert sum(one.low <= recall <= one.high for one in recalls) >= 11
    assert np.mean([one.value for one in misses]) == pytest.approx(run.missed, rel=0.2)
    assert np.mean([one.value for one in recalls]) == pytest.approx(recall, abs=0.04)
    assert np.median([one.low for one in misses]) > run.missed / 4


def test_where_blocking_missed_nothing_the_estimate_is_none_and_its_interval_short():
    run = Run(strayed=0)
    missed = run.audit().missed_by_blocking()
    assert (missed.low, missed.value) == (0, 0)
    assert missed.high < 0.1 * len(run.matches)


def test_a_fifth_of_the_sample_was_never_compared_and_no_pair_comes_twice(run):
    drawn = run.draw()
    assert drawn.pairs.select("left", "right").n_unique() == drawn.pairs.height == 400
    assert len(never_compared(drawn)) == 80
    assert all(left < right and run.lot[left] != run.lot[right] for left, right in never_compared(drawn))


def test_a_larger_sample_holds_the_smaller(run):
    smaller, larger = (set(run.draw(size=size).pairs.select("left", "right").rows()) for size in (200, 300))
    assert smaller < larger


def test_where_all_pairs_were_compared_they_get_the_whole_sample():
    drawn = Run(strayed=0.2, records=60, passes=()).draw()
    assert (drawn.pairs.height, never_compared(drawn)) == (400, set())


def test_when_linking_only_pairs_across_sources_are_drawn():
    run = Run(strayed=0.2, records=200, mode="link")
    assert {(run.source[left], run.source[right]) for left, right in never_compared(run.draw())} == {(0, 1)}


def test_a_pair_that_merges_join_through_a_third_record_is_no_miss():
    table = pl.DataFrame({"id": [1, 2, 3, 4], "name": ["oakes timber"] * 4, "a": list("ppqr"), "b": list("sttu")})
    fields = dict.fromkeys(["name", "a", "b"], "text")
    blocking = {"passes": [{"name": key, "key": key} for key in "ab"]}
    prepared = prepare(table, rules("compare: [{field: name}]", fields=fields, blocking=blocking))
    candidates = pipeline.block(prepared)[0]
    scores = pipeline.finish(prepared, candidates, [pipeline.score(prepared, candidates)])[0]
    drawn = draw_sample(prepared, candidates, scores, Design(1, 400, MERGE, wider=True))
    assert never_compared(drawn) == {(0, 3), (1, 3), (2, 3)}


def test_misses_are_not_measured_before_any_answer(run):
    assert run.audit(answer=lambda labels: labels.clear(len(labels))).missed_by_blocking() is None


def test_unsure_answers_raise_the_high_end(run):
    doubtful = run.audit(answer=lambda labels: labels.scatter(range(0, len(labels), 7), "unsure"))
    assert doubtful.missed_by_blocking().high > run.audit().missed_by_blocking().high


def test_the_estimate_is_never_below_the_misses_that_have_labels(run):
    assert run.audit().missed_by_blocking(known=5_000).low == 5_000


@pytest.mark.parametrize("text", ["seed 1 size 9 merge 8000", "seed 1 size 9 merge 8000 proof 5 from 9000 wider"])
def test_a_design_says_whether_it_looks_wider(text):
    assert (str(Design.parse(text)), Design.parse(text).wider) == (text, text.endswith("wider"))
