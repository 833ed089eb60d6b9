import polars as pl
import pytest

import matching
from tests.matching.examples import groups, prepare, rules, run

BY_CODE = "compare: [{field: code}]\nblocking: {merge_copies: false}"


def cleaned(*values, **settings):
    rule_set = rules(compare=[{"field": "f"}], fields={"f": settings}, columns={})
    return prepare(pl.DataFrame({"f": values}), rule_set).normalised.text("f").to_list()


def steps(*pairs):
    return [{"pattern": pattern, "replace_with": replacement} for pattern, replacement in pairs]


@pytest.mark.parametrize(
    ("clean_up", "value", "expected"),
    [
        ([("^C-0*", "")], " C-00417 ", "417"),
        ([(r"\(.*?\)", "")], "Kiln (old) Tools (2019)", "kiln tools"),
        ([(r"(\w+), (\w+)", "$2 $1")], "Tools, Kiln", "kiln tools"),
        ([(r"(?<n>\d+)kg", "${n}000 g")], "2kg", "2000 g"),
        ([("kiln", "$0 $0")], "kiln", "kiln kiln"),
        ([("kiln", "oven")], "KILN", "kiln"),
        ([("(?i)kiln", "oven")], "KILN", "oven"),
        ([("a", "b"), ("b", "c")], "ab", "cc"),
        ([(".*", "")], "Kiln", None),
        ([(".*", ""), ("^", "DE")], "Kiln", None),
    ],
)
def test_a_clean_up_replaces_what_its_patterns_find_in_order(clean_up, value, expected):
    assert cleaned(value, clean_up=steps(*clean_up)) == [expected]


def test_a_clean_up_never_makes_a_value_of_a_blank_or_a_placeholder():
    assert cleaned("", " ", "N/A", "7", clean_up=steps(("^", "DE"))) == [None, None, None, "de7"]


def test_what_a_clean_up_leaves_can_be_a_placeholder():
    assert cleaned("C-000000", "C-000001", clean_up=steps(("^C-", ""))) == [None, "000001"]


def test_a_pattern_that_would_stall_a_backtracking_engine_runs():
    assert cleaned("a" * 5_000 + "b", clean_up=steps(("^(a+)+$", "x"))) == ["a" * 5_000 + "b"]


def test_a_clean_up_that_inflates_values_is_stopped():
    with pytest.raises(matching.InputError, match="Clean-up 2 of the field 'f' makes a value over 1,000 characters"):
        cleaned("Kiln Tools", clean_up=steps(*[(".", "y" * 50)] * 20))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("clean_up: [{pattern: '(a'}]", "clean_up[1].pattern: This pattern cannot be read: unclosed group."),
        ("clean_up: [{pattern: '(?<=a)b'}]", "look-around, including look-ahead and look-behind, is not supported"),
        (r"clean_up: [{pattern: '(a)\1'}]", "backreferences are not supported"),
        (r"clean_up: [{pattern: '(\w{900}){900}'}]", "pattern: This pattern is too large to run"),
        (f"clean_up: [{{pattern: {'a' * 1_001}}}]", "up to 1,000 characters"),
        ("clean_up: [{replace_with: a}]", "pattern: This is required"),
        (r"clean_up: [{pattern: (a), replace_with: '\1'}]", r"replace_with: Write $1 for a group, not \1."),
        ("clean_up: [{pattern: (a), replace_with: $2}]", "no group $2"),
        ("clean_up: [{pattern: a, replace_with: $1}]", "no group $1"),
        ("clean_up: [{pattern: (a), replace_with: $1st}]", "no group $1st. Write ${1}"),
        (f"clean_up: [{'{pattern: a}, ' * 51}]", "up to 50 of these"),
        ("lookup: {DEU: DE, deu: AT}", "lookup: 'deu' has two meanings"),
        ("lookup: {'': DE}", "A blank cannot be looked up"),
        ("keep_out: ['']", "Write (blank) for a blank"),
        ("word_lists: [{name: legal_form, add: x}]", "Did you mean 'legal_forms'?"),
        ("word_lists: [{name: legal_forms, add: 'a => b'}]", "add: 'a => b' cannot be read"),
        ("word_lists: [{name: legal_forms, add: x}, {name: legal_forms, add: y}]", "already taken"),
    ],
    ids=lambda text: text[:40],
)
def test_a_setting_that_cannot_work_is_refused_at_its_place(settings, message):
    with pytest.raises(matching.InputError, match="line 2: fields") as refusal:
        matching.parse_rules(f"rules: [{{name: r, compare: [{{field: f}}]}}]\nfields: [{{name: f, {settings}}}]")
    assert message in str(refusal.value)


