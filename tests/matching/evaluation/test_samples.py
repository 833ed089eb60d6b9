import runpy

import polars as pl
import pytest

import matching
from matching.autoconfig.proposal import propose
from matching.core.errors import InputError
from matching.evaluation import samples
from matching.io.settings import Roles
from matching.io.table import Table
from tests.matching.learning.invented import answer, companies
from tests.shared import ROOT

TRUTH = companies(400)
RECORDS = TRUTH.drop("entity")
PAIR = ["left_key", "right_key"]


def written(weight=2, **more):
    compare = [
        {"field": "company", "method": "levenshtein", "weight": weight},
        {"field": "street", "method": "levenshtein"},
    ]
    fields = [{"name": name} for name in ("company", "street", "city")]
    blocking = {"passes": [{"name": "town", "key": [{"field": "city"}]}]}
    return {
        "columns": {"key": "id"},
        "fields": fields,
        "blocking": blocking,
        "rules": [{"name": "alike", "compare": compare}],
        "thresholds": {"merge": 0.8, "review": 0.6},
    } | more


def filled(sheet):
    return sheet.with_columns(answer(TRUTH, sheet)["label"])


@pytest.fixture(scope="module")
def sheet():
    return matching.match(RECORDS, written(), sample=400).sample


def test_the_intervals_cover_and_review_labels_move_nothing():
    coverage = runpy.run_path(str(ROOT / "benchmarks/coverage.py"))
    worn = companies(500, seed=2)
    proposed = propose(
        [Table.of("records", worn.select("id", "company", "city"))], Roles(key="id"), link=False, formats=None
    )
    known = coverage["Known"].of(proposed.prepared, proposed.candidates, worn)
    found = coverage["measure"](known, samples=30, size=200, reviews=2000)
    for rate in ("precision", "recall"):
        assert found[f"{rate} covered"] >= 0.93
        assert found[f"mean {rate} with reviews"] == found[f"mean {rate}"]
        assert found[f"mean {rate}"] == pytest.approx(found[f"true {rate}"], abs=0.03)


def test_a_sample_stands_for_all_compared_pairs_those_below_the_floor_too(sheet):
    result = matching.match(RECORDS, written(blocking={"passes": [], "merge_copies": False}), sample=400)
    assert result.summary["pairs_below_floor"] > 20_000
    assert (1 / result.sample["chance"]).sum() == pytest.approx(result.summary["candidate_pairs"], rel=1e-4)
    assert (sheet.select(PAIR).n_unique(), set(sheet["origin"]), sheet["label"].null_count()) == (400, {"audit"}, 400)


def test_the_seed_decides_the_sample_and_the_order_of_rows_does_not(sheet):
    assert matching.match(RECORDS.reverse(), written(), sample=400).sample.equals(sheet)
    other = matching.match(RECORDS, written(), sample=400, seed=2).sample
    assert other.join(sheet, PAIR).height < 200


def test_a_returned_sheet_needs_no_order_and_no_number_of_ours(sheet):
    whole = matching.evaluate(RECORDS, filled(sheet), written())
    assert whole.current.estimated_recall
    assert matching.evaluate(RECORDS, filled(sheet).reverse().with_columns(chance=0.1, stratum=0), written()) == whole


def test_a_deleted_row_is_an_unanswered_draw(sheet):
    kept = pl.int_range(pl.len()) % 5 > 0
    blanked = filled(sheet).with_columns(label=pl.when(kept).then("label"))
    found = matching.evaluate(RECORDS, filled(sheet).filter(kept), written())
    assert found.unanswered == 80
    assert found == matching.evaluate(RECORDS, blanked, written())


def test_labels_that_are_no_random_sample_give_no_estimate(sheet):
    found = matching.evaluate(RECORDS, filled(sheet).drop("sample"), written())
    assert {(row.estimated_precision, row.estimated_recall) for row in found} == {(None, None)}


def test_another_threshold_needs_no_new_labels(sheet):
    assert matching.evaluate(RECORDS, filled(sheet), written(), threshold=0.9).unanswered == 0


def test_after_a_rule_change_only_a_top_up_is_asked_for(sheet):
    changed = written(weight=2.5)
    before = matching.evaluate(RECORDS, filled(sheet), changed)
    again = matching.match(RECORDS, changed, labels=filled(sheet), sample=400).sample
    assert 0 < again["label"].null_count() == before.unanswered < 100
    after = matching.evaluate(RECORDS, filled(again), changed)
    assert after.unanswered == 0
    assert before.current.estimated_recall.low < after.current.estimated_recall.low


def test_new_records_leave_most_draws_in_place_even_below_the_floor(monkeypatch):
    monkeypatch.setattr(samples, "_LISTED_BELOW_FLOOR", 2000)
    rules = written(blocking={"passes": []})
    first, second = (matching.match(records, rules, sample=400).sample for records in (RECORDS[20:], RECORDS))
    assert first.join(second, PAIR).height > 340


def test_a_drawn_pair_that_taught_the_model_keeps_its_answer_and_its_origin():
    lessons = filled(matching.match(RECORDS, id_column="id", sample=200).sample).with_columns(origin=pl.lit("teaching"))
    taught = matching.match(RECORDS, id_column="id", labels=lessons, sample=200)
    known = taught.sample.drop_nulls("label")
    assert (known.height > 50, set(known["origin"])) == (True, {"teaching"})
    as_audit = matching.evaluate(RECORDS, known.with_columns(origin=pl.lit("audit")), taught.rules)
    assert as_audit.current.estimated_precision.low > 0.5
    assert matching.evaluate(RECORDS, known, taught.rules).current.estimated_precision is None


def test_narrower_blocking_fails_the_test_of_recall_although_compared_pairs_are_as_well_matched(sheet):
    wide = matching.evaluate(RECORDS, filled(sheet), written())
    least = wide.current.estimated_recall.value - 0.05
    narrow = written(blocking={"passes": [{"name": "street", "key": [{"field": "city"}, {"field": "company"}]}]})
    found = matching.evaluate(RECORDS, filled(sheet), narrow)
    assert wide.shortfalls(recall=least) == []
    assert found.uncompared_matches > wide.uncompared_matches
    assert "recall" in found.shortfalls(recall=least)[0]


def test_a_run_without_pairs_has_only_uncompared_ones_in_its_sample():
    result = matching.match(RECORDS.unique("city"), written(), sample=400)
    assert (result.summary["candidate_pairs"], result.sample.height) == (0, 80)
    labels = pl.DataFrame({"left_key": [""], "right_key": "", "label": "", "sample": "seed 1 size 9 merge 8000"})
    assert matching.evaluate(RECORDS.unique("city"), labels, written()).current.estimated_recall is None


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"sample": 10_001}, "from 1 to 10,000 pairs, not 10,001"),
        ({"sample": 0}, "from 1 to 10,000 pairs, not 0"),
        ({"sample": 5, "seed": -1}, "A seed is a whole number"),
        ({"seed": 3}, "give the sample's size too"),
    ],
)
def test_a_sample_that_cannot_be_drawn_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        matching.match(RECORDS, written(), **options)


def test_a_damaged_description_is_refused_with_its_place(sheet):
    with pytest.raises(InputError, match="row 1: 'seed one' does not describe a sample"):
        matching.evaluate(RECORDS, filled(sheet).with_columns(sample=pl.lit("seed one")), written())
