import numpy as np
import polars as pl
import pytest

import matching
from matching import pipeline
from matching.cluster import SETTLED_DIFFERENT, SETTLED_SAME, no_labels
from matching.io import Table
from matching.patterns import signatures_of

RULES = """
columns: {key: id}
fields: [{name: name}, {name: city}, {name: phone}, {name: vat}]
rules:
  - name: two fields
    compare: [{field: name, method: normalised_exact}, {field: city, method: normalised_exact}]
thresholds: {merge: 0.9, review: 0.4}
"""
MOVED = """
patterns:
  - name: moved
    settle: same
    when: [{field: name, agreement: same}, {field: city, agreement: different}]
"""
THREE = [("1", "Oakes", "Hull", "", "A1"), ("2", "Oakes", "York", "", ""), ("3", "Oakes", "Bath", "", "B2")]


def frame(rows):
    return pl.DataFrame(rows, ["id", "name", "city", "phone", "vat"], orient="row")


def outcome(rules, rows=THREE, labels=()):
    given = pl.DataFrame(labels, ["left_key", "right_key", "label"], orient="row") if labels else None
    result = matching.match(frame(rows), matching.parse_rules(RULES + rules), labels=given)
    groups = result.crosswalk.group_by("entity_id").agg(pl.col("source_key").sort().str.join(""))
    return sorted(groups["source_key"]), result.review.height


def prepared(table, rules):
    rules = matching.parse_rules(rules)
    return pipeline.prepare(pipeline.gather([Table.of("records", table)], rules), rules)


def test_a_signature_says_what_agrees_in_each_field_and_part():
    table = pl.DataFrame(
        {
            "id": ["1", "2", "3"],
            "name": ["Robert Smith", "Bob Smith", "Mary Smith"],
            "street": ["12 Quay Street", "12 Quay St", "14 Quay Street"],
            "born": ["1980-03-04", "1980-04-03", ""],
        }
    )
    fields = "[{name: name, type: person_name}, {name: street, type: street}, {name: born, type: date}]"
    run = prepared(table, f"columns: {{key: id}}\nfields: {fields}\nrules: [{{name: r, compare: [{{field: name}}]}}]")
    found = signatures_of(run.normalised, np.array([0, 0]), np.array([1, 2]))
    letters = {trait.name: [one[at] for one in found] for at, trait in enumerate(run.rules.traits)}
    assert letters["name"] == letters["name.given"] == letters["street"] == letters["street.number"] == ["=", "x"]
    assert letters["name.surname"] == letters["street.name"] == ["=", "="]
    assert (letters["born"], letters["street.flat"]) == (["~", "."], [".", "."])


def test_a_kept_pattern_joins_or_silences_doubtful_pairs_and_says_so():
    assert outcome("") == (["1", "2", "3"], 2)
    assert outcome(MOVED) == (["123"], 0)
    assert outcome(MOVED.replace("settle: same", "settle: different")) == (["1", "2", "3"], 0)
    assert outcome(MOVED + "    min_score: 0.6") == (["1", "2", "3"], 2)
    result = matching.match(frame(THREE), matching.parse_rules(RULES + MOVED))
    assert set(result.crosswalk["rule"]) == {"settled by pattern"}
    assert result.pairs["label"].null_count() == 3
    assert result.outputs["suspect_pairs"].is_empty()


def test_labels_vetoes_the_largest_group_and_other_patterns_stop_a_chain():
    assert outcome(MOVED, labels=[("1", "3", "distinct")])[0] == ["12", "3"]
    assert outcome(MOVED, THREE[:2], labels=[("1", "2", "unsure")]) == (["1", "2"], 0)
    assert outcome(MOVED + "vetoes: [{field: vat, method: normalised_exact}]")[0] == ["12", "3"]
    assert outcome(MOVED + "grouping: {largest: 2}")[0] == ["12", "3"]
    first = "patterns:\n  - {name: other VAT, settle: different, when: [{field: vat, agreement: different}]}"
    assert outcome(MOVED.replace("patterns:", first))[0] == ["12", "3"]


def test_a_kept_pattern_reads_only_the_pair_that_would_be_asked():
    rows = [("1", "Oakes", "Hull", "111", ""), ("2", "Oakes", "Hull", "222", ""), ("3", "Oakes", "York", "222", "")]
    rules = "patterns: [{name: same phone, settle: same, when: [{field: phone, agreement: same}]}]"
    assert outcome(rules, rows) == (["12", "3"], 1)


@pytest.mark.parametrize(
    ("scores", "labels", "expected"),
    [
        ({(0, 1): 9900, (1, 2): 9100, (0, 2): 8000}, [(0, 2, SETTLED_DIFFERENT)], [0, 0, 2]),
        ({(0, 1): 9500}, [(0, 2, SETTLED_DIFFERENT), (1, 2, "match")], [0, 0, 0]),
        ({(0, 1): 9500}, [(1, 2, SETTLED_SAME)], [0, 0, 0]),
        ({(0, 1): 9500}, [(1, 2, SETTLED_SAME), (0, 2, "distinct")], [0, 0, 2]),
    ],
)
def test_a_settled_pair_outranks_the_scores_and_gives_way_to_labels(scores, labels, expected):
    schema = {"left": pl.Int64, "right": pl.Int64, "score": pl.Int16, "rule": pl.String}
    pairs = pl.DataFrame([(*ends, score, "two fields") for ends, score in scores.items()], schema, orient="row")
    given = pl.DataFrame([(*one, None) for one in labels], no_labels().schema, orient="row")
    assert pipeline.cluster(prepared(frame(THREE), RULES), pairs, given).cluster.tolist() == expected


@pytest.mark.parametrize(
    ("pattern", "fault"),
    [
        ("", "it would settle every doubtful pair"),
        (", when: [{field: town, agreement: same}]", "The field 'town' is not one of"),
        (", when: [{field: name.numerals, agreement: same}]", "The field 'name.numerals' is not one of"),
        (", when: [{field: name, agreement: equal}]", "'equal' is not one of: same, similar, different, blank"),
        (", min_score: 0.6, max_score: 0.5", "No pair can meet"),
    ],
)
def test_a_pattern_that_makes_no_sense_is_refused(pattern, fault):
    with pytest.raises(matching.InputError, match=fault):
        matching.parse_rules(RULES + f"patterns: [{{name: p, settle: same{pattern}}}]")
