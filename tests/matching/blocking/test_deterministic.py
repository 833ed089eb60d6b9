import polars as pl

from tests.matching.examples import by_pair, groups, run

NEVER_PAIRED = """
fields: {name: company_name, city: text, tax: identifier}
compare: [{field: name}, {field: city}]
blocking: {passes: [{name: tax, key: tax}]}
"""
EXPRESS = "{compare: [{field: name}], blocking: {express_key: [{field: tax}]}}"


def test_records_that_share_the_express_key_match_without_being_compared():
    result = run("id,name,tax / 1,a,T1 / 2,b,t1 / 3,c,T1 / 4,d, / 5,e, / 6,f,N/A / 7,g,N/A", EXPRESS)
    assert groups(result) == "1 2 3 | 4 | 5 | 6 | 7"
    assert by_pair(result, "rule") == {"1 2": "express key", "1 3": "express key"}
    assert result.summary["candidate_pairs"] == 21 - 3


def test_exact_copies_are_found_whatever_the_blocking_and_stored_as_a_star():
    records = pl.DataFrame({"id": range(2_000), "name": "Acme", "city": "York", "tax": ""})
    result = run(records, NEVER_PAIRED)
    assert result.golden["group_size"].to_list() == [2_000]
    assert result.pairs["left_key"].to_list() == ["0"] * 1_999
    assert result.outputs["exact_duplicates"]["source_key", "COUNT"].rows() == [("0", 2_000)]


def test_copies_too_sparse_to_identify_anything_are_reported_but_not_merged():
    result = run("id,name,city,tax / 1,,York, / 2,,York, / 3,,, / 4,,,", NEVER_PAIRED)
    assert groups(result) == "1 | 2 | 3 | 4"
    assert result.summary["exact_copies"] == {"sets": 2, "repeats": 2, "repeats_not_merged": 2}


def test_copies_inside_one_file_are_reported_but_not_merged_when_linking():
    sources = {"a": "id,name,city,tax / 1,Acme,York, / 2,Acme,York,", "b": "id,name,city,tax / 3,Acme,York,"}
    result = run(sources, NEVER_PAIRED, mode="link")
    assert groups(result) == "1 3 | 2"
    assert result.outputs["exact_duplicates"]["COUNT"].to_list() == [3]


def test_a_copy_follows_its_original_into_a_group():
    result = run("id,name,city,tax / 1,Acme,York,T1 / 2,Acme,York,T1 / 3,ACME Ltd,York,T1", NEVER_PAIRED)
    assert groups(result) == "1 2 3"
