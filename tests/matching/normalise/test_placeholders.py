import random

import polars as pl
import pytest

from matching.normalise.placeholders import _among, find_placeholders
from matching.normalise.settings import Placeholders
from tests.matching.examples import by_pair, groups, run

NAME_AND_CODE = """
compare: [{field: name, weight: 3}, {field: code, missing: %s}]
thresholds: {review: 0.1}
blocking: {merge_copies: false}
"""


@pytest.mark.parametrize("value", ["N/A", "n.a.", "UNKNOWN", "TBD", "Test", "000000000", "noreply@kiln.example", "-"])
def test_a_placeholder_is_never_evidence(value):
    assert groups(run(f"id,code / 1,{value} / 2,{value}", "compare: [{field: code, method: exact}]")) == "1 | 2"


@pytest.mark.parametrize("missing", ["mismatch", "match_missing", "match_any", "ignore"])
@pytest.mark.parametrize("other", ["", "N/A", "x7"])
def test_by_default_a_placeholder_scores_as_a_blank_does(missing, other):
    blank, filler = (run(f"id,name,code / 1,a,{v} / 2,a,{other}", NAME_AND_CODE % missing) for v in ("", "N/A"))
    assert by_pair(filler, "score")["1 2"] == by_pair(blank, "score")["1 2"]


@pytest.mark.parametrize(("policy", "missing", "score"), [("ignore", "mismatch", 1), ("mismatch", "match_any", 0.75)])
def test_a_placeholder_can_drop_out_or_count_as_a_difference(policy, missing, score):
    fields = {"name": "text", "code": {"on_placeholder": policy}}
    result = run("id,name,code / 1,a,TBD / 2,a,x7", NAME_AND_CODE % missing, fields=fields)
    assert by_pair(result, "score") == {"1 2": score}


def test_a_placeholder_can_send_its_record_to_the_error_output():
    fields = {"name": "text", "code": {"on_placeholder": "exclude_record"}}
    result = run("id,name,code / 1,a,TEST / 2,a,x / 3,a,x / 4,a,TEST", "compare: [{field: name}]", fields=fields)
    assert groups(result) == "1 | 2 3 | 4"
    assert result.outputs["error"]["source_key", "reason"].rows() == [(key, "placeholder in code") for key in "14"]


def test_the_list_is_editable_for_all_fields_and_for_one():
    records = "id,country,code / 1,NA,NA / 2,Namibia,NA / 3,,temp-1 / 4,,temp-1"
    rules = "rules: [{name: c, compare: [{field: country}]}, {name: k, compare: [{field: code}]}]"
    assert groups(run(records, rules, fields={"country": "country", "code": "text"})) == "1 | 2 | 3 4"
    fields = {"country": {"type": "country", "placeholders": {"remove": "NA"}}, "code": "text"}
    assert groups(run(records, rules, fields=fields, placeholders={"add": ["temp-*"]})) == "1 2 | 3 | 4"


def test_a_suspiciously_frequent_value_is_pointed_out():
    records = pl.DataFrame({"id": range(300), "tax": ["GB5551"] * 40 + [f"GB{7000 + at}" for at in range(260)]})
    result = run(records, "compare: [{field: tax}]", fields={"tax": "identifier"})
    assert "40 records have 'gb5551' as 'tax'" in " ".join(result.summary["warnings"])


def test_sifting_loses_no_placeholder_of_a_long_column_or_a_short_one():
    chance = random.Random(1)
    parts = [
        *"nN/aA0x1 -.ü",
        "Ünknown",
        "null",
        "ＮＯＮＥ",
        "noreply@",
        "ßtraße",
        "111111",
        "tbd",
        "xxx",
        "t.b.c",
        "中",
    ]
    values = pl.Series(["".join(chance.choices(parts, k=chance.randint(0, 3))) for _ in range(3_000)])
    mine = Placeholders(add=["ss-trasse", "中", "*xx.", "a"])
    unsifted = _among(values, "text", [mine])
    few = pl.concat(find_placeholders(values[at : at + 50], "text", mine) for at in range(0, len(values), 50))
    assert unsifted.sum() > 0
    assert find_placeholders(values, "text", mine).to_list() == few.to_list() == unsifted.to_list()


@pytest.mark.parametrize("padding", [0, 2_000])
def test_what_a_spreadsheet_has_spoilt_is_no_value(padding):
    values = pl.Series(["1.23457E+19", "1,2E+15", "#REF!", "#NAME?", "1234E19", "#4"] + ["a1"] * padding)
    assert find_placeholders(values, "identifier").arg_true().to_list() == [0, 1, 2, 3]
    assert find_placeholders(values, "number").arg_true().to_list() == [2, 3]