def test_a_lookup_replaces_whole_values_once_whatever_their_case():
    lookup = {"DEU": "DE", "DE": "AT", "NA": "Namibia", "99": ""}
    assert cleaned(" deu", "DEU AG", "NA", "99", lookup=lookup) == ["de", "deu ag", "namibia", None]


def test_each_column_is_cleaned_up_and_then_looked_up_before_they_are_joined():
    field = {"columns": ["a", "b"], "clean_up": steps(("^0+", "")), "lookup": {"1": "red", "2": "blue"}}
    result = run(
        "id,a,b / 1,001,002 / 2,red,blue / 3,002,001",
        BY_CODE.replace("}]", ", method: exact}]"),
        fields={"code": field},
    )
    assert groups(result) == "1 2 | 3"
    assert result.golden["a"][0] == "001"


def test_the_order_of_dates_is_inferred_from_the_cleaned_up_values():
    dates = cleaned("born 12/25/2020", "born 03/04/2020", type="date", clean_up=steps(("^born ", "")))
    assert dates == ["2020-12-25", "2020-03-04"]


@pytest.mark.parametrize(
    ("settings", "kept_out"),
    [
        ({"keep_out": "deleted"}, "2"),
        ({"keep_out": ["block*", "N/A"]}, "35"),
        ({"keep_out": "*"}, "1235"),
        ({"keep_out": "(blank)"}, "4"),
        ({"keep_out": "d.l.ted"}, ""),
        ({"keep_only": "active"}, "235"),
        ({"keep_only": ["active", "b*"], "keep_out": "(blank)"}, "245"),
        ({"keep_out": "gone", "lookup": {"deleted": "gone"}}, "2"),
    ],
)
def test_a_filter_keeps_records_out_as_entities_of_their_own(settings, kept_out):
    records = "id,code,status / 1,k,Active / 2,k, DELETED / 3,k,blocked 2019 / 4,k, / 5,k,n/a"
    result = run(records, BY_CODE, fields={"code": "text", "status": settings})
    matched = " ".join(key for key in "12345" if key not in kept_out)
    assert sorted(groups(result).split(" | ")) == sorted([matched, *kept_out])
    assert result.outputs["error"]["source_key", "reason"].rows() == [(key, "filter on status") for key in kept_out]


def test_a_filter_also_holds_against_copies_and_the_express_key_but_not_against_a_label():
    records = "id,code,status / 1,k,x / 2,k,x / 3,k, / 4,k,x"
    fields = {"code": "identifier", "status": {"keep_out": "x"}}
    result = run(records, "compare: [{field: code}]\nblocking: {express_key: code}", fields=fields, labels="3,4,match")
    assert groups(result) == "1 | 2 | 3 4"


def test_a_filter_can_keep_every_record_out():
    assert groups(run("id,code / 1,k / 2,k", BY_CODE, fields={"code": {"keep_out": "*"}})) == "1 | 2"


def test_a_field_can_add_to_a_word_list():
    words = [{"name": "street_words", "add": ["Road, Rúad"]}]
    assert cleaned("4 Mill Ruad", type="street", word_lists=words) == cleaned("4 Mill Road", type="street")
    assert cleaned("4 Mill Road", type="street", word_lists=words) == cleaned("4 Mill Rd", type="street")
    assert cleaned("4 Mill Ruad", type="street") != cleaned("4 Mill Road", type="street")
