import polars as pl

import matching
from tests.stewardship.examples import RULES, SUPPLIERS
from tests.stewardship.scene import text


def counts(scene, threshold):
    row = next(r for r in scene.steward.get(scene.url("quality")).context["quality"].rows if r.threshold == threshold)
    return row.tp, row.fp, row.fn, row.precision, row.recall


def test_with_no_labels_the_page_says_how_to_get_some(matched):
    assert "No labelled pairs yet" in text(matched.steward.get(matched.url("quality")))


def test_the_figures_follow_each_answer_without_waiting_for_a_worker(matched):
    matched.answer(matched.question("3", "4"), "match")
    assert counts(matched, 0.74) == (1, 0, 0, 1, 1)
    matched.answer(matched.question("5", "6"), "distinct")
    assert counts(matched, 0.74) == (1, 1, 0, 0.5, 1)
    assert counts(matched, 0.76) == (0, 0, 1, None, 0)
    page = text(matched.steward.get(matched.url("quality")))
    assert "counts over the labelled pairs only" in page
    assert "74% 1 1 0 50.0% 100.0% 66.7%" in page


def test_unsure_is_left_out_of_the_counts(matched):
    matched.decide("3", "4", "unsure")
    assert counts(matched, 0.5) == (0, 0, 0, None, None)


def test_labels_are_judged_by_the_published_runs_scores(matched):
    matched.decide("3", "4", "match")
    matched.use(RULES.replace("{field: phone}", "{field: phone, weight: 2}"))
    matched.run()
    assert (counts(matched, 0.6)[0], counts(matched, 0.62)[0]) == (1, 0)


def test_a_match_that_blocking_never_finds_is_a_miss(matched):
    matched.decide("3", "4", "match")
    matched.use(RULES + "blocking: {passes: [{name: phone, key: phone}]}")
    matched.run()
    assert counts(matched, 0.5) == (0, 0, 1, None, 0)


def test_a_label_of_a_removed_record_is_kept_and_left_out(matched):
    matched.decide("3", "4", "match")
    matched.decide("5", "6", "match")
    matched.load(SUPPLIERS.replace("\n4,", "\n44,"))
    matched.run()
    assert "1 label is left out" in text(matched.steward.get(matched.url("quality")))
    assert len(matched.export("labels")) == 2


def test_exported_labels_bind_match(matched):
    matched.decide("3", "4", "match")
    frames = {"erp": pl.read_csv(SUPPLIERS.encode(), infer_schema=False)}
    result = matching.match(
        frames, matched.campaign.latest_rule_set().rules, labels=pl.DataFrame(matched.export("labels"))
    )
    assert dict(result.crosswalk.select("source_key", "entity_id").iter_rows()) == matched.ids()
