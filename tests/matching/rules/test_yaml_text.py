import copy
from random import Random

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

import matching
from matching.core.errors import InputError
from matching.rules.yaml_text import dump_rules, parse_rules, read_rules, starter_rules
from tests.matching.examples import frame, rules

FULL = """\
columns: {key: id, created: day}
sources: [{name: records, rename: {firm: name}, formats: {date_order: dmy}}]
placeholders: {add: [temp-*], remove: [NA]}
fields:
  - {name: name, type: company_name, synonyms: {no: "007"}, on_placeholder: ignore}
  - {name: day, type: date}
blocking:
  express_key: [name, day]
  max_pairs: 1000
  passes:
    - {name: start, key: [{field: name, take: prefix, length: 2}], max_block: 9, window: 2}
    - {name: near, method: nearest, key: name, neighbours: 3}
rules:
  - name: sure
    kind: conditions
    score: 0.99
    groups: [{require: any, compare: [{field: day, method: date_distance, max_distance: 1}]}]
  - name: alike
    compare: [{field: name, method: jaro_winkler, min_similarity: 0.5, weight: 2, missing: ignore}]
vetoes: [{field: name.numerals}]
thresholds: {merge: 0.9, review: 0.8, floor: 0.1}
grouping: {support: 0.4}
survivorship: {record: [oldest], fill_gaps: true, values: [{columns: [name], strategies: [longest]}]}
scenarios: [{name: big, output: big, rules: [sure], min_size: 2, max_size: 5, matched_fields: [day]}]
outputs: [{name: big, rows: survivors, columns: []}]
"""
DAMAGED_FILES = 150
RECORDS = frame("id,firm,day / 1,Acme,2020-01-01 / 2,Acne,2020-01-02 / 3,Acme Ltd,")


@pytest.mark.parametrize("rule_set", [parse_rules(FULL), starter_rules("companies"), starter_rules("people")])
def test_a_rule_set_comes_back_from_its_yaml_unchanged(rule_set):
    assert parse_rules(dump_rules(rule_set)) == rule_set


@settings(derandomize=True, deadline=None, database=None, max_examples=50)
@given(
    st.text(st.characters(codec="utf-8", exclude_characters="\0"), min_size=1)
    | st.sampled_from(["null", "~", "NO", "007", "1e3", "a: b", " x ", "<<", "=", "a\x85b", "\u2028"])
)
def test_any_text_comes_back_from_yaml_unchanged(text):
    field = {"columns": [text], "synonyms": {text: text, "gone": ""}, "placeholders": {"add": [text]}}
    rule_set = rules("compare: [{field: f}]", fields={"f": field}, columns={"key": text})
    assert parse_rules(dump_rules(rule_set)) == rule_set


def test_scalars_are_typed_by_their_setting_so_that_no_stays_a_word():
    assert parse_rules(FULL).fields[0].synonyms == {"no": "007"}


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("jaro_winkler", "jaro", "line 19: rules[2].compare[1].method: 'jaro' is not one of: exact, normalised_exact"),
        ("type: date", "type: DATE", "Did you mean 'date'?"),
        ("weight:", "wieght:", "line 19: rules[2].compare[1].wieght: The setting 'wieght' is not one of: field, "),
        ("weight: 2", "weight: heavy", "weight: This should be a number, not 'heavy'."),
        ("review: 0.8", "review: 0.9", "line 21: thresholds: The review threshold (0.9) must be below the merge"),
        ("name.numerals", "nam", "line 20: vetoes[1].field: The field 'nam' is not one of: name, name.legal_form"),
        ("name.numerals}", "name, method: tfidf}", "vetoes[1].method: A veto cannot use tfidf"),
        ("name: alike", "name: sure", "line 18: rules[2].name: The name 'sure' is already taken."),
        ("jaro_winkler", "phone", "phone compares a whole field of type phone"),
        ("method: nearest", "method: window", "neighbours: This applies only where method is nearest."),
        ("output: big", "output: ../big", "scenarios[1].output: '../big' names a file"),
        ("fill_gaps: true", "fill_gaps: maybe", "'maybe' is not one of: true, false."),
        ("grouping:", "thresholds:", "line 22: 'thresholds' is already set on line 21."),
        ("grouping:", "\tgrouping:", "line 22: this is not valid YAML"),
        ("grouping: {support: 0.4}", "format: 2", "has format 2, and this release reads up to 1"),
        (FULL, "", "is empty."),
        (FULL, "&loop [*loop]", "the limit is 24"),
    ],
)
def test_a_wrong_rule_file_gives_its_path_the_setting_and_what_is_allowed(right, wrong, message, tmp_path):
    path = tmp_path / "rules.yaml"
    path.write_text(FULL.replace(right, wrong))
    with pytest.raises(InputError) as refusal:
        read_rules(path)
    assert str(refusal.value).startswith(str(path))
    assert message in str(refusal.value)


