import jellyfish
import polars as pl
import pytest

from matching import pipeline
from matching.model import shards
from tests.matching import references
from tests.matching.examples import by_pair, groups, prepare, rules, run

TAX_OR_NAME_WITH_CONTACT = """
rules:
  - name: same company
    kind: conditions
    require: any
    compare: [{field: tax}]
    groups:
      - compare: [{field: name, method: levenshtein, min_similarity: 0.8}]
        groups: [{require: any, compare: [{field: street}, {field: phone}]}]
"""
USUAL_FOR_COMPANIES = """
fields: {name: company_name, postcode: postcode, street: street, country: country}
compare:
  - {field: name, method: jaro_winkler, weight: 5}
  - {field: postcode, method: exact, weight: 3}
  - {field: street, method: qgram, weight: 2}
  - {field: country, method: exact, weight: 1, missing: match_missing}
"""


@pytest.mark.parametrize(
    ("other", "matches"),
    [
        ("t1,zzz,,", True),
        (",acmes,quay,", True),
        ("t2,acmes,mill,555", True),
        (",acmes,mill,777", False),
        (",acmes,,", False),
        (",acres,quay,555", False),
    ],
)
def test_conditions_combine_by_all_and_any_inside_and_between_groups(other, matches):
    result = run(f"id,tax,name,street,phone / 1,t1,acme,quay,555 / 2,{other}", TAX_OR_NAME_WITH_CONTACT)
    assert by_pair(result, "score") == ({"1 2": 1} if matches else {})


def test_a_weighted_rule_gives_the_weighted_mean_and_each_fields_part_in_it():
    records = "id,name,postcode,street,country / 1,Martha Ltd,M3 4AE,12 Quay Street, / 2,Marhta,M3 4AE,12 Key St,"
    pair = run(records, USUAL_FOR_COMPANIES).pairs.row(0, named=True)
    name, street = jellyfish.jaro_winkler_similarity("martha", "marhta"), references.qgram("12 quay st", "12 key st")
    parts = {"name": 5 * name / 11, "postcode": 3 / 11, "street": 2 * street / 11, "country": 1 / 11}
    assert pair["score"] == round(sum(parts.values()), 4)
    assert {field: pair[f"part.{field}"] for field in parts} == pytest.approx(parts, abs=1e-4)


def test_the_earliest_rule_that_passes_gives_the_score_even_if_a_later_one_scores_more():
    ordered = """
    rules:
      - {name: weighted, compare: [{field: a, weight: 9}, {field: b}]}
      - {name: declared, kind: conditions, score: 0.87, compare: [{field: b}]}
      - {name: last, kind: conditions, compare: [{field: c}]}
    """
    result = run("id,a,b,c / 1,x,p,k / 2,x,q,k / 3,y,q,k", ordered)
    assert by_pair(result, "rule") == {"1 2": "weighted", "1 3": "last", "2 3": "declared"}
    assert by_pair(result, "score") == {"1 2": 0.9, "1 3": 1, "2 3": 0.87}


def scored(records, rule_set, count=1):
    prepared = prepare(records, rule_set)
    candidates, _ = pipeline.block(prepared)
    return pipeline.finish(
        prepared, candidates, [pipeline.score(prepared, candidates, at, count) for at in range(count)]
    )[0]


def test_where_no_rule_passes_the_pair_keeps_its_highest_score():
    weights = [{"name": str(w), "compare": [{"field": "a", "weight": w}, {"field": "b"}]} for w in (1, 4, 3)]
    assert scored("id,a,b / 1,x,p / 2,x,q", rules(rules=weights)).kept["score", "rule"].rows() == [(8_000, 1)]


@pytest.mark.parametrize(("weight", "band"), [(9_500, "merge"), (9_499, "review"), (8_500, "review"), (8_499, None)])
def test_the_default_thresholds_make_the_bands_and_include_their_own_value(weight, band):
    compare = [{"field": "a", "weight": weight}, {"field": "b", "weight": 10_000 - weight}]
    assert by_pair(run("id,a,b / 1,x,p / 2,x,q", compare=compare), "band").get("1 2") == band


@pytest.mark.parametrize("kind", ["weighted", "conditions"])
@pytest.mark.parametrize("missing", ["ignore", "match_any", "match_missing"])
def test_too_little_shared_evidence_never_reaches_the_merge_band(kind, missing):
    compare = [{"field": field, "missing": missing} for field in "abc"]
    result = run("id,a,b,c / 1,x,, / 2,X,,", rules=[{"name": "r", "kind": kind, "compare": compare}])
    assert result.pairs["band", "held"].rows() == [("review", "too little evidence")]
    assert run("id,a,b,c / 1,,, / 2,,,", rules=[{"name": "r", "kind": kind, "compare": compare}]).pairs.is_empty()


def test_a_veto_keeps_records_apart_whatever_they_score_but_a_blank_is_no_conflict():
    result = run("id,name,tax / 1,a,t1 / 2,a,t2 / 3,b,t3 / 4,b,", "{compare: [{field: name}], vetoes: [{field: tax}]}")
    assert (groups(result), list(by_pair(result, "band")), result.summary["vetoed_pairs"]) == (
        "1 | 2 | 3 4",
        ["3 4"],
        1,
    )


def test_pairs_below_the_floor_are_counted_and_sampled_alike_on_any_number_of_shards(monkeypatch):
    monkeypatch.setattr(shards, "SAMPLE_BELOW_FLOOR", 50)
    records = pl.DataFrame({"id": range(40), "a": [at // 2 for at in range(40)]})
    one, several = (scored(records, rules("compare: [{field: a, method: exact}]"), count) for count in (1, 7))
    assert (one.compared, one.kept.height, one.sample.height) == (780, 20, 50)
    assert one.sample.equals(several.sample)
