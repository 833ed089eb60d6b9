import re
from functools import cache

import pytest
from polars.testing import assert_frame_equal

import matching
from matching.incremental import Lookup, RecordIndex
from tests.matching.examples import prepare
from tests.matching.learning.invented import answer, companies
from tests.release.inputs import STORED

FIRMS = companies(150, typos=0.25).rename({"company": "name"})
RECORDS = FIRMS.drop("entity")
FIRST_RELEASE = STORED / "match/rules.yaml"
"""It holds a model of format 1 that had 24 labels."""


@cache
def fitted():
    labels = answer(FIRMS, matching.match(RECORDS, id_column="id", ask=10).questions)
    return matching.dump_rules(matching.match(RECORDS, id_column="id", labels=labels).rules)


def refit_warnings(result):
    return [warning for warning in result.summary["warnings"] if "fitted again" in warning]


def test_a_model_of_the_first_release_is_fitted_again_with_a_warning_about_its_labels():
    old = matching.read_rules(FIRST_RELEASE)
    result = matching.match(RECORDS, old, id_column="id", ask=24)
    fresh = matching.match(RECORDS, old.with_model(None), id_column="id")
    assert_frame_equal(result.pairs, fresh.pairs)
    assert not result.rules.needs_fitting
    [warning] = refit_warnings(result)
    assert "24 earlier labels" in warning
    assert "--labels" in warning
    assert refit_warnings(fresh) == []
    relabelled = matching.match(RECORDS, old, id_column="id", labels=answer(FIRMS, result.questions))
    assert relabelled.rules.learned_rule.fitted_model.labels == 24
    assert refit_warnings(relabelled) == []


def test_a_lookup_answers_while_the_model_of_the_first_release_waits_to_be_fitted():
    prepared = prepare(RECORDS, matching.read_rules(FIRST_RELEASE).with_key("id"))
    assert prepared.rules.needs_fitting
    lookup, entity = Lookup(prepared.rules, RecordIndex.of(prepared)), dict(FIRMS["id", "entity"].rows())
    for record in RECORDS.head(5).to_dicts():
        best = lookup([record | {"id": "", "name": record["name"].upper()}]).pairs.row(0, named=True)
        assert entity[prepared.records.ids["source_key"][best["row"]]] == entity[record["id"]]
        assert best["score"] > 5_000


def test_a_model_that_adapts_another_starting_model_is_fitted_again():
    other = matching.parse_rules(re.sub(r"starts_from: \w+", "starts_from: s0", fitted()))
    assert other.needs_fitting
    assert "10 earlier labels" in refit_warnings(matching.match(RECORDS, other))[0]


@pytest.mark.parametrize(
    ("pattern", "damage", "message"),
    [
        (r"(numbers: .{40}).{8}", r"\1AAAABBBB", "model is damaged"),
        (r"(numbers: .{40}).{3}", r"\1", "model is damaged"),
        (r"centres: \d+", "centres: 3", "model is damaged"),
        (r"comparisons: \d+", "comparisons: 2", "model is damaged"),
        (r"(model:\s+\{?format:) 2", r"\1 9", "has format 9"),
    ],
)
def test_a_damaged_model_is_refused_with_its_line(pattern, damage, message):
    with pytest.raises(matching.InputError, match=rf"line \d+: rules\[1\].model.*{message}"):
        matching.parse_rules(re.sub(pattern, damage, fitted()))
