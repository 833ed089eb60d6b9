"""Night after night of new, changed and removed records, against a full run of the same."""

from itertools import combinations
from random import Random

import numpy as np
import polars as pl
import pytest

import matching
from matching import pipeline
from matching.cluster.labels import LABEL_COLUMNS, no_labels
from matching.incremental import scores as incremental_scores
from matching.incremental.records import Change
from matching.incremental.updates import NeedsFullRun, apply_change
from matching.io.records import gather_records
from matching.model import shards
from tests.matching.examples import frame, rules, tables
from tests.matching.learning.invented import companies

RULES = """
columns: {key: id, source: source, created: created}
fields: {name: company_name, city: text, tax: identifier, code: {type: identifier, on_placeholder: exclude_record}}
compare: [{field: name, method: levenshtein, weight: 4}, {field: city, missing: ignore}]
vetoes: [{field: tax, method: levenshtein, max_distance: 1}]
thresholds: {merge: 0.88, review: 0.7, floor: 0.5}
survivorship: {fill_gaps: true, values: [{columns: name, strategies: [most_frequent]}]}
"""
START = {"name": "start", "key": [{"field": "name", "take": "prefix", "length": 1}], "max_block": 7, "window": 3}
RARE = {"field": "name", "take": "rare_token"}
BLOCKINGS = [
    {"express_key": "code", "passes": [START, {"name": "tax", "key": "tax", "max_block": 4, "window": 1}]},
    {"express_key": [RARE, "code"], "passes": [{"name": "rare", "key": [RARE]}, START], "merge_copies": False},
    {"passes": [{"name": "sorted", "method": "window", "key": "name", "window": 2}]},
    {"passes": [{"name": "ending", "method": "suffix", "key": "name", "min_suffix": 2, "max_block": 5}, START]},
    {},
]


def full_run(records, rule_set, labels=lambda records: no_labels()):
    prepared = pipeline.prepare(pipeline.gather(tables(records), rule_set), rule_set)
    candidates, _ = pipeline.block(prepared)
    scores, pairs = pipeline.finish(prepared, candidates, [pipeline.score(prepared, candidates)])
    return pipeline.Finished(prepared, candidates, scores, pipeline.resolve(prepared, pairs, labels(prepared.records)))


def updated(earlier, before, after, rule_set, labels=lambda records: (no_labels(), np.zeros(0, int))):
    leaving = before.join(after, before.columns, "anti")["id"].implode()
    arriving = gather_records(tables(after.join(before, before.columns, "anti")), rule_set.columns)
    change = Change(earlier.prepared.records.ids["source_key"].is_in(leaving).to_numpy(), arriving)
    return apply_change(earlier, change, rule_set, labels)


class Nights:
    def __init__(self, seed):
        self.random, self.rows, self.answers, self.decided = Random(seed), {}, {}, set()
        for key in self.random.sample(range(100), 50):
            self.write(str(key))

    def write(self, key):
        surviving = self.random.choice
        row = {
            "name": surviving("bkmrstvw") * 4 + " " + surviving("ao") + surviving("aoe") + surviving("ln"),
            "city": surviving(["york", "york", "hull", ""]),
            "tax": surviving(["", "", "", "t11", "t12", "t22"]),
            "code": surviving([""] * 14 + ["c1", "c2", "TEST"]),
            "created": surviving(["", "2020-02-01", "2020-01-02"]),
        }
        if self.rows and self.random.random() < 0.25:
            row = surviving(list(self.rows.values()))
        self.rows[key] = row | {"id": key, "source": surviving("xyz")}

    def pass_one(self):
        for key in self.random.sample(sorted(self.rows), self.random.randrange(5)):
            del self.rows[key]
        for key in self.random.sample(range(100), self.random.randrange(7)):
            self.write(str(key))
        alike = [(a, b) for a, b in combinations(self.rows, 2) if self.rows[a]["name"][0] == self.rows[b]["name"][0]]
        undone = self.random.sample(sorted(self.answers), min(1, len(self.answers)))
        asked = [tuple(sorted(pair)) for pair in self.random.sample(alike, 3)]
        self.answers |= {(a, b): "match" if int(a) % 2 == int(b) % 2 else "distinct" for a, b in asked}
        self.answers = {pair: answer for pair, answer in self.answers.items() if pair not in undone}
        self.decided = {key for pair in (*undone, *asked) for key in pair}

    def labels(self, records):
        row = {key: at for at, key in enumerate(records.ids["source_key"])}
        present = [(*sorted((row[a], row[b])), it, "") for (a, b), it in self.answers.items() if {a, b} <= row.keys()]
        return pl.DataFrame(present, LABEL_COLUMNS, orient="row")

    def news(self, records):
        return self.labels(records), np.flatnonzero(records.ids["source_key"].is_in(list(self.decided)))

    def frame(self):
        return pl.DataFrame(list(self.rows.values()))


def frames(run):
    groups, golden = run.resolved.clusters, run.resolved.golden
    return {
        "values": run.prepared.records.values,
        "standard": run.prepared.normalised.frame,
        "kept": run.scores.kept,
        "sample": run.scores.sample,
        "group": pl.DataFrame({"group": groups.cluster}).with_columns(compared=run.scores.compared),
        "pairs": groups.pairs,
        "reasons": groups.reasons,
        "survivors": golden.survivors,
        "surviving_values": golden.surviving_values,
    }


