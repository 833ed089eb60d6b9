import numpy as np
import polars as pl

from matching.cluster.labels import LABEL_COLUMNS, no_labels
from matching.evaluation.differences import contrast_runs
from tests.matching.examples import frame, rules
from tests.matching.incremental.test_updates import full_run

RECORDS = frame("id,a,b,note / 0,k,p, / 1,k,q, / 2,m,q, / 3,n,r, / 4,n,r,call first / 5,v,s, / 6,v,t,")
BY_A, BY_B = (f"{{compare: [{{field: {name}}}], survivorship: {{record: [oldest]}}}}" for name in "ab")


def contrasted(live, draft, labels=None):
    labels = no_labels() if labels is None else pl.DataFrame(labels, LABEL_COLUMNS, orient="row")
    runs = (full_run(RECORDS, one, lambda _: labels) for one in (live, draft))
    return contrast_runs(*runs, np.arange(7), labels)


def test_entities_that_would_merge_or_split_are_given_by_their_parts():
    found = contrasted(rules(BY_A), rules(BY_B))
    assert found.merges["parts"].to_list() == [[[1], [2]]]
    assert found.splits["parts"].to_list() == [[[0], [1]], [[5], [6]]]
    assert found.values.is_empty()


def test_golden_values_that_would_change_are_given_for_entities_that_keep_their_members():
    found = contrasted(rules(BY_A), rules(BY_B, survivorship={"record": ["oldest"], "fill_gaps": True}))
    assert found.values.to_dicts() == [{"row": 3, "column": "note", "live": "", "draft": "call first"}]


def test_a_label_is_contradicted_by_a_score_that_would_decide_the_other_way():
    found = contrasted(rules(BY_A), rules(BY_B), [(0, 1, "distinct", ""), (3, 4, "match", ""), (5, 6, "match", "")])
    assert found.labels["live_against", "draft_against"].rows() == [(True, False), (False, False), (False, True)]
    assert found.splits.is_empty()


def test_the_queue_shows_the_pairs_that_would_enter_it():
    both = rules("{compare: [{field: a}, {field: b}], thresholds: {review: 0.5}}")
    assert contrasted(rules(BY_A), both).queue.rows() == [(0, 1, None, 5000), (1, 2, None, 5000), (5, 6, None, 5000)]


def test_a_record_that_only_one_run_has_changes_nothing():
    live, draft = full_run(RECORDS.head(6), rules(BY_A)), full_run(RECORDS, rules(BY_A))
    found = contrast_runs(live, draft, np.array([0, 1, 2, 3, 4, 5, -1]), no_labels())
    assert (found.merges.height, found.splits.height, found.values.height) == (0, 0, 0)