def test_a_rule_that_names_a_missing_column_gives_the_path_and_the_columns(tmp_path):
    path = tmp_path / "mine.yaml"
    path.write_text(FULL.replace("created: day", "created: made"))
    with pytest.raises(
        InputError, match=r"mine\.yaml: columns\.created: The column 'made' is not one of: id, name, day"
    ):
        matching.match(RECORDS, path)


def places(node):
    for key in list(node) if isinstance(node, dict) else range(len(node)):
        yield node, key
        if isinstance(node[key], dict | list):
            yield from places(node[key])


def changed_settings(random, settings):
    settings = copy.deepcopy(settings)
    everywhere = list(places(settings))
    (node, key), (donor, its_key) = random.choices(everywhere, k=2)
    odd = [None, "", "x", "*", 0, -1, 1, 0.5, 1e308, 10**30, "nan", True, [], {}, [[]], [None], {"x": "y"}, {"": ""}]
    match random.randrange(4):
        case 0:
            del node[key]
        case 1:
            node[key] = copy.deepcopy(donor[its_key])
        case _:
            node[key] = random.choice(odd)
    return yaml.dump(settings, Dumper=getattr(yaml, "CSafeDumper", yaml.SafeDumper))


def changed_text(random, _):
    at = random.randrange(len(FULL))
    junk = random.choice([*"{}[]:,-&*!|>%@`?#'\"\n\t\x01", "", '"\\ud800"', "!!binary ", "? [a]: b", "\n---\n"])
    return FULL[:at] + junk + FULL[at + random.randrange(6) :]


@pytest.mark.parametrize("change", [changed_settings, changed_text])
def test_a_damaged_rule_file_runs_or_is_refused_but_never_crashes(change):
    settings, refused = yaml.load(FULL, yaml.BaseLoader), 0
    for seed in range(DAMAGED_FILES):
        try:
            rule_set = parse_rules(change(Random(seed), settings), "rules.yaml")
        except InputError as error:
            assert all(line.startswith("rules.yaml") for line in str(error).splitlines())
            refused += 1
            continue
        try:
            assert matching.match(RECORDS, rule_set).outputs["error"].is_empty()
        except InputError:
            refused += 1
    assert 0 < refused < DAMAGED_FILES


@pytest.mark.parametrize(("merge", "review"), [(0.99, 0.8), (0.81, 0.8), (0.8, 0.7), (0.5, 0.4)])
def test_a_lower_merge_threshold_takes_the_review_threshold_with_it_if_need_be(merge, review):
    thresholds = matching.match(RECORDS, parse_rules(FULL), threshold=merge).rules.thresholds
    assert (thresholds.merge, thresholds.review) == (merge, review)


@pytest.mark.parametrize("threshold", [0, -1, 85, float("nan")])
def test_a_threshold_outside_the_scale_is_refused(threshold):
    with pytest.raises(InputError, match="The threshold must be from"):
        matching.match(RECORDS, parse_rules(FULL), threshold=threshold)