@pytest.mark.parametrize("seed", range(15))
def test_with_written_rules_an_update_equals_a_full_run(seed):
    nights = Nights(seed)
    rule_set = rules(RULES, blocking=BLOCKINGS[seed % 5], mode="link" if seed % 3 == 2 else "dedupe")
    run = full_run(nights.frame(), rule_set)
    for _ in range(3):
        before = nights.frame()
        nights.pass_one()
        run = updated(run, before, nights.frame(), rule_set, nights.news).run
        expected = frames(full_run(nights.frame(), rule_set, nights.labels))
        assert [name for name, found in frames(run).items() if not found.equals(expected[name])] == []


BY_CITY = "{compare: [{field: name, method: levenshtein}], fields: {name: text, city: text}}"
CITY = {"passes": [{"name": "city", "key": "city"}]}
TOWNS = frame("id,name,city / 1,oakes,york / 2,oakes.,york / 3,vance,york / 4,tilney,hull / 5,tilney.,hull")


def test_only_the_pairs_of_a_new_record_are_scored_and_only_its_component_is_resolved():
    rule_set = rules(BY_CITY, blocking=CITY)
    found = updated(full_run(TOWNS, rule_set), TOWNS, TOWNS.vstack(frame("id,name,city / 6,Vance,york")), rule_set)
    assert (found.scored, found.run.scores.compared) == (3, 7)
    assert np.flatnonzero(found.touched).tolist() == [2, 5]
    assert found.run.resolved.clusters.cluster.tolist() == [0, 0, 2, 3, 3, 2]


def test_without_a_change_nothing_is_scored():
    rule_set = rules(BY_CITY, blocking=CITY)
    earlier = full_run(TOWNS, rule_set)
    found = updated(earlier, TOWNS, TOWNS, rule_set)
    assert (found.scored, found.touched.any()) == (0, False)
    assert all(ours.equals(frames(earlier)[name]) for name, ours in frames(found.run).items())


def test_a_nearest_pass_finds_a_new_record_its_neighbours_and_replaces_one_that_left():
    nearest = {"passes": [{"name": "near", "method": "nearest", "key": "name", "neighbours": 1}]}
    rule_set = rules("compare: [{field: name, method: levenshtein}]", blocking=nearest)
    before = frame("id,name / 1,oakes timber / 2,oakes timbers / 3,oakes timbers uk / 4,vance / 5,vance medical")
    after = before.filter(pl.col("id") != "2").vstack(frame("id,name / 6,vance medicals"))
    candidates = updated(full_run(before, rule_set), before, after, rule_set).run.candidates
    assert list(zip(*candidates.pairs_of(np.arange(5)), strict=True)) == [(0, 1), (2, 3), (3, 4)]


def test_only_sparse_records_search_in_a_run_and_any_new_one_in_an_update():
    nearest = {"name": "near", "method": "nearest", "key": ["name", "city"], "neighbours": 1, "min_blanks": 1}
    rule_set = rules("compare: [{field: name}, {field: city}]", blocking={"passes": [nearest]})
    before = frame("id,name,city / 1,oakes timber, / 2,oakes timbers,york / 3,vance,hull / 4,vance medical,hull")
    after = before.vstack(frame("id,name,city / 5,vance medicals,hull"))
    first = full_run(before, rule_set)
    assert list(zip(*first.candidates.pairs_of(np.arange(4)), strict=True)) == [(0, 1)]
    candidates = updated(first, before, after, rule_set).run.candidates
    assert list(zip(*candidates.pairs_of(np.arange(5)), strict=True)) == [(0, 1), (3, 4)]


def test_a_date_that_settles_the_order_of_day_and_month_calls_for_a_full_run():
    rule_set = rules("{fields: {born: date}, compare: [{field: born}]}")
    before = frame("id,born / 1,25/01/2020 / 2,03/04/2020 / 3,2020-04-03")
    after = before.with_columns(pl.col("born").replace("25/01/2020", "01/25/2020"))
    with pytest.raises(NeedsFullRun, match="reading dates"):
        updated(full_run(before, rule_set), before, after, rule_set)


def test_weights_that_depend_on_all_records_call_for_a_full_run():
    rule_set = rules("compare: [{field: name, method: tfidf}]")
    with pytest.raises(NeedsFullRun, match="TF-IDF"):
        updated(full_run(TOWNS, rule_set), TOWNS, TOWNS.head(4), rule_set)


def test_new_pairs_below_the_floor_are_sampled_at_the_rate_of_the_others(monkeypatch):
    for module in (shards, incremental_scores):
        monkeypatch.setattr(module, "SAMPLE_BELOW_FLOOR", 1_000)
    rule_set = rules("compare: [{field: name, method: exact}]")
    after = pl.DataFrame({"id": map(str, range(200)), "name": [f"n{at}" for at in range(200)]})
    sample = updated(full_run(after.head(150), rule_set), after.head(150), after, rule_set).run.scores.sample
    assert sample.height == 1_000
    # 8,725 of the 19,900 pairs have a new record.
    assert (sample["right"] >= 150).mean() == pytest.approx(8_725 / 19_900, abs=0.05)


def test_a_learned_rule_judges_the_rivals_of_a_change_again_and_comes_close_to_a_full_run():
    every = companies(500).drop("entity").sample(fraction=1, shuffle=True, seed=1)
    before, after = every.head(-10), every.tail(-10)
    rule_set = matching.match(before, id_column="id", link=False).rules
    earlier = full_run(before, rule_set)
    found, expected = updated(earlier, before, after, rule_set), full_run(after, rule_set)
    assert 0 < found.scored < 0.6 * expected.scores.compared
    assert found.run.scores.compared == pytest.approx(expected.scores.compared, rel=0.01)
    assert (found.run.resolved.clusters.cluster == expected.resolved.clusters.cluster).mean() > 0.99
    both = found.run.scores.kept.join(expected.scores.kept, ["left", "right"])
    assert (both["score"] - both["score_right"]).abs().quantile(0.95) < 200
