import polars as pl
import pytest

import matching
from matching.core.errors import InputError
from matching.io.reader import parse_table
from tests.matching.examples import groups, rules, run

BY_NAME = "compare: [{field: name}]"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,name\n1,a\n2,b\n1,c\n", "people.csv, line 4: the key '1' is already on line 2"),
        ("id,name\n1,a\n\n ,b\n", "people.csv, line 4: the key column 'id' is blank"),
        (f"id,name\n{'9' * 256},a\n", "line 2: the key is over 255 characters"),
        ("number,name\n1,a\n", "no column for the key: 'id' is not one of: number, name"),
        ("id,nane\n1,a\n", r"fields\[1\].name: The column 'name' is not one of: id, nane. Did you mean 'nane'"),
    ],
)
def test_bad_keys_and_missing_columns_are_refused_with_their_place(text, message):
    with pytest.raises(InputError, match=message):
        matching.match(parse_table(text.encode(), "people.csv"), rules(BY_NAME))


def test_a_frame_without_rows_is_refused():
    with pytest.raises(InputError, match="records has no rows"):
        run("id,name", BY_NAME)


@pytest.mark.parametrize("value", [b"\xff", object()])
def test_a_column_that_cannot_be_text_is_refused(value):
    with pytest.raises(InputError, match=r"the column 'name' holds .* cannot be read as text"):
        run(pl.DataFrame({"id": [1], "name": [value]}), BY_NAME)


def test_a_frames_unnamed_column_is_named_by_its_place():
    records = pl.DataFrame({"": ["", "x"], "id": [1, 2], "name": ["a", "a"]})
    assert run(records, BY_NAME, survivorship={"fill_gaps": True}).golden["column 1"].to_list() == ["x"]


def test_linking_one_source_is_refused():
    with pytest.raises(InputError, match="at least two sources"):
        run("id,name / 1,a", BY_NAME, mode="link")


def test_without_a_key_column_the_row_number_is_the_key():
    assert groups(run("name / b / a / b", BY_NAME, columns={})) == "1 3 | 2"


def test_sources_with_different_column_names_map_onto_the_fields():
    sources = [{"name": "crm", "key": "ref", "rename": {"Firma": "name"}}]
    result = run({"erp": "id,name / 1,Acme", "crm": "ref,Firma / c7,ACME"}, BY_NAME, sources=sources)
    assert groups(result) == "c7 1"


def test_column_names_are_found_whatever_their_case_spacing_and_underscores():
    sources = {"a": "ID,First  Name / 1,Ann", "b": "id,first_name / 2,Ann"}
    assert groups(run(sources, "compare: [{field: first_name}]")) == "1 2"


def test_columns_that_differ_only_by_an_underscore_stay_apart():
    sources = {"a": "id,a_b / 1,x", "b": "id,a b,a_b / 2,y,x"}
    assert groups(run(sources, "compare: [{field: a_b}]")) == "1 2"


def test_a_source_column_names_the_source_and_keys_may_repeat_between_sources():
    result = run("id,system,name / 1,erp,a / 1,crm,b", BY_NAME, columns={"key": "id", "source": "system"})
    assert result.crosswalk["source", "source_key"].rows() == [("crm", "1"), ("erp", "1")]


def test_a_source_whose_column_was_not_mapped_is_pointed_out():
    result = run({"erp": "id,name / 1,Acme", "crm": "id,firma / 2,Acme"}, BY_NAME)
    assert "No record of 'crm' has a value for 'name'" in " ".join(result.summary["warnings"])
