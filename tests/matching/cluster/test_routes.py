import pytest

from tests.matching.examples import run

RECORDS = """
id,tax,name,city
1,t1,a,p
2,t1,b,q
3,,cc,r
4,,cc,r
5,,cc,r
6,,d,s
7,,d,t
8,,e,u
9,TEST,f,v
"""
RULES = """
fields: {tax: {on_placeholder: exclude_record}, name: text, city: text}
rules:
  - {name: tax id, kind: conditions, score: 0.97, compare: [{field: tax}]}
  - {name: name, compare: [{field: name, weight: 9}, {field: city}]}
"""


def keys(output):
    return "".join(output["source_key"])


@pytest.mark.parametrize(
    ("description", "expected"),
    [
        ({"band": "merge"}, "12345"),
        ({"band": "review"}, "67"),
        ({"rules": "tax id"}, "12"),
        ({"min_score": 0.97}, "12345"),
        ({"min_score": 0.91, "max_score": 0.97}, "12"),
        ({"matched_fields": ["name", "city"]}, "345"),
        ({"min_size": 3}, "345"),
        ({"band": "merge", "max_size": 2}, "12"),
    ],
)
def test_a_scenario_takes_the_groups_that_it_describes_and_the_rest_are_unique(description, expected):
    outputs = run(RECORDS, RULES, scenarios=[{"name": "s", "output": "chosen", **description}]).outputs
    assert keys(outputs["chosen"]) == expected
    assert keys(outputs["unique"]) == "".join(key for key in "12345678" if key not in expected)
    assert keys(outputs["error"]) == "9"


def test_the_first_of_many_scenarios_decides_and_several_share_an_output():
    never = [{"name": f"size {size}", "output": "large", "min_size": size} for size in range(20, 10, -1)]
    scenarios = [
        *never,
        {"name": "by tax", "output": "sure", "rules": ["tax id"]},
        {"name": "triples", "output": "sure", "min_size": 3},
        {"name": "any", "output": "rest"},
    ]
    outputs = run(RECORDS, RULES, scenarios=scenarios).outputs
    assert [keys(outputs[name]) for name in ("large", "sure", "rest", "unique", "error")] == [
        "",
        "12345",
        "67",
        "8",
        "9",
    ]
    assert outputs["sure"]["scenario"].to_list() == ["by tax"] * 2 + ["triples"] * 3


@pytest.mark.parametrize(("rows", "expected"), [("groups", "12345"), ("survivors", "13"), ("duplicates", "245")])
def test_an_output_carries_the_rows_and_columns_that_it_names(rows, expected):
    output = run(
        RECORDS,
        RULES,
        scenarios=[{"name": "s", "output": "out", "band": "merge"}],
        outputs=[{"name": "out", "rows": rows, "columns": ["group_size"]}],
    ).outputs["out"]
    assert keys(output) == expected
    assert output.columns == ["source", "source_key", "group_size", "id", "tax", "name", "city"]


def test_by_default_an_output_says_everything_about_a_record():
    result = run(RECORDS, RULES, scenarios=[{"name": "s", "output": "out"}])
    assert result.outputs["out"].drop("source", "source_key", "tax", "name", "city").row(1, named=True) == {
        "group_id": result.crosswalk["entity_id"][0],
        "group_size": 2,
        "scenario": "s",
        "confidence": 0.97,
        "match_rule": "tax id",
        "is_survivor": False,
        "matched_fields": "tax",
        "id": "2",
    }


def test_unique_rows_exact_duplicates_and_suspect_pairs_are_ready_made():
    outputs = run(RECORDS, RULES).outputs
    assert keys(outputs["unique_rows"]) == "8"
    assert outputs["exact_duplicates"]["source_key", "COUNT"].rows() == [("3", 3)]
    assert outputs["suspect_pairs"]["source_key", "PAIR_ID", "SCORE"].rows() == [("6", 1, 0.9), ("7", 1, 0.9)]


ALIKE = """
rules: [{name: alike, compare: [{field: code, method: levenshtein}]}]
thresholds: {merge: 0.9, review: 0.6}
"""
# 1, 2 and 3 are a chain, whose ends score 0.8. 4 and 5 are an entity, which is nearest to the chain at 3 and 4.
CHAINS = "id,code / 1,aaaaaaaaaa / 2,aaaaaaaaab / 3,aaaaaaaabb / 4,ccaaaaaabb / 5,cccaaaaabb / 6,zzzzzzzzzz"


def asked(result):
    assert result.summary["unanswered_pairs"] == result.review.height
    return list(map(" ".join, result.review["left_key", "right_key"].rows()))


def test_two_entities_get_one_question_and_all_their_pairs_are_listed():
    result = run(CHAINS, ALIKE)
    assert asked(result) == ["3 4"]
    assert result.pairs.filter(band="review").height == result.summary["review_pairs"] == 6


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ("3,4,unsure", []),
        ("2,4,unsure", ["3 4"]),
        ("2,4,match", []),
        ("2,4,distinct", []),
        ("1,5,distinct", []),
        ("1,6,distinct", ["3 4"]),
        ("1,6,match / 5,6,distinct", []),
    ],
)
def test_an_answer_about_any_of_their_records_can_take_the_question_away(labels, expected):
    assert asked(run(CHAINS, ALIKE, labels=labels)) == expected


def test_when_linking_entities_that_share_a_source_are_not_asked_about():
    sources = {"a": "id,code / 1,aaaaaaaaaa", "b": "id,code / 2,aaaaaaaaab / 3,cccaaaaaaa"}
    assert asked(run(sources, ALIKE, mode="link")) == []
    assert asked(run(sources, ALIKE, mode="link", repeating_sources=["b"])) == ["1 3"]
    assert asked(run(sources | {"c": "id,code / 4,aaaaaaaddd"}, ALIKE, mode="link")) == ["1 4"]
