import pytest

import matching
from matching.core.errors import InputError
from tests.matching.examples import frame, groups, rules, run, tables

BY_NAME = "compare: [{field: name}]"
SOURCES = {"a": "id,name / 1,x / 2,y", "b": "id,name / 1,z / 3,w"}


def labelled(text):
    return matching.match(tables(SOURCES), rules(BY_NAME), labels=frame(text))


def test_counts_are_over_the_labels_with_vetoed_and_uncompared_matches_as_misses():
    records = frame("""
        id,block,name,tax
        1,a,abcdefghij,
        2,a,abcdefghiz,
        3,a,abcdefgxyz,
        4,b,k,t1
        5,b,k,t2
        6,c,abcdefghij,
    """)
    rule_set = rules("""
        compare: [{field: name, method: levenshtein}]
        vetoes: [{field: tax}]
        blocking: {passes: [{name: p, key: [{field: block}]}]}
    """)
    labels = frame("left_key,right_key,label / 1,2,match / 2,3,distinct / 1,3,unsure / 4,5,match / 1,6,match")
    counts = {row.threshold: row for row in matching.evaluate(records, labels, rule_set)}
    assert {at / 100 for at in range(50, 99, 2)} <= counts.keys()
    assert [(counts[at].tp, counts[at].fp, counts[at].fn) for at in (0.8, 0.82, 0.9, 0.92)] == [
        (1, 1, 2),
        (1, 0, 2),
        (1, 0, 2),
        (0, 0, 3),
    ]
    assert (counts[0.8].precision, counts[0.8].recall, counts[0.8].f1, counts[1].precision) == (0.5, 1 / 3, 0.4, None)


def test_an_exact_copy_is_judged_by_its_originals_score():
    records = frame("id,name,city / 1,Acme,York / 2,Acme,York / 3,ACME Ltd,York")
    rule_set = rules(BY_NAME, fields={"name": "company_name", "city": "text"})
    labels = frame("left_key,right_key,label / 1,2,match / 2,3,match")
    assert matching.evaluate(records, labels, rule_set)[-1].tp == 2


def test_a_review_file_filled_in_is_a_labels_file():
    compare, records = [{"field": "a", "weight": 9}, {"field": "b"}], "id,a,b / 1,x,p / 2,x,q / 3,y,p / 4,y,q"
    review = run(records, compare=compare).review
    answered = review.with_columns(label=frame("label,_ / Yes, / ,")["label"])
    result = matching.match(tables(records), rules(compare=compare), labels=answered)
    assert (groups(result), result.review["left_key"].to_list()) == ("1 2 | 3 | 4", ["3"])


def test_a_source_settles_a_key_that_several_sources_have():
    assert groups(labelled("Left Source,Left Key,Right Key,Label / b,1,2,match")) == "1 | 2 1 | 3"


def test_labels_without_an_answer_change_nothing():
    assert groups(labelled("left_key,right_key,label / 2,3,")) == "1 | 2 | 1 | 3"


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("2,3,maybe", "row 1: the label 'maybe' is not match, distinct or unsure"),
        ("2,3,match / 2,9,match", "row 2: no record has the key '9'"),
        ("1,3,match", "row 1: the key '1' is in several sources. Say which in left_source"),
        ("2,2,match", "row 1: both keys name the same record"),
        ("2,3,match / 3,2,distinct", "row 2: this pair is labelled distinct, but the opposite on row 1"),
    ],
)
def test_a_faulty_label_is_refused_with_its_place(rows, message):
    with pytest.raises(InputError, match=message):
        labelled(f"left_key,right_key,label / {rows}")
