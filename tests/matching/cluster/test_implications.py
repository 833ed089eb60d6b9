from itertools import combinations
from random import Random

import polars as pl
import pytest

import matching
from matching.cluster.labels import LABEL_COLUMNS, binding_labels
from tests.matching.examples import frame, groups, rules, tables
from tests.stewardship.entities.oracle import Oracle

RULES = rules("compare: [{field: name}]")
RECORDS = tables("id,name / a,x / c,y / d,x")
HEADER = "left_key,right_key,label,left_removed,right_removed"


def matched(labels, header=HEADER, **more):
    return matching.match(RECORDS, RULES, labels=frame(f"{header} / {labels}"), **more)


def test_the_binding_labels_imply_for_the_rows_just_what_all_the_labels_did():
    for seed in range(100):
        random = Random(seed)
        truth = [random.randrange(3) for _ in range(9)]
        given = [
            (a, b, "unsure" if random.random() < 0.2 else "match" if truth[a] == truth[b] else "distinct", "review")
            for a, b in random.sample(list(combinations(range(9), 2)), 12)
        ]
        binding = binding_labels(pl.DataFrame(given, LABEL_COLUMNS, orient="row"), 5).rows()
        assert len({row[:2] for row in binding if row[0] < row[1] < 5}) == len(binding)
        before, after = (Oracle({}, {frozenset(row[:2]): row[2] for row in rows}, 0) for rows in (given, binding))
        assert all(before.implies(*pair) == after.implies(*pair) for pair in combinations(range(5), 2))


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ("a,b,match,,yes / b,c,match,,", "a c d"),
        ("a,b,match,,yes / b,e,match,,TRUE / c,e,match,, / a,c,unsure,,", "a c d"),
        ("a,b,match,,yes / b,d,distinct,,", "a | c | d"),
        ("a,b,match,,yes / b,e,distinct,,yes / e,d,match,,", "a | c | d"),
        ("a,b,distinct,,yes / b,d,distinct,,", "a d | c"),
        ("a,b,unsure,,yes / b,c,match,,", "a d | c"),
        ("a,c,match,,yes", "a c d"),
    ],
)
def test_labels_hold_through_records_marked_as_removed(labels, expected):
    assert groups(matched(labels)) == expected


def test_a_removed_record_is_one_whether_or_not_each_row_names_its_source():
    assert groups(matched("a,b,match,,yes,records / c,b,match,,yes,", f"{HEADER},right_source")) == "a c d"


def test_a_missing_key_without_the_mark_is_refused():
    with pytest.raises(matching.InputError, match=r"row 2: no record has the key 'bb'\. .* left_removed"):
        matched("a,b,match,,yes / bb,c,match,no,")


def test_a_contradiction_through_a_removed_record_is_refused():
    with pytest.raises(matching.InputError, match="records a = b = records c, yet records a and records c"):
        matched("a,b,match,,yes / b,c,match,, / a,c,distinct,,")


def test_what_follows_through_a_removed_record_is_not_asked():
    assert ("a", "c") in matched("a,b,match,,yes", ask=5).questions["left_key", "right_key"].rows()
    assert ("a", "c") not in matched("a,b,match,,yes / b,c,distinct,,", ask=5).questions["left_key", "right_key"].rows()


def test_only_answers_about_records_that_remain_judge_a_run():
    counts = matching.evaluate(RECORDS, frame(f"{HEADER} / a,b,match,,yes / b,c,match,, / a,d,match,,"), RULES).current
    assert (counts.tp, counts.fp, counts.fn) == (1, 0, 0)
